/* stream_add.c: XADD and XTRIM, and the bookkeeping of idempotent XADD. */
#include "config.h"

#include <inttypes.h>
#include <stdio.h>

#include "commands/handlers.h"
#include "commands/stream_call.h"

/* Of a trim with ~, unless LIMIT gives another. */
constexpr int64_t DEFAULT_TRIM_LIMIT = 10000;

struct add_options {
    enum {
        TRIM_NONE,
        TRIM_LENGTH,
        TRIM_ID
    } trim;
    bool is_approximate;
    int64_t max_length;
    struct stream_id min_id;
    int64_t limit; /* -1 if not given, and 0 for none */
    enum reference_policy policy;

    bool requires_stream;
    struct stream_request request; /* `producer.ptr` is null without IDMP */
    bool has_ms;
    bool has_sequence;
    struct stream_id id;
    size_t id_index;
};

static bool parse_threshold(struct call *call, size_t *at,
                            struct add_options *options)
{
    if (options->trim != TRIM_NONE)
        return call_fail(call, "ERR syntax error, MAXLEN and MINID options at "
                               "the same time are not compatible");
    options->trim =
        str_is(call->argv[(*at)++], "maxlen") ? TRIM_LENGTH : TRIM_ID;
    options->is_approximate = call_is_keyword(call, *at, "~", 1);
    *at += options->is_approximate || call_is_keyword(call, *at, "=", 1);
    if (options->trim == TRIM_ID)
        return call_stream_id(call, *at, &options->min_id);
    return call_integer(call, *at, &options->max_length) &&
           (options->max_length >= 0 ||
            call_fail(call, "ERR The MAXLEN argument must be >= 0."));
}

static bool parse_request(struct call *call, size_t *at,
                          struct stream_request *request)
{
    const bool is_automatic = str_is(call->argv[*at], "idmpauto");

    if (request->producer.ptr)
        return call_fail(
            call, "ERR syntax error, IDMP/IDMPAUTO specified multiple times");
    request->producer = call->argv[++*at];
    if (request->producer.len == 0)
        return call_fail_with(
            call, "ERR syntax error, %s requires a non-empty producer ID",
            is_automatic ? STR("IDMPAUTO") : STR("IDMP"), STR(""));
    if (!is_automatic)
        request->request_id = call->argv[++*at];
    return is_automatic || request->request_id.len > 0 ||
           call_fail(
               call,
               "ERR syntax error, IDMP requires a non-empty idempotent ID");
}

static bool parse_new_id(struct call *call, size_t at,
                         struct add_options *options)
{
    const struct str text = call->argv[at];

    options->id_index = at;
    options->has_ms = !str_is(text, "*");
    options->has_sequence = options->has_ms && !str_ends_with(text, STR("-*"));
    if (options->has_ms && !options->has_sequence)
        return (!memchr(text.ptr, '-', text.len - 2) &&
                stream_id_parse(str_head(text, text.len - 2), 0,
                                &options->id)) ||
               call_fail_stream_id(call);
    if (options->has_ms && !call_stream_id(call, at, &options->id))
        return false;
    return true;
}

static bool parse_option(struct call *call, size_t *at, bool is_add,
                         struct add_options *options)
{
    if (is_add && *call->argv[*at].ptr <= '9')
        return parse_new_id(call, *at, options);
    if (call_is_keyword(call, *at, "maxlen", 1) ||
        call_is_keyword(call, *at, "minid", 1))
        return parse_threshold(call, at, options);
    if (call_is_keyword(call, *at, "limit", 1))
        return call_integer(call, ++*at, &options->limit) &&
               (options->limit >= 0 ||
                call_fail(call, "ERR The LIMIT argument must be >= 0."));
    if (reference_policy_parse(call->argv[*at], &options->policy))
        return true;
    if (!is_add)
        return call_fail_syntax(call);
    if (call_is_keyword(call, *at, "idmpauto", 1) ||
        call_is_keyword(call, *at, "idmp", 2))
        return parse_request(call, at, &options->request);
    if (!str_is(call->argv[*at], "nomkstream"))
        return parse_new_id(call, *at, options);
    options->requires_stream = true;
    return true;
}

static bool parse_options(struct call *call, bool is_add,
                          struct add_options *options)
{
    *options = (struct add_options){.limit = -1};
    for (size_t at = 2; at < call->argc && options->id_index == 0; at++)
        if (!parse_option(call, &at, is_add, options))
            return false;
    /* A server logs both forms that it refuses from clients. */
    if (options->has_ms && options->request.producer.ptr &&
        !call->keyspace->replaying)
        return call_fail(call, "ERR syntax error, IDMP/IDMPAUTO can be used "
                               "only with auto-generated IDs");
    if (options->limit > 0 && options->trim == TRIM_NONE)
        return call_fail(call, "ERR syntax error, LIMIT cannot be used without "
                               "specifying a trimming strategy");
    if (!is_add && options->trim == TRIM_NONE)
        return call_fail(
            call,
            "ERR syntax error, XTRIM must be called with a trimming strategy");
    if (options->limit >= 0 && !options->is_approximate &&
        !call->keyspace->replaying)
        return call_fail(call, "ERR syntax error, LIMIT cannot be used without "
                               "the special ~ option");
    if (options->limit < 0 || !options->is_approximate)
        options->limit = options->is_approximate ? DEFAULT_TRIM_LIMIT : 0;
    return true;
}

