#include "config.h"

#include "base/number.h"

#include <ctype.h>
#include <endian.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Redis refuses a float this long, and no long double prints longer. */
#define FLOAT_TEXT_SIZE 5120

bool number_parse_int(struct str text, int64_t *value)
{
    const bool negative = text.len > 0 && text.ptr[0] == '-';
    const struct str digits = str_after(text, negative);
    uint64_t magnitude = 0;

    if (digits.len == 0 || digits.len > 19 ||
        (digits.ptr[0] == '0' && text.len > 1))
        return false;
    for (size_t i = 0; i < digits.len; i++) {
        if (!byte_is_digit(digits.ptr[i]))
            return false;
        magnitude = magnitude * 10 + (uint64_t)(digits.ptr[i] - '0');
    }
    if (magnitude > (uint64_t)INT64_MAX + negative)
        return false;
    *value = (int64_t)(negative ? 0 - magnitude : magnitude);
    return true;
}

#define DECADE(tens)                                                           \
    tens "0" tens "1" tens "2" tens "3" tens "4" tens "5" tens "6" tens        \
         "7" tens "8" tens "9"

const char number_digit_pairs[] =
    DECADE("0") DECADE("1") DECADE("2") DECADE("3") DECADE("4") DECADE("5")
        DECADE("6") DECADE("7") DECADE("8") DECADE("9");

/* The two digits of a value under 100, the first of them in the low byte. */
ALWAYS_INLINE uint64_t digit_pair(size_t value)
{
    uint16_t pair = 0;

    memcpy(&pair, number_digit_pairs + 2 * value, sizeof pair);
    return le16toh(pair);
}

/* The same for eight digits. No division waits for another. */
ALWAYS_INLINE uint64_t digit_group(uint32_t value)
{
    const uint32_t two = value / 1000000;
    const uint32_t four = value / 10000;
    const uint32_t six = value / 100;

    return digit_pair(two) | digit_pair(four - two * 100) << 16 |
           digit_pair(six - four * 100) << 32 |
           digit_pair(value - six * 100) << 48;
}

ALWAYS_INLINE char *store_digits(char *out, uint64_t digits, size_t count)
{
    digits = htole64(digits);
    memcpy(out, &digits, sizeof digits);
    return out + count;
}

/* Stores eight bytes, and returns the end of the digits among them. */
ALWAYS_INLINE char *store_first_group(char *out, uint32_t value)
{
    if (value < 100)
        return out + number_format_small(value, out);

    const uint64_t digits = digit_group(value);
    const size_t zeros =
        (size_t)__builtin_ctzll(digits ^ 0x3030303030303030) / 8;

    return store_digits(out, digits >> 8 * zeros, 8 - zeros);
}

ALWAYS_INLINE char *store_later_group(char *out, uint64_t value)
{
    return store_digits(out, digit_group((uint32_t)value), 8);
}

size_t number_format_int(int64_t value, char out[NUMBER_INT_SIZE])
{
    const uint64_t group = 100000000;
    const uint64_t size = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    const uint64_t upper = size / group;
    char *at = out + (value < 0);

    out[0] = '-';
    if (size < group)
        return (size_t)(store_first_group(at, (uint32_t)size) - out);
    if (upper < group)
        at = store_first_group(at, (uint32_t)upper);
    else
        at = store_later_group(store_first_group(at, (uint32_t)(upper / group)),
                               upper % group);
    return (size_t)(store_later_group(at, size % group) - out);
}

bool number_parse_float(struct str text, long double *value)
{
    char copy[FLOAT_TEXT_SIZE];
    char *end = NULL;

    if (text.len == 0 || text.len >= sizeof copy ||
        isspace((unsigned char)text.ptr[0]))
        return false;
    memcpy(copy, text.ptr, text.len);
    copy[text.len] = '\0';
    errno = 0;
    *value = strtold(copy, &end);
    if (errno == ERANGE && (isinf(*value) || fpclassify(*value) == FP_ZERO))
        return false;
    return end == copy + text.len && !isnan(*value);
}

void number_put_float(struct buf *out, long double value)
{
    char text[FLOAT_TEXT_SIZE];
    struct str shown = {text,
                        (size_t)snprintf(text, sizeof text, "%.17Lf", value)};

    while (text[shown.len - 1] == '0')
        shown.len--;
    if (text[shown.len - 1] == '.')
        shown.len--;
    buf_put(out, str_equal(shown, STR("-0")) ? STR("0") : shown);
}

bool number_parse_decimal(struct str text, long double *value)
{
    int64_t integer = 0;

    if (number_parse_int(text, &integer)) {
        *value = (long double)integer;
        return true;
    }
    for (size_t i = 0; i < text.len; i++)
        if (!byte_is_digit(text.ptr[i]) && !byte_in(text.ptr[i], "+-.eE"))
            return false;
    return number_parse_float(text, value);
}

int number_hex_digit(char digit)
{
    if (byte_is_digit(digit))
        return digit - '0';
    return isxdigit((unsigned char)digit) ? (digit | 0x20) - 'a' + 10 : -1;
}
