/* strset.h: distinct strings, numbered from 0 in the order they came. */
#ifndef HASHTOOL_BASE_STRSET_H
#define HASHTOOL_BASE_STRSET_H

#include "base/alloc.h"
#include "base/arena.h"
#include "base/index.h"

/* Zeroed storage is an empty set. Members are padded copies that stay put. */
struct strset {
    VECTOR(struct str) members;
    struct index index;
    struct arena bytes;
    uint64_t seed;
};

/* Leaves the set empty and ready for use. */
void strset_release(struct strset *set);

bool strset_find(const struct strset *set, struct str text, size_t *number);

/* Returns the number of `text`, which is the old count if it is new. */
size_t strset_add(struct strset *set, struct str text);

/* Starts fetching the memory that adding `text` will read first. */
ALWAYS_INLINE void strset_prefetch(const struct strset *set, struct str text)
{
    index_prefetch(&set->index, (uint32_t)str_hash(text, set->seed));
}

/* Adds `text`, and tells whether it was new. */
bool strset_insert(struct strset *set, struct str text);

#endif
