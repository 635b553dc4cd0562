#include "config.h"

#include "codec/cursor.h"

#include "base/number.h"

#include <inttypes.h>
#include <lzf.h>

/* LZF's longest copy is 264 bytes, which take 3 to ask for. */
#define LZF_GREATEST_RATIO 88

void cursor_starve(struct cursor *cursor)
{
    cursor->starved = true;
    error_describe(cursor->err, ERROR_MALFORMED, "unexpected end of input");
}

static int cursor_big_endian(struct cursor *cursor, size_t size,
                             uint64_t *value)
{
    if (cursor_unsigned(cursor, size, value) < 0)
        return -1;
    *value = __builtin_bswap64(*value) >> (64 - 8 * size);
    return 0;
}

static inline int finish_length(struct cursor *cursor, unsigned first,
                                uint64_t *length)
{
    unsigned second = 0;

    if (first < MARK_14_BIT) {
        *length = first;
        return 0;
    }
    if (first < MARK_32_BIT) {
        if (cursor_byte(cursor, &second) < 0)
            return -1;
        *length = length_of_14_bits(first, second);
        return 0;
    }
    if (first == MARK_32_BIT)
        return cursor_big_endian(cursor, 4, length);
    if (first == MARK_64_BIT)
        return cursor_big_endian(cursor, 8, length);
    cursor->pos--;
    return error_malformed(cursor->err, "0x%02x cannot start a length", first);
}

int cursor_length(struct cursor *cursor, uint64_t *length)
{
    unsigned first = 0;

    if (cursor_byte(cursor, &first) < 0)
        return -1;
    return finish_length(cursor, first, length);
}

static int check_limit(struct cursor *cursor, uint64_t length)
{
    if (length <= STR_LIMIT)
        return 0;
    return error_malformed(
        cursor->err, "a string of %" PRIu64 " bytes exceeds " STR_LIMIT_TEXT,
        length);
}

static int read_lzf(struct cursor *cursor, struct stored_string *string)
{
    uint64_t size = 0;
    uint64_t expanded = 0;

    if (cursor_length(cursor, &size) < 0 ||
        cursor_length(cursor, &expanded) < 0 || check_limit(cursor, size) < 0 ||
        check_limit(cursor, expanded) < 0)
        return -1;
    if (expanded == 0 || expanded > size * LZF_GREATEST_RATIO)
        return error_malformed(cursor->err,
                               "%" PRIu64 " bytes of LZF data cannot expand "
                               "to %" PRIu64,
                               size, expanded);
    string->form = STORED_LZF;
    string->number = (int64_t)expanded;
    return cursor_take(cursor, size, &string->bytes);
}

int cursor_stored_string(struct cursor *cursor, struct stored_string *string)
{
    unsigned first = 0;
    uint64_t length = 0;

    if (cursor_byte(cursor, &first) < 0)
        return -1;
    if (first == MARK_LZF)
        return read_lzf(cursor, string);
    if (first >= MARK_INT_8 && first <= MARK_INT_32) {
        string->form = STORED_INTEGER;
        return cursor_signed(cursor, (size_t)1 << (first - MARK_INT_8),
                             &string->number);
    }
    if (finish_length(cursor, first, &length) < 0 ||
        check_limit(cursor, length) < 0)
        return -1;
    string->form = STORED_PLAIN;
    return cursor_take(cursor, length, &string->bytes);
}

int stored_string_convert(const struct stored_string *string,
                          struct arena *arena, struct str *text,
                          struct error *err)
{
    if (string->form == STORED_INTEGER) {
        char *digits = arena_alloc(arena, NUMBER_INT_SIZE);

        *text = (struct str){digits, number_format_int(string->number, digits)};
        return 0;
    }

    const unsigned size = (unsigned)string->number;
    char *expanded = arena_alloc(arena, size);

    if (lzf_decompress(string->bytes.ptr, (unsigned)string->bytes.len, expanded,
                       size) != size)
        return error_malformed(err, "damaged LZF data");
    *text = (struct str){expanded, size};
    return 0;
}

int cursor_any_string(struct cursor *cursor, struct arena *arena,
                      struct str *text)
{
    struct stored_string string;

    if (cursor_stored_string(cursor, &string) < 0)
        return -1;
    return arena ? stored_string_expand(&string, arena, text, cursor->err) : 0;
}
