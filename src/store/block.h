/*
 * block.h: a run of bytes in an allocation of its own size.
 *
 *     small, in a pool      u16 size              bytes
 *     large, on the heap    size_t size, 0xFFFF   bytes
 */
#ifndef HASHTOOL_STORE_BLOCK_H
#define HASHTOOL_STORE_BLOCK_H

#include "base/chunk.h"
#include "store/pool.h"

#define BLOCK_IS_LARGE UINT16_MAX

/*
 * The bytes are padded. Zeroed storage is no block yet, which can be spliced.
 */
struct block {
    char *data;
};

static inline size_t block_size(const struct block *block)
{
    uint16_t small = 0;
    size_t large = 0;

    memcpy(&small, block->data - sizeof small, sizeof small);
    if (small != BLOCK_IS_LARGE)
        return small;
    memcpy(&large, block->data - sizeof small - sizeof large, sizeof large);
    return large;
}

static inline struct str block_bytes(const struct block *block)
{
    return (struct str){block->data, block_size(block)};
}

/*
 * Replaces `removed` bytes at `offset` with room for `added`, and returns that
 * room. The block may move; no other does.
 */
char *block_splice(struct pool *pool, struct block *block, size_t offset,
                   size_t removed, size_t added);

/* Leaves no block, and does nothing if there is none. */
void block_free(struct pool *pool, struct block *block);

/* The block's part in pool_tidy(). */
void block_relocate(struct pool *pool, struct block *block);

/* Starts fetching as much from memory as a block of a few fields takes. */
ALWAYS_INLINE void block_prefetch(const struct block *block)
{
    if (block->data)
        prefetch_bytes(block->data - sizeof(uint16_t), (size_t)2 * CACHE_LINE);
}

#endif
