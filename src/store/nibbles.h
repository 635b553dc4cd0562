/*
 * nibbles.h: text of the digits 0-9 and a-f, at two to a byte. Much of what
 * hashes hold is such text: ids, timestamps, tokens and digests.
 *
 * The first half of the text is in the low nibbles and the second half in the
 * high ones, so neither direction has to shuffle bytes. All storage is padded.
 */
#ifndef HASHTOOL_STORE_NIBBLES_H
#define HASHTOOL_STORE_NIBBLES_H

#include "base/chunk.h"

/* Shorter text gains too little, and is often a counter that keeps changing. */
#define NIBBLES_FEWEST 6
#define NIBBLES_MOST 64

static inline size_t nibbles_size(size_t len)
{
    return (len + 1) / 2;
}

ALWAYS_INLINE bool nibbles_suit(struct str text)
{
    for (size_t at = 0; at < NIBBLES_MOST; at += CHUNK_SIZE) {
        const chunk bytes = chunk_load(text.ptr + at);
        const size_t run =
            chunk_first(~chunk_mask(((bytes >= '0') & (bytes <= '9')) |
                                    ((bytes >= 'a') & (bytes <= 'f'))));

        if (at + run >= text.len)
            return text.len >= NIBBLES_FEWEST;
        if (run < CHUNK_SIZE)
            break;
    }
    return false;
}

static inline unsigned_chunk nibbles_of_digits(const char *digits)
{
    const chunk bytes = chunk_load(digits);

    return (unsigned_chunk)((bytes & 0xF) + ((bytes > '9') & 9)) & 0xF;
}

/* Packs text that suits, and returns the end of the result. */
ALWAYS_INLINE char *nibbles_pack(char *out, struct str text)
{
    const size_t half = nibbles_size(text.len);

    for (size_t at = 0; at < half; at += CHUNK_SIZE)
        chunk_store(out + at,
                    (chunk)(nibbles_of_digits(text.ptr + at) |
                            nibbles_of_digits(text.ptr + half + at) << 4));
    return out + half;
}

ALWAYS_INLINE void nibbles_spell_half(char *out, const char *packed,
                                      size_t half, int shift)
{
    for (size_t at = 0; at < half; at += CHUNK_SIZE) {
        const chunk values =
            (chunk)((unsigned_chunk)chunk_load(packed + at) >> shift) & 0xF;

        chunk_store(out + at, values + '0' + ((values > 9) & ('a' - '9' - 1)));
    }
}

/* Writes the `len` digits that `packed` holds. */
ALWAYS_INLINE void nibbles_unpack(char *out, const char *packed, size_t len)
{
    const size_t half = nibbles_size(len);

    nibbles_spell_half(out, packed, half, 0);
    nibbles_spell_half(out + half, packed, half, 4);
}

#endif
