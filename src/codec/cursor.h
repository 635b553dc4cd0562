/* cursor.h: bounds-checked reading of RDB's numbers and strings. */
#ifndef HASHTOOL_CODEC_CURSOR_H
#define HASHTOOL_CODEC_CURSOR_H

#include "base/arena.h"
#include "base/error.h"

/*
 * Every function here returns 0, or -1 with `*err` set and `pos` at or just
 * after the fault. Running out of bytes also sets `starved`, so that a caller
 * who can get more may try again.
 */
struct cursor {
    const char *pos;
    const char *end;
    struct error *err;
    bool starved;
};

/* A string as it is stored: plain, as an integer, or compressed. */
struct stored_string {
    enum {
        STORED_PLAIN,
        STORED_INTEGER,
        STORED_LZF
    } form;
    struct str bytes;
    int64_t number; /* the integer, or the length after decompression */
};

/* The first byte of a length or string. */
enum {
    MARK_14_BIT = 0x40,
    MARK_32_BIT = 0x80,
    MARK_64_BIT = 0x81,
    MARK_INT_8 = 0xC0,
    MARK_INT_16 = 0xC1,
    MARK_INT_32 = 0xC2,
    MARK_LZF = 0xC3,
};

static inline struct cursor cursor_over(struct str bytes, struct error *err)
{
    return (struct cursor){bytes.ptr, str_end(bytes), err, false};
}

static inline size_t length_of_14_bits(unsigned first, unsigned second)
{
    return (first - MARK_14_BIT) << 8 | second;
}

void cursor_starve(struct cursor *cursor) __attribute__((cold));

static inline int cursor_take(struct cursor *cursor, uint64_t size,
                              struct str *bytes)
{
    if (size > (uint64_t)(cursor->end - cursor->pos)) {
        cursor_starve(cursor);
        return -1;
    }
    *bytes = (struct str){cursor->pos, size};
    cursor->pos += size;
    return 0;
}

static inline int cursor_skip(struct cursor *cursor, uint64_t size)
{
    struct str skipped;

    return cursor_take(cursor, size, &skipped);
}

static inline int cursor_byte(struct cursor *cursor, unsigned *byte)
{
    if (cursor_skip(cursor, 1) < 0)
        return -1;
    *byte = (unsigned char)cursor->pos[-1];
    return 0;
}

static inline uint64_t little_endian(struct str bytes)
{
    uint64_t value = 0;

    for (size_t i = 0; i < bytes.len; i++)
        value |= (uint64_t)(unsigned char)bytes.ptr[i] << 8 * i;
    return value;
}

/* Little-endian, of 1 to 8 bytes. */
static inline int cursor_unsigned(struct cursor *cursor, size_t size,
                                  uint64_t *value)
{
    struct str bytes;

    if (cursor_take(cursor, size, &bytes) < 0)
        return -1;
    *value = little_endian(bytes);
    return 0;
}

static inline int cursor_signed(struct cursor *cursor, size_t size,
                                int64_t *value)
{
    const uint64_t sign = UINT64_C(1) << (8 * size - 1);
    uint64_t bits = 0;

    if (cursor_unsigned(cursor, size, &bits) < 0)
        return -1;
    *value = (int64_t)((bits ^ sign) - sign);
    return 0;
}

int cursor_length(struct cursor *cursor, uint64_t *length);

/* Steps over a string without expanding it. */
int cursor_stored_string(struct cursor *cursor, struct stored_string *string);

/* Once expanded; 0 for an integer. */
static inline size_t stored_string_get_size(const struct stored_string *string)
{
    if (string->form == STORED_INTEGER)
        return 0;
    return string->form == STORED_LZF ? (size_t)string->number
                                      : string->bytes.len;
}

/* The slow half of stored_string_expand(). */
int stored_string_convert(const struct stored_string *string,
                          struct arena *arena, struct str *text,
                          struct error *err);

/* `text` borrows the stored bytes, or lies in `arena`. */
static inline int stored_string_expand(const struct stored_string *string,
                                       struct arena *arena, struct str *text,
                                       struct error *err)
{
    if (string->form != STORED_PLAIN)
        return stored_string_convert(string, arena, text, err);
    *text = string->bytes;
    return 0;
}

/* The slow half of cursor_string(). */
int cursor_any_string(struct cursor *cursor, struct arena *arena,
                      struct str *text);

/* With a NULL `arena`, steps over the string and leaves `text` alone. */
ALWAYS_INLINE int cursor_string(struct cursor *cursor, struct arena *arena,
                                struct str *text)
{
    const char *pos = cursor->pos;
    const size_t left = (size_t)(cursor->end - pos);

    if (left < 2 || (unsigned char)*pos >= MARK_32_BIT)
        return cursor_any_string(cursor, arena, text);

    const bool is_short = *pos < MARK_14_BIT;
    const size_t len = is_short ? (size_t)*pos
                                : length_of_14_bits((unsigned char)pos[0],
                                                    (unsigned char)pos[1]);

    if (len > left - 2)
        return cursor_any_string(cursor, arena, text);
    pos += is_short ? 1 : 2;
    cursor->pos = pos + len;
    if (arena)
        *text = (struct str){pos, len};
    return 0;
}

#endif
