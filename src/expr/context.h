/* context.h: the values that an expression can refer to. */
#ifndef HASHTOOL_EXPR_CONTEXT_H
#define HASHTOOL_EXPR_CONTEXT_H

#include "base/arena.h"
#include "base/buf.h"
#include "base/digest.h"
#include "base/regex.h"
#include "model/record_view.h"

/* Which members of the context will be set. Field names are always in scope. */
struct expr_scope {
    bool has_key;
    bool has_field; /* under a FIELD clause */
    size_t capture_count;
    size_t
        group_count; /* of a regular expression, with the whole match; or 0 */
    const struct str *aliases; /* of the joins */
    size_t alias_count;
    const struct hmac_key *secret; /* may be null */
};

/* One thread's storage for results. Zeroed storage is ready for use. */
struct evaluator {
    struct arena arena; /* results last until evaluator_reset() */
    struct buf scratch; /* used as a stack */
    struct regex_matcher *matcher;
    bool has_failed; /* past a limit; the result is then missing */
    struct error error;
};

struct expr_context {
    struct evaluator *evaluator;
    const struct record_view *view;
    int64_t clock_ms;
    const struct str *captures;
    struct str field; /* `ptr` is null without a FIELD clause */
    struct str value; /* of that field */
    int64_t field_expire_at_ms;
    const struct str *groups;
    const struct record_view
        *joined; /* `item` is null where a join found no hash */
};

#endif
