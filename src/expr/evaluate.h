/* evaluate.h: the values of operands and templates. */
#ifndef HASHTOOL_EXPR_EVALUATE_H
#define HASHTOOL_EXPR_EVALUATE_H

#include "expr/context.h"
#include "expr/operand.h"

/* Ordered so that AND is the minimum, OR the maximum and NOT the negation. */
enum truth : signed char {
    TRUTH_FALSE = -1,
    TRUTH_INAPPLICABLE, /* the key's type has no such operand */
    TRUTH_TRUE,
};

void evaluator_release(struct evaluator *evaluator);

static inline void evaluator_reset(struct evaluator *evaluator)
{
    arena_reset(&evaluator->arena);
    evaluator->has_failed = false;
}

/* Records that a result exceeds `limit_text`. Returns false, as for a missing
 * value. */
bool evaluator_fail_limit(struct evaluator *evaluator, const char *limit_text);

/* Returns -1 with `err` set if an evaluation has failed since the reset. */
[[nodiscard]] int evaluator_check(const struct evaluator *evaluator,
                                  struct error *err);

/* Moves what `scratch` has gained since `start` into the arena. */
struct str evaluator_pop_result(struct evaluator *evaluator, size_t start);

/* Finds the field `name`, or else the JSON member that the dotted name leads
 * to. */
bool evaluator_find_field(struct evaluator *evaluator,
                          const struct record_view *view, struct str name,
                          struct str *value);

/* Returns whether the value is present. */
enum truth operand_evaluate(const struct operand *operand,
                            const struct expr_context *context,
                            struct str *value);

/* Passes a value, missing if its `ptr` is null, through functions. Likewise
 * returns. */
struct str calls_apply(const struct function_call *calls,
                       const struct expr_context *context, struct str value);

/* Appends the expansion. Returns false, after a prefix of it, if a part is
 * missing. */
[[nodiscard]] bool template_expand(const struct text_template *compiled,
                                   const struct expr_context *context,
                                   struct buf *out);

/* The expansion, whose `ptr` is null if a part is missing. */
struct str template_evaluate(const struct text_template *compiled,
                             const struct expr_context *context);

/*
 * Replaces each match in `*text` with the expansion, and returns their number,
 * or -1 if a part is missing.
 */
int64_t template_replace_matches(const struct text_template *compiled,
                                 const struct regex *regex,
                                 const struct expr_context *context,
                                 struct str *text);

/* For _ttl or _field_ttl; NO_EXPIRY if there is none. */
int64_t operand_get_expiry(const struct operand *operand,
                           const struct expr_context *context);

#endif
