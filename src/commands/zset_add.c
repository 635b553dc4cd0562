/* zset_add.c: ZADD and ZINCRBY. */
#include "config.h"

#include <math.h>

#include "base/double.h"
#include "commands/collection.h"
#include "commands/handlers.h"

enum {
    ONLY_NEW = 1 << 0,
    ONLY_EXISTING = 1 << 1,
    ONLY_GREATER = 1 << 2,
    ONLY_LESS = 1 << 3,
    COUNTS_CHANGES = 1 << 4,
    INCREMENTS = 1 << 5,
};

enum outcome : unsigned char {
    SKIPPED,
    UNCHANGED,
    UPDATED,
    ADDED,
    NOT_A_NUMBER,
};

static unsigned find_option(struct str word)
{
    static const char *const names[] = {"nx", "xx", "gt", "lt", "ch", "incr"};

    for (unsigned i = 0; *word.ptr > '9' && i < COUNT_OF(names); i++)
        if (str_is(word, names[i]))
            return 1U << i;
    return 0;
}

static bool parse_arguments(struct call *call, unsigned *options, size_t *first)
{
    for (*first = 2; *first < call->argc && find_option(call->argv[*first]);
         ++*first)
        *options |= find_option(call->argv[*first]);

    const size_t count = call->argc - *first;
    if (count == 0 || count % 2 != 0)
        return call_fail_syntax(call);
    if (*options & ONLY_NEW && *options & ONLY_EXISTING)
        return call_fail(
            call, "ERR XX and NX options at the same time are not compatible");
    if (__builtin_popcount(*options & (ONLY_NEW | ONLY_GREATER | ONLY_LESS)) >
        1)
        return call_fail(call, "ERR GT, LT, and/or NX options at the same time "
                               "are not compatible");
    if (*options & INCREMENTS && count > 2)
        return call_fail(
            call, "ERR INCR option supports a single increment-element pair");
    for (size_t at = *first; at < call->argc; at += 2)
        if (!double_parse(call->argv[at], &(double){}))
            return call_fail(call, "ERR value is not a valid float");
    return true;
}

static enum outcome apply_score(struct call *call, struct sequence *zset,
                                unsigned options, struct str member,
                                double *score)
{
    struct sequence_cursor cursor;

    if (!sequence_find_text(zset, member, &cursor)) {
        if (options & ONLY_EXISTING)
            return SKIPPED;
        call_create_members(call, 1, TYPE_ZSET, zset);
        members_add(zset, member, *score);
        return ADDED;
    }

    const double old_score =
        score_key_get_score(sequence_get_item(zset, cursor).prefix);
    if (options & INCREMENTS)
        *score += old_score;
    if (options & ONLY_NEW)
        return SKIPPED;
    if (isnan(*score))
        return NOT_A_NUMBER;
    if ((options & ONLY_GREATER && *score <= old_score) ||
        (options & ONLY_LESS && *score >= old_score))
        return SKIPPED;
    if (*score == old_score)
        return UNCHANGED;
    sequence_remove(zset, &cursor, 1);
    members_add(zset, member, *score);
    return UPDATED;
}

void cmd_zadd(struct call *call)
{
    unsigned options = call->command->arity > 0 ? INCREMENTS : 0;
    size_t counts[NOT_A_NUMBER + 1] = {};
    struct sequence zset;
    size_t first = 0;
    double score = 0;

    if (!parse_arguments(call, &options, &first) ||
        !call_members(call, 1, TYPE_ZSET, &zset))
        return;
    for (size_t at = first; at < call->argc; at += 2) {
        double_parse(call->argv[at], &score);
        counts[apply_score(call, &zset, options, call->argv[at + 1], &score)]++;
    }
    if (counts[ADDED] + counts[UPDATED] > 0)
        call_commit_members(call, &zset);
    if (counts[NOT_A_NUMBER] > 0)
        call_conflict(call, "ERR resulting score is not a number (NaN)");
    else if (!(options & INCREMENTS))
        reply_count(call->reply,
                    counts[ADDED] +
                        (options & COUNTS_CHANGES ? counts[UPDATED] : 0));
    else if (counts[SKIPPED] > 0)
        reply_nil(call->reply);
    else
        reply_double(call->reply, score);
}
