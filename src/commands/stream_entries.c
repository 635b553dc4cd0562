/* stream_entries.c: the commands that read and remove a stream's entries. */
#include "config.h"

#include "base/number.h"
#include "commands/handlers.h"
#include "commands/stream_call.h"

static bool parse_range_id(struct call *call, size_t at, bool is_end,
                           struct stream_id *id)
{
    const bool is_exclusive =
        call->argv[at].len > 1 && *call->argv[at].ptr == '(';
    const struct str text = str_after(call->argv[at], is_exclusive);

    if (!is_exclusive && (str_is(text, "-") || str_is(text, "+")))
        *id = *text.ptr == '+' ? STREAM_MAX_ID : (struct stream_id){};
    else if (!stream_id_parse(text, is_end ? UINT64_MAX : 0, id))
        return call_fail_stream_id(call);
    if (!is_exclusive)
        return true;
    if (stream_id_compare(*id, is_end ? (struct stream_id){} : STREAM_MAX_ID) ==
        0)
        return call_fail(call, is_end
                                   ? "ERR invalid end ID for the interval"
                                   : "ERR invalid start ID for the interval");
    if (is_end)
        id->ms -= id->sequence-- == 0;
    else
        id->ms += ++id->sequence == 0;
    return true;
}

static void reply_range(struct call *call, const struct stored_stream *stream,
                        const struct stream_id bounds[2], uint64_t limit)
{
    const struct sequence *entries = &stream->entries;
    const bool is_reversed = call_has_option(call, OPTION_AT_END);
    struct sequence_cursor cursor;

    sequence_seek_id(entries, bounds[0], &cursor);

    const size_t start = sequence_get_rank(entries, cursor);
    const bool includes_end = sequence_seek_id(entries, bounds[1], &cursor);
    const size_t end = sequence_get_rank(entries, cursor) + includes_end;
    const size_t available = start < end ? end - start : 0;
    const size_t count = limit < available ? limit : available;
    cursor = sequence_seek_rank(entries, is_reversed ? end : start);
    call_open_counted(call, REPLY_ARRAY, count);
    for (size_t i = 0;
         i < count && session_send_early(call->session, call->reply); i++)
        call_reply_stream_entry(call, stream,
                                (is_reversed
                                     ? sequence_previous_item
                                     : sequence_next_item)(entries, &cursor));
    reply_close(call->reply);
}

void cmd_xrange(struct call *call)
{
    const bool is_reversed = call_has_option(call, OPTION_AT_END);
    struct stored_stream *stream = nullptr;
    struct stream_id bounds[2];
    int64_t limit = INT64_MAX;

    if (!parse_range_id(call, 2 + is_reversed, false, &bounds[0]) ||
        !parse_range_id(call, 3 - is_reversed, true, &bounds[1]))
        return;
    for (size_t at = 4; at < call->argc; at += 2)
        if (!(call_is_keyword(call, at, "count", 1)
                  ? call_integer(call, at + 1, &limit)
                  : call_fail_syntax(call)))
            return;
    if (!call_stream(call, 1, &(struct entry *){}, &stream))
        return;
    if (!stream) {
        reply_open(call->reply, REPLY_ARRAY);
        reply_close(call->reply);
    } else if (limit <= 0) {
        reply_nil_array(call->reply);
    } else {
        reply_range(call, stream, bounds, (uint64_t)limit);
    }
}

static bool remove_entry(const struct call *call, struct entry *entry,
                         struct stream_id id)
{
    struct stored_stream *stream = entry_get_pointer(entry);
    struct sequence_cursor cursor;

    if (!sequence_seek_id(&stream->entries, id, &cursor))
        return false;
    sequence_remove(&stream->entries, &cursor, 1);
    if (stream_id_compare(id, stream->counters.max_deleted_id) > 0)
        stream->counters.max_deleted_id = id;
    database_touch(call->database, entry);
    return true;
}

void cmd_xdel(struct call *call)
{
    struct stored_stream *stream = nullptr;
    struct entry *entry = nullptr;
    size_t count = 0;

    if (!call_stream(call, 1, &entry, &stream) ||
        (stream && !call_check_stream_ids(call, 2, call->argc - 2)))
        return;
    for (size_t at = 2; stream && at < call->argc; at++)
        count += remove_entry(call, entry, call_get_stream_id(call, at));
    reply_count(call->reply, count);
}

struct removal {
    enum reference_policy policy;
    size_t first;
    int64_t count;
};

static bool parse_removal(struct call *call, size_t at, struct removal *removal)
{
    for (; at < call->argc; at++) {
        if (reference_policy_parse(call->argv[at], &removal->policy))
            continue;
        if (!call_is_keyword(call, at, "ids", 1))
            return call_fail_syntax(call);
        if (!call_integer_from(call, at + 1, 1,
                               "ERR Number of IDs must be a positive integer",
                               &removal->count))
            return false;
        removal->first = at + 2;
        if ((uint64_t)removal->count > call->argc - removal->first)
            return call_fail(call, "ERR The `numids` parameter must match the "
                                   "number of arguments");
        at += 1 + (size_t)removal->count;
    }
    return removal->first != 0 || call_fail(call, "ERR IDS option is required");
}

