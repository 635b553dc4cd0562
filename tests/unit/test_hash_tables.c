/* test_hash_tables.c: the tables resist names chosen to collide. */
#include "config.h"

#include <stdio.h>

#include "base/strset.h"
#include "store/database.h"
#include "store/hash.h"
#include "store/pages.h"
#include "unit.h"

constexpr size_t NAME_COUNT = 2000;
/* Covers the slot index of any table that holds NAME_COUNT names. */
constexpr uint32_t SLOT_MASK = 0x3FFF;
constexpr size_t MAX_MEAN_PROBES = 8;

/* Names that XXH3 with a known `seed` puts into 16 adjacent slots. */
static struct strset find_colliding_names(uint64_t seed)
{
    struct strset names = {};

    for (unsigned number = 0; names.members.count < NAME_COUNT; number++) {
        char text[16];

        snprintf(text, sizeof text, "%x", number);
        if ((str_hash(str_from(text), seed) & SLOT_MASK) < 16)
            strset_add(&names, str_from(text));
    }
    return names;
}

static size_t get_mean_probes(const struct index *index)
{
    size_t probe_count = 0;

    assert_int_equal(index->count, NAME_COUNT);
    for (size_t slot = 0; slot <= index->mask; slot++)
        if (index->slots[slot].value_plus_one != 0)
            probe_count += 1 + ((slot - index->slots[slot].hash) & index->mask);
    return probe_count / NAME_COUNT;
}

static size_t measure_strset(const struct strset *names, uint64_t seed)
{
    struct strset set = {.seed = seed};

    for (size_t i = 0; i < NAME_COUNT; i++)
        strset_add(&set, names->members.items[i]);

    const size_t mean_probes = get_mean_probes(&set.index);

    strset_release(&set);
    return mean_probes;
}

static void test_strset_uses_secret_seed([[maybe_unused]] void **state)
{
    /* A strset sets the lowest bit of its seed, so an unseeded one has 1. */
    struct strset names = find_colliding_names(1);

    assert_true(measure_strset(&names, 1) > NAME_COUNT / 4);
    assert_true(measure_strset(&names, 0) < MAX_MEAN_PROBES);
    strset_release(&names);
}

static void test_keyspace_uses_secret_seed([[maybe_unused]] void **state)
{
    struct strset names = find_colliding_names(0);
    struct dump_metadata dump_metadata = {};
    struct keyspace keyspace;
    bool is_new = false;

    keyspace_init(&keyspace, &dump_metadata);

    struct database *keys = keyspace_database(&keyspace, 0);
    struct database *other = keyspace_database(&keyspace, 1);
    const struct hash hash = {other, database_claim(other, STR("h"), &is_new)};

    for (size_t i = 0; i < NAME_COUNT; i++) {
        const struct str name = names.members.items[i];

        database_claim(keys, name, &is_new);
        hash_append(hash, &(struct field){name, name, NO_EXPIRY});
    }
    assert_true(get_mean_probes(&keys->index) < MAX_MEAN_PROBES);
    assert_true(get_mean_probes(&entry_pages(hash.entry)->index) <
                MAX_MEAN_PROBES);
    keyspace_release(&keyspace);
    strset_release(&names);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_strset_uses_secret_seed),
        cmocka_unit_test(test_keyspace_uses_secret_seed),
    };

    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
