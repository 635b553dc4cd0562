/* utf8.h: UTF-8 as RFC 3629 defines it. */
#ifndef HASHTOOL_BASE_UTF8_H
#define HASHTOOL_BASE_UTF8_H

#include "base/buf.h"
#include "base/chunk.h"

#define UTF8_BOM "\xEF\xBB\xBF"

/* The cause to give when text input is in another encoding. */
#define UTF8_REFUSAL                                                           \
    "the text is not UTF-8; convert it with iconv, as in "                     \
    "iconv -f WINDOWS-1252 -t UTF-8 or iconv -f UTF-16 -t UTF-8"

/* The length of the character that starts non-empty `text`; 0 if invalid. */
static inline size_t utf8_char_len(struct str text)
{
    const unsigned char *bytes = (const unsigned char *)text.ptr;
    const unsigned lead = bytes[0];

    if (lead < 0x80)
        return 1;
    if (lead < 0xC2 || lead > 0xF4 || text.len < 2 || (bytes[1] & 0xC0) != 0x80)
        return 0;
    if (lead < 0xE0)
        return 2;
    /* The second byte betrays overlong forms, surrogates and U+110000 up. */
    if (text.len < 3 || (bytes[2] & 0xC0) != 0x80 ||
        (lead == 0xE0 && bytes[1] < 0xA0) || (lead == 0xED && bytes[1] > 0x9F))
        return 0;
    if (lead < 0xF0)
        return 3;
    if (text.len < 4 || (bytes[3] & 0xC0) != 0x80 ||
        (lead == 0xF0 && bytes[1] < 0x90) || (lead == 0xF4 && bytes[1] > 0x8F))
        return 0;
    return 4;
}

/* The same, but an invalid byte counts as a character. */
static inline size_t utf8_get_step(struct str text)
{
    const size_t length = utf8_char_len(text);

    return length > 0 ? length : 1;
}

/* Whether the valid character that starts `text` is a C0 or C1 control. */
static inline bool utf8_is_control(struct str text)
{
    const unsigned char *bytes = (const unsigned char *)text.ptr;

    return bytes[0] < 0x20 || bytes[0] == 0x7F ||
           (bytes[0] == 0xC2 && bytes[1] < 0xA0);
}

/*
 * Looks at the first `len` bytes of a chunk, and marks those that are beyond
 * ASCII and need a closer look. The rest form whole, valid characters of two or
 * three bytes that are no controls.
 */
ALWAYS_INLINE unsigned utf8_doubtful_mask(chunk bytes, size_t len)
{
    const unsigned within = (1U << (len < CHUNK_SIZE ? len : CHUNK_SIZE)) - 1;
    const unsigned tails = chunk_mask(bytes < (signed char)0xC0) & within;
    const unsigned pairs =
        chunk_mask((bytes > (signed char)0xC2) & (bytes < (signed char)0xE0)) &
        tails >> 1;
    const unsigned triples =
        chunk_mask((bytes > (signed char)0xE0) & (bytes < (signed char)0xF0) &
                   (bytes != (signed char)0xED)) &
        tails >> 1 & tails >> 2;

    return chunk_mask(bytes) & ~(pairs * 3 | triples * 7);
}

/* Where the first such byte is, or the first ASCII one that `special` marks. */
ALWAYS_INLINE size_t utf8_first_doubtful(chunk bytes, size_t len,
                                         unsigned special)
{
    return chunk_first((special & ~chunk_mask(bytes)) |
                       utf8_doubtful_mask(bytes, len));
}

/* `text` is padded. */
bool utf8_valid(struct str text);

/* Appends a Unicode scalar value. */
void utf8_put(struct buf *out, uint32_t code_point);
/* The columns that valid text takes on a terminal, in a UTF-8 locale. */
size_t utf8_get_width(struct str text);

#endif
