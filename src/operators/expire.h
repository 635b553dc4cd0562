/* expire.h: removes the keys and fields that have expired. */
#ifndef HASHTOOL_OPERATORS_EXPIRE_H
#define HASHTOOL_OPERATORS_EXPIRE_H

#include "operators/filter.h"

/*
 * Adds to `*total` what had expired among the keys that `is_counted` matches,
 * or all if it has no function. With `marks_keys`, an expired key is passed on
 * with `is_expired` set.
 */
struct record_operator *expire_operator_new(struct expired *total,
                                            struct key_predicate is_counted,
                                            bool marks_keys);

#endif
