/* filter.h: operators that drop or refuse records, and keep no state. */
#ifndef HASHTOOL_OPERATORS_FILTER_H
#define HASHTOOL_OPERATORS_FILTER_H

#include "expr/filter.h"
#include "operators/operator.h"

/* A test that sees only a record's database, type and key. */
struct key_predicate {
    bool (*matches)(const void *context, const struct record *record);
    const void *context;
};

struct record_operator *key_filter_operator_new(const char *name,
                                                struct key_predicate predicate);

/* Applies all of `filter` that does not need the value. */
struct record_operator *name_filter_operator_new(const struct filter *filter);

/* Refuses a key outside the slots of `filter`. */
struct record_operator *slot_check_operator_new(const struct filter *filter);

/* Refuses a key whose value a log has left unknown or, with `on_drop`, drops
 * it. */
struct record_operator *known_check_operator_new(notice_fn *on_drop);

#endif
