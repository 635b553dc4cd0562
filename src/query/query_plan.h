/* query_plan.h: a QUERY command, parsed and with its column names resolved. */
#ifndef HASHTOOL_QUERY_QUERY_PLAN_H
#define HASHTOOL_QUERY_QUERY_PLAN_H

#include "expr/selector.h"
#include "query/columns.h"

struct join {
    struct str key_source;
    struct text_template key;
};

struct query_plan {
    struct selector selector;
    VECTOR(struct join) joins;
    VECTOR(struct str) aliases;
    struct column_list grouped;
    struct column_list returned; /* empty for _key and all fields */
    struct column_list sorted;
    bool has_groups;
    VECTOR(struct column)
    aggregates;        /* their slots follow those of `grouped` */
    struct buf header; /* the returned names, as counted strings */
    uint64_t limit;
};

/* `args` must outlive the plan. Fails with ERROR_USAGE. Release the plan either
 * way. */
[[nodiscard]] int query_plan_compile(struct query_plan *plan,
                                     struct command_args args,
                                     const struct selector_config *config,
                                     struct error *err);
void query_plan_release(struct query_plan *plan);

#endif
