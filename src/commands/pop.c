/* pop.c: the commands that pick or take members from a collection. */
#include "config.h"

#include <stdlib.h>

#include "commands/collection.h"
#include "commands/handlers.h"

static bool parse_count(struct call *call, int64_t *count)
{
    if (call->argc > 3)
        return command_has(call->command, COMMAND_LIST)
                   ? call_fail_arity(call)
                   : call_fail_syntax(call);
    return call->argc == 2 ||
           call_integer_from(call, 2, 0,
                             "ERR value is out of range, must be positive",
                             count);
}

static struct span find_end_span(const struct sequence *members, uint64_t count,
                                 bool is_at_end)
{
    const size_t length = sequence_get_count(members);
    const struct span span = {0, count < length ? count : length};

    return is_at_end ? span_reverse(span, length) : span;
}

/* LPOP, RPOP, ZPOPMIN and ZPOPMAX. */
void cmd_pop(struct call *call)
{
    const enum value_type type = command_get_key_type(call->command);
    const bool is_at_end = call_has_option(call, OPTION_AT_END);
    struct sequence members;
    int64_t count = 1;

    if (!parse_count(call, &count) || !call_members(call, 1, type, &members))
        return;

    const struct span span =
        find_end_span(&members, (uint64_t)count, is_at_end);
    if (type == TYPE_ZSET) {
        call_reply_span(call, &members, span, is_at_end,
                        call->argc == 2 ? LAYOUT_FLAT : LAYOUT_PAIRS);
    } else if (!members.entry) {
        (call->argc == 2 ? reply_nil : reply_nil_array)(call->reply);
    } else if (call->argc == 3) {
        call_reply_span(call, &members, span, is_at_end, LAYOUT_NAMES);
    } else {
        struct sequence_cursor cursor =
            sequence_seek_rank(&members, span.start);

        reply_string(call->reply, sequence_get_item(&members, cursor).text);
        sequence_remove(&members, &cursor, 1);
        call_commit_members(call, &members);
        return;
    }
    call_remove_span(call, &members, span);
}

static bool parse_multiple_pop(struct call *call, bool has_scores, size_t *end,
                               bool *is_at_end, int64_t *count)
{
    int64_t key_count = 0;

    if (!call_integer_from(call, 1, 1, "ERR numkeys should be greater than 0",
                           &key_count))
        return false;
    *end = 2 + (size_t)key_count;
    *is_at_end = call_is_keyword(call, *end, has_scores ? "max" : "right", 0);
    if (!*is_at_end &&
        !call_is_keyword(call, *end, has_scores ? "min" : "left", 0))
        return call_fail_syntax(call);
    if (*end + 1 == call->argc)
        return true;
    if (!call_is_keyword(call, *end + 1, "count", 1))
        return call_fail_syntax(call);
    return call_integer_from(call, *end + 2, 1,
                             "ERR count should be greater than 0", count) &&
           (*end + 3 == call->argc || call_fail_syntax(call));
}

/* LMPOP and ZMPOP. */
void cmd_pop_first(struct call *call)
{
    const enum value_type type = command_get_key_type(call->command);
    struct sequence members;
    bool is_at_end = false;
    int64_t count = 1;
    size_t end = 0;

    if (!parse_multiple_pop(call, type == TYPE_ZSET, &end, &is_at_end, &count))
        return;
    for (size_t i = 2; i < end; i++) {
        if (!call_members(call, i, type, &members))
            return;
        if (!members.entry)
            continue;

        const struct span span =
            find_end_span(&members, (uint64_t)count, is_at_end);
        reply_open(call->reply, REPLY_ARRAY);
        reply_string(call->reply, call->argv[i]);
        call_reply_span(call, &members, span, is_at_end,
                        type == TYPE_ZSET ? LAYOUT_NESTED : LAYOUT_NAMES);
        reply_close(call->reply);
        call_remove_span(call, &members, span);
        return;
    }
    reply_nil_array(call->reply);
}

static struct sequence_cursor pick_cursor(const struct call *call,
                                          const struct sequence *members)
{
    return sequence_seek_rank(
        members,
        random_below(&call->session->random, sequence_get_count(members)));
}

void cmd_spop(struct call *call)
{
    struct sequence members;
    int64_t count = 1;

    if (!parse_count(call, &count) ||
        !call_members(call, 1, TYPE_SET, &members))
        return;
    if (call->argc == 3) {
        reply_open(call->reply, REPLY_ARRAY);
        reply_set_variant(call->reply, VARIANT_SET);
    } else if (!members.entry) {
        reply_nil(call->reply);
    }
    for (int64_t i = 0; i < count && sequence_get_count(&members) > 0; i++) {
        struct sequence_cursor cursor = pick_cursor(call, &members);

        reply_string(call->reply, sequence_get_item(&members, cursor).text);
        sequence_remove(&members, &cursor, 1);
    }
    if (call->argc == 3)
        reply_close(call->reply);
    if (members.entry && count > 0)
        call_commit_members(call, &members);
}

/* Floyd's algorithm, which draws once for each pick. */
static void pick_distinct(struct call *call, const struct sequence *members,
                          size_t count, enum member_layout layout)
{
    const size_t length = sequence_get_count(members);
    struct strset picked = {};

    for (size_t bound = length - count; bound < length; bound++) {
        size_t rank = count == length
                          ? bound
                          : random_below(&call->session->random, bound + 1);

        if (!strset_insert(&picked,
                           (struct str){(const char *)&rank, sizeof rank})) {
            rank = bound;
            strset_insert(&picked,
                          (struct str){(const char *)&rank, sizeof rank});
        }
        reply_member(
            call->reply,
            sequence_get_item(members, sequence_seek_rank(members, rank)),
            layout);
    }
    strset_release(&picked);
}

/* SRANDMEMBER and ZRANDMEMBER. */
void cmd_pick_members(struct call *call)
{
    const enum value_type type = command_get_key_type(call->command);
    const enum member_layout layout =
        call->argc == 4 ? LAYOUT_PAIRS : LAYOUT_NAMES;
    struct sequence members;
    int64_t count = 0;

    if ((type == TYPE_SET && call->argc > 3 && !call_fail_syntax(call)) ||
        (call->argc > 2 && !call_pick_count(call, "withscores", &count)) ||
        !call_members(call, 1, type, &members) ||
        (members.entry && !call_check_pick_limit(call, count)))
        return;
    if (call->argc == 2) {
        if (members.entry)
            reply_string(
                call->reply,
                sequence_get_item(&members, pick_cursor(call, &members)).text);
        else
            reply_nil(call->reply);
        return;
    }

    const size_t pick_count =
        count < 0 && members.entry
            ? (size_t)-count
            : find_end_span(&members, (uint64_t)count, false).count;
    call_open_counted(call, layout == LAYOUT_PAIRS ? REPLY_PAIRS : REPLY_ARRAY,
                      layout == LAYOUT_PAIRS ? 2 * pick_count : pick_count);
    for (size_t i = 0; count < 0 && i < pick_count &&
                       session_send_early(call->session, call->reply);
         i++)
        reply_member(call->reply,
                     sequence_get_item(&members, pick_cursor(call, &members)),
                     layout);
    if (count > 0)
        pick_distinct(call, &members, pick_count, layout);
    reply_close(call->reply);
}
