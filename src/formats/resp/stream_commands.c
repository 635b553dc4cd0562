/*
 * stream_commands.c: a pending ID can outlive its entry, but XCLAIM needs the
 * entry. So such IDs get placeholder entries, in order among the others, which
 * XDEL then removes.
 */
#include "config.h"

#include "formats/resp/stream_commands.h"

#include <stdlib.h>

#include "codec/kinds.h"
#include "io/spool.h"

#define PUT(state, ...)                                                        \
    COMMAND_PUT(&(state)->writer->sink->buf, (state)->writer->syntax,          \
                __VA_ARGS__)
#define ID_ARGUMENT(id) stream_id_format(id, &(struct stream_id_text){})

struct write_state {
    const struct stream_command_writer *writer;
    struct str key;
    const struct stream *stream;
    VECTOR(struct stream_id)
    needed_ids; /* sorted; the first ones have been passed */
    size_t passed_count;
    VECTOR(struct stream_id) placeholders;
    struct stream_id top_id;
};

/* It precedes each XADD in the spool. */
struct spooled_entry {
    struct stream_id id;
    size_t size;
};

static bool holds_code(const struct write_state *state, unsigned code)
{
    return value_code_is_held(code, state->writer->version);
}

static void put_entry(struct buf *out, enum command_syntax syntax,
                      struct str key, const struct stream_entry *entry,
                      const struct field *fields)
{
    command_put_start(out, syntax, 3 + 2 * entry->field_count, STR("XADD"));
    command_put_pair(out, syntax, key, ID_ARGUMENT(entry->id));
    for (size_t i = 0; i < entry->field_count; i++)
        command_put_pair(out, syntax, fields[i].name, fields[i].value);
    command_put_end(out, syntax);
}

/* Adds the placeholders that precede the entry `id`, or with `is_end` all that
 * remain. */
static void put_placeholders(struct write_state *state, struct stream_id id,
                             bool is_end)
{
    for (; state->passed_count < state->needed_ids.count;
         state->passed_count++) {
        const struct stream_id needed =
            state->needed_ids.items[state->passed_count];

        if (!is_end && stream_id_compare(needed, id) >= 0)
            break;
        if (stream_id_compare(needed, state->top_id) <= 0)
            continue;
        PUT(state, STR("XADD"), state->key, ID_ARGUMENT(needed), STR("deleted"),
            STR("1"));
        state->top_id = *VECTOR_PUSH(state->placeholders) = needed;
    }
    if (!is_end)
        state->top_id = id;
}

static int put_spooled_entries(struct write_state *state, struct error *err)
{
    struct source *source = spool_read(state->writer->spool, err);
    struct spooled_entry entry;
    int rc = source ? 1 : -1;

    while (rc > 0 && (rc = source_need(source, sizeof entry, err)) > 0) {
        memcpy(&entry, source->pos, sizeof entry);
        source->pos += sizeof entry;
        if (source_need(source, entry.size, err) <= 0) {
            rc = -1;
            break;
        }
        put_placeholders(state, entry.id, false);
        buf_put(&state->writer->sink->buf,
                (struct str){source->pos, entry.size});
        source->pos += entry.size;
        rc = sink_pass(state->writer->sink, err) < 0 ? -1 : 1;
    }
    source_free(source);
    return rc;
}

static int put_entries(struct write_state *state, const struct record *record,
                       struct error *err)
{
    struct sink *sink =
        record->has_more_parts ? state->writer->spool : state->writer->sink;
    const struct field *fields = record->fields;

    for (size_t i = 0; i < record->stream->entries.count; i++) {
        const struct stream_entry *entry = &record->stream->entries.items[i];
        const size_t header_offset = sink->buf.len;
        struct spooled_entry header = {entry->id, 0};

        if (record->has_more_parts)
            buf_put_repeated(&sink->buf, '\0', sizeof header);
        else
            put_placeholders(state, entry->id, false);
        put_entry(&sink->buf, state->writer->syntax, state->key, entry, fields);
        header.size = sink->buf.len - header_offset - sizeof header;
        if (record->has_more_parts)
            memcpy(sink->buf.data + header_offset, &header, sizeof header);
        fields += entry->field_count;
        if (sink_pass(sink, err) < 0)
            return -1;
    }
    return 0;
}

