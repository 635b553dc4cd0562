/* aggregation.h: aggregates by group, for one batch or for all the batches so
 * far.
 */
#ifndef HASHTOOL_QUERY_AGGREGATION_H
#define HASHTOOL_QUERY_AGGREGATION_H

#include "base/strset.h"
#include "query/columns.h"
#include "query/rows.h"

/* One aggregate of one group. */
struct accumulator {
    uint64_t count;        /* of its values, or of the numbers among them */
    struct decimal number; /* the sum, minimum or maximum */
    struct buf
        bytes; /* the minimum or maximum text, or the numbers of a quantile */
};

/* One aggregate of all groups. */
struct aggregate_state {
    struct strset distinct; /* each is a group's index, then a value */
    uint64_t number_count;
    uint64_t text_count;
};

/* Set the first two, and zero the rest. */
struct aggregation {
    const struct column *aggregates;
    size_t aggregate_count;
    struct strset keys;                      /* each is the cells of a group */
    VECTOR(struct accumulator) accumulators; /* group by group */
    struct aggregate_state *states;
    struct buf scratch;
};

/* Leaves the groups empty, and ready for use. */
void aggregation_release(struct aggregation *groups);

/* Returns the index of a group, which it adds if `key` is new. */
size_t aggregation_find_group(struct aggregation *groups, struct str key);

/* `value` is present. */
void aggregation_add_value(struct aggregation *groups, size_t group,
                           size_t aggregate, struct str value);

void aggregation_merge(struct aggregation *groups,
                       const struct aggregation *partial);

/* The result lies in `arena`. Returns false if a number has overflowed. */
[[nodiscard]] bool aggregation_get_result(struct aggregation *groups,
                                          size_t group, size_t aggregate,
                                          struct arena *arena,
                                          struct cell *result);

/* Names each numeric aggregate that has skipped text. */
void aggregation_report_skipped(const struct aggregation *groups,
                                notice_fn *notice);

#endif
