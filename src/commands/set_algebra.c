/* set_algebra.c: unions, intersections and differences of sets and sorted sets.
 */
#include "config.h"

#include <math.h>
#include <stdlib.h>

#include "base/double.h"
#include "commands/collection.h"
#include "commands/handlers.h"

enum aggregate : unsigned char {
    AGGREGATE_SUM,
    AGGREGATE_MIN,
    AGGREGATE_MAX,
    AGGREGATE_COUNT,
};

struct source_set {
    struct sequence members;
    double weight;
    size_t index;
};

struct operation {
    struct source_set *operands;
    size_t count;
    enum aggregate aggregate;
    bool has_scores; /* in the reply */
    int64_t limit;   /* or 0 */
    struct sequence result;
};

/* Gives the index of the first key, and the number of keys. */
static bool parse_key_count(struct call *call, size_t *first, size_t *count)
{
    const size_t count_index = call->command->keys.count_index;
    int64_t given = 0;

    *first = count_index ? count_index + 1
                         : 1 + (size_t)call_has_option(call, OPTION_STORES);
    *count = call->argc - *first;
    if (count_index == 0)
        return true;
    if (!call_has_option(call, OPTION_SCORES)) {
        if (!call_integer_from(call, count_index, 1,
                               "ERR numkeys should be greater than 0",
                               &given) ||
            ((uint64_t)given > *count &&
             !call_fail(
                 call,
                 "ERR Number of keys can't be greater than number of args")))
            return false;
    } else if (!call_integer(call, count_index, &given)) {
        return false;
    } else if (given < 1) {
        return call_fail_with(
            call, "ERR at least 1 input key is needed for '%s' command",
            str_from(call->command->name), STR(""));
    } else if ((uint64_t)given > *count) {
        return call_fail_syntax(call);
    }
    *count = (size_t)given;
    return true;
}

static bool open_operands(struct call *call, size_t first,
                          struct operation *operation)
{
    for (size_t i = 0; i < operation->count; i++) {
        const struct entry *entry =
            database_find(call->database, call->argv[first + i]);
        const bool is_set = !call_has_option(call, OPTION_SCORES) ||
                            (entry && entry->type == TYPE_SET);

        if (!call_members(call, first + i, is_set ? TYPE_SET : TYPE_ZSET,
                          &operation->operands[i].members))
            return false;
    }
    return true;
}

static bool parse_weights(struct call *call, size_t *at,
                          const struct operation *operation)
{
    for (size_t i = 0; i < operation->count; i++)
        if (!double_parse(call->argv[++*at], &operation->operands[i].weight))
            return call_fail(call, "ERR weight value is not a float");
    return true;
}

static bool parse_option(struct call *call, size_t *at,
                         struct operation *operation)
{
    static const char *const aggregates[] = {"sum", "min", "max", "count"};

    if (call_has_option(call, OPTION_COUNTS))
        return call_is_keyword(call, (*at)++, "limit", 1)
                   ? call_integer_from(call, *at, 0,
                                       "ERR LIMIT can't be negative",
                                       &operation->limit)
                   : call_fail_syntax(call);
    if (!call_has_option(call, OPTION_STORES) &&
        str_is(call->argv[*at], "withscores")) {
        operation->has_scores = true;
        return true;
    }
    if (call_has_option(call, OPTION_DIFFERENCE))
        return call_fail_syntax(call);
    if (call_is_keyword(call, *at, "weights", operation->count))
        return parse_weights(call, at, operation);
    for (size_t i = 0;
         call_is_keyword(call, *at, "aggregate", 1) && i < COUNT_OF(aggregates);
         i++) {
        if (str_is(call->argv[*at + 1], aggregates[i])) {
            operation->aggregate = (enum aggregate)i;
            ++*at;
            return true;
        }
    }
    return call_fail_syntax(call);
}

/* SINTERCARD checks its options before its keys, and ZINTERCARD after them. */
static bool parse_operation(struct call *call, size_t first,
                            struct operation *operation)
{
    const bool has_scores = call_has_option(call, OPTION_SCORES);

    for (size_t i = 0; i < operation->count; i++)
        operation->operands[i] = (struct source_set){.weight = 1, .index = i};
    if (has_scores && !open_operands(call, first, operation))
        return false;
    for (size_t at = first + operation->count; at < call->argc; at++)
        if (!parse_option(call, &at, operation))
            return false;
    return has_scores || open_operands(call, first, operation);
}

/* Redis starts with the smallest, which decides how sums are rounded. */
static int compare_sizes(const void *left, const void *right)
{
    const struct source_set *a = left;
    const struct source_set *b = right;
    const size_t a_count = sequence_get_count(&a->members);
    const size_t b_count = sequence_get_count(&b->members);

    return a_count < b_count || (a_count == b_count && a->index < b->index) ? -1
                                                                            : 1;
}

