/* value_filter.h: --where, --grep and --fields, which need whole records. */
#ifndef HASHTOOL_OPERATORS_VALUE_FILTER_H
#define HASHTOOL_OPERATORS_VALUE_FILTER_H

#include "expr/field_match.h"
#include "expr/filter.h"
#include "operators/operator.h"

/* What the operators have seen. Zeroed storage is ready for use. */
struct filter_results {
    struct field_match tested_fields;
    struct field_match kept_fields;
    bool has_grep_match;
};

void filter_results_release(struct filter_results *results);

/* Names the fields that no hash had. */
void filter_results_report(const struct filter_results *results,
                           notice_fn *notice);

struct record_operator *where_operator_new(const struct filter *filter,
                                           struct filter_results *results);

/* Refuses a record in which it finds no match, but cannot see everything. */
struct record_operator *grep_operator_new(const struct filter *filter,
                                          struct filter_results *results);

/* Drops a hash that has none of the fields. */
struct record_operator *fields_operator_new(const struct filter *filter,
                                            struct filter_results *results);

#endif
