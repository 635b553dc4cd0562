/* decimal.h: exact decimal arithmetic on up to 38 significant digits. */
#ifndef HASHTOOL_BASE_DECIMAL_H
#define HASHTOOL_BASE_DECIMAL_H

#include <limits.h>

#include "base/buf.h"

#define DECIMAL_LIMIT_TEXT "the limit of 38 significant digits"

/* A number as written. Its value is whole.fraction * 10^exponent. */
struct decimal_parts {
    bool is_negative;
    struct str whole;
    struct str fraction;
    int exponent;
};

/* The value is coefficient / 10^scale. Zeroed storage is 0. */
struct decimal {
    _BitInt(128) coefficient;
    int scale;
};

/* Like NaN, this result propagates through every operation. */
#define DECIMAL_OVERFLOW ((struct decimal){0, INT_MIN})

static inline bool decimal_has_overflowed(struct decimal number)
{
    return number.scale == INT_MIN;
}

/* Accepts -3, 007, .5 and 2e9, within the range of a double; no hex or inf. */
bool decimal_scan(struct str text, struct decimal_parts *parts);

/* Accepts the same. With too many digits, the result has overflowed. */
bool decimal_parse(struct str text, struct decimal *number);

/* These keep trailing zeros, as SQL does: 10.50 + 1 is 11.50. */
struct decimal decimal_add(struct decimal a, struct decimal b);
struct decimal decimal_subtract(struct decimal a, struct decimal b);
struct decimal decimal_multiply(struct decimal a, struct decimal b);

/* Rounds to 17 significant digits or to an integer. `b` is not zero. */
struct decimal decimal_divide(struct decimal a, struct decimal b);

/* To exactly `scale` decimal places; a half rounds away from zero. */
struct decimal decimal_round(struct decimal number, int scale);

/* Neither has overflowed. */
int decimal_compare(struct decimal a, struct decimal b);

/* Appends a valid JSON number without an exponent. It has not overflowed. */
void decimal_put(struct buf *out, struct decimal number);

#endif
