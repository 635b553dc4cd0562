#include "config.h"

#include "query/aggregation.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/amount.h"
#include "base/quote.h"
#include "base/random.h"

void aggregation_release(struct aggregation *groups)
{
    for (size_t i = 0; i < groups->accumulators.count; i++)
        buf_release(&groups->accumulators.items[i].bytes);
    for (size_t i = 0; groups->states && i < groups->aggregate_count; i++)
        strset_release(&groups->states[i].distinct);
    strset_release(&groups->keys);
    free(groups->accumulators.items);
    free(groups->states);
    buf_release(&groups->scratch);
    *groups = (struct aggregation){groups->aggregates, groups->aggregate_count,
                                   groups->keys};
}

size_t aggregation_find_group(struct aggregation *groups, struct str key)
{
    const size_t group = strset_add(&groups->keys, key);

    if (!groups->states)
        groups->states =
            alloc_zeroed(groups->aggregate_count, sizeof *groups->states);
    while (groups->accumulators.count < (group + 1) * groups->aggregate_count)
        *VECTOR_PUSH(groups->accumulators) = (struct accumulator){};
    return group;
}

static struct accumulator *get_accumulator(const struct aggregation *groups,
                                           size_t group, size_t aggregate)
{
    return &groups->accumulators
                .items[group * groups->aggregate_count + aggregate];
}

static bool is_extremum(enum aggregate_kind kind)
{
    return kind == AGGREGATE_MIN || kind == AGGREGATE_MAX;
}

/* `order` compares a new value with the current one. */
static bool is_improvement(enum aggregate_kind kind, int order)
{
    return kind == AGGREGATE_MIN ? order < 0 : order > 0;
}

/* `number` sums up, or is the extremum of, `count` numbers. */
static void add_numbers(struct accumulator *accumulator,
                        enum aggregate_kind kind, struct decimal number,
                        uint64_t count)
{
    if (accumulator->count > 0 &&
        (kind == AGGREGATE_SUM || kind == AGGREGATE_AVG))
        accumulator->number = decimal_add(accumulator->number, number);
    else if (accumulator->count == 0 || decimal_has_overflowed(number) ||
             (is_extremum(kind) &&
              !decimal_has_overflowed(accumulator->number) &&
              is_improvement(kind,
                             decimal_compare(number, accumulator->number))))
        accumulator->number = number;
    accumulator->count += count;
}

static void add_extreme_text(struct accumulator *accumulator,
                             enum aggregate_kind kind, struct str text)
{
    if (!accumulator->bytes.data ||
        is_improvement(kind, str_compare(text, buf_str(&accumulator->bytes)))) {
        accumulator->bytes.len = 0;
        buf_put(&accumulator->bytes, text);
    }
}

static struct str build_distinct_key(struct aggregation *groups, size_t group,
                                     struct str value)
{
    struct buf *key = &groups->scratch;

    key->len = 0;
    buf_commit(key, varint_write(buf_reserve(key, VARINT_ROOM), group));
    buf_put(key, value);
    return buf_str(key);
}

static void add_distinct(struct aggregation *groups, size_t group,
                         size_t aggregate, struct str value)
{
    get_accumulator(groups, group, aggregate)->count +=
        strset_insert(&groups->states[aggregate].distinct,
                      build_distinct_key(groups, group, value));
}

/* `indexes` maps the partial groups. A first pass fetches the slots that the
 * second needs. */
static void merge_distinct(struct aggregation *groups, size_t aggregate,
                           const struct strset *partial, const size_t *indexes)
{
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < partial->members.count; i++) {
            const char *pos = partial->members.items[i].ptr;
            const size_t group = indexes[varint_read(&pos)];
            const struct str value =
                str_between(pos, str_end(partial->members.items[i]));

            if (pass == 0)
                strset_prefetch(&groups->states[aggregate].distinct,
                                build_distinct_key(groups, group, value));
            else
                add_distinct(groups, group, aggregate, value);
        }
    }
}

void aggregation_add_value(struct aggregation *groups, size_t group,
                           size_t aggregate, struct str value)
{
    const enum aggregate_kind kind = groups->aggregates[aggregate].aggregate;
    struct accumulator *accumulator = get_accumulator(groups, group, aggregate);
    struct decimal number;

    if (kind == AGGREGATE_COUNT) {
        accumulator->count++;
    } else if (kind == AGGREGATE_COUNT_DISTINCT) {
        add_distinct(groups, group, aggregate, value);
    } else if (decimal_parse(value, &number)) {
        groups->states[aggregate].number_count++;
        add_numbers(accumulator, kind, number, 1);
        if (kind >= AGGREGATE_MEDIAN)
            buf_put(&accumulator->bytes,
                    (struct str){(const char *)&number, sizeof number});
    } else {
        groups->states[aggregate].text_count++;
        if (is_extremum(kind))
            add_extreme_text(accumulator, kind, value);
    }
}

