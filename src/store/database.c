#include "config.h"

#include "store/database.h"

#include "base/number.h"
#include "store/expiry_watch.h"
#include "store/pages.h"
#include "store/value.h"

/* Fewer removed entries than this are not worth closing up. */
#define TOLERATED_GAPS 16

/* A stream holds one key at a time, which is not worth hashing. */
static bool is_indexed(const struct database *database)
{
    return database->entries.count > 1;
}

static void free_value(const struct database *database, struct entry *entry)
{
    value_release(database_pool(database), entry);
    entry->flags = entry->field_count = entry->encoding = 0;
    entry->type = TYPE_HASH;
}

static void forget_metadata(const struct database *database,
                            const struct entry *entry)
{
    dump_metadata_set_key_metadata(database->keyspace->dump_metadata,
                                   database->number, entry_key(entry),
                                   (struct str){0});
}

void database_reset(struct database *database)
{
    if (database->entries.count == 0)
        return;
    for (size_t i = 0; i < database->entries.count; i++) {
        if (entry_is_tombstone(&database->entries.items[i]))
            continue;
        free_value(database, &database->entries.items[i]);
        block_free(database_pool(database), &database->entries.items[i].block);
    }
    if (is_indexed(database))
        index_clear(&database->index);
    database->entries.count = database->key_count = 0;
    timers_stop(&database->timers);
}

void database_free(struct database *database)
{
    database_reset(database);
    free(database->entries.items);
    index_release(&database->index);
    free(database->timers.heap.items);
    free(database);
}

static struct entry *find_hashed(const struct database *database,
                                 struct str key, uint32_t hash)
{
    struct index_search search = index_search(hash);

    for (size_t at = 0; index_next(&database->index, &search, &at);)
        if (str_equal(entry_key(&database->entries.items[at]), key))
            return &database->entries.items[at];
    return NULL;
}

struct entry *database_find(const struct database *database, struct str key)
{
    struct entry *first = database->entries.items;

    if (is_indexed(database))
        return find_hashed(database, key,
                           keyspace_hash(database->keyspace, key));
    return database->key_count > 0 && str_equal(entry_key(first), key) ? first
                                                                       : NULL;
}

static uint32_t hash_of_entry(const struct database *database,
                              const struct entry *entry)
{
    return keyspace_hash(database->keyspace, entry_key(entry));
}

static void index_entry(struct database *database, const struct entry *entry)
{
    if (is_indexed(database) && !entry_is_tombstone(entry))
        index_add(&database->index, hash_of_entry(database, entry),
                  database_position(database, entry));
}

static void unindex_entry(struct database *database, const struct entry *entry)
{
    if (is_indexed(database))
        index_remove(&database->index, hash_of_entry(database, entry),
                     database_position(database, entry));
}

static struct entry *append(struct database *database, struct entry entry)
{
    const size_t position = database->entries.count;

    if (position == database->entries.capacity) {
        VECTOR_RESERVE(database->entries, position + 1);
        alloc_advise_huge(database->entries.items,
                          database->entries.capacity * sizeof entry);
    }
    entry.serial = database->keyspace->next_serial++;
    if (entry.serial == UINT32_MAX)
        out_of_memory();

    struct entry *entries = database->entries.items;

    entries[database->entries.count++] = entry;
    database->key_count++;
    if (position == 1)
        index_entry(database, &entries[0]);
    index_entry(database, &entries[position]);
    return &entries[position];
}

struct entry *database_claim(struct database *database, struct str key,
                             bool *added)
{
    struct entry *found = database_find(database, key);
    struct entry entry = {0};

    *added = !found;
    if (found)
        return found;
    entry_set_key(database_pool(database), &entry, key);
    return append(database, entry);
}

void database_wipe(struct database *database, struct entry *entry)
{
    database_touch(database, entry);
    forget_metadata(database, entry);
    free_value(database, entry);
    entry_resize_body(database_pool(database), entry, 0);
    entry_set_expiry(database_pool(database), entry, NO_EXPIRY);
}

/* Timers hold positions, so the gaps must also pay for making them anew. */
static void close_gaps_if_many(struct database *database)
{
    const size_t count = database->entries.count;

    if (count - database->key_count <=
        database->key_count + database->timers.heap.count + TOLERATED_GAPS)
        return;
    index_release(&database->index);
    index_reserve(&database->index, database->key_count);
    database->entries.count = 0;
    for (size_t i = 0; i < count; i++)
        if (!entry_is_tombstone(&database->entries.items[i]))
            database->entries.items[database->entries.count++] =
                database->entries.items[i];
    for (size_t i = 0; i < database->entries.count; i++)
        index_entry(database, &database->entries.items[i]);
    timers_stop(&database->timers);
}

/* Leaves a gap. The entry's block becomes the caller's. */
static struct entry detach(struct database *database, struct entry *entry)
{
    const struct entry detached = *entry;

    unindex_entry(database, entry);
    *entry = (struct entry){.serial = entry->serial};
    database->key_count--;
    database->keyspace->change_count++;
    return detached;
}

