#include "config.h"

#include "codec/templates.h"

#include "codec/packed.h"

#include <inttypes.h>

struct name_vector {
    VECTOR(struct str) names;
    struct arena *arena;
};

void templates_release(struct templates *templates)
{
    strset_release(&templates->ids);
    free(templates->lists.items);
    arena_release(&templates->storage);
    *templates = (struct templates){0};
}

static int read_counted_names(struct cursor *cursor, struct name_vector *read)
{
    uint64_t count = 0;

    if (cursor_length(cursor, &count) < 0)
        return -1;
    for (; count > 0; count--)
        if (cursor_string(cursor, read->arena, VECTOR_PUSH(read->names)) < 0)
            return -1;
    return 0;
}

static int read_packed_names(struct cursor *cursor, struct name_vector *read)
{
    struct packed packed;
    struct str bytes = {0};

    if (cursor_string(cursor, read->arena, &bytes) < 0 ||
        packed_open(&packed, PACKING_LISTPACK, bytes, cursor->err) < 0)
        return -1;
    while (!packed_done(&packed))
        if (packed_next_text(&packed, read->arena, VECTOR_PUSH(read->names)) <
            0)
            return -1;
    return packed_close(&packed);
}

static int read_names(struct cursor *cursor, bool packed, struct arena *arena,
                      struct name_list *list)
{
    struct name_vector read = {.arena = arena};
    int rc = (packed ? read_packed_names : read_counted_names)(cursor, &read);

    if (rc == 0 && read.names.count == 0)
        rc = error_malformed(cursor->err, "a hash template has no fields");
    if (rc == 0) {
        struct str *names =
            arena_alloc(arena, read.names.count * sizeof *names);

        for (size_t i = 0; i < read.names.count; i++)
            names[i] = arena_copy(arena, read.names.items[i]);
        *list = (struct name_list){names, read.names.count};
    }
    free(read.names.items);
    return rc;
}

static struct str id_bytes(const uint64_t *id)
{
    return (struct str){(const char *)id, sizeof *id};
}

int templates_define(struct templates *templates, struct cursor *cursor)
{
    struct name_list list;
    uint64_t id = 0;

    if (cursor_length(cursor, &id) < 0 ||
        read_names(cursor, false, &templates->storage, &list) < 0)
        return -1;
    if (!strset_insert(&templates->ids, id_bytes(&id)))
        return error_malformed(
            cursor->err, "hash template %" PRIu64 " is defined twice", id);
    *VECTOR_PUSH(templates->lists) = list;
    return 0;
}

int templates_find(const struct templates *templates, uint64_t id,
                   struct name_list *list, struct error *err)
{
    size_t number = 0;

    if (!strset_find(&templates->ids, id_bytes(&id), &number))
        return error_malformed(err, "hash template %" PRIu64 " is not defined",
                               id);
    *list = templates->lists.items[number];
    return 0;
}

int name_list_read(struct cursor *cursor, struct arena *arena,
                   struct name_list *list)
{
    uint64_t form = 0;

    if (cursor_length(cursor, &form) < 0)
        return -1;
    if (form > 1)
        return error_malformed(cursor->err,
                               "unknown form %" PRIu64 " of field names", form);
    return read_names(cursor, form == 0, arena, list);
}