static void put_claim(const struct write_state *state, struct str group,
                      struct str consumer, const struct stream_pending *pending)
{
    PUT(state, STR("XCLAIM"), state->key, group, consumer, STR("0"),
        ID_ARGUMENT(pending->id), STR("TIME"),
        NUMBER_ARGUMENT(pending->delivered_ms), STR("RETRYCOUNT"),
        NUMBER_ARGUMENT(pending->delivery_count), STR("JUSTID"), STR("FORCE"));
}

static int put_group(const struct write_state *state,
                     const struct group_cursor *cursor, struct error *err)
{
    const struct stream_group *group = cursor->group;
    size_t released_count = 0;

    if (group->entries_read >= 0 && holds_code(state, CODE_STREAM_COUNTERS))
        PUT(state, STR("XGROUP"), STR("CREATE"), state->key, group->name,
            ID_ARGUMENT(group->last_id), STR("ENTRIESREAD"),
            NUMBER_ARGUMENT(group->entries_read));
    else
        PUT(state, STR("XGROUP"), STR("CREATE"), state->key, group->name,
            ID_ARGUMENT(group->last_id));
    for (size_t i = 0; i < group->consumer_count; i++)
        PUT(state, STR("XGROUP"), STR("CREATECONSUMER"), state->key,
            group->name, cursor->consumers[i].name);
    for (size_t i = 0; i < group->pending_count; i++) {
        if (cursor->pending[i].release_order == 0)
            put_claim(state, group->name,
                      cursor->consumers[cursor->pending[i].consumer].name,
                      &cursor->pending[i]);
        if (sink_pass(state->writer->sink, err) < 0)
            return -1;
    }

    struct stream_pending *released =
        stream_list_released(cursor, &released_count);
    for (size_t i = 0; i < released_count; i++) {
        if (holds_code(state, CODE_STREAM_RELEASED))
            PUT(state, STR("XNACK"), state->key, group->name, STR("FAIL"),
                STR("IDS"), STR("1"), ID_ARGUMENT(released[i].id),
                STR("RETRYCOUNT"), NUMBER_ARGUMENT(released[i].delivery_count),
                STR("FORCE"));
        else
            put_claim(state, group->name, STR(""), &released[i]);
    }
    free(released);
    return 0;
}

/* Trimming, unlike XDEL, leaves the highest deleted ID alone. */
static void remove_placeholders(const struct write_state *state)
{
    const struct stream *stream = state->stream;
    size_t leading_count = 0;

    while (leading_count < state->placeholders.count &&
           (stream->length == 0 ||
            stream_id_compare(state->placeholders.items[leading_count],
                              stream->first_id) < 0))
        leading_count++;
    for (size_t i = leading_count; i < state->placeholders.count; i++)
        PUT(state, STR("XDEL"), state->key,
            ID_ARGUMENT(state->placeholders.items[i]));
    if (leading_count > 0)
        PUT(state, STR("XTRIM"), state->key, STR("MAXLEN"),
            NUMBER_ARGUMENT((int64_t)stream->length));
}

static void put_counters(const struct write_state *state)
{
    const struct stream_counters *counters = &state->stream->counters;

    if (holds_code(state, CODE_STREAM_COUNTERS) &&
        (state->placeholders.count > 0 ||
         (uint64_t)counters->entries_added != state->stream->length ||
         !stream_id_is_zero(counters->max_deleted_id)))
        PUT(state, STR("XSETID"), state->key, ID_ARGUMENT(counters->last_id),
            STR("ENTRIESADDED"), NUMBER_ARGUMENT(counters->entries_added),
            STR("MAXDELETEDID"), ID_ARGUMENT(counters->max_deleted_id));
    else if (stream_id_compare(counters->last_id, state->top_id) != 0)
        PUT(state, STR("XSETID"), state->key, ID_ARGUMENT(counters->last_id));
}