static void discard(struct database *database, struct entry *entry)
{
    struct entry detached = detach(database, entry);

    forget_metadata(database, &detached);
    free_value(database, &detached);
    block_free(database_pool(database), &detached.block);
}

void database_remove(struct database *database, struct entry *entry)
{
    discard(database, entry);
    close_gaps_if_many(database);
}

bool database_remove_key(struct database *database, struct str key)
{
    struct entry *entry = database_find(database, key);

    if (entry)
        database_remove(database, entry);
    return entry != NULL;
}

void database_remove_if(struct database *database,
                        bool (*doomed)(const struct database *database,
                                       const struct entry *entry,
                                       const void *context),
                        const void *context)
{
    for (size_t i = 0; i < database->entries.count; i++) {
        struct entry *entry = &database->entries.items[i];

        if (!entry_is_tombstone(entry) &&
            (!doomed || doomed(database, entry, context)))
            discard(database, entry);
    }
    close_gaps_if_many(database);
}

void database_flush(struct database *database)
{
    timers_stop(&database->timers);
    database_remove_if(database, NULL, NULL);
}

void database_rename(struct database *database, struct entry *entry,
                     struct str key)
{
    dump_metadata_swap_key_metadata(database->keyspace->dump_metadata,
                                    database->number, entry_key(entry),
                                    database->number, key);
    unindex_entry(database, entry);
    entry_set_key(database_pool(database), entry, key);
    index_entry(database, entry);
    database->keyspace->change_count++;
}

void database_move(struct database *from, struct entry *entry,
                   struct database *to)
{
    dump_metadata_swap_key_metadata(from->keyspace->dump_metadata, from->number,
                                    entry_key(entry), to->number,
                                    entry_key(entry));
    /* Its original bytes were filed under its old serial. */
    database_touch(from, entry);
    expiry_watch(to, append(to, detach(from, entry)));
    close_gaps_if_many(from);
}

void database_set_string(struct database *database, struct entry *entry,
                         struct str value)
{
    int64_t integer = 0;

    database_touch(database, entry);
    free_value(database, entry);
    entry->type = TYPE_STRING;
    entry->encoding =
        number_parse_int(value, &integer) ? STRING_INTEGER : STRING_BY_LENGTH;
    memcpy(entry_resize_body(database_pool(database), entry, value.len),
           value.ptr, value.len);
}

char *database_extend_string(struct database *database, struct entry *entry,
                             size_t size)
{
    const size_t old_size = entry_body(entry).len;
    const size_t added = size > old_size ? size - old_size : 0;

    database_touch(database, entry);
    entry->type = TYPE_STRING;
    entry->encoding = STRING_RAW;
    return (char *)memset(entry_splice_body(database_pool(database), entry,
                                            old_size, 0, added),
                          0, added) -
           old_size;
}

void database_set_expiry(struct database *database, struct entry *entry,
                         int64_t expire_at_ms)
{
    database->keyspace->change_count += entry_get_expiry(entry) != expire_at_ms;
    entry_set_expiry(database_pool(database), entry, expire_at_ms);
    if (expire_at_ms != NO_EXPIRY)
        timers_add(&database->timers, expire_at_ms,
                   database_position(database, entry), 0);
}

size_t database_seek(const struct database *database, uint64_t serial)
{
    size_t low = 0;

    for (size_t high = database->entries.count; low < high;) {
        const size_t middle = low + (high - low) / 2;

        if (database->entries.items[middle].serial < serial)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t database_skip_tombstones(struct database *database, size_t position)
{
    struct entry *entries = database->entries.items;
    size_t end = position;

    while (end < database->entries.count && entry_is_tombstone(&entries[end]))
        end += entries[end].skip_count + 1;
    for (size_t next = 0; position < end; position = next) {
        next = position + entries[position].skip_count + 1;
        entries[position].skip_count = (uint32_t)(end - position - 1);
    }
    return end;
}

struct entry *database_random(const struct database *database,
                              struct random *random)
{
    while (database->key_count > 0) {
        struct entry *entry =
            &database->entries
                 .items[random_below(random, database->entries.count)];

        if (!entry_is_tombstone(entry))
            return entry;
    }
    return NULL;
}

ALWAYS_INLINE void prefetch(const struct database *database, uint32_t key_hash,
                            enum prefetch_stage stage)
{
    struct index_search search = index_search(key_hash);
    size_t at = 0;

    if (stage == PREFETCH_SLOT) {
        index_prefetch(&database->index, key_hash);
        return;
    }
    if (!index_next(&database->index, &search, &at))
        return;

    const struct entry *entry = &database->entries.items[at];

    if (stage == PREFETCH_ENTRY)
        __builtin_prefetch(entry);
    else
        block_prefetch(&entry->block);
}

void database_prefetch(const struct database *database,
                       const uint32_t *key_hashes, size_t count,
                       enum prefetch_stage last)
{
    for (enum prefetch_stage stage = PREFETCH_SLOT; stage <= last; stage++)
        for (size_t i = 0; i < count; i++)
            prefetch(database, key_hashes[i], stage);
}
