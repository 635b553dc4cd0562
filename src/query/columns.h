/* columns.h: the column lists of GROUPBY, RETURN and SORTBY. */
#ifndef HASHTOOL_QUERY_COLUMNS_H
#define HASHTOOL_QUERY_COLUMNS_H

#include "base/decimal.h"
#include "expr/scanner.h"

enum aggregate_kind : unsigned char {
    AGGREGATE_NONE,
    AGGREGATE_COUNT,
    AGGREGATE_COUNT_DISTINCT,
    AGGREGATE_SUM,
    AGGREGATE_AVG,
    AGGREGATE_MIN,
    AGGREGATE_MAX,
    AGGREGATE_MEDIAN,
    AGGREGATE_QUANTILE,
    AGGREGATE_KIND_COUNT,
};

extern const struct aggregate_spec {
    const char *name;
    const char *syntax;
    const char *summary;
} aggregate_table[AGGREGATE_KIND_COUNT];

struct column {
    struct str name;        /* its alias, or else `source` */
    struct str source;      /* as typed */
    struct str head;        /* the start of that, before the first function */
    struct operand operand; /* a literal in count() */
    enum aggregate_kind aggregate;
    struct decimal quantile;
    bool is_descending;
    bool has_direction;
    /* Its first entry in the pool's `fields`. */
    size_t first_use;

    /* Where there are groups, its value is cell `slot` of a group, through
     * `calls`. */
    size_t slot;
    const struct function_call *calls;
};

struct column_list {
    const char *clause; /* its keyword */
    struct scanner scanner;
    VECTOR(struct column) columns;
};

/* Fails with ERROR_USAGE and the position. Free `columns.items` either way. */
[[nodiscard]] int columns_parse(struct column_list *list, struct str text,
                                struct expr_scope scope, struct expr_pool *pool,
                                struct error *err);

#endif
