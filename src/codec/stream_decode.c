/* stream_decode.c: reads the nodes and the trailer of a stream. */
#include "config.h"

#include <stdlib.h>

#include "codec/packed.h"
#include "codec/stream.h"

constexpr size_t NO_CONSUMER = SIZE_MAX;

struct stream_decoder {
    struct cursor *cursor;
    unsigned code;
    struct arena *arena;
    struct stream *stream;
    struct fields *fields;
};

struct node {
    struct packed packed;
    struct stream_id id;
    struct str *names;
    size_t name_count;
};

static int refuse_stream(const struct stream_decoder *decoder,
                         const char *cause)
{
    return error_malformed(decoder->cursor->err, "damaged stream: %s", cause);
}

/* A count of items, each of which takes bytes of the node. */
static int read_count(const struct stream_decoder *decoder, struct node *node,
                      size_t *count)
{
    const struct cursor *rest = &node->packed.entries;
    int64_t value = 0;

    if (packed_next_integer(&node->packed, &value) < 0)
        return -1;
    *count = (size_t)value;
    return value < 0 || value > rest->end - rest->pos
               ? refuse_stream(decoder, "a count in a node is out of range")
               : 0;
}

static int read_entry(const struct stream_decoder *decoder, struct node *node)
{
    struct packed *packed = &node->packed;
    int64_t header[3];
    size_t count = node->name_count;

    for (size_t i = 0; i < COUNT_OF(header); i++)
        if (packed_next_integer(packed, &header[i]) < 0)
            return -1;

    const bool has_names = !(header[0] & STREAM_ENTRY_SAME_NAMES);
    if (has_names && read_count(decoder, node, &count) < 0)
        return -1;
    for (size_t i = 0; i < count; i++) {
        struct field *field = VECTOR_PUSH(*decoder->fields);

        *field = (struct field){
            has_names ? (struct str){} : node->names[i], {}, NO_EXPIRY};
        if ((has_names &&
             packed_next_text(packed, decoder->arena, &field->name) < 0) ||
            packed_next_text(packed, decoder->arena, &field->value) < 0)
            return -1;
    }
    if (count == 0)
        return refuse_stream(decoder, "an entry has no fields");
    if (header[0] & STREAM_ENTRY_DELETED)
        decoder->fields->count -= count;
    else
        *VECTOR_PUSH(decoder->stream->entries) =
            (struct stream_entry){{node->id.ms + (uint64_t)header[1],
                                   node->id.sequence + (uint64_t)header[2]},
                                  count};
    return packed_next_integer(packed, &header[0]);
}

static int read_node(const struct stream_decoder *decoder)
{
    const size_t first_entry = decoder->stream->entries.count;
    struct node node = {};
    size_t live_count = 0;
    int64_t unused = 0;
    struct str id = {};

    if (cursor_string(decoder->cursor, decoder->arena, &id) < 0)
        return -1;
    if (id.len != STREAM_ID_SIZE)
        return refuse_stream(decoder, "the ID of a node is not 16 bytes");
    node.id = stream_id_load(id.ptr);
    if (packed_open_string(&node.packed, PACKING_LISTPACK, decoder->cursor,
                           decoder->arena) < 0 ||
        read_count(decoder, &node, &live_count) < 0 ||
        packed_next_integer(&node.packed, &unused) < 0 ||
        read_count(decoder, &node, &node.name_count) < 0)
        return -1;
    node.names =
        arena_alloc(decoder->arena, node.name_count * sizeof *node.names);
    for (size_t i = 0; i < node.name_count; i++)
        if (packed_next_text(&node.packed, decoder->arena, &node.names[i]) < 0)
            return -1;
    if (packed_next_integer(&node.packed, &unused) < 0)
        return -1;
    while (!packed_done(&node.packed))
        if (read_entry(decoder, &node) < 0)
            return -1;
    if (decoder->stream->entries.count - first_entry != live_count)
        return refuse_stream(
            decoder, "a node does not have as many entries as it declares");
    return packed_close(&node.packed);
}

static int read_signed(struct cursor *cursor, int64_t *value)
{
    return cursor_length(cursor, (uint64_t *)value);
}

static int read_id(struct cursor *cursor, struct stream_id *id)
{
    return cursor_length(cursor, &id->ms) < 0
               ? -1
               : cursor_length(cursor, &id->sequence);
}

static int read_raw_id(struct cursor *cursor, struct stream_id *id)
{
    struct str bytes;

    if (cursor_take(cursor, STREAM_ID_SIZE, &bytes) < 0)
        return -1;
    *id = stream_id_load(bytes.ptr);
    return 0;
}

/* Reads a list of IDs, and gives those entries to `consumer`, or releases them.
 */
static int assign_pending(const struct stream_decoder *decoder,
                          const struct stream_group *group, size_t consumer)
{
    const struct stream *stream = decoder->stream;
    uint64_t count = 0;
    struct stream_id id;

    if (cursor_length(decoder->cursor, &count) < 0)
        return -1;
    for (uint64_t i = 0; i < count; i++) {
        if (read_raw_id(decoder->cursor, &id) < 0)
            return -1;

        struct stream_pending *pending =
            group->pending_count == 0
                ? nullptr
                : bsearch(&id,
                          stream->pending.items +
                              (stream->pending.count - group->pending_count),
                          group->pending_count, sizeof *pending,
                          stream_id_compare_items);
        if (!pending || pending->consumer != NO_CONSUMER ||
            pending->release_order > 0)
            return refuse_stream(
                decoder, "an owned entry is not pending, or has two owners");
        pending->consumer = consumer;
        pending->release_order = consumer == NO_CONSUMER ? (int64_t)i + 1 : 0;
    }
    return 0;
}

