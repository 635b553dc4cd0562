#include "config.h"

#include "base/arena.h"

#include "base/alloc.h"

#define SMALLEST_BLOCK 1024
#define LARGEST_GROWN_BLOCK ((size_t)1 << 20)

struct arena_block {
    struct arena_block *older;
    size_t size;
    char bytes[];
};

static void free_blocks(struct arena_block *block)
{
    while (block) {
        struct arena_block *older = block->older;

        free(block);
        block = older;
    }
}

void arena_release(struct arena *arena)
{
    free_blocks(arena->newest);
    *arena = (struct arena){0};
}

void arena_reset(struct arena *arena)
{
    struct arena_block *kept = arena->newest;

    if (!kept)
        return;
    free_blocks(kept->older);
    kept->older = NULL;
    arena->next = kept->bytes;
    arena->left = kept->size;
}

void arena_grow(struct arena *arena, size_t size)
{
    size_t block_size =
        arena->newest ? 2 * arena->newest->size : SMALLEST_BLOCK;

    if (block_size > LARGEST_GROWN_BLOCK)
        block_size = LARGEST_GROWN_BLOCK;
    if (block_size <= size)
        block_size = size + size / 4;

    struct arena_block *block =
        alloc_resize(NULL, sizeof *block + block_size + STR_PADDING, 1);

    block->older = arena->newest;
    block->size = block_size;
    *arena = (struct arena){block, block->bytes, block_size};
}

struct str arena_copy(struct arena *arena, struct str bytes)
{
    char *copy = arena_alloc(arena, bytes.len + 1);

    memcpy(copy, bytes.ptr, bytes.len);
    copy[bytes.len] = '\0';
    return (struct str){copy, bytes.len};
}
