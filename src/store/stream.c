/*
 * stream.c: the text of an entry's item is its node number, whether it has
 * names, then its counted values, each after its name if it has.
 */
#include "config.h"

#include "store/stream.h"

#include <stdlib.h>

#include "base/varint.h"

struct stored_stream *stored_stream_create(struct pool *pool,
                                           struct entry *entry)
{
    struct stored_stream *stream = alloc_zeroed(1, sizeof *stream);

    stream->entries =
        (struct sequence){leaf_tree_new(), .prefix_size = STREAM_ID_SIZE};
    stream->counters.idmp_duration = stream->counters.idmp_maxsize =
        DEFAULT_IDMP_SETTING;
    entry->type = TYPE_STREAM;
    entry_set_pointer(pool, entry, stream);
    return stream;
}

void stored_stream_clear_requests(struct stored_stream *stream)
{
    while (stream->requests.count > 0)
        leaf_tree_free(stream->requests.items[--stream->requests.count].tree);
    strset_release(&stream->producers);
}

void stored_stream_free(struct stored_stream *stream)
{
    stored_stream_clear_requests(stream);
    free(stream->requests.items);
    leaf_tree_free(stream->entries.tree);
    groups_release(&stream->groups);
    buf_release(&stream->first_names);
    buf_release(&stream->item);
    free(stream);
}

static void put_counted(struct buf *out, struct str text)
{
    buf_commit(out,
               counted_write(buf_reserve(out, VARINT_ROOM + text.len), text));
}

static bool has_first_names(const struct stored_stream *stream,
                            const struct field *fields, size_t count)
{
    const struct str names = buf_str(&stream->first_names);
    const char *pos = names.ptr;

    for (size_t i = 0; i < count; i++)
        if (pos == str_end(names) ||
            !str_equal(counted_read(&pos), fields[i].name))
            return false;
    return pos == str_end(names);
}

static void assign_node(struct stored_stream *stream,
                        const struct field *fields, size_t count,
                        bool has_names)
{
    constexpr size_t ENTRY_OVERHEAD = 8;
    constexpr size_t ELEMENT_OVERHEAD = 2;
    size_t name_size = 0;
    size_t value_size = 0;

    for (size_t i = 0; i < count; i++) {
        name_size += fields[i].name.len;
        value_size += fields[i].value.len;
    }
    if (stream->node_entry_count >= STREAM_NODE_ENTRY_COUNT ||
        stream->node_size + name_size + value_size >= STREAM_NODE_SIZE ||
        sequence_get_count(&stream->entries) == 0) {
        stream->node_number++;
        stream->node_entry_count = 0;
        stream->node_size =
            2 * ENTRY_OVERHEAD + name_size + count * ELEMENT_OVERHEAD;
    }
    stream->node_entry_count++;
    stream->node_size += ENTRY_OVERHEAD + value_size +
                         count * ELEMENT_OVERHEAD +
                         (has_names ? name_size + count * ELEMENT_OVERHEAD : 0);
}

void stored_stream_append(struct stored_stream *stream, struct stream_id id,
                          const struct field *fields, size_t count)
{
    struct buf *item = &stream->item;

    for (size_t i = stream->first_names.len > 0 ? count : 0; i < count; i++)
        put_counted(&stream->first_names, fields[i].name);

    const bool has_names = !has_first_names(stream, fields, count);
    assign_node(stream, fields, count, has_names);
    item->len = 0;
    buf_commit(item, varint_write(buf_reserve(item, VARINT_ROOM),
                                  stream->node_number << 1 | has_names));
    for (size_t i = 0; i < count; i++) {
        if (has_names)
            put_counted(item, fields[i].name);
        put_counted(item, fields[i].value);
    }
    sequence_append(
        &stream->entries,
        (struct sequence_item){
            stream_id_store(id, (char[STREAM_ID_SIZE]){}).ptr, buf_str(item)});
}

void stored_stream_read_fields(const struct stored_stream *stream,
                               struct sequence_item item, struct fields *fields)
{
    const char *pos = item.text.ptr;
    const char *shared_name = stream->first_names.data;
    const char **name = varint_read(&pos) & 1 ? &pos : &shared_name;

    while (pos < str_end(item.text)) {
        struct field *field = VECTOR_PUSH(*fields);

        field->name = counted_read(name);
        field->value = counted_read(&pos);
        field->expire_at_ms = NO_EXPIRY;
    }
}

size_t stored_stream_get_node(struct sequence_item item)
{
    return varint_read(&item.text.ptr) >> 1;
}

bool stored_stream_find_request(const struct stored_stream *stream,
                                struct stream_request *request)
{
    struct sequence_cursor cursor;
    size_t number = 0;

    if (!strset_find(&stream->producers, request->producer, &number) ||
        !sequence_find_text(&stream->requests.items[number],
                            request->request_id, &cursor))
        return false;
    request->id = stream_id_load(
        sequence_get_item(&stream->requests.items[number], cursor).prefix);
    return true;
}

void stored_stream_add_request(struct stored_stream *stream,
                               const struct stream_request *request)
{
    const size_t number = strset_add(&stream->producers, request->producer);

    if (number == stream->requests.count)
        *VECTOR_PUSH(stream->requests) = (struct sequence){
            leaf_tree_new(), .prefix_size = STREAM_ID_SIZE, .is_indexed = true};

    struct sequence *requests = &stream->requests.items[number];
    sequence_append(
        requests,
        (struct sequence_item){
            stream_id_store(request->id, (char[STREAM_ID_SIZE]){}).ptr,
            request->request_id});

    struct sequence_cursor oldest = sequence_seek_rank(requests, 0);
    sequence_remove(requests, &oldest,
                    sequence_get_count(requests) >
                        (uint64_t)stream->counters.idmp_maxsize);
}

void stored_stream_import(struct stored_stream *stream,
                          const struct record *record)
{
    const struct stream *source = record->stream;
    const struct field *fields = record->fields;

    for (size_t i = 0; i < source->entries.count;
         fields += source->entries.items[i++].field_count)
        stored_stream_append(stream, source->entries.items[i].id, fields,
                             source->entries.items[i].field_count);
    stream->counters = source->counters;
    groups_import(&stream->groups, source);
    for (size_t i = 0; i < source->requests.count; i++)
        stored_stream_add_request(stream, &source->requests.items[i]);
}

void stored_stream_export(const struct stored_stream *stream,
                          struct stream *exported, struct fields *fields)
{
    stream_clear(exported);
    for (struct sequence_cursor cursor =
             sequence_seek_rank(&stream->entries, 0);
         !sequence_is_at_end(&stream->entries, cursor);) {
        const struct sequence_item item =
            sequence_next_item(&stream->entries, &cursor);
        const size_t first_field = fields->count;

        stored_stream_read_fields(stream, item, fields);
        *VECTOR_PUSH(exported->entries) = (struct stream_entry){
            stream_id_load(item.prefix), fields->count - first_field};
    }
    exported->length = exported->entries.count;
    if (exported->length > 0)
        exported->first_id = exported->entries.items->id;
    exported->counters = stream->counters;
    groups_export(&stream->groups, exported);
    for (size_t i = 0; i < stream->requests.count; i++) {
        const struct sequence *requests = &stream->requests.items[i];

        for (struct sequence_cursor cursor = sequence_seek_rank(requests, 0);
             !sequence_is_at_end(requests, cursor);) {
            const struct sequence_item item =
                sequence_next_item(requests, &cursor);

            *VECTOR_PUSH(exported->requests) =
                (struct stream_request){stream->producers.members.items[i],
                                        item.text, stream_id_load(item.prefix)};
        }
    }
}
