/* zset_range.c: the commands that take a range of a sorted set, as ranks. */
#include "config.h"

#include <math.h>
#include <stdlib.h>

#include "base/double.h"
#include "commands/collection.h"
#include "commands/handlers.h"

constexpr unsigned RANGE_KINDS =
    OPTION_BY_RANK | OPTION_BY_SCORE | OPTION_BY_LEX;

struct bound {
    int64_t index;
    double score; /* for a member, an infinity stands for - or + */
    struct str member;
    bool is_exclusive;
};

struct range {
    unsigned kind; /* one of RANGE_KINDS */
    struct bound min;
    struct bound max;
    bool is_reversed;
    bool has_scores;
    int64_t offset;
    int64_t limit; /* negative for none */
};

static bool parse_bound(struct call *call, size_t at, unsigned kind,
                        struct bound *bound)
{
    const struct str text = call->argv[at];

    if (kind == OPTION_BY_RANK)
        return call_integer(call, at, &bound->index);
    bound->is_exclusive = str_starts_with(text, STR("("));
    if (kind == OPTION_BY_SCORE)
        return double_parse_leniently(str_after(text, bound->is_exclusive),
                                      &bound->score) ||
               call_fail(call, "ERR min or max is not a float");
    if (bound->is_exclusive || str_starts_with(text, STR("[")))
        bound->member = str_after(text, 1);
    else if (text.len > 0 && byte_in(*text.ptr, "+-") &&
             (text.len == 1 || text.ptr[1] == '\0'))
        bound->score = *text.ptr == '+' ? HUGE_VAL : -HUGE_VAL;
    else
        return call_fail(call, "ERR min or max not valid string range item");
    return true;
}

/* The number of members before the bound, and with `includes_equal` at it. */
static size_t count_before(const struct sequence *zset, unsigned kind,
                           const struct bound *bound, bool includes_equal)
{
    if (kind == OPTION_BY_SCORE) {
        struct score_key key = score_key_create(
            bound->score == 0 && !includes_equal ? -0.0 : bound->score + 0.0);

        /* Adding one to the key gives the next higher score. */
        for (size_t i = sizeof key.bytes; includes_equal && i-- > 0;) {
            key.bytes[i] = (char)((unsigned char)key.bytes[i] + 1);
            includes_equal = key.bytes[i] == 0;
        }
        return sequence_get_rank(
            zset, sequence_seek_key(
                      zset, (struct sequence_item){key.bytes, STR("")}));
    }
    if (!bound->member.ptr)
        return bound->score < 0 ? 0 : sequence_get_count(zset);

    /* As in Redis, all scores are taken to be equal. */
    const char *prefix =
        sequence_get_item(zset, sequence_seek_rank(zset, 0)).prefix;
    const struct sequence_cursor cursor =
        sequence_seek_key(zset, (struct sequence_item){prefix, bound->member});
    return sequence_get_rank(zset, cursor) +
           (includes_equal && !sequence_is_at_end(zset, cursor) &&
            str_equal(sequence_get_item(zset, cursor).text, bound->member));
}

static struct span find_span(const struct sequence *zset,
                             const struct range *range)
{
    const size_t length = sequence_get_count(zset);

    if (length == 0)
        return (struct span){};
    if (range->kind == OPTION_BY_RANK) {
        const struct span span =
            span_from_indexes(range->min.index, range->max.index, length);

        return range->is_reversed ? span_reverse(span, length) : span;
    }

    const size_t start =
        count_before(zset, range->kind, &range->min, range->min.is_exclusive);
    const size_t end =
        count_before(zset, range->kind, &range->max, !range->max.is_exclusive);
    if (start >= end || (uint64_t)range->offset >= end - start)
        return (struct span){};

    const size_t available = end - start - (size_t)range->offset;
    const size_t count =
        (uint64_t)range->limit < available ? (size_t)range->limit : available;
    return (struct span){range->is_reversed ? start + available - count
                                            : start + (size_t)range->offset,
                         count};
}

/* The key is at `at`, and the bounds follow it. */
static bool resolve_range(struct call *call, size_t at, struct range *range,
                          struct sequence *zset, struct span *span)
{
    const bool is_swapped = range->is_reversed && range->kind != OPTION_BY_RANK;

