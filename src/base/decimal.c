#include "config.h"

#include "base/decimal.h"

#include "base/number.h"

typedef _BitInt(128) int128;

constexpr size_t MAX_TEXT_SIZE = 1024;
constexpr int MAX_EXPONENT = 308;
constexpr int MAX_SCALE = 4096;
constexpr size_t INT64_DIGIT_COUNT = 18;
constexpr int64_t INT64_DIGIT_GROUP = 1'000'000'000'000'000'000;
constexpr int64_t MIN_FULL_QUOTIENT = 10'000'000'000'000'000;
constexpr int128 COEFFICIENT_LIMIT =
    (int128)INT64_DIGIT_GROUP * INT64_DIGIT_GROUP * 100;

static struct str cut_digits(struct str *text)
{
    size_t count = 0;

    while (count < text->len && byte_is_digit(text->ptr[count]))
        count++;
    *text = str_after(*text, count);
    return (struct str){text->ptr - count, count};
}

/* Removes the first byte if it is one of `set`, and returns it; else NUL. */
static char cut_one_of(struct str *text, const char *set)
{
    if (text->len == 0 || !byte_in(*text->ptr, set))
        return '\0';
    *text = str_after(*text, 1);
    return text->ptr[-1];
}

bool decimal_scan(struct str text, struct decimal_parts *parts)
{
    if (text.len > MAX_TEXT_SIZE)
        return false;
    parts->is_negative = cut_one_of(&text, "+-") == '-';
    parts->whole = cut_digits(&text);
    parts->fraction = cut_one_of(&text, ".") ? cut_digits(&text) : STR("");
    parts->exponent = 0;
    if (cut_one_of(&text, "eE")) {
        const int sign = cut_one_of(&text, "+-") == '-' ? -1 : 1;
        const struct str digits = cut_digits(&text);

        for (size_t i = 0; i < digits.len && parts->exponent <= MAX_EXPONENT;
             i++)
            parts->exponent = parts->exponent * 10 + digits.ptr[i] - '0';
        if (digits.len == 0 || parts->exponent > MAX_EXPONENT)
            return false;
        parts->exponent *= sign;
    }
    return text.len == 0 && parts->whole.len + parts->fraction.len > 0;
}

static int128 get_magnitude(int128 value)
{
    return value < 0 ? -value : value;
}

/* Multiplies by 10^count. Returns false if that exceeds the limit. */
static bool shift_left(int128 *value, int count)
{
    for (; count > 0 && *value != 0; count--) {
        if (get_magnitude(*value) >= COEFFICIENT_LIMIT / 10)
            return false;
        *value *= 10;
    }
    return true;
}

static bool append_digits(int128 *value, struct str digits)
{
    for (size_t i = 0; i < digits.len; i++) {
        if (*value >= COEFFICIENT_LIMIT / 10)
            return false;
        *value = *value * 10 + (digits.ptr[i] - '0');
    }
    return true;
}

bool decimal_parse(struct str text, struct decimal *number)
{
    struct decimal_parts parts;
    int128 value = 0;

    if (!decimal_scan(text, &parts))
        return false;
    *number = append_digits(&value, parts.whole) &&
                      append_digits(&value, parts.fraction)
                  ? (struct decimal){parts.is_negative ? -value : value,
                                     (int)parts.fraction.len - parts.exponent}
                  : DECIMAL_OVERFLOW;
    return true;
}

static struct decimal check_range(int128 coefficient, int scale)
{
    return coefficient < COEFFICIENT_LIMIT &&
                   coefficient > -COEFFICIENT_LIMIT && scale <= MAX_SCALE &&
                   scale >= -MAX_SCALE
               ? (struct decimal){coefficient, scale}
               : DECIMAL_OVERFLOW;
}

struct decimal decimal_add(struct decimal a, struct decimal b)
{
    int128 sum = 0;

