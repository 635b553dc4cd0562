#include "config.h"

#include "base/fingerprints.h"

#include <stdlib.h>

#include "base/alloc.h"

/* The set grows fourfold while that wastes no more than a few megabytes. */
#define FEWEST_BITS 9
#define QUICK_GROWTH_BITS 21

void fingerprints_release(struct fingerprints *set)
{
    free(set->slots);
    *set = (struct fingerprints){0};
}

static size_t slot_count(const struct fingerprints *set)
{
    return set->slots ? (size_t)1 << set->bits : 0;
}

/* The top bits choose the slot, so that growing writes memory in order. */
static uint64_t *find_slot(const struct fingerprints *set, uint64_t print)
{
    size_t at = print >> (64 - set->bits);

    while (set->slots[at] != 0 && set->slots[at] != print)
        at = (at + 1) & (slot_count(set) - 1);
    return &set->slots[at];
}

static void grow(struct fingerprints *set)
{
    const struct fingerprints old = *set;

    set->bits =
        old.slots ? old.bits + 1 + (old.bits < QUICK_GROWTH_BITS) : FEWEST_BITS;
    set->slots = alloc_zeroed((size_t)1 << set->bits, sizeof *set->slots);
    alloc_advise_huge(set->slots, slot_count(set) * sizeof *set->slots);
    for (size_t i = 0; i < slot_count(&old); i++)
        if (old.slots[i] != 0)
            *find_slot(set, old.slots[i]) = old.slots[i];
    free(old.slots);
}

bool fingerprints_insert(struct fingerprints *set, uint64_t print)
{
    print += print == 0;
    if (!set->slots || set->count >= slot_count(set) / 4 * 3)
        grow(set);

    uint64_t *slot = find_slot(set, print);

    if (*slot != 0)
        return false;
    *slot = print;
    set->count++;
    return true;
}
