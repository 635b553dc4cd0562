/* stream_encode.c: writes the nodes and the trailer of a stream. */
#include "config.h"

#include <stdlib.h>

#include "codec/kinds.h"
#include "codec/stream.h"

unsigned stream_get_code(unsigned version)
{
    static const unsigned codes[] = {CODE_STREAM_RELEASED, CODE_STREAM_IDMP,
                                     CODE_STREAM_ACTIVE_TIMES,
                                     CODE_STREAM_COUNTERS};

    for (size_t i = 0; i < COUNT_OF(codes); i++)
        if (value_code_is_held(codes[i], version))
            return codes[i];
    return CODE_STREAM;
}

unsigned stream_get_required_code(const struct stream *stream)
{
    const struct stream_counters *counters = &stream->counters;

    for (size_t i = 0; i < stream->pending.count; i++)
        if (stream->pending.items[i].release_order > 0)
            return CODE_STREAM_RELEASED;
    if (stream->requests.count > 0 || counters->idmp_added != 0 ||
        counters->idmp_duplicates != 0 ||
        counters->idmp_duration != DEFAULT_IDMP_SETTING ||
        counters->idmp_maxsize != DEFAULT_IDMP_SETTING)
        return CODE_STREAM_IDMP;
    for (size_t i = 0; i < stream->consumers.count; i++)
        if (stream->consumers.items[i].active_ms !=
            stream->consumers.items[i].seen_ms)
            return CODE_STREAM_ACTIVE_TIMES;
    for (size_t i = 0; i < stream->groups.count; i++)
        if (stream->groups.items[i].entries_read != -1)
            return CODE_STREAM_COUNTERS;
    return (uint64_t)counters->entries_added != stream->length ||
                   !stream_id_is_zero(counters->max_deleted_id)
               ? CODE_STREAM_COUNTERS
               : CODE_STREAM;
}

/* An entry, and where its fields start. */
struct entry_cursor {
    const struct stream_entry *entry;
    const struct field *fields;
};

static void put_entry(struct listpack *listpack, struct entry_cursor first,
                      struct entry_cursor current)
{
    const size_t count = current.entry->field_count;
    bool has_names = count != first.entry->field_count;

    for (size_t i = 0; !has_names && i < count; i++)
        has_names = !str_equal(first.fields[i].name, current.fields[i].name);
    listpack_put_integer(listpack, has_names ? 0 : STREAM_ENTRY_SAME_NAMES);
    listpack_put_integer(listpack,
                         (int64_t)(current.entry->id.ms - first.entry->id.ms));
    listpack_put_integer(listpack, (int64_t)(current.entry->id.sequence -
                                             first.entry->id.sequence));
    if (has_names)
        listpack_put_integer(listpack, (int64_t)count);
    for (size_t i = 0; i < count; i++) {
        if (has_names)
            listpack_put_text(listpack, current.fields[i].name);
        listpack_put_text(listpack, current.fields[i].value);
    }
    listpack_put_integer(listpack,
                         (int64_t)(has_names ? 2 * count + 4 : count + 3));
}

static size_t count_node_entries(struct entry_cursor cursor, size_t remaining)
{
    size_t count = 0;

    for (size_t size = 0;
         count < remaining && count < STREAM_NODE_ENTRY_COUNT &&
         size < STREAM_NODE_SIZE;
         count++)
        for (size_t i = 0; i < cursor.entry[count].field_count;
             i++, cursor.fields++)
            size += cursor.fields->name.len + cursor.fields->value.len;
    return count;
}

size_t stream_encode_nodes(struct encoder *encoder, const struct record *record,
                           struct buf *out)
{
    struct entry_cursor cursor = {record->stream->entries.items,
                                  record->fields};
    struct listpack *listpack = &encoder->listpack;
    size_t node_count = 0;

    listpack->version = encoder->version;
    for (size_t remaining = record->stream->entries.count; remaining > 0;
         node_count++) {
        const struct entry_cursor first = cursor;
        const size_t count = count_node_entries(cursor, remaining);

        listpack_begin(listpack);
        listpack_put_integer(listpack, (int64_t)count);
        listpack_put_integer(listpack, 0);
        listpack_put_integer(listpack, (int64_t)first.entry->field_count);
        for (size_t i = 0; i < first.entry->field_count; i++)
            listpack_put_text(listpack, first.fields[i].name);
        listpack_put_integer(listpack, 0);
        for (; cursor.entry < first.entry + count;
             cursor.fields += cursor.entry++->field_count)
            put_entry(listpack, first, cursor);
        emit_plain_string(
            out, stream_id_store(first.entry->id, (char[STREAM_ID_SIZE]){}));
        emit_string(out, listpack_finish(listpack), &encoder->packed_gauge);
        remaining -= count;
    }
    return node_count;
}

