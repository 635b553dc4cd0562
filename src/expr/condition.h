/* condition.h: comparisons joined by AND, OR and NOT, for WHERE and --where. */
#ifndef HASHTOOL_EXPR_CONDITION_H
#define HASHTOOL_EXPR_CONDITION_H

#include "base/alloc.h"
#include "base/arena.h"
#include "base/error.h"
#include "base/str.h"
#include "expr/comparison.h"
#include "expr/context.h"

/* Zeroed storage is a condition that is always true. Evaluation only reads. */
struct condition {
    struct condition_node *clauses; /* a list; all must be true */
    VECTOR(struct comparison) comparisons;
    struct expr_pool pool;
};

void condition_release(struct condition *condition);

/* Parses `text` as one more clause. Fails with ERROR_USAGE and the column. */
[[nodiscard]] int condition_add_clause(struct condition *condition,
                                       struct str text, struct expr_scope scope,
                                       struct error *err);

static inline bool condition_is_empty(const struct condition *condition)
{
    return !condition->clauses;
}

/* Whether it needs a named field of a hash, or the number of fields. */
bool condition_reads_fields(const struct condition *condition);

/*
 * Returns 1, 0 or -1, and resets the evaluator first. A comparison that is
 * inapplicable to the key's type stays so under NOT.
 */
[[nodiscard]] int condition_evaluate(const struct condition *condition,
                                     const struct expr_context *context,
                                     struct error *err);

#endif
