/* filter.h: which keys of the input a run keeps. */
#ifndef HASHTOOL_EXPR_FILTER_H
#define HASHTOOL_EXPR_FILTER_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/str.h"
#include "base/strset.h"
#include "expr/condition.h"
#include "model/record.h"
#include "model/slot.h"

/* Zeroed storage keeps every key. The globs are borrowed. */
struct filter {
    VECTOR(struct str) matches; /* one of them must match */
    VECTOR(struct str) excludes;
    struct condition condition;
    const struct regex *grep; /* may be null; it lies in the condition's pool */
    VECTOR(struct str)
    field_globs; /* if there are any, a hash keeps only these */
    bool has_key_list;
    struct strset key_list;
    bool has_sample;
    double sample_share; /* from 0 to 1 */
    uint64_t sample_seed;
    bool only_hashes;
    bool has_db;
    uint32_t db;
    bool has_slots;
    uint8_t slots[SLOT_COUNT / CHAR_BIT];
};

void filter_release(struct filter *filter);

/* Narrows the filter to slots such as 0-99,200. Fails with ERROR_USAGE. */
int filter_add_slots(struct filter *filter, struct str ranges,
                     struct error *err);

/* Whether it needs whole, decoded values. */
static inline bool filter_reads_values(const struct filter *filter)
{
    return !condition_is_empty(&filter->condition) || filter->grep ||
           filter->field_globs.count > 0;
}

/* The index of the first of `field_globs` that matches, or their count. */
size_t filter_rank_field(const struct filter *filter, struct str name);

/* Whether filter_admits() can refuse a key. */
bool filter_tests_names(const struct filter *filter);

static inline bool filter_is_set(const struct filter *filter)
{
    return filter_tests_names(filter) || filter_reads_values(filter);
}

/* Applies every test that does not need the value. */
bool filter_admits(const struct filter *filter, uint32_t db,
                   enum value_type type, struct str key);

bool filter_has_slot_of(const struct filter *filter, struct str key);

#endif