static bool is_beyond_threshold(const struct add_options *options,
                                struct sequence_item item, size_t length)
{
    return options->trim == TRIM_LENGTH
               ? length > (uint64_t)options->max_length
               : stream_id_compare(stream_id_load(item.prefix),
                                   options->min_id) < 0;
}

/* The number of entries in the node at `cursor`, or 0 if they must all go and
 * may not.
 */
static size_t measure_node(const struct sequence *entries,
                           struct sequence_cursor cursor,
                           const struct add_options *options, bool must_all_go)
{
    const size_t node =
        stored_stream_get_node(sequence_get_item(entries, cursor));
    size_t count = 0;

    for (; !sequence_is_at_end(entries, cursor) &&
           stored_stream_get_node(sequence_get_item(entries, cursor)) == node;
         count++)
        if (!is_beyond_threshold(options, sequence_next_item(entries, &cursor),
                                 sequence_get_count(entries) - count) &&
            must_all_go)
            return 0;
    return count;
}

static size_t trim_stream(struct stored_stream *stream,
                          const struct add_options *options)
{
    struct sequence *entries = &stream->entries;
    struct sequence_cursor cursor = sequence_seek_rank(entries, 0);
    const bool takes_whole_nodes = options->policy <= REFERENCES_KEEP;
    size_t removed_count = 0;

    while (!sequence_is_at_end(entries, cursor)) {
        size_t count =
            options->is_approximate
                ? measure_node(entries, cursor, options, takes_whole_nodes)
                : 1;

        if (count == 0 || (options->limit > 0 &&
                           removed_count + count > (uint64_t)options->limit))
            break;
        for (; count > 0; count--) {
            if (!is_beyond_threshold(options,
                                     sequence_get_item(entries, cursor),
                                     sequence_get_count(entries)))
                return removed_count;
            if (reference_policy_apply(
                    options->policy, stream,
                    stream_id_load(
                        sequence_get_item(entries, cursor).prefix))) {
                sequence_remove(entries, &cursor, 1);
                removed_count++;
            } else {
                sequence_next_item(entries, &cursor);
            }
        }
    }
    return removed_count;
}

void cmd_xtrim(struct call *call)
{
    struct stored_stream *stream = nullptr;
    struct entry *entry = nullptr;
    struct add_options options;

    if (!parse_options(call, false, &options) ||
        !call_stream(call, 1, &entry, &stream))
        return;

    const size_t count = stream ? trim_stream(stream, &options) : 0;
    if (count > 0)
        database_touch(call->database, entry);
    reply_count(call->reply, count);
}

static bool choose_id(struct call *call, struct stream_id last,
                      struct add_options *options)
{
    struct stream_id *id = &options->id;

    if (stream_id_compare(last, STREAM_MAX_ID) == 0)
        return call_conflict(call, "ERR The stream has exhausted the last "
                                   "possible ID, unable to add more items");
    if (!options->has_ms)
        id->ms = (uint64_t)call->keyspace->clock_ms > last.ms
                     ? (uint64_t)call->keyspace->clock_ms
                     : last.ms;
    if (!options->has_sequence && id->ms == last.ms) {
        id->sequence = last.sequence + 1;
        id->ms += !options->has_ms && id->sequence == 0;
    }
    return stream_id_compare(*id, last) > 0 ||
           call_conflict(call, "ERR The ID specified in XADD is equal or "
                               "smaller than the target stream top item");
}

/* IDMPAUTO goes by the fields, in any order. The result is padded. */
static struct str derive_request_id(const struct call *call,
                                    const struct fields *fields)
{
    struct buf *text = &call->session->scratch;
    uint64_t sum = 0;

    for (size_t i = 0; i < fields->count; i++)
        sum += str_hash(fields->items[i].value,
                        str_hash(fields->items[i].name, 0));
    text->len = 0;
    buf_printf(text, "%016" PRIx64, sum);
    return buf_str(text);
}

/* A server logs a duplicate with * as its ID, and anything else with the real
 * one. */
static bool is_duplicate(const struct call *call,
                         const struct stored_stream *stream,
                         struct add_options *options)
{
    return stream && options->request.producer.ptr && !options->has_ms &&
           (stored_stream_find_request(stream, &options->request) ||
            call->keyspace->suspends_expiry);
}