enum {
    REMOVAL_NOT_FOUND = -1,
    REMOVAL_DONE = 1,
    REMOVAL_STILL_NEEDED = 2,
};

/* With a `group`, the entry is acknowledged first, and must have been pending.
 */
static int apply_removal(const struct call *call, struct entry *entry,
                         struct stored_group *group,
                         enum reference_policy policy, struct stream_id id)
{
    if (group && !group_remove_pending(group, id))
        return REMOVAL_NOT_FOUND;
    if (group || policy == REFERENCES_DELETE)
        database_touch(call->database, entry);
    if (!reference_policy_apply(policy, entry_get_pointer(entry), id))
        return REMOVAL_STILL_NEEDED;
    return remove_entry(call, entry, id) || group ? REMOVAL_DONE
                                                  : REMOVAL_NOT_FOUND;
}

/* XDELEX, and XACKDEL, which names a group. */
void cmd_xdelex(struct call *call)
{
    const bool has_group = call_has_option(call, OPTION_IF_EXISTS);
    struct stored_stream *stream = nullptr;
    struct removal removal = {};
    struct entry *entry = nullptr;

    if (!call_stream(call, 1, &entry, &stream) ||
        !parse_removal(call, 2 + has_group, &removal))
        return;

    struct stored_group *group =
        stream && has_group ? groups_find(&stream->groups, call->argv[2])
                            : nullptr;
    const bool exists = has_group ? group != nullptr : stream != nullptr;
    if (exists &&
        !call_check_stream_ids(call, removal.first, (size_t)removal.count))
        return;
    reply_open(call->reply, REPLY_ARRAY);
    for (size_t at = removal.first; at < removal.first + (size_t)removal.count;
         at++)
        reply_integer(call->reply,
                      exists ? apply_removal(call, entry, group, removal.policy,
                                             call_get_stream_id(call, at))
                             : REMOVAL_NOT_FOUND);
    reply_close(call->reply);
}

static bool parse_counters(struct call *call, struct stream_counters *given)
{
    if (!call_stream_id(call, 2, &given->last_id))
        return false;
    for (size_t at = 3; at < call->argc; at += 2) {
        if (call_is_keyword(call, at, "entriesadded", 1)) {
            if (!call_integer(call, at + 1, &given->entries_added) ||
                (given->entries_added < 0 &&
                 !call_fail(call, "ERR entries_added must be positive")))
                return false;
        } else if (!call_is_keyword(call, at, "maxdeletedid", 1)) {
            return call_fail_syntax(call);
        } else if (!call_stream_id(call, at + 1, &given->max_deleted_id)) {
            return false;
        } else if (stream_id_compare(given->last_id, given->max_deleted_id) <
                   0) {
            return call_fail(call, "ERR The ID specified in XSETID is smaller "
                                   "than the provided max_deleted_entry_id");
        }
    }
    return true;
}

static bool check_counters(struct call *call,
                           const struct stored_stream *stream,
                           const struct stream_counters *given)
{
    const size_t length = sequence_get_count(&stream->entries);

    if (stream_id_compare(given->last_id, stream->counters.max_deleted_id) < 0)
        return call_conflict(call, "ERR The ID specified in XSETID is smaller "
                                   "than current max_deleted_entry_id");
    if (length > 0 &&
        stream_id_compare(
            given->last_id,
            stream_id_load(sequence_get_item(
                               &stream->entries,
                               sequence_seek_rank(&stream->entries, length - 1))
                               .prefix)) < 0)
        return call_conflict(call, "ERR The ID specified in XSETID is smaller "
                                   "than the target stream top item");
    return (uint64_t)given->entries_added >= length ||
           call_conflict(call, "ERR The entries_added specified in XSETID is "
                               "smaller than the target stream length");
}

void cmd_xsetid(struct call *call)
{
    struct stream_counters given = {.entries_added = -1};
    struct stored_stream *stream = nullptr;
    struct entry *entry = nullptr;

    if (!parse_counters(call, &given) ||
        !call_stream(call, 1, &entry, &stream) ||
        !(stream ? check_counters(call, stream, &given)
                 : call_conflict(call, "ERR no such key")))
        return;
    /* NOLINTNEXTLINE(*NullDereference): call_conflict() is false */
    stream->counters.last_id = given.last_id;
    if (given.entries_added >= 0)
        stream->counters.entries_added = given.entries_added;
    if (!stream_id_is_zero(given.max_deleted_id))
        stream->counters.max_deleted_id = given.max_deleted_id;
    database_touch(call->database, entry);
    call_ok(call);
}
