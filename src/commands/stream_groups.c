/* stream_groups.c: the commands on consumer groups and their pending entries.
 */
#include "config.h"

#include "base/number.h"
#include "commands/handlers.h"
#include "commands/stream_call.h"

struct group_call {
    struct entry *entry;
    struct stored_stream *stream;
    struct stored_group *group; /* null if there is none of that name */
    bool makes_stream;
    int64_t entries_read;
};

/* The group's name follows the key at `at`. */
static bool find_group(struct call *call, size_t at, struct group_call *target)
{
    if (!call_stream(call, at, &target->entry, &target->stream))
        return false;
    target->group = target->stream ? groups_find(&target->stream->groups,
                                                 call->argv[at + 1])
                                   : nullptr;
    return true;
}

static bool fail_subcommand(struct call *call)
{
    return call_fail_with(call,
                          "ERR unknown subcommand or wrong number of arguments "
                          "for '%s'. Try XGROUP HELP.",
                          call->argv[1], STR(""));
}

/* Reads the options and finds the stream, for any subcommand of XGROUP. */
static bool open_xgroup(struct call *call, bool needs_group,
                        struct group_call *target)
{
    *target = (struct group_call){.entries_read = -1};
    for (size_t at = 5; at < call->argc; at++) {
        if (str_is(call->argv[1], "create") &&
            str_is(call->argv[at], "mkstream"))
            target->makes_stream = true;
        else if (!call_is_keyword(call, at, "entriesread", 1))
            return fail_subcommand(call);
        else if (!call_integer(call, at + 1, &target->entries_read))
            return false;
        else if (target->entries_read < -1)
            return call_fail(
                call, "ERR value for ENTRIESREAD must be positive or -1");
        else
            at++;
    }
    if (!find_group(call, 2, target))
        return false;
    if (!target->stream && !target->makes_stream)
        return call_conflict(
            call, "ERR The XGROUP subcommand requires the key to exist. Note "
                  "that for CREATE you may want to use the MKSTREAM option to "
                  "create an empty stream automatically.");
    call->conflicted = !target->group && needs_group;
    return !call->conflicted ||
           call_fail_with(
               call, "NOGROUP No such consumer group '%s' for key name '%s'",
               call->argv[3], call->argv[2]);
}

static bool parse_position(struct call *call, struct group_call *target,
                           struct stream_id *id)
{
    const int64_t entries_added =
        target->stream ? target->stream->counters.entries_added : 0;

    if (target->entries_read > entries_added)
        target->entries_read = entries_added;
    if (!str_is(call->argv[4], "$"))
        return call_stream_id(call, 4, id);
    *id = target->stream ? target->stream->counters.last_id
                         : (struct stream_id){};
    return true;
}

void cmd_xgroup_create(struct call *call)
{
    struct group_call target;
    struct stream_id id;

    if (!open_xgroup(call, false, &target) ||
        (call->argc > 8 && !fail_subcommand(call)) ||
        !parse_position(call, &target, &id) ||
        (target.group &&
         !call_conflict(call, "BUSYGROUP Consumer Group name already exists")))
        return;
    call_create_stream(call, 2, &target.entry, &target.stream);
    groups_create(&target.stream->groups, call->argv[3], id,
                  target.entries_read);
    database_touch(call->database, target.entry);
    call_ok(call);
}

void cmd_xgroup_setid(struct call *call)
{
    struct group_call target;
    struct stream_id id = {};

    if (!open_xgroup(call, true, &target) ||
        (call->argc > 7 && !fail_subcommand(call)))
        return;
    if (str_is(call->argv[4], "+"))
        id = STREAM_MAX_ID;
    else if (!str_is(call->argv[4], "-") && !parse_position(call, &target, &id))
        return;
    target.group->last_id = id;
    target.group->entries_read = target.entries_read;
    database_touch(call->database, target.entry);
    call_ok(call);
}

static void reply_change(struct call *call, const struct group_call *target,
                         size_t count)
{
    if (count > 0)
        database_touch(call->database, target->entry);
    reply_count(call->reply, count);
}

void cmd_xgroup_destroy(struct call *call)
{
    struct group_call target;

    if (open_xgroup(call, false, &target))
        reply_change(call, &target,
                     groups_destroy(&target.stream->groups, call->argv[3]));
}

void cmd_xgroup_createconsumer(struct call *call)
{
    struct group_call target;

    if (open_xgroup(call, true, &target))
        reply_change(call, &target,
                     group_claim_consumer(target.group, call->argv[4],
                                          call->keyspace->clock_ms,
                                          &(size_t){}));
}

