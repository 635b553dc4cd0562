#include "config.h"

#include "expr/comparison.h"

#include "base/buf.h"
#include "base/decimal.h"
#include "base/glob.h"
#include "base/moment.h"
#include "base/number.h"

/* Parses `text` as the quantity that `kind` compares. */
static bool parse_quantity_as(enum comparison_kind kind, struct str text,
                              long double *quantity)
{
    int64_t milliseconds = 0;

    if (kind == COMPARE_NUMBERS)
        return number_parse_decimal(text, quantity);
    if ((kind == COMPARE_TIMES ? iso_8601_scan
                               : duration_scan)(text, &milliseconds)) {
        *quantity = (long double)milliseconds;
        return true;
    }
    if (!number_parse_decimal(text, quantity))
        return false;
    if (kind == COMPARE_DURATIONS || *quantity < MAX_UNIX_SECONDS)
        *quantity *= 1000;
    return true;
}

bool comparison_parse_quantity(struct str text, enum comparison_kind *kind,
                               long double *quantity)
{
    for (*kind = COMPARE_NUMBERS; *kind <= COMPARE_TIMES; ++*kind)
        if (parse_quantity_as(*kind, text, quantity))
            return true;
    return false;
}

/* A TTL is whole seconds, except where it is compared with a duration. */
static struct str format_exact_ttl(const struct operand *operand,
                                   const struct expr_context *context)
{
    struct buf *scratch = &context->evaluator->scratch;
    const size_t start = scratch->len;

    number_put_int(scratch,
                   operand_get_expiry(operand, context) - context->clock_ms);
    buf_put(scratch, STR("ms"));
    return evaluator_pop_result(context->evaluator, start);
}

static unsigned get_order_bit(int order)
{
    if (order == 0)
        return ORDER_EQUAL;
    return order < 0 ? ORDER_LESS : ORDER_GREATER;
}

/* Returns an ORDER_ bit, or 0 if `value` and `text` are not comparable. */
static unsigned compare_value(const struct comparison *comparison,
                              struct str value, struct str text)
{
    enum comparison_kind kind = comparison->kind;
    long double right = comparison->quantity;
    long double left = 0;

    if (kind == COMPARE_GLOB)
        /* NOLINTNEXTLINE(readability-suspicious-call-argument) */
        return glob_match(text, value) ? ORDER_EQUAL : ORDER_UNEQUAL;
    if (kind == COMPARE_BYTES)
        return get_order_bit(str_compare(value, text));
    if ((kind == COMPARE_EXPANSION &&
         !comparison_parse_quantity(text, &kind, &right)) ||
        !parse_quantity_as(kind, value, &left))
        return 0;
    if (left < right || left > right)
        return left < right ? ORDER_LESS : ORDER_GREATER;

    /* A long double has fewer digits than a decimal. */
    struct decimal a;
    struct decimal b;
    return kind == COMPARE_NUMBERS && decimal_parse(value, &a) &&
                   decimal_parse(text, &b) && !decimal_has_overflowed(a) &&
                   !decimal_has_overflowed(b)
               ? get_order_bit(decimal_compare(a, b))
               : ORDER_EQUAL;
}

/* In a glob, substituted bytes are escaped so that they match literally. */
static struct str expand_glob(const struct text_template *glob,
                              const struct expr_context *context)
{
    struct buf *out = &context->evaluator->scratch;
    const size_t start = out->len;

    for (size_t i = 0; i < glob->count; i++) {
        struct str value = {};

        if (operand_evaluate(&glob->parts[i], context, &value) != TRUTH_TRUE) {
            out->len = start;
            return (struct str){};
        }
        for (size_t j = 0; j < value.len; j++) {
            if (glob->parts[i].kind != OPERAND_LITERAL)
                buf_put_byte(out, '\\');
            buf_put_byte(out, value.ptr[j]);
        }
    }
    return evaluator_pop_result(context->evaluator, start);
}

enum truth comparison_evaluate(const struct comparison *comparison,
                               const struct expr_context *context)
{
    const struct operand *operand = &comparison->operand;
    struct evaluator *evaluator = context->evaluator;
    struct str value = {};
    const enum truth presence = operand_evaluate(operand, context, &value);

    if (presence != TRUTH_TRUE || comparison->kind == COMPARE_PRESENCE)
        return presence;
    if (comparison->kind == COMPARE_REGEX) {
        const int rc = regex_find(comparison->regex, &evaluator->matcher, value,
                                  0, nullptr, &evaluator->error);

        evaluator->has_failed |= rc < 0;
        return rc > 0 ? TRUTH_TRUE : TRUTH_FALSE;
    }
    if (comparison->kind == COMPARE_DURATIONS &&
        operand->kind >= OPERAND_FIELD_TTL && !operand->calls)
        value = format_exact_ttl(operand, context);

    const struct str text =
        comparison->kind == COMPARE_GLOB &&
                !template_is_only(&comparison->text, OPERAND_LITERAL)
            ? expand_glob(&comparison->text, context)
            : template_evaluate(&comparison->text, context);
    return text.ptr &&
                   compare_value(comparison, value, text) & comparison->accepted
               ? TRUTH_TRUE
               : TRUTH_FALSE;
}