static int read_consumer(const struct stream_decoder *decoder,
                         const struct stream_group *group, size_t index)
{
    struct stream_consumer *consumer = VECTOR_PUSH(decoder->stream->consumers);
    struct cursor *cursor = decoder->cursor;

    if (cursor_string(cursor, decoder->arena, &consumer->name) < 0 ||
        cursor_signed(cursor, 8, &consumer->seen_ms) < 0)
        return -1;
    consumer->active_ms = consumer->seen_ms;
    if (decoder->code >= CODE_STREAM_ACTIVE_TIMES &&
        cursor_signed(cursor, 8, &consumer->active_ms) < 0)
        return -1;
    return assign_pending(decoder, group, index);
}

static int read_group(const struct stream_decoder *decoder)
{
    struct stream *stream = decoder->stream;
    struct stream_group *group = VECTOR_PUSH(stream->groups);
    struct cursor *cursor = decoder->cursor;
    uint64_t count = 0;

    *group = (struct stream_group){.entries_read = -1};
    if (cursor_string(cursor, decoder->arena, &group->name) < 0 ||
        read_id(cursor, &group->last_id) < 0 ||
        (decoder->code >= CODE_STREAM_COUNTERS &&
         read_signed(cursor, &group->entries_read) < 0) ||
        cursor_length(cursor, &count) < 0)
        return -1;
    for (; group->pending_count < count; group->pending_count++) {
        struct stream_pending *pending = VECTOR_PUSH(stream->pending);

        *pending = (struct stream_pending){.consumer = NO_CONSUMER};
        if (read_raw_id(cursor, &pending->id) < 0 ||
            cursor_signed(cursor, 8, &pending->delivered_ms) < 0 ||
            read_signed(cursor, &pending->delivery_count) < 0)
            return -1;
    }
    if (cursor_length(cursor, &count) < 0)
        return -1;
    for (; group->consumer_count < count; group->consumer_count++)
        if (read_consumer(decoder, group, group->consumer_count) < 0)
            return -1;
    if (decoder->code >= CODE_STREAM_RELEASED &&
        assign_pending(decoder, group, NO_CONSUMER) < 0)
        return -1;
    for (size_t i = stream->pending.count - group->pending_count;
         i < stream->pending.count; i++)
        if (stream->pending.items[i].consumer == NO_CONSUMER &&
            stream->pending.items[i].release_order == 0)
            return refuse_stream(decoder, "a pending entry has no consumer");
    return 0;
}

static int read_requests(const struct stream_decoder *decoder)
{
    struct stream_counters *counters = &decoder->stream->counters;
    struct cursor *cursor = decoder->cursor;
    struct stream_request request;
    uint64_t producer_count = 0;
    uint64_t count = 0;

    if (read_signed(cursor, &counters->idmp_duration) < 0 ||
        read_signed(cursor, &counters->idmp_maxsize) < 0 ||
        cursor_length(cursor, &producer_count) < 0)
        return -1;
    for (; producer_count > 0; producer_count--) {
        if (cursor_string(cursor, decoder->arena, &request.producer) < 0 ||
            cursor_length(cursor, &count) < 0)
            return -1;
        for (; count > 0; count--) {
            if (cursor_string(cursor, decoder->arena, &request.request_id) <
                    0 ||
                read_id(cursor, &request.id) < 0)
                return -1;
            *VECTOR_PUSH(decoder->stream->requests) = request;
        }
    }
    return read_signed(cursor, &counters->idmp_added) < 0
               ? -1
               : read_signed(cursor, &counters->idmp_duplicates);
}

static int read_trailer(const struct stream_decoder *decoder)
{
    struct stream *stream = decoder->stream;
    struct stream_counters *counters = &stream->counters;
    struct cursor *cursor = decoder->cursor;
    uint64_t group_count = 0;

    if (cursor_length(cursor, &stream->length) < 0 ||
        read_id(cursor, &counters->last_id) < 0)
        return -1;
    counters->entries_added = (int64_t)stream->length;
    if ((decoder->code >= CODE_STREAM_COUNTERS &&
         (read_id(cursor, &stream->first_id) < 0 ||
          read_id(cursor, &counters->max_deleted_id) < 0 ||
          read_signed(cursor, &counters->entries_added) < 0)) ||
        cursor_length(cursor, &group_count) < 0)
        return -1;
    for (; group_count > 0; group_count--)
        if (read_group(decoder) < 0)
            return -1;
    return decoder->code >= CODE_STREAM_IDMP ? read_requests(decoder) : 0;
}

int stream_decode(const struct record *record, struct cursor *cursor,
                  struct arena *arena, struct stream *stream,
                  struct fields *fields)
{
    const struct stream_decoder decoder = {cursor, record->encoded.code, arena,
                                           stream, fields};
    uint64_t node_count = record->has_more_parts ? UINT64_MAX : 0;

    stream_clear(stream);
    if (!record->is_continuation && cursor_length(cursor, &node_count) < 0)
        return -1;
    for (; node_count > 0 && cursor->pos < cursor->end; node_count--)
        if (read_node(&decoder) < 0)
            return -1;
    if (stream->entries.count > 0)
        stream->first_id = stream->entries.items->id;
    if (stream_record_has_trailer(record) && read_trailer(&decoder) < 0)
        return -1;
    if (!record_is_part(record) && stream->length != stream->entries.count)
        return refuse_stream(&decoder,
                             "its length is not the number of its entries");
    return stream_check(stream, cursor->err);
}
