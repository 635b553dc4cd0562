#include "config.h"

#include "store/pool.h"

#include <stdint.h>
#include <stdlib.h>

#include "base/str.h"

#define SLAB_SIZE ((size_t)16 << 10)
#define SLAB_ROOM (SLAB_SIZE - sizeof(struct slab) - STR_PADDING)

/* Each region is twice the last, within these bounds. */
#define SMALLEST_REGION ((size_t)64 << 10)
#define REGION_DOUBLINGS 9

/* Gaps are closed once they come to this share of the data, and this size. */
#define TOLERATED_FRACTION 32
#define TOLERATED_BYTES ((size_t)2 << 20)

/* Aligned to SLAB_SIZE, so that a slot's address gives its slab. */
struct slab {
    struct slab *next;
    bool is_clearing;
    char slots[];
};

void pool_release(struct pool *pool)
{
    for (size_t i = 0; i < pool->regions.count; i++)
        free(pool->regions.items[i]);
    free(pool->regions.items);
    *pool = (struct pool){0};
}

static struct shelf *shelf_for(struct pool *pool, size_t size)
{
    return &pool->shelves[pool_shelf_of(size)];
}

static size_t slot_size(const struct pool *pool, const struct shelf *shelf)
{
    return (size_t)(shelf - pool->shelves + 1) * POOL_STEP;
}

static bool is_clearing(const char *slot)
{
    const void *slab = slot - (uintptr_t)slot % SLAB_SIZE;

    return ((const struct slab *)slab)->is_clearing;
}

static void push_vacant(struct shelf *shelf, char *slot)
{
    memcpy(slot, &shelf->vacant, sizeof shelf->vacant);
    shelf->vacant = slot;
}

static char *pop_vacant(char **list)
{
    char *slot = *list;

    memcpy(list, slot, sizeof *list);
    return slot;
}

static void add_region(struct pool *pool)
{
    const size_t count = pool->regions.count;
    const size_t size = SMALLEST_REGION
                        << (count < REGION_DOUBLINGS ? count
                                                     : REGION_DOUBLINGS);
    char *region = alloc_resize(NULL, size + SLAB_SIZE, 1);

    *VECTOR_PUSH(pool->regions) = region;
    pool->uncut = region + SLAB_SIZE - (uintptr_t)region % SLAB_SIZE;
    pool->uncut_size = size;
    alloc_advise_huge(pool->uncut, size);
}

static struct slab *find_empty_slab(struct pool *pool)
{
    struct slab *slab = pool->spare;

    if (slab) {
        pool->spare = slab->next;
        return slab;
    }
    pool->wants_tidying = pool->slab_count * SLAB_ROOM >
                          pool->taken_bytes +
                              pool->taken_bytes / TOLERATED_FRACTION +
                              TOLERATED_BYTES;
    if (pool->uncut_size == 0)
        add_region(pool);
    slab = (void *)pool->uncut;
    pool->uncut += SLAB_SIZE;
    pool->uncut_size -= SLAB_SIZE;
    return slab;
}

__attribute__((noinline)) static void add_slab(struct pool *pool,
                                               struct shelf *shelf)
{
    const size_t size = slot_size(pool, shelf);
    struct slab *slab = find_empty_slab(pool);

    *slab = (struct slab){.next = shelf->slabs};
    shelf->slabs = slab;
    shelf->slab_count++;
    pool->slab_count++;
    for (size_t i = SLAB_ROOM / size; i-- > 0;)
        push_vacant(shelf, slab->slots + i * size);
}

char *pool_take(struct pool *pool, size_t size)
{
    struct shelf *shelf = shelf_for(pool, size);

    if (!shelf->vacant)
        add_slab(pool, shelf);
    shelf->taken++;
    pool->taken_bytes += slot_size(pool, shelf);
    return pop_vacant(&shelf->vacant);
}

void pool_give_back(struct pool *pool, char *slot, size_t size)
{
    struct shelf *shelf = shelf_for(pool, size);

    push_vacant(shelf, slot);
    shelf->taken--;
    pool->taken_bytes -= slot_size(pool, shelf);
}

/*
 * Sets aside the slabs that the shelf can do without, and forgets their gaps.
 */
static void clear_surplus(struct pool *pool, struct shelf *shelf)
{
    const size_t slots = SLAB_ROOM / slot_size(pool, shelf);
    char *vacant = shelf->vacant;

    for (; shelf->slab_count * slots >= shelf->taken + slots;
         shelf->slab_count--, pool->slab_count--) {
        struct slab *slab = shelf->slabs;

        shelf->slabs = slab->next;
        *slab = (struct slab){.next = pool->spare, .is_clearing = true};
        pool->spare = slab;
    }
    for (shelf->vacant = NULL; vacant;) {
        char *slot = pop_vacant(&vacant);

        if (!is_clearing(slot))
            push_vacant(shelf, slot);
    }
}

void pool_tidy(struct pool *pool)
{
    for (size_t i = 0; i < COUNT_OF(pool->shelves); i++)
        clear_surplus(pool, &pool->shelves[i]);
    pool->wants_tidying = false;
}

char *pool_relocate(struct pool *pool, char *slot, size_t size)
{
    if (!is_clearing(slot))
        return slot;
    return memcpy(pop_vacant(&shelf_for(pool, size)->vacant), slot, size);
}
