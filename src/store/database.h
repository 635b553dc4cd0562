/*
 * database.h: the keys of one database. Adding or removing a key may move
 * every entry, and so ends all pointers to them.
 */
#ifndef HASHTOOL_STORE_DATABASE_H
#define HASHTOOL_STORE_DATABASE_H

#include "base/random.h"
#include "store/keyspace.h"

/* For keyspace.c. */
void database_free(struct database *database);
void database_reset(struct database *database);

struct entry *database_find(const struct database *database, struct str key);

/* Finds the key or adds it, as an empty hash that the caller must fill. */
struct entry *database_claim(struct database *database, struct str key,
                             bool *added);

/* Makes an entry an empty hash with no TTL. It keeps its place. */
void database_wipe(struct database *database, struct entry *entry);

void database_remove(struct database *database, struct entry *entry);

/* Tells whether the key was there. */
bool database_remove_key(struct database *database, struct str key);

void database_flush(struct database *database);

/* Removes the entries for which `doomed` returns true. */
void database_remove_if(struct database *database,
                        bool (*doomed)(const struct database *database,
                                       const struct entry *entry,
                                       const void *context),
                        const void *context);

/* `key` must be free. The entry keeps its place. */
void database_rename(struct database *database, struct entry *entry,
                     struct str key);

/* The key must be free in `to`. */
void database_move(struct database *from, struct entry *entry,
                   struct database *to);

/* Replaces any value with a string, and leaves the key's TTL. */
void database_set_string(struct database *database, struct entry *entry,
                         struct str value);

/* Pads a string or a new entry with zeros to `size` bytes, and returns it for
 * editing. */
char *database_extend_string(struct database *database, struct entry *entry,
                             size_t size);

/* `expire_at_ms` is NO_EXPIRY, or one that has not passed. */
void database_set_expiry(struct database *database, struct entry *entry,
                         int64_t expire_at_ms);

/* The position of the first entry whose serial is at least `serial`. */
size_t database_seek(const struct database *database, uint64_t serial);

/* The first position from `position` on with a key, in amortized O(log n). */
size_t database_skip_tombstones(struct database *database, size_t position);

/* NULL if the database is empty. */
struct entry *database_random(const struct database *database,
                              struct random *random);

static inline struct pool *database_pool(const struct database *database)
{
    return &database->keyspace->commons.pool;
}

static inline size_t database_position(const struct database *database,
                                       const struct entry *entry)
{
    return (size_t)(entry - database->entries.items);
}

/* Records that the entry's value is about to change. */
static inline void database_touch(struct database *database,
                                  struct entry *entry)
{
    /* NOLINTNEXTLINE(*NullDereference): by contract */
    entry->flags &= (uint8_t)~ENTRY_PRISTINE;
    database->keyspace->change_count++;
}

static inline uint32_t keyspace_hash(const struct keyspace *keyspace,
                                     struct str text)
{
    return (uint32_t)str_hash(text, keyspace->seed);
}

/*
 * Finding a key takes three dependent fetches from memory. This starts those
 * up to `last` for several keys at once, so that their waits overlap.
 */
enum prefetch_stage {
    PREFETCH_SLOT,
    PREFETCH_ENTRY,
    PREFETCH_VALUE
};

void database_prefetch(const struct database *database,
                       const uint32_t *key_hashes, size_t count,
                       enum prefetch_stage last);

/* The same for the keys of the records that a consumer is told to expect. */
void keyspace_expect(struct keyspace *keyspace, const struct record *records,
                     size_t count, enum prefetch_stage last);

#endif
