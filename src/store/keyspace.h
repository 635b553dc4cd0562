/* keyspace.h: every database, with what they share: names, clock, settings. */
#ifndef HASHTOOL_STORE_KEYSPACE_H
#define HASHTOOL_STORE_KEYSPACE_H

#include "model/dump_metadata.h"
#include "store/entry.h"
#include "store/page.h"
#include "store/timers.h"

/* Entries are in order of age, removed ones among them. */
struct database {
    struct keyspace *keyspace;
    uint32_t number;
    VECTOR(struct entry) entries;
    size_t key_count;
    struct index index; /* from a key's hash to its position, if several */
    struct timers timers;
};

struct keyspace {
    /* Nothing in the store has a TTL at or before the clock... */
    int64_t clock_ms;
    /* ...except while a server's log is replayed. */
    bool suspends_expiry;
    bool replaying; /* the commands are a dump, not a script */
    uint64_t change_count;
    struct expired expired_on_write; /* by a TTL that had already ended */
    bool has_unknown;                /* some entry may have ENTRY_UNKNOWN */
    struct hash_thresholds thresholds;
    struct dump_metadata
        *dump_metadata; /* borrowed; key metadata follows its key */

    VECTOR(struct database *) databases;
    struct index database_index;
    struct database *latest; /* that was asked for */
    struct page_commons commons;

    uint64_t seed;
    uint32_t next_serial;
};

void keyspace_init(struct keyspace *keyspace,
                   struct dump_metadata *dump_metadata);
void keyspace_release(struct keyspace *keyspace);

/* Empties the keyspace for other records. It does not count as a change. */
void keyspace_reset(struct keyspace *keyspace, int64_t clock_ms);

/* The database of that number, which is created if need be and stays put. */
struct database *keyspace_database(struct keyspace *keyspace, uint32_t number);

/* The slow half of keyspace_tidy(). */
void keyspace_relocate(struct keyspace *keyspace);

/*
 * Closes the gaps that changes have left in memory, if there are many. Entries
 * stay put, but every key and value that has been borrowed may move.
 */
static inline void keyspace_tidy(struct keyspace *keyspace)
{
    if (keyspace->commons.pool.wants_tidying)
        keyspace_relocate(keyspace);
}

/* Exchanges the numbers of two databases. */
void keyspace_swap(struct database *a, struct database *b);

/* Visits the keys of all databases in order of age. None may come or go. */
struct keyspace_walk {
    struct database *database; /* of the entry last returned */
    const struct keyspace *keyspace;
    size_t *positions;
    struct timers
        queue; /* the other databases, by the serial of their next key */
    size_t current;
    uint64_t rival_serial; /* the oldest unvisited in another database */
};

void keyspace_walk_init(struct keyspace_walk *walk,
                        const struct keyspace *keyspace);
struct entry *keyspace_walk_next(struct keyspace_walk *walk);
void keyspace_walk_release(struct keyspace_walk *walk);

#endif
