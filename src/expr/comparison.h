/* comparison.h: one test of a condition, such as age>=18 or email. */
#ifndef HASHTOOL_EXPR_COMPARISON_H
#define HASHTOOL_EXPR_COMPARISON_H

#include "expr/evaluate.h"

enum comparison_kind : unsigned char {
    COMPARE_PRESENCE,
    COMPARE_REGEX,
    COMPARE_GLOB,
    COMPARE_BYTES,
    /* The rest compare quantities. */
    COMPARE_NUMBERS,
    COMPARE_DURATIONS,
    COMPARE_TIMES,
    COMPARE_EXPANSION, /* the expanded template selects one of those three */
};

/* Bits of `comparison.accepted`. */
enum : unsigned char {
    ORDER_LESS = 1,
    ORDER_EQUAL = 2,
    ORDER_GREATER = 4,
    ORDER_UNEQUAL = ORDER_LESS | ORDER_GREATER,
};

struct comparison {
    struct operand operand;
    enum comparison_kind kind;
    unsigned char accepted;
    const struct regex *regex;
    struct text_template text;
    long double quantity; /* of a literal text; milliseconds unless a number */
};

/* Parses a number, a duration or an ISO 8601 time, and sets `kind` to match. */
bool comparison_parse_quantity(struct str text, enum comparison_kind *kind,
                               long double *quantity);

enum truth comparison_evaluate(const struct comparison *comparison,
                               const struct expr_context *context);

#endif
