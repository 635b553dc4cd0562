/* chunk.h: sixteen bytes at a time, on any processor. */
#ifndef HASHTOOL_BASE_CHUNK_H
#define HASHTOOL_BASE_CHUNK_H

#include "base/str.h"

#include <endian.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define CHUNK_SIZE 16

/* Signed, so `chunk < ' '` finds control and non-ASCII bytes at once. */
typedef signed char chunk __attribute__((vector_size(CHUNK_SIZE)));

typedef unsigned char unsigned_chunk __attribute__((vector_size(CHUNK_SIZE)));

static inline chunk chunk_load(const char *bytes)
{
    chunk loaded;

    /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): by contract */
    memcpy(&loaded, bytes, sizeof loaded);
    return loaded;
}

static inline void chunk_store(char *bytes, chunk stored)
{
    memcpy(bytes, &stored, sizeof stored);
}

/* Turns the result of a comparison into one bit for each byte. */
static inline unsigned chunk_mask(chunk matches)
{
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)matches);
#else
    uint64_t halves[2];
    unsigned mask = 0;

    memcpy(halves, &matches, sizeof halves);
    for (unsigned i = 0; i < 2; i++) {
        const uint64_t tops = le64toh(halves[i]) & 0x8080808080808080U;

        mask |= (unsigned)(tops * 0x0002040810204081U >> 56) << 8 * i;
    }
    return mask;
#endif
}

/* The position of the first match in `mask`, or CHUNK_SIZE. */
static inline size_t chunk_first(unsigned mask)
{
    return (size_t)__builtin_ctz(mask | 1U << CHUNK_SIZE);
}

/* Copies padded `bytes` to padded `out`, and returns the end of the copy. */
static inline char *chunk_copy(char *out, struct str bytes)
{
    if (bytes.len <= (size_t)2 * CHUNK_SIZE) {
        chunk_store(out, chunk_load(bytes.ptr));
        chunk_store(out + CHUNK_SIZE, chunk_load(bytes.ptr + CHUNK_SIZE));
    } else {
        memcpy(out, bytes.ptr, bytes.len);
    }
    return out + bytes.len;
}

/* str_equal() for two padded strings. */
static inline bool chunk_equal(struct str a, struct str b)
{
    if (a.len != b.len)
        return false;
    if (a.len > CHUNK_SIZE)
        return memcmp(a.ptr, b.ptr, a.len) == 0;
    return chunk_first(chunk_mask(chunk_load(a.ptr) != chunk_load(b.ptr))) >=
           a.len;
}

#define CACHE_LINE 64

/*
 * Starts fetching `size` bytes from memory. A function that only prefetches
 * must be ALWAYS_INLINE: GCC finds that it has no effect, and drops the call.
 */
ALWAYS_INLINE void prefetch_bytes(const void *start, size_t size)
{
    for (size_t at = 0; at < size; at += CACHE_LINE)
        __builtin_prefetch((const char *)start + at);
    __builtin_prefetch((const char *)start + size);
}

#endif