static void put_id(struct buf *out, struct stream_id id)
{
    emit_length(out, id.ms);
    emit_length(out, id.sequence);
}

static void put_raw_id(struct buf *out, struct stream_id id)
{
    buf_put(out, stream_id_store(id, (char[STREAM_ID_SIZE]){}));
}

static void put_id_list(struct buf *out, struct str raw_ids)
{
    emit_length(out, raw_ids.len / STREAM_ID_SIZE);
    buf_put(out, raw_ids);
}

static void put_consumers(const struct group_cursor *cursor, unsigned code,
                          struct buf *out)
{
    const struct stream_group *group = cursor->group;
    struct buf *owned = alloc_zeroed(group->consumer_count + 1, sizeof *owned);
    const struct stream_consumer unnamed = {STR(""), 0, 0};
    size_t unnamed_index = 0;

    while (unnamed_index < group->consumer_count &&
           cursor->consumers[unnamed_index].name.len > 0)
        unnamed_index++;
    for (size_t i = 0; i < group->pending_count; i++) {
        const struct stream_pending *pending = &cursor->pending[i];

        if (pending->release_order == 0 || code < CODE_STREAM_RELEASED)
            put_raw_id(&owned[pending->release_order == 0 ? pending->consumer
                                                          : unnamed_index],
                       pending->id);
    }

    const size_t count =
        group->consumer_count + (owned[group->consumer_count].len > 0);
    emit_length(out, count);
    for (size_t i = 0; i < count; i++) {
        const struct stream_consumer *consumer =
            i < group->consumer_count ? &cursor->consumers[i] : &unnamed;

        emit_plain_string(out, consumer->name);
        emit_fixed(out, (uint64_t)consumer->seen_ms, 8);
        if (code >= CODE_STREAM_ACTIVE_TIMES)
            emit_fixed(out, (uint64_t)consumer->active_ms, 8);
        put_id_list(out, buf_str(&owned[i]));
        buf_release(&owned[i]);
    }
    free(owned);
}

static void put_group(const struct group_cursor *cursor, unsigned code,
                      struct buf *out)
{
    const struct stream_group *group = cursor->group;
    size_t released_count = 0;

    emit_plain_string(out, group->name);
    put_id(out, group->last_id);
    if (code >= CODE_STREAM_COUNTERS)
        emit_length(out, (uint64_t)group->entries_read);
    emit_length(out, group->pending_count);
    for (size_t i = 0; i < group->pending_count; i++) {
        put_raw_id(out, cursor->pending[i].id);
        emit_fixed(out, (uint64_t)cursor->pending[i].delivered_ms, 8);
        emit_length(out, (uint64_t)cursor->pending[i].delivery_count);
    }
    put_consumers(cursor, code, out);
    if (code < CODE_STREAM_RELEASED)
        return;

    struct stream_pending *released =
        stream_list_released(cursor, &released_count);
    emit_length(out, released_count);
    for (size_t i = 0; i < released_count; i++)
        put_raw_id(out, released[i].id);
    free(released);
}

/* Of the requests from `first` on that have its producer. */
static size_t count_requests(const struct stream *stream, size_t first)
{
    size_t end = first;

    while (end < stream->requests.count &&
           str_equal(stream->requests.items[end].producer,
                     stream->requests.items[first].producer))
        end++;
    return end - first;
}

static void put_requests(const struct stream *stream, struct buf *out)
{
    size_t producer_count = 0;

    for (size_t i = 0; i < stream->requests.count;
         i += count_requests(stream, i))
        producer_count++;
    emit_length(out, (uint64_t)stream->counters.idmp_duration);
    emit_length(out, (uint64_t)stream->counters.idmp_maxsize);
    emit_length(out, producer_count);
    for (size_t i = 0; i < stream->requests.count;) {
        const size_t end = i + count_requests(stream, i);

        emit_plain_string(out, stream->requests.items[i].producer);
        emit_length(out, end - i);
        for (; i < end; i++) {
            emit_plain_string(out, stream->requests.items[i].request_id);
            put_id(out, stream->requests.items[i].id);
        }
    }
    emit_length(out, (uint64_t)stream->counters.idmp_added);
    emit_length(out, (uint64_t)stream->counters.idmp_duplicates);
}

void stream_encode_trailer(const struct stream *stream, unsigned code,
                           struct buf *out)
{
    emit_length(out, stream->length);
    put_id(out, stream->counters.last_id);
    if (code >= CODE_STREAM_COUNTERS) {
        put_id(out, stream->first_id);
        put_id(out, stream->counters.max_deleted_id);
        emit_length(out, (uint64_t)stream->counters.entries_added);
    }
    emit_length(out, stream->groups.count);
    for (struct group_cursor cursor = {}; stream_next_group(stream, &cursor);)
        put_group(&cursor, code, out);
    if (code >= CODE_STREAM_IDMP)
        put_requests(stream, out);
}
