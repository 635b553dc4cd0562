#include "config.h"

#include "formats/document/collection_write.h"

#include "formats/document/stream_members.h"

static void put_text(struct tree_writer *writer, const char *name,
                     struct str text)
{
    writer->put_name(writer, name);
    writer->put_elements(writer, &(struct field){.name = text}, 1, false,
                         false);
}

static void put_id(struct tree_writer *writer, const char *name,
                   struct stream_id id)
{
    put_text(writer, name, stream_id_format(id, &(struct stream_id_text){}));
}

static void open_list(struct tree_writer *writer, const char *name)
{
    writer->put_name(writer, name);
    writer->open(writer, false);
}

/* Leaves out the members that have their default. */
static void put_members(struct tree_writer *writer,
                        const struct stream_member *members, const void *item)
{
    for (const struct stream_member *member = members; member->name; member++) {
        const void *value = (const char *)item + member->offset;

        if (member->kind == STREAM_MEMBER_TEXT) {
            put_text(writer, member->name, *(const struct str *)value);
        } else if (member->kind == STREAM_MEMBER_ID) {
            if (member->is_required ||
                !stream_id_is_zero(*(const struct stream_id *)value))
                put_id(writer, member->name, *(const struct stream_id *)value);
        } else if (*(const int64_t *)value != member->default_number) {
            writer->put_name(writer, member->name);
            writer->put_number(writer, *(const int64_t *)value);
        }
    }
}

static void put_object(struct tree_writer *writer,
                       const struct stream_member *members, const void *item)
{
    writer->open(writer, true);
    put_members(writer, members, item);
    writer->close(writer, true);
}

static void put_group(struct tree_writer *writer,
                      const struct group_cursor *cursor)
{
    writer->open(writer, true);
    put_members(writer, stream_group_members, cursor->group);
    open_list(writer, "consumers");
    for (size_t i = 0; i < cursor->group->consumer_count; i++)
        put_object(writer, stream_consumer_members, &cursor->consumers[i]);
    writer->close(writer, false);
    open_list(writer, "pending");
    for (size_t i = 0; i < cursor->group->pending_count; i++) {
        const struct stream_pending *pending = &cursor->pending[i];

        writer->open(writer, true);
        put_members(writer, stream_pending_members, pending);
        if (pending->release_order == 0)
            put_text(writer, "consumer",
                     cursor->consumers[pending->consumer].name);
        writer->close(writer, true);
    }
    writer->close(writer, false);
    writer->close(writer, true);
}

static void put_bookkeeping(struct tree_writer *writer,
                            const struct stream *stream)
{
    struct stream_counters counters = stream->counters;

    if ((uint64_t)counters.entries_added == stream->length)
        counters.entries_added = -1;
    put_members(writer, stream_counter_members, &counters);
    open_list(writer, "groups");
    for (struct group_cursor cursor = {}; stream_next_group(stream, &cursor);)
        put_group(writer, &cursor);
    writer->close(writer, false);
    if (stream->requests.count == 0)
        return;
    open_list(writer, "idmp");
    for (size_t i = 0; i < stream->requests.count; i++)
        put_object(writer, stream_request_members, &stream->requests.items[i]);
    writer->close(writer, false);
}

static void put_stream(struct tree_writer *writer, const struct record *record)
{
    const struct field *fields = record->fields;

    if (!record->is_continuation)
        open_list(writer, "entries");
    for (size_t i = 0; i < record->stream->entries.count; i++) {
        const struct stream_entry *entry = &record->stream->entries.items[i];

        writer->open(writer, true);
        put_id(writer, "id", entry->id);
        open_list(writer, "fields");
        writer->put_elements(writer, fields, entry->field_count, true, false);
        writer->close(writer, false);
        writer->close(writer, true);
        fields += entry->field_count;
    }
    if (record->has_more_parts)
        return;
    writer->close(writer, false);
    put_bookkeeping(writer, record->stream);
}

void collection_write(struct tree_writer *writer, const struct record *record)
{
    const bool is_map =
        record->type == TYPE_ZSET || record->type == TYPE_STREAM;

    if (!record->is_continuation)
        writer->open(writer, is_map);
    if (record->type == TYPE_STREAM)
        put_stream(writer, record);
    else
        writer->put_elements(writer, record->fields, record->field_count,
                             is_map, is_map);
    if (!record->has_more_parts)
        writer->close(writer, is_map);
}
