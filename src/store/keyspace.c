#include "config.h"

#include "store/keyspace.h"

#include "base/random.h"
#include "store/database.h"
#include "store/pages.h"

#define WALK_LOOKAHEAD 8
constexpr size_t MAX_RETAINED_DATABASES = 16;

void keyspace_init(struct keyspace *keyspace,
                   struct dump_metadata *dump_metadata)
{
    *keyspace = (struct keyspace){
        .thresholds = DEFAULT_THRESHOLDS,
        .dump_metadata = dump_metadata,
        .seed = random_table_seed(),
    };
}

void keyspace_release(struct keyspace *keyspace)
{
    for (size_t i = 0; i < keyspace->databases.count; i++)
        database_free(keyspace->databases.items[i]);
    free(keyspace->databases.items);
    index_release(&keyspace->database_index);
    page_commons_release(&keyspace->commons);

    *keyspace = (struct keyspace){0};
}

void keyspace_reset(struct keyspace *keyspace, int64_t clock_ms)
{
    for (size_t i = 0; i < keyspace->databases.count; i++)
        database_reset(keyspace->databases.items[i]);
    /* Otherwise each reset would cost as much as there have been databases. */
    if (keyspace->databases.count > MAX_RETAINED_DATABASES) {
        while (keyspace->databases.count > 0)
            database_free(
                keyspace->databases.items[--keyspace->databases.count]);
        index_clear(&keyspace->database_index);
        keyspace->latest = nullptr;
    }
    keyspace->clock_ms = clock_ms;
    keyspace->thresholds = DEFAULT_THRESHOLDS;
    keyspace->next_serial = 0;
}

/*
 * Multiplying by a secret odd number mixes enough, and costs next to nothing.
 */
static uint32_t number_hash(const struct keyspace *keyspace, uint32_t number)
{
    return (uint32_t)(number * (keyspace->seed | 1) >> 32);
}

static size_t find_database(struct keyspace *keyspace, uint32_t number)
{
    const uint32_t hash = number_hash(keyspace, number);
    struct index_search search = index_search(hash);
    size_t at = 0;

    while (index_next(&keyspace->database_index, &search, &at))
        if (keyspace->databases.items[at]->number == number)
            return at;

    struct database *database = alloc_zeroed(1, sizeof *database);

    database->keyspace = keyspace;
    database->number = number;
    index_add(&keyspace->database_index, hash, keyspace->databases.count);
    *VECTOR_PUSH(keyspace->databases) = database;
    return keyspace->databases.count - 1;
}

struct database *keyspace_database(struct keyspace *keyspace, uint32_t number)
{
    if (!keyspace->latest || keyspace->latest->number != number) {
        const size_t at = find_database(keyspace, number);

        keyspace->latest = keyspace->databases.items[at];
    }
    return keyspace->latest;
}

static void relocate_entries(struct pool *pool, const struct database *database)
{
    const size_t count = database->entries.count;

    for (size_t i = 0; i < count; i++) {
        struct entry *entry = &database->entries.items[i];

        if (i + WALK_LOOKAHEAD < count)
            block_prefetch(&entry[WALK_LOOKAHEAD].block);
        if (entry_is_tombstone(entry))
            continue;
        block_relocate(pool, &entry->block);
        for (size_t page = 0;
             entry->type == TYPE_HASH && entry_has(entry, ENTRY_INDIRECT) &&
             page < entry_page_count(entry);
             page++)
            block_relocate(pool, entry_page_block(entry, page));
    }
}

void keyspace_relocate(struct keyspace *keyspace)
{
    pool_tidy(&keyspace->commons.pool);
    for (size_t i = 0; i < keyspace->databases.count; i++)
        relocate_entries(&keyspace->commons.pool, keyspace->databases.items[i]);
}

/* For each key of `a`, or with `only_unshared` each that `b` lacks. */
static void swap_metadata(const struct database *a, const struct database *b,
                          bool only_unshared)
{
    struct dump_metadata *dump_metadata = a->keyspace->dump_metadata;

    for (size_t i = 0; dump_metadata->list.count > 0 && i < a->entries.count;
         i++) {
        const struct entry *entry = &a->entries.items[i];

        if (!entry_is_tombstone(entry) &&
            !(only_unshared && database_find(b, entry_key(entry))))
            dump_metadata_swap_key_metadata(dump_metadata, a->number,
                                            entry_key(entry), b->number,
                                            entry_key(entry));
    }
}

void keyspace_swap(struct database *a, struct database *b)
{
    struct keyspace *keyspace = a->keyspace;
    const uint32_t number_of_a = a->number;

    swap_metadata(a, b, false);
    swap_metadata(b, a, true);

    const size_t place_of_a = find_database(keyspace, a->number);
    const size_t place_of_b = find_database(keyspace, b->number);

    keyspace->databases.items[place_of_a] = b;
    keyspace->databases.items[place_of_b] = a;
    a->number = b->number;
    b->number = number_of_a;
    keyspace->change_count++;
}

/* The serial of a database's next entry; past its end, UINT64_MAX. */
static uint64_t next_serial(const struct keyspace_walk *walk, size_t at)
{
    const struct database *database = walk->keyspace->databases.items[at];

    return walk->positions[at] < database->entries.count
               ? database->entries.items[walk->positions[at]].serial
               : UINT64_MAX;
}

static void queue_database(struct keyspace_walk *walk, size_t index)
{
    if (next_serial(walk, index) != UINT64_MAX)
        timers_add(&walk->queue, (int64_t)next_serial(walk, index), index, 0);
}

void keyspace_walk_init(struct keyspace_walk *walk,
                        const struct keyspace *keyspace)
{
    *walk = (struct keyspace_walk){
        .keyspace = keyspace,
        .positions = alloc_zeroed(keyspace->databases.count, sizeof(size_t)),
        .queue = {.running = true, .stop_at = SIZE_MAX},
    };
    for (size_t i = 0; i < keyspace->databases.count; i++)
        queue_database(walk, i);
}

static bool choose_database(struct keyspace_walk *walk)
{
    struct timer oldest;

    if (walk->database)
        queue_database(walk, walk->current);
    if (!timers_take_due(&walk->queue, INT64_MAX, &oldest))
        return false;
    walk->current = oldest.position;
    walk->database = walk->keyspace->databases.items[oldest.position];
    walk->rival_serial = walk->queue.heap.count > 0
                             ? (uint64_t)walk->queue.heap.items->expire_at_ms
                             : UINT64_MAX;
    return true;
}

struct entry *keyspace_walk_next(struct keyspace_walk *walk)
{
    for (;;) {
        if ((!walk->database ||
             next_serial(walk, walk->current) >= walk->rival_serial) &&
            !choose_database(walk))
            return NULL;

        struct entry *entry =
            &walk->database->entries.items[walk->positions[walk->current]++];

        if (walk->positions[walk->current] + WALK_LOOKAHEAD <
            walk->database->entries.count)
            block_prefetch(&entry[WALK_LOOKAHEAD].block);
        if (!entry_is_tombstone(entry))
            return entry;
    }
}

void keyspace_walk_release(struct keyspace_walk *walk)
{
    free(walk->positions);
    free(walk->queue.heap.items);
}

void keyspace_expect(struct keyspace *keyspace, const struct record *records,
                     size_t count, enum prefetch_stage last)
{
    const struct database *database = keyspace_database(keyspace, records->db);
    uint32_t hashes[PREFETCHED_RECORDS];

    for (size_t i = 0; i < count; i++)
        hashes[i] = keyspace_hash(keyspace, records[i].key);
    database_prefetch(database, hashes, count, last);
}
