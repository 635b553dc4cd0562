/*
 * index.h: a hash table from 32-bit hashes to 32-bit numbers. It holds no
 * keys: callers keep those in order elsewhere and check each candidate.
 */
#ifndef HASHTOOL_BASE_INDEX_H
#define HASHTOOL_BASE_INDEX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/str.h"

#define INDEX_HIGHEST_VALUE (UINT32_MAX - 1)

struct index_slot {
    uint32_t hash;
    uint32_t value_plus_one; /* 0 in an empty slot */
};

/* Zeroed storage is an empty index. Collisions probe linearly. */
struct index {
    struct index_slot *slots;
    size_t mask;
    size_t count;
};

/* A search in progress, which any change to the index ends. */
struct index_search {
    uint32_t hash;
    size_t at;
};

void index_release(struct index *index);

/* Empties the index, and keeps its storage only if that is small. */
void index_clear(struct index *index);

/* Makes room for `count` values in all. */
void index_reserve(struct index *index, size_t count);

/* The same pair may be added more than once. */
void index_add(struct index *index, uint32_t hash, size_t value);

/* Removes one such pair, which must be there. */
void index_remove(struct index *index, uint32_t hash, size_t value);

static inline struct index_search index_search(uint32_t hash)
{
    return (struct index_search){hash, hash};
}

/* Finds the next value filed under the search's hash. */
static inline bool index_next(const struct index *index,
                              struct index_search *search, size_t *value)
{
    if (index->count == 0)
        return false;
    for (;;) {
        const struct index_slot slot = index->slots[search->at++ & index->mask];

        if (slot.value_plus_one == 0)
            return false;
        if (slot.hash == search->hash) {
            *value = slot.value_plus_one - 1;
            return true;
        }
    }
}

/* Starts fetching the memory that a search for `hash` will read first. */
ALWAYS_INLINE void index_prefetch(const struct index *index, uint32_t hash)
{
    if (index->slots)
        __builtin_prefetch(&index->slots[hash & index->mask]);
}

#endif