void cmd_xgroup_delconsumer(struct call *call)
{
    struct group_call target;

    if (!open_xgroup(call, true, &target))
        return;
    database_touch(call->database, target.entry);
    reply_count(call->reply,
                group_remove_consumer(target.group, call->argv[4]));
}

void cmd_xack(struct call *call)
{
    struct group_call target;
    size_t count = 0;

    if (!find_group(call, 1, &target) ||
        (target.group && !call_check_stream_ids(call, 3, call->argc - 3)))
        return;
    for (size_t at = 3; target.group && at < call->argc; at++)
        count +=
            group_remove_pending(target.group, call_get_stream_id(call, at));
    reply_change(call, &target, count);
}

static bool require_group(struct call *call, struct group_call *target)
{
    if (!find_group(call, 1, target))
        return false;
    call->conflicted = !target->group;
    return target->group ||
           call_fail_with(call,
                          "NOGROUP No such key '%s' or consumer group '%s'",
                          call->argv[1], call->argv[2]);
}

struct claim {
    int64_t min_idle_ms;
    int64_t delivered_ms;
    int64_t delivery_count; /* negative if not given */
    bool forces;
    bool replies_ids;
    struct stream_id last_id;
    size_t consumer;
};

static bool parse_claim_number(struct call *call, size_t at, const char *name,
                               int64_t *value)
{
    return number_parse_int(call->argv[at], value) ||
           call_fail_with(call, "ERR Invalid %s argument for XCLAIM",
                          str_from(name), STR(""));
}

static bool parse_claim_option(struct call *call, size_t *at,
                               struct claim *claim)
{
    int64_t idle_ms = 0;

    if (call_is_keyword(call, *at, "time", 1))
        return parse_claim_number(call, ++*at, "TIME option",
                                  &claim->delivered_ms);
    if (call_is_keyword(call, *at, "retrycount", 1))
        return parse_claim_number(call, ++*at, "RETRYCOUNT option",
                                  &claim->delivery_count);
    if (call_is_keyword(call, *at, "lastid", 1))
        return call_stream_id(call, ++*at, &claim->last_id);
    if (call_is_keyword(call, *at, "idle", 1)) {
        if (!parse_claim_number(call, ++*at, "IDLE option", &idle_ms))
            return false;
        claim->delivered_ms =
            idle_ms < 0 ? -1 : call->keyspace->clock_ms - idle_ms;
    } else if (str_is(call->argv[*at], "force")) {
        claim->forces = true;
    } else if (str_is(call->argv[*at], "justid")) {
        claim->replies_ids = true;
    } else {
        return call_fail_with(call, "ERR Unrecognized XCLAIM option '%s'",
                              call->argv[*at], STR(""));
    }
    return true;
}

static void claim_entry(struct call *call, const struct group_call *target,
                        const struct claim *claim, struct stream_id id)
{
    const int64_t clock_ms = call->keyspace->clock_ms;
    struct stream_pending pending = {id, .delivery_count = 1};
    struct sequence_cursor cursor;
    const bool is_pending = group_find_pending(target->group, id, &pending);
    const bool exists = sequence_seek_id(&target->stream->entries, id, &cursor);

    /* Redis 6.2 hands over a pending ID without its entry; later servers drop
     * it. */
    if (!exists && !(is_pending && call->session->is_before_redis_7)) {
        group_remove_pending(target->group, id);
        return;
    }
    if (is_pending ? pending.release_order == 0 && claim->min_idle_ms > 0 &&
                         pending.delivered_ms > clock_ms - claim->min_idle_ms
                   : !claim->forces)
        return;
    pending.consumer = claim->consumer;
    pending.release_order = 0;
    pending.delivered_ms = claim->delivered_ms;
    pending.delivery_count =
        claim->delivery_count >= 0
            ? claim->delivery_count
            : pending.delivery_count +
                  (!claim->replies_ids && pending.delivery_count < INT64_MAX);
    group_put_pending(target->group, &pending);
    target->group->consumers.items[claim->consumer].active_ms = clock_ms;
    if (claim->replies_ids || !exists)
        reply_stream_id(call->reply, id);
    else
        call_reply_stream_entry(
            call, target->stream,
            sequence_get_item(&target->stream->entries, cursor));
}

