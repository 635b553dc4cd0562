/*
 * fingerprints.h: a set of 64-bit hashes, to notice repeats in little memory.
 */
#ifndef HASHTOOL_BASE_FINGERPRINTS_H
#define HASHTOOL_BASE_FINGERPRINTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/str.h"

/* Zeroed storage is an empty set. */
struct fingerprints {
    uint64_t *slots; /* 0 in an empty one */
    unsigned bits;   /* there are 2^bits of them */
    size_t count;
};

void fingerprints_release(struct fingerprints *set);

/* Starts fetching the memory that adding `print` will read. */
ALWAYS_INLINE void fingerprints_prefetch(const struct fingerprints *set,
                                         uint64_t print)
{
    if (set->slots)
        __builtin_prefetch(&set->slots[print >> (64 - set->bits)]);
}

/* Adds `print`, and tells whether it was new. */
bool fingerprints_insert(struct fingerprints *set, uint64_t print);

#endif