    if (!parse_bound(call, at + 1 + is_swapped, range->kind, &range->min) ||
        !parse_bound(call, at + 2 - is_swapped, range->kind, &range->max) ||
        !call_members(call, at, TYPE_ZSET, zset))
        return false;
    *span = find_span(zset, range);
    return true;
}

static bool parse_options(struct call *call, size_t at, struct range *range)
{
    const bool is_general = range->kind == 0;

    for (; at < call->argc; at++) {
        if (!call_has_option(call, OPTION_STORES) &&
            str_is(call->argv[at], "withscores")) {
            range->has_scores = true;
        } else if (call_is_keyword(call, at, "limit", 2)) {
            if (!call_integer(call, at + 1, &range->offset) ||
                !call_integer(call, at + 2, &range->limit))
                return false;
            at += 2;
        } else if (is_general && !range->is_reversed &&
                   str_is(call->argv[at], "rev")) {
            range->is_reversed = true;
        } else if (range->kind == 0 && str_is(call->argv[at], "bylex")) {
            range->kind = OPTION_BY_LEX;
        } else if (range->kind == 0 && str_is(call->argv[at], "byscore")) {
            range->kind = OPTION_BY_SCORE;
        } else {
            return call_fail_syntax(call);
        }
    }
    range->kind = range->kind ? range->kind : OPTION_BY_RANK;
    if (range->limit != -1 && range->kind == OPTION_BY_RANK)
        return call_fail(call, "ERR syntax error, LIMIT is only supported in "
                               "combination with either BYSCORE or BYLEX");
    return !range->has_scores || range->kind != OPTION_BY_LEX ||
           call_fail(call, "ERR syntax error, WITHSCORES not supported in "
                           "combination with BYLEX");
}

/* The members are copied first, since the destination may be their source. */
static void store_span(struct call *call, const struct sequence *source,
                       struct span span)
{
    struct sequence copy = {leaf_tree_new(),
                            .prefix_size = source->prefix_size};
    struct sequence_cursor cursor = sequence_seek_rank(source, span.start);

    for (size_t i = 0; i < span.count; i++)
        sequence_append(&copy, sequence_next_item(source, &cursor));
    call_store_members(call, TYPE_ZSET, &copy);
    leaf_tree_free(copy.tree);
}

void cmd_zrange(struct call *call)
{
    const size_t key_index = 1 + call_has_option(call, OPTION_STORES);
    struct range range = {call->command->options & RANGE_KINDS,
                          .is_reversed = call_has_option(call, OPTION_AT_END),
                          .limit = -1};
    struct sequence zset;
    struct span span;

    if (!parse_options(call, key_index + 3, &range) ||
        !resolve_range(call, key_index, &range, &zset, &span))
        return;
    if (call_has_option(call, OPTION_STORES))
        store_span(call, &zset, span);
    else
        call_reply_span(call, &zset, span, range.is_reversed,
                        range.has_scores ? LAYOUT_PAIRS : LAYOUT_NAMES);
}

/* ZCOUNT and ZLEXCOUNT, and the ZREMRANGE commands, which also remove the
 * range. */
void cmd_zcount(struct call *call)
{
    struct range range = {call->command->options & RANGE_KINDS, .limit = -1};
    struct sequence zset;
    struct span span;

    if (!resolve_range(call, 1, &range, &zset, &span))
        return;
    if (command_has(call->command, COMMAND_WRITES))
        call_remove_span(call, &zset, span);
    reply_count(call->reply, span.count);
}

void cmd_zrank(struct call *call)
{
    const bool has_score = call->argc > 3;
    struct sequence_cursor cursor;
    struct sequence zset;

    if ((call->argc > 4 && !call_fail_arity(call)) ||
        (has_score && !str_is(call->argv[3], "withscore") &&
         !call_fail_syntax(call)) ||
        !call_members(call, 1, TYPE_ZSET, &zset))
        return;
    if (!sequence_find_text(&zset, call->argv[2], &cursor)) {
        (has_score ? reply_nil_array : reply_nil)(call->reply);
        return;
    }

    const size_t rank = sequence_get_rank(&zset, cursor);
    if (has_score)
        reply_open(call->reply, REPLY_ARRAY);
    reply_count(call->reply, call_has_option(call, OPTION_AT_END)
                                 ? sequence_get_count(&zset) - 1 - rank
                                 : rank);
    if (has_score) {
        reply_double(call->reply, score_key_get_score(
                                      sequence_get_item(&zset, cursor).prefix));
        reply_close(call->reply);
    }
}
