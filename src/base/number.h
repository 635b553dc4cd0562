/* number.h: numbers as text, by Redis's rules. */
#ifndef HASHTOOL_BASE_NUMBER_H
#define HASHTOOL_BASE_NUMBER_H

#include "base/buf.h"
#include "base/chunk.h"

/* Room for any 64-bit integer in decimal. */
#define NUMBER_INT_SIZE 20

/* Accepts only what number_format_int() writes: no "+1", "007" or "-0". */
bool number_parse_int(struct str text, int64_t *value);

/* The value of one to eight padded digits. */
ALWAYS_INLINE uint64_t number_of_digits(const char *digits, size_t count)
{
    uint64_t lanes = 0;

    /* Each step joins neighbouring lanes, the first digit being the lowest. */
    memcpy(&lanes, digits, sizeof lanes);
    lanes = le64toh(lanes) << (64 - 8 * count) & 0x0F0F0F0F0F0F0F0F;
    lanes = (lanes * 10 + (lanes >> 8)) & 0x00FF00FF00FF00FF;
    lanes = (lanes * 100 + (lanes >> 16)) & 0x0000FFFF0000FFFF;
    return (lanes * 10000 + (lanes >> 32)) & UINT32_MAX;
}

/* number_parse_int() for a field's padded name or value, often no number. */
ALWAYS_INLINE bool number_parse_field_int(struct str text, bool is_name,
                                          int64_t *value)
{
    /* For values, such as hex tokens, this test would be hard to predict. */
    if (is_name && *text.ptr > '9')
        return false;

    const chunk bytes = chunk_load(text.ptr);
    const size_t digits =
        chunk_first(chunk_mask((bytes < '0') | (bytes > '9')));

    if (digits < text.len || text.len == 0)
        return (digits == CHUNK_SIZE || *text.ptr == '-') &&
               number_parse_int(text, value);
    *value =
        (int64_t)(text.len <= 8
                      ? number_of_digits(text.ptr, text.len)
                      : number_of_digits(text.ptr, text.len - 8) * 100000000 +
                            number_of_digits(str_end(text) - 8, 8));
    return (*text.ptr != '0') | (text.len == 1);
}

/* The digits of 00 to 99. */
extern const char number_digit_pairs[];

/* Writes two bytes for a value under 100, and returns how many are digits. */
ALWAYS_INLINE size_t number_format_small(size_t value, char *out)
{
    const size_t is_single = value < 10;

    memcpy(out, number_digit_pairs + 2 * value + is_single, 2);
    return 2 - is_single;
}

/* Writes `value` without a NUL, and returns the length. */
size_t number_format_int(int64_t value, char out[NUMBER_INT_SIZE]);

static inline struct str number_to_str(int64_t value,
                                       char digits[NUMBER_INT_SIZE])
{
    return (struct str){digits, number_format_int(value, digits)};
}

static inline void number_put_int(struct buf *out, int64_t value)
{
    char *room = buf_reserve(out, NUMBER_INT_SIZE);

    out->len += number_format_int(value, room);
}

/* Accepts what HINCRBYFLOAT does: strtold()'s forms, in range and not NaN. */
bool number_parse_float(struct str text, long double *value);

/* Writes a finite `value` as HINCRBYFLOAT does: up to 17 decimals. */
void number_put_float(struct buf *out, long double value);

/* Accepts plain decimals such as -3, 007, 1.5 and 2e9; no hex, no "inf". */
bool number_parse_decimal(struct str text, long double *value);

/* The value of a hexadecimal digit, or -1. */
int number_hex_digit(char digit);

#endif
