#include "config.h"

#include "base/index.h"

#include "base/alloc.h"

#include <string.h>

#define FEWEST_SLOTS 8

void index_release(struct index *index)
{
    free(index->slots);
    *index = (struct index){0};
}

void index_clear(struct index *index)
{
    if (index->mask + 1 != FEWEST_SLOTS) {
        index_release(index);
        return;
    }
    memset(index->slots, 0, FEWEST_SLOTS * sizeof *index->slots);
    index->count = 0;
}

static void place(const struct index *index, struct index_slot slot)
{
    size_t at = slot.hash & index->mask;

    while (index->slots[at].value_plus_one != 0)
        at = (at + 1) & index->mask;
    index->slots[at] = slot;
}

static bool has_room(size_t slot_count, size_t count)
{
    return count <= slot_count / 4 * 3;
}

void index_reserve(struct index *index, size_t count)
{
    const struct index old = *index;
    size_t slot_count = FEWEST_SLOTS;

    if (has_room(old.mask + 1, count))
        return;
    while (!has_room(slot_count, count))
        slot_count *= 2;
    index->slots = alloc_resize(NULL, slot_count, sizeof *index->slots);
    index->mask = slot_count - 1;
    alloc_advise_huge(index->slots, slot_count * sizeof *index->slots);
    memset(index->slots, 0, slot_count * sizeof *index->slots);
    for (size_t i = 0; old.slots && i <= old.mask; i++)
        if (old.slots[i].value_plus_one != 0)
            place(index, old.slots[i]);
    free(old.slots);
}

void index_add(struct index *index, uint32_t hash, size_t value)
{
    if (value > INDEX_HIGHEST_VALUE)
        out_of_memory();
    if (!has_room(index->mask + 1, ++index->count))
        index_reserve(index, index->count);
    place(index, (struct index_slot){hash, (uint32_t)value + 1});
}

void index_remove(struct index *index, uint32_t hash, size_t value)
{
    struct index_slot *const slots = index->slots;
    const size_t mask = index->mask;
    size_t gap = hash & mask;

    while (slots[gap].hash != hash || slots[gap].value_plus_one != value + 1)
        gap = (gap + 1) & mask;
    /* Later slots move into the gap if that is not before their home. */
    for (size_t at = (gap + 1) & mask; slots[at].value_plus_one != 0;
         at = (at + 1) & mask) {
        if (((at - slots[at].hash) & mask) >= ((at - gap) & mask)) {
            slots[gap] = slots[at];
            gap = at;
        }
    }
    slots[gap].value_plus_one = 0;
    index->count--;
}