    if (decimal_has_overflowed(a) || decimal_has_overflowed(b) ||
        !shift_left(&a.coefficient, b.scale - a.scale) ||
        !shift_left(&b.coefficient, a.scale - b.scale) ||
        __builtin_add_overflow(a.coefficient, b.coefficient, &sum))
        return DECIMAL_OVERFLOW;
    return check_range(sum, a.scale > b.scale ? a.scale : b.scale);
}

struct decimal decimal_subtract(struct decimal a, struct decimal b)
{
    return decimal_add(a, (struct decimal){-b.coefficient, b.scale});
}

struct decimal decimal_multiply(struct decimal a, struct decimal b)
{
    int128 product = 0;

    if (decimal_has_overflowed(a) || decimal_has_overflowed(b) ||
        __builtin_mul_overflow(a.coefficient, b.coefficient, &product))
        return DECIMAL_OVERFLOW;
    return check_range(product, a.scale + b.scale);
}

struct decimal decimal_divide(struct decimal a, struct decimal b)
{
    if (decimal_has_overflowed(a) || decimal_has_overflowed(b))
        return DECIMAL_OVERFLOW;

    const int128 divisor = get_magnitude(b.coefficient);
    int128 quotient = get_magnitude(a.coefficient) / divisor;
    int128 remainder = get_magnitude(a.coefficient) % divisor;
    int scale = a.scale - b.scale;

    for (; remainder != 0 && quotient < MIN_FULL_QUOTIENT; scale++) {
        if (!shift_left(&remainder, 1))
            return DECIMAL_OVERFLOW;
        quotient = quotient * 10 + remainder / divisor;
        remainder %= divisor;
    }
    quotient += remainder >= divisor - remainder;
    return check_range((a.coefficient < 0) != (b.coefficient < 0) ? -quotient
                                                                  : quotient,
                       scale);
}

struct decimal decimal_round(struct decimal number, int scale)
{
    int128 value = number.coefficient;
    const int half = value < 0 ? -5 : 5;

    if (decimal_has_overflowed(number) ||
        !shift_left(&value, scale - number.scale))
        return DECIMAL_OVERFLOW;
    for (int excess = number.scale - scale; excess > 0 && value != 0; excess--)
        value = (excess == 1 ? value + half : value) / 10;
    return check_range(value, scale);
}

int decimal_compare(struct decimal a, struct decimal b)
{
    /* The one that cannot be aligned has the greater magnitude. */
    if (!shift_left(&a.coefficient, b.scale - a.scale))
        return a.coefficient < 0 ? -1 : 1;
    if (!shift_left(&b.coefficient, a.scale - b.scale))
        return b.coefficient < 0 ? 1 : -1;
    return (a.coefficient > b.coefficient) - (a.coefficient < b.coefficient);
}

static void put_magnitude(struct buf *out, int128 value)
{
    if (value < INT64_DIGIT_GROUP) {
        number_put_int(out, (int64_t)value);
        return;
    }
    put_magnitude(out, value / INT64_DIGIT_GROUP);
    buf_printf(out, "%0*lld", (int)INT64_DIGIT_COUNT,
               (long long)(value % INT64_DIGIT_GROUP));
}

void decimal_put(struct buf *out, struct decimal number)
{
    if (number.coefficient < 0)
        buf_put_byte(out, '-');

    const size_t start = out->len;
    put_magnitude(out, get_magnitude(number.coefficient));
    if (number.scale <= 0) {
        buf_put_repeated(out, '0',
                         number.coefficient != 0 ? (size_t)-number.scale : 0);
        return;
    }

    /* Moves the fraction to the right, past the point and any leading zeros. */
    const size_t scale = (size_t)number.scale;
    const size_t digit_count = out->len - start;
    const size_t moved_count = digit_count < scale ? digit_count : scale;
    const size_t gap = digit_count > scale ? 1 : 2 + scale - digit_count;
    char *moved = buf_reserve(out, gap) - moved_count;

    memmove(moved + gap, moved, moved_count);
    memset(moved, '0', gap);
    out->len += gap;
    out->data[out->len - scale - 1] = '.';
}