static void merge_accumulator(struct accumulator *accumulator,
                              enum aggregate_kind kind,
                              const struct accumulator *partial)
{
    if (partial->count > 0 && kind != AGGREGATE_COUNT_DISTINCT)
        add_numbers(accumulator, kind, partial->number, partial->count);
    if (partial->bytes.data && is_extremum(kind))
        add_extreme_text(accumulator, kind, buf_str(&partial->bytes));
    else if (partial->bytes.data)
        buf_put(&accumulator->bytes, buf_str(&partial->bytes));
}

void aggregation_merge(struct aggregation *groups,
                       const struct aggregation *partial)
{
    const size_t count = partial->keys.members.count;
    size_t *indexes = alloc_zeroed(count, sizeof *indexes);

    for (size_t i = 0; i < count; i++)
        strset_prefetch(&groups->keys, partial->keys.members.items[i]);
    for (size_t i = 0; i < count; i++) {
        indexes[i] =
            aggregation_find_group(groups, partial->keys.members.items[i]);
        for (size_t j = 0; j < groups->aggregate_count; j++)
            merge_accumulator(get_accumulator(groups, indexes[i], j),
                              groups->aggregates[j].aggregate,
                              get_accumulator(partial, i, j));
    }
    for (size_t j = 0; count > 0 && j < groups->aggregate_count; j++) {
        const struct aggregate_state *state = &partial->states[j];

        groups->states[j].number_count += state->number_count;
        groups->states[j].text_count += state->text_count;
        merge_distinct(groups, j, &state->distinct, indexes);
    }
    free(indexes);
}

/* Quickselect: afterwards no number before `rank` is greater, and none after it
 * less. */
static struct decimal select_rank(struct decimal *numbers, size_t count,
                                  size_t rank)
{
    struct random random = {count};

    for (size_t first = 0, last = count - 1; first < last;) {
        const struct decimal pivot =
            numbers[first + random_below(&random, last - first)];
        size_t low = first;
        size_t high = last;

        for (;; low++, high--) {
            while (decimal_compare(numbers[low], pivot) < 0)
                low++;
            while (decimal_compare(numbers[high], pivot) > 0)
                high--;
            if (low >= high)
                break;

            const struct decimal moved = numbers[low];
            numbers[low] = numbers[high];
            numbers[high] = moved;
        }
        if (rank <= high)
            last = high;
        else
            first = high + 1;
    }
    return numbers[rank];
}

/* Interpolates linearly between the two nearest ranks. */
static struct decimal compute_quantile(const struct accumulator *accumulator,
                                       struct decimal quantile)
{
    struct decimal *numbers = (struct decimal *)(void *)accumulator->bytes.data;
    const struct decimal position =
        decimal_multiply(quantile, (struct decimal){accumulator->count - 1});

    if (decimal_has_overflowed(accumulator->number) ||
        decimal_has_overflowed(position))
        return DECIMAL_OVERFLOW;

    struct decimal rank = decimal_round(position, 0);
    rank.coefficient -= decimal_compare(rank, position) > 0;

    const size_t index = (size_t)rank.coefficient;
    struct decimal result = select_rank(numbers, accumulator->count, index);
    if (decimal_compare(rank, position) != 0) {
        const struct decimal next =
            select_rank(numbers + index + 1, accumulator->count - index - 1, 0);

        result = decimal_add(
            result, decimal_multiply(decimal_subtract(next, result),
                                     decimal_subtract(position, rank)));
    }
    /* Equal numbers may differ in their trailing zeros. */
    for (; result.scale > 0 && result.coefficient % 10 == 0; result.scale--)
        result.coefficient /= 10;
    return result;
}

bool aggregation_get_result(struct aggregation *groups, size_t group,
                            size_t aggregate, struct arena *arena,
                            struct cell *result)
{
    const struct column *column = &groups->aggregates[aggregate];
    const struct accumulator *accumulator =
        get_accumulator(groups, group, aggregate);
    struct decimal number = accumulator->number;

    if (column->aggregate <= AGGREGATE_COUNT_DISTINCT) {
        number = (struct decimal){accumulator->count};
    } else if (accumulator->count == 0) {
        *result =
            (struct cell){{accumulator->bytes.data, accumulator->bytes.len}};
        return true;
    } else if (column->aggregate == AGGREGATE_AVG) {
        number = decimal_divide(number, (struct decimal){accumulator->count});
    } else if (column->aggregate >= AGGREGATE_MEDIAN) {
        number = compute_quantile(accumulator, column->quantile);
    }
    if (decimal_has_overflowed(number))
        return false;
    groups->scratch.len = 0;
    decimal_put(&groups->scratch, number);
    *result = (struct cell){arena_copy(arena, buf_str(&groups->scratch)), true};
    return true;
}

void aggregation_report_skipped(const struct aggregation *groups,
                                notice_fn *notice)
{
    for (size_t i = 0; groups->states && i < groups->aggregate_count; i++) {
        const struct aggregate_state *state = &groups->states[i];

        if (state->text_count > 0 &&
            (state->number_count > 0 ||
             !is_extremum(groups->aggregates[i].aggregate)))
            notice("QUERY: %s skipped %" PRIu64 " non-numeric value%s",
                   quote(groups->aggregates[i].head).text, state->text_count,
                   plural(state->text_count));
    }
}
