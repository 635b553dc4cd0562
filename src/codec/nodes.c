#include "config.h"

#include "codec/nodes.h"

#include "codec/layout.h"
#include "codec/packed.h"

#include <stdlib.h>

/* Returns 1 if it has appended a new form of the node, 0 if none is needed, or
 * -1. */
static int rebuild_node(struct encoder *encoder, struct cursor node,
                        struct buf *out)
{
    struct listpack *listpack = &encoder->listpack;
    struct fields entries = {};
    struct arena arena = {};
    struct packed packed;
    int rc = packed_open_string(&packed, PACKING_LISTPACK, &node, &arena) < 0
                 ? -1
                 : packed_read_members(&packed, &arena, &entries);

    for (size_t i = 0; rc == 0 && i < entries.count; i++)
        rc = listpack_length_is_disputed(entries.items[i].name.len);
    if (rc > 0) {
        listpack->version = encoder->version;
        listpack_begin(listpack);
        for (size_t i = 0; i < entries.count; i++)
            listpack_put_text(listpack, entries.items[i].name);
        emit_string(out, listpack_finish(listpack), &encoder->packed_gauge);
    }
    free(entries.items);
    arena_release(&arena);
    return rc;
}

int nodes_copy(struct encoder *encoder, const struct record *record,
               struct buf *out, struct str *rest, struct error *err)
{
    struct cursor cursor = cursor_over(record->encoded.bytes, err);
    const char *uncopied = cursor.pos;
    uint64_t count =
        record->has_more_parts || record->type == TYPE_LIST ? UINT64_MAX : 0;

    if (!record->is_continuation && cursor_length(&cursor, &count) < 0)
        return -1;
    for (; count > 0 && cursor.pos < cursor.end; count--) {
        uint64_t kind = NODE_PACKED;
        struct stored_string string;

        if ((record->type == TYPE_LIST ? cursor_length(&cursor, &kind)
                                       : layout_skip(&cursor, "S")) < 0)
            return -1;

        const struct cursor node = cursor;
        if (cursor_stored_string(&cursor, &string) < 0)
            return -1;
        if (kind != NODE_PACKED ||
            stored_string_get_size(&string) < MIN_DISPUTED_LISTPACK_SIZE)
            continue;
        buf_put(out, str_between(uncopied, node.pos));

        const int is_rebuilt = rebuild_node(encoder, node, out);
        if (is_rebuilt < 0)
            return -1;
        uncopied = is_rebuilt ? cursor.pos : node.pos;
    }
    buf_put(out, str_between(uncopied, cursor.pos));
    *rest = str_between(cursor.pos, cursor.end);
    return 0;
}