static void put_requests(const struct write_state *state)
{
    const struct stream *stream = state->stream;

    if (!holds_code(state, CODE_STREAM_IDMP))
        return;
    if (stream->counters.idmp_duration != DEFAULT_IDMP_SETTING ||
        stream->counters.idmp_maxsize != DEFAULT_IDMP_SETTING)
        PUT(state, STR("XCFGSET"), state->key, STR("IDMP-DURATION"),
            NUMBER_ARGUMENT(stream->counters.idmp_duration),
            STR("IDMP-MAXSIZE"),
            NUMBER_ARGUMENT(stream->counters.idmp_maxsize));
    for (size_t i = 0; i < stream->requests.count; i++)
        PUT(state, STR("XIDMPRECORD"), state->key,
            stream->requests.items[i].producer,
            stream->requests.items[i].request_id,
            ID_ARGUMENT(stream->requests.items[i].id));
}

static void list_needed_ids(struct write_state *state)
{
    const struct stream *stream = state->stream;

    for (size_t i = 0; i < stream->pending.count; i++)
        *VECTOR_PUSH(state->needed_ids) = stream->pending.items[i].id;
    for (size_t i = 0;
         i < stream->requests.count && holds_code(state, CODE_STREAM_IDMP); i++)
        *VECTOR_PUSH(state->needed_ids) = stream->requests.items[i].id;
    /* Only XADD creates a stream without a group. */
    if (stream->length == 0 && state->needed_ids.count == 0)
        *VECTOR_PUSH(state->needed_ids) = (struct stream_id){0, 1};
    if (state->needed_ids.count > 0)
        qsort(state->needed_ids.items, state->needed_ids.count,
              sizeof(struct stream_id), stream_id_compare_items);
}

static int put_stream(struct write_state *state, const struct record *record,
                      struct error *err)
{
    list_needed_ids(state);
    if ((state->writer->spool && put_spooled_entries(state, err) < 0) ||
        put_entries(state, record, err) < 0)
        return -1;
    put_placeholders(state, STREAM_MAX_ID, true);
    /* XSETID cannot go below a deleted ID, which includes a placeholder's. */
    const struct stream_counters *counters = &state->stream->counters;
    if (holds_code(state, CODE_STREAM_COUNTERS) &&
        (stream_id_compare(counters->max_deleted_id, counters->last_id) > 0 ||
         (state->stream->length > 0 &&
          stream_id_compare(state->top_id, counters->last_id) > 0)))
        return error_set(err, ERROR_REFUSED,
                         "%s: the stream refers to an ID after its last_id, "
                         "which commands cannot restore; write RDB",
                         key_describe(record->db, record->key).text);
    /* The server caps a group's entries_read at entries_added. */
    if (stream_id_compare(state->top_id, state->stream->counters.last_id) <=
            0 &&
        (uint64_t)state->stream->counters.entries_added >
            state->stream->length + state->placeholders.count &&
        state->stream->groups.count > 0 &&
        holds_code(state, CODE_STREAM_COUNTERS))
        PUT(state, STR("XSETID"), state->key, ID_ARGUMENT(state->top_id),
            STR("ENTRIESADDED"),
            NUMBER_ARGUMENT(state->stream->counters.entries_added));
    for (struct group_cursor cursor = {};
         stream_next_group(state->stream, &cursor);)
        if (put_group(state, &cursor, err) < 0)
            return -1;
    put_requests(state);
    remove_placeholders(state);
    put_counters(state);
    return 0;
}

int stream_commands_write(struct stream_command_writer *writer,
                          const struct record *record, struct error *err)
{
    struct write_state state = {writer, record->key, record->stream};

    if (record->has_more_parts) {
        writer->spool = writer->spool ? writer->spool : spool_new();
        return put_entries(&state, record, err);
    }

    const int rc = put_stream(&state, record, err);
    free(state.needed_ids.items);
    free(state.placeholders.items);
    sink_free(writer->spool);
    writer->spool = nullptr;
    return rc;
}
