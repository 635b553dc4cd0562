#include "config.h"

#include "base/strset.h"

#include "base/random.h"

void strset_release(struct strset *set)
{
    if (set->members.count == 0)
        return;
    free(set->members.items);
    index_release(&set->index);
    arena_release(&set->bytes);
    *set = (struct strset){.seed = set->seed};
}

static bool find_hashed(const struct strset *set, struct str text,
                        uint32_t hash, size_t *number)
{
    struct index_search search = index_search(hash);

    while (index_next(&set->index, &search, number))
        if (str_equal(set->members.items[*number], text))
            return true;
    return false;
}

bool strset_find(const struct strset *set, struct str text, size_t *number)
{
    /* Comparing with one member costs less than hashing. */
    if (set->members.count == 1) {
        *number = 0;
        return str_equal(set->members.items[0], text);
    }
    return find_hashed(set, text, (uint32_t)str_hash(text, set->seed), number);
}

size_t strset_add(struct strset *set, struct str text)
{
    size_t number = 0;

    if (set->seed == 0)
        set->seed = random_table_seed() | 1;

    const uint32_t hash = (uint32_t)str_hash(text, set->seed);

    if (find_hashed(set, text, hash, &number))
        return number;
    index_add(&set->index, hash, set->members.count);
    *VECTOR_PUSH(set->members) = arena_copy(&set->bytes, text);
    return set->members.count - 1;
}

bool strset_insert(struct strset *set, struct str text)
{
    const size_t count = set->members.count;

    return strset_add(set, text) == count;
}
