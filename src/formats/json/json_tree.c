#include "config.h"

#include "formats/json/json_tree.h"

#include "base/number.h"
#include "formats/document/collection_write.h"
#include "formats/json/json_text.h"

static struct buf *begin_value(struct tree_writer *writer)
{
    struct json_tree *tree = (struct json_tree *)writer;

    if (tree->needs_comma)
        buf_put_byte(tree->out, ',');
    tree->needs_comma = true;
    return tree->out;
}

static void open_container(struct tree_writer *writer, bool is_map)
{
    buf_put_byte(begin_value(writer), is_map ? '{' : '[');
    ((struct json_tree *)writer)->needs_comma = false;
}

static void close_container(struct tree_writer *writer, bool is_map)
{
    buf_put_byte(((struct json_tree *)writer)->out, is_map ? '}' : ']');
    ((struct json_tree *)writer)->needs_comma = true;
}

static void put_name(struct tree_writer *writer, const char *name)
{
    struct buf *out = begin_value(writer);

    buf_put_byte(out, '"');
    buf_put_text(out, name);
    buf_put(out, STR("\":"));
    ((struct json_tree *)writer)->needs_comma = false;
}

static void put_number(struct tree_writer *writer, int64_t number)
{
    number_put_int(begin_value(writer), number);
}

static void put_elements(struct tree_writer *writer,
                         const struct field *elements, size_t count,
                         bool with_values, bool in_map)
{
    struct json_tree *tree = (struct json_tree *)writer;
    struct buf *out = tree->out;

    for (size_t i = 0; i < count; i++) {
        char *room = buf_reserve(out, 2 * JSON_STRING_ROOM);

        *room = ',';
        room = json_store(out, room + (i > 0 || tree->needs_comma),
                          JSON_STRING_ROOM, ROLE_VALUE, elements[i].name,
                          tree->scratch);
        if (with_values) {
            *room = in_map ? ':' : ',';
            room = json_store(out, room + 1, 0, ROLE_VALUE, elements[i].value,
                              tree->scratch);
        }
        buf_commit(out, room);
    }
    tree->needs_comma |= count > 0;
}

void json_tree_put_collection(struct json_tree *tree,
                              const struct record *record, struct buf *out,
                              struct buf *scratch)
{
    *tree = (struct json_tree){
        {open_container, close_container, put_name, put_number, put_elements},
        out,
        scratch,
        tree->needs_comma && record->is_continuation};
    collection_write(&tree->base, record);
}