void cmd_xclaim(struct call *call)
{
    const int64_t clock_ms = call->keyspace->clock_ms;
    struct claim claim = {.delivered_ms = -1, .delivery_count = -1};
    struct group_call target;
    size_t end = 5;

    if (!require_group(call, &target) ||
        !parse_claim_number(call, 4, "min-idle-time", &claim.min_idle_ms))
        return;
    while (end < call->argc &&
           stream_id_parse(call->argv[end], 0, &(struct stream_id){}))
        end++;
    for (size_t at = end; at < call->argc; at++)
        if (!parse_claim_option(call, &at, &claim))
            return;
    /* The clock of a log is no more exact than a second. */
    if (claim.delivered_ms < 0 ||
        (claim.delivered_ms > clock_ms && !call->keyspace->replaying))
        claim.delivered_ms = clock_ms;
    /* NOLINTNEXTLINE(*NullDereference): a missing group has failed */
    if (stream_id_compare(claim.last_id, target.group->last_id) > 0)
        target.group->last_id = claim.last_id;
    group_claim_consumer(target.group, call->argv[3], clock_ms,
                         &claim.consumer);
    target.group->consumers.items[claim.consumer].seen_ms = clock_ms;
    database_touch(call->database, target.entry);
    reply_open(call->reply, REPLY_ARRAY);
    for (size_t at = 5; at < end; at++)
        claim_entry(call, &target, &claim, call_get_stream_id(call, at));
    reply_close(call->reply);
}

struct release {
    enum {
        RELEASE_SILENT,
        RELEASE_FAIL,
        RELEASE_FATAL
    } mode;
    size_t first;
    int64_t count;
    int64_t delivery_count; /* or -1 */
    bool forces;
};

static bool parse_release_option(struct call *call, size_t *at,
                                 struct release *release)
{
    if (call_is_keyword(call, *at, "retrycount", 1))
        return call_integer(call, ++*at, &release->delivery_count) &&
               (release->delivery_count >= 0 ||
                call_fail(call, "ERR Invalid RETRYCOUNT value, must be >= 0"));
    if (str_is(call->argv[*at], "force")) {
        release->forces = true;
        return true;
    }
    if (!call_is_keyword(call, *at, "ids", 1))
        return call_fail_with(call, "ERR Unrecognized XNACK option '%s'",
                              call->argv[*at], STR(""));
    if (!call_integer_from(call, *at + 1, 1,
                           "ERR numids must be a positive integer",
                           &release->count))
        return false;
    release->first = *at + 2;
    if ((uint64_t)release->count > call->argc - release->first)
        return call_fail(call, "ERR number of IDs doesn't match numids");
    *at += 1 + (size_t)release->count;
    return true;
}

static bool parse_release(struct call *call, struct release *release)
{
    static const char *const modes[] = {"silent", "fail", "fatal"};

    for (; !str_is(call->argv[3], modes[release->mode]); release->mode++)
        if (release->mode == RELEASE_FATAL)
            return call_fail(call, "ERR mode must be SILENT, FAIL, or FATAL");
    for (size_t at = 4; at < call->argc; at++)
        if (!parse_release_option(call, &at, release))
            return false;
    return release->first == 0
               ? call_fail(call, "ERR syntax error, expected IDS keyword")
               : call_check_stream_ids(call, release->first,
                                       (size_t)release->count);
}

static bool release_entry(const struct group_call *target,
                          const struct release *release, struct stream_id id)
{
    struct stream_pending pending = {id};

    if (!group_find_pending(target->group, id, &pending) &&
        !(release->forces && sequence_seek_id(&target->stream->entries, id,
                                              &(struct sequence_cursor){})))
        return false;
    if (release->delivery_count >= 0)
        pending.delivery_count = release->delivery_count;
    else if (release->mode == RELEASE_FATAL)
        pending.delivery_count = INT64_MAX;
    else if (release->mode == RELEASE_SILENT && pending.delivery_count > 0)
        pending.delivery_count--;
    pending.delivered_ms = 0;
    /* NOLINTNEXTLINE(*NullDereference): a missing group has failed */
    pending.release_order = target->group->release_count +
                            (target->group->release_count < INT64_MAX);
    group_put_pending(target->group, &pending);
    return true;
}

void cmd_xnack(struct call *call)
{
    struct release release = {.delivery_count = -1};
    struct group_call target;
    size_t count = 0;

    if (!require_group(call, &target) || !parse_release(call, &release))
        return;
    for (size_t at = release.first; at < release.first + (size_t)release.count;
         at++)
        count += release_entry(&target, &release, call_get_stream_id(call, at));
    reply_change(call, &target, count);
}
