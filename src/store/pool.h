/*
 * pool.h: millions of small allocations, with no header on each.
 *
 * Slots of one size lie together in slabs. As hashes grow they leave gaps among
 * the smaller slots, which malloc() could never close; a pool has its owner
 * move the slots out of some slabs, and reuses those for any size.
 */
#ifndef HASHTOOL_STORE_POOL_H
#define HASHTOOL_STORE_POOL_H

#include "base/alloc.h"

#include <stdbool.h>

#define POOL_STEP 8
/* A key on its own is about to get a value, which then often fits its slot. */
#define POOL_SMALLEST 48
#define POOL_LARGEST 512

/* The slots of one size. */
struct shelf {
    char *vacant; /* each vacant slot starts with the address of the next */
    struct slab *slabs;
    size_t slab_count;
    size_t taken;
};

/* Zeroed storage is an empty pool. Slots are padded, but not aligned. */
struct pool {
    bool wants_tidying;

    /* The rest is private to pool.c. */
    struct shelf shelves[POOL_LARGEST / POOL_STEP];
    struct slab *spare;
    VECTOR(char *) regions;
    char *uncut; /* the part of the newest region that is no slab yet */
    size_t uncut_size;
    size_t slab_count; /* on all the shelves */
    size_t taken_bytes;
};

void pool_release(struct pool *pool);

/* Sizes on one shelf have the same slots. */
static inline size_t pool_shelf_of(size_t size)
{
    return ((size < POOL_SMALLEST ? POOL_SMALLEST : size) - 1) / POOL_STEP;
}

/* Sizes are from 1 to POOL_LARGEST. */
char *pool_take(struct pool *pool, size_t size);
void pool_give_back(struct pool *pool, char *slot, size_t size);

/*
 * Chooses the slabs to empty. Before the pool is used again, pool_relocate()
 * must be called for every slot that is taken.
 */
void pool_tidy(struct pool *pool);

/* Returns where the slot's contents are from now on. */
char *pool_relocate(struct pool *pool, char *slot, size_t size);

#endif