void cmd_xadd(struct call *call)
{
    struct fields *fields = &call->session->exporter.fields;
    struct stored_stream *stream = nullptr;
    struct entry *entry = nullptr;
    struct add_options options;

    if (!parse_options(call, true, &options) ||
        ((options.id_index == 0 || call->argc - options.id_index < 3 ||
          (call->argc - options.id_index) % 2 == 0) &&
         !call_fail_arity(call)) ||
        (options.has_sequence && stream_id_is_zero(options.id) &&
         !call_fail(call,
                    "ERR The ID specified in XADD must be greater than 0-0")) ||
        !call_stream(call, 1, &entry, &stream))
        return;
    if (!stream && options.requires_stream) {
        reply_nil(call->reply);
        return;
    }
    fields->count = 0;
    for (size_t at = options.id_index + 1; at < call->argc; at += 2)
        *VECTOR_PUSH(*fields) =
            (struct field){call->argv[at], call->argv[at + 1], NO_EXPIRY};
    if (options.request.producer.ptr && !options.request.request_id.ptr)
        options.request.request_id = derive_request_id(call, fields);
    if (is_duplicate(call, stream, &options)) {
        stream->counters.idmp_duplicates++;
        database_touch(call->database, entry);
        reply_stream_id(call->reply, options.request.id);
        return;
    }
    if (!choose_id(call,
                   stream ? stream->counters.last_id : (struct stream_id){},
                   &options))
        return;
    call_create_stream(call, 1, &entry, &stream);
    database_touch(call->database, entry);
    stored_stream_append(stream, options.id, fields->items, fields->count);
    stream->counters.last_id = options.request.id = options.id;
    stream->counters.entries_added +=
        stream->counters.entries_added < INT64_MAX;
    if (options.request.producer.ptr) {
        stored_stream_add_request(stream, &options.request);
        stream->counters.idmp_added++;
    }
    if (options.trim != TRIM_NONE)
        trim_stream(stream, &options);
    reply_stream_id(call->reply, options.id);
}

static bool find_stream(struct call *call, struct entry **entry,
                        struct stored_stream **stream)
{
    return call_stream(call, 1, entry, stream) &&
           (*stream || call_conflict(call, "ERR no such key"));
}

void cmd_xidmprecord(struct call *call)
{
    struct stream_request request = {call->argv[2], call->argv[3]};
    struct stream_request known = request;
    struct stored_stream *stream = nullptr;
    struct entry *entry = nullptr;

    if (!call_stream_id(call, 4, &request.id) ||
        (request.producer.len == 0 &&
         !call_fail(call, "ERR producer ID must be non-empty")) ||
        (request.request_id.len == 0 &&
         !call_fail(call, "ERR idempotent ID must be non-empty")) ||
        !find_stream(call, &entry, &stream) ||
        (!sequence_seek_id(&stream->entries, request.id,
                           &(struct sequence_cursor){}) &&
         !call_conflict(call, "ERR No such message in stream")))
        return;
    if (!stored_stream_find_request(stream, &known)) {
        stored_stream_add_request(stream, &request);
        stream->counters.idmp_added++;
        database_touch(call->database, entry);
    } else if (stream_id_compare(known.id, request.id) != 0) {
        call_conflict(call, "ERR IID already exists for this producer with a "
                            "different stream ID");
        return;
    }
    call_ok(call);
}

static bool parse_setting(struct call *call, size_t at, int64_t *duration,
                          int64_t *size)
{
    const bool is_size = call_is_keyword(call, at, "idmp-maxsize", 1);
    const struct str name =
        is_size ? STR("IDMP-MAXSIZE") : STR("IDMP-DURATION");
    int64_t *value = is_size ? size : duration;

    if (!is_size && !call_is_keyword(call, at, "idmp-duration", 1))
        return call_fail_syntax(call);
    if (*value != 0)
        return call_fail_with(call, "ERR %s specified multiple times", name,
                              STR(""));
    return call_integer(call, at + 1, value) &&
           ((*value >= 1 &&
             *value <= (is_size ? MAX_IDMP_SIZE : MAX_IDMP_DURATION)) ||
            call_fail_with(call, "ERR %s must be between 1 and %s", name,
                           is_size ? STR("10000 entries")
                                   : STR("86400 seconds")));
}

void cmd_xcfgset(struct call *call)
{
    struct stored_stream *stream = nullptr;
    struct entry *entry = nullptr;
    int64_t duration = 0;
    int64_t size = 0;

    if (!find_stream(call, &entry, &stream))
        return;
    for (size_t at = 2; at < call->argc; at += 2)
        if (!parse_setting(call, at, &duration, &size))
            return;
    if (call->argc == 2) {
        call_fail(call, "ERR At least one parameter must be specified");
        return;
    }

    struct stream_counters *counters = &stream->counters;
    if ((duration != 0 && duration != counters->idmp_duration) ||
        (size != 0 && size != counters->idmp_maxsize)) {
        counters->idmp_duration =
            duration != 0 ? duration : counters->idmp_duration;
        counters->idmp_maxsize = size != 0 ? size : counters->idmp_maxsize;
        stored_stream_clear_requests(stream);
        database_touch(call->database, entry);
    }
    call_ok(call);
}
