/* arena.h: many small allocations that stay put and are freed together. */
#ifndef HASHTOOL_BASE_ARENA_H
#define HASHTOOL_BASE_ARENA_H

#include "base/str.h"

/* Zeroed storage is an empty arena. What it hands out is padded. */
struct arena {
    struct arena_block *newest;
    char *next;
    size_t left;
};

void arena_release(struct arena *arena);

/* Frees everything handed out, but keeps some storage for reuse. */
void arena_reset(struct arena *arena);

/* The slow half of arena_alloc(). */
void arena_grow(struct arena *arena, size_t size);

/* Returns `size` bytes, aligned for pointers and 64-bit integers. */
static inline void *arena_alloc(struct arena *arena, size_t size)
{
    const size_t aligned = (size + 7) & ~(size_t)7;

    if (aligned >= arena->left)
        arena_grow(arena, aligned);

    char *memory = arena->next;

    arena->next += aligned;
    arena->left -= aligned;
    return memory;
}

/* A NUL follows the copy. */
struct str arena_copy(struct arena *arena, struct str bytes);

#endif