static double weigh_item(const struct operation *operation,
                         const struct source_set *operand,
                         struct sequence_item item)
{
    const bool has_score = operand->members.prefix_size > 0 &&
                           operation->aggregate != AGGREGATE_COUNT;

    return operand->weight * (has_score ? score_key_get_score(item.prefix) : 1);
}

static double replace_nan(double score)
{
    return isnan(score) ? 0 : score;
}

static double combine_scores(enum aggregate aggregate, double total,
                             double score)
{
    if (aggregate == AGGREGATE_MIN)
        return score < total ? score : total;
    if (aggregate == AGGREGATE_MAX)
        return score > total ? score : total;
    return replace_nan(total + score);
}

static void compute_union(struct operation *operation)
{
    VECTOR(double) scores = {};
    struct strset names = {};

    for (size_t i = 0; i < operation->count; i++) {
        const struct source_set *operand = &operation->operands[i];

        for (struct sequence_cursor cursor =
                 sequence_seek_rank(&operand->members, 0);
             !sequence_is_at_end(&operand->members, cursor);) {
            const struct sequence_item item =
                sequence_next_item(&operand->members, &cursor);
            const double score =
                replace_nan(weigh_item(operation, operand, item));
            const size_t number = strset_add(&names, item.text);

            if (number >= scores.count)
                *VECTOR_PUSH(scores) = score;
            else
                scores.items[number] = combine_scores(
                    operation->aggregate, scores.items[number], score);
        }
    }
    for (size_t i = 0; i < scores.count; i++)
        members_insert(&operation->result, names.members.items[i],
                       scores.items[i]);
    free(scores.items);
    strset_release(&names);
}

/* Keeps the members of the first operand that all of the others have, or none.
 */
static void filter_first(struct operation *operation, bool is_intersection)
{
    const struct source_set *first = operation->operands;

    for (struct sequence_cursor cursor = sequence_seek_rank(&first->members, 0);
         !sequence_is_at_end(&first->members, cursor) &&
         (operation->limit == 0 || sequence_get_count(&operation->result) <
                                       (uint64_t)operation->limit);) {
        const struct sequence_item item =
            sequence_next_item(&first->members, &cursor);
        const struct source_set *other = first + 1;
        double score = replace_nan(weigh_item(operation, first, item));

        for (struct sequence_cursor found;
             other < first + operation->count &&
             sequence_find_text(&other->members, item.text, &found) ==
                 is_intersection;
             other++)
            if (is_intersection)
                score = combine_scores(
                    operation->aggregate, score,
                    weigh_item(operation, other,
                               sequence_get_item(&other->members, found)));
        if (other == first + operation->count)
            members_insert(&operation->result, item.text, score);
    }
}

static void deliver_result(struct call *call, const struct operation *operation)
{
    const struct sequence *result = &operation->result;
    struct fields members = {};

    if (call_has_option(call, OPTION_STORES)) {
        call_store_members(call, result->prefix_size > 0 ? TYPE_ZSET : TYPE_SET,
                           result);
    } else if (call_has_option(call, OPTION_COUNTS)) {
        reply_count(call->reply, sequence_get_count(result));
    } else if (result->prefix_size > 0) {
        call_reply_span(call, result,
                        (struct span){0, sequence_get_count(result)}, false,
                        operation->has_scores ? LAYOUT_PAIRS : LAYOUT_NAMES);
    } else {
        members_export(result, &members, nullptr);
        members_sort(TYPE_SET, members.items, members.count);
        reply_member_set(call->reply, &members);
        free(members.items);
    }
}

void cmd_combine(struct call *call)
{
    struct operation operation = {.result.prefix_size =
                                      call_has_option(call, OPTION_SCORES)
                                          ? sizeof(struct score_key)
                                          : 0};
    size_t first = 0;

    if (!parse_key_count(call, &first, &operation.count))
        return;
    operation.operands =
        alloc_zeroed(operation.count, sizeof *operation.operands);
    operation.result.tree = leaf_tree_new();
    if (parse_operation(call, first, &operation)) {
        if (call_has_option(call, OPTION_INTERSECTION) ||
            (call_has_option(call, OPTION_UNION) &&
             call_has_option(call, OPTION_SCORES)))
            qsort(operation.operands, operation.count,
                  sizeof *operation.operands, compare_sizes);
        if (call_has_option(call, OPTION_UNION))
            compute_union(&operation);
        else
            filter_first(&operation,
                         call_has_option(call, OPTION_INTERSECTION));
        deliver_result(call, &operation);
    }
    leaf_tree_free(operation.result.tree);
    free(operation.operands);
}
