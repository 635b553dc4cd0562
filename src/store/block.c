#include "config.h"

#include "store/block.h"

#include <stdlib.h>

#define SMALL_HEADER sizeof(uint16_t)
#define LARGE_HEADER (sizeof(size_t) + SMALL_HEADER)

/* A large block is sized in such steps, so that most changes stay in place. */
#define LARGE_STEP 64

static bool is_small(size_t size)
{
    return size <= POOL_LARGEST - SMALL_HEADER;
}

static size_t large_allocation(size_t size)
{
    return (size | (LARGE_STEP - 1)) + LARGE_HEADER + STR_PADDING;
}

static void set_size(const struct block *block, size_t size)
{
    const uint16_t small = is_small(size) ? (uint16_t)size : BLOCK_IS_LARGE;

    memcpy(block->data - SMALL_HEADER, &small, sizeof small);
    if (!is_small(size))
        memcpy(block->data - LARGE_HEADER, &size, sizeof size);
}

static void resize_large(struct block *block, size_t size)
{
    char *old = block->data ? block->data - LARGE_HEADER : NULL;

    block->data =
        (char *)alloc_resize(old, large_allocation(size), 1) + LARGE_HEADER;
}

void block_free(struct pool *pool, struct block *block)
{
    if (!block->data)
        return;

    const size_t size = block_size(block);

    if (is_small(size))
        pool_give_back(pool, block->data - SMALL_HEADER, size + SMALL_HEADER);
    else
        free(block->data - LARGE_HEADER);
    block->data = NULL;
}

/* Keeps the first `head` and the last `tail` bytes, in a new allocation. */
static void splice_anew(struct pool *pool, struct block *block, size_t head,
                        size_t tail, size_t new_size)
{
    struct block made = {0};

    if (is_small(new_size))
        made.data = pool_take(pool, new_size + SMALL_HEADER) + SMALL_HEADER;
    else
        resize_large(&made, new_size);
    if (block->data) {
        memcpy(made.data, block->data, head);
        if (tail > 0)
            memcpy(made.data + new_size - tail,
                   str_end(block_bytes(block)) - tail, tail);
    }
    block_free(pool, block);
    *block = made;
}

static void splice_in_place(struct block *block, size_t size, size_t tail,
                            size_t new_size)
{
    const bool resizes =
        !is_small(size) && large_allocation(new_size) != large_allocation(size);

    if (resizes && new_size > size)
        resize_large(block, new_size);
    if (tail > 0 && new_size != size)
        memmove(block->data + new_size - tail, block->data + size - tail, tail);
    if (resizes && new_size < size)
        resize_large(block, new_size);
}

char *block_splice(struct pool *pool, struct block *block, size_t offset,
                   size_t removed, size_t added)
{
    const size_t size = block->data ? block_size(block) : 0;
    const size_t tail = size - offset - removed;
    const size_t new_size = offset + added + tail;

    if (block->data &&
        (is_small(size) ? pool_shelf_of(size + SMALL_HEADER) ==
                              pool_shelf_of(new_size + SMALL_HEADER)
                        : !is_small(new_size)))
        splice_in_place(block, size, tail, new_size);
    else
        splice_anew(pool, block, offset, tail, new_size);
    set_size(block, new_size);
    return block->data + offset;
}

void block_relocate(struct pool *pool, struct block *block)
{
    const size_t size = block_size(block);

    if (is_small(size))
        block->data = pool_relocate(pool, block->data - SMALL_HEADER,
                                    size + SMALL_HEADER) +
                      SMALL_HEADER;
}
