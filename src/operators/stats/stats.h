/* stats.h: describes a dump in one pass over its records, in bounded memory. */
#ifndef HASHTOOL_OPERATORS_STATS_STATS_H
#define HASHTOOL_OPERATORS_STATS_STATS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/alloc.h"
#include "base/buf.h"
#include "base/str.h"
#include "base/strset.h"
#include "model/footprint.h"
#include "model/record.h"
#include "model/reply.h"
#include "operators/stats/schema.h"

#define BIGGEST_COUNT 10
#define RAISE_COUNT 3
#define HORIZON_COUNT 7

struct tally {
    uint64_t keys;
    uint64_t fields;
    uint64_t bytes;  /* of keys, names and values */
    uint64_t memory; /* estimated */
    uint64_t untimed_keys;
};

struct key_group {
    struct str pattern;
    bool
        approximate; /* it takes in keys for whose patterns there was no room */
    struct tally tally;
    uint64_t hashes;
    struct schema schema;
};

struct db_tally {
    uint32_t db;
    uint64_t keys;
};

struct big_key {
    uint32_t db;
    struct buf key;
    uint64_t fields;
    uint64_t bytes;
    uint64_t memory;
    uint64_t rank; /* one of those three */
};

struct ranking {
    struct big_key items[BIGGEST_COUNT];
    size_t count;
};

/*
 * The hashes that are past one threshold alone, and what raising it would do.
 */
struct excess {
    const char *setting;
    uint64_t hashes;
    struct raise {
        uint64_t value;
        uint64_t hashes;
        uint64_t saved_bytes;
    } raises[RAISE_COUNT];
};

/* What expires within a span of the clock, but not within the one before. */
struct horizon {
    const char *name;
    int64_t within_ms;
    uint64_t keys;
    uint64_t fields;
};

struct stats {
    /* Takes records in which nothing has expired, huge hashes in parts. */
    struct record_consumer records;

    /* What the caller knows of the dump, to be set before it is reported. */
    const char *format;   /* of the first input, or NULL if there is none */
    const char *server;   /* that wrote it, as in "redis 8.8.0", or NULL */
    unsigned rdb_version; /* or 0 */
    const int64_t *clock_ms;
    const struct hash_thresholds *thresholds;

    struct tally total;
    uint64_t types[TYPE_COUNT];
    VECTOR(struct db_tally) databases;
    VECTOR(struct key_group) groups;
    struct ranking most_fields;
    struct ranking most_bytes;
    struct ranking most_memory[TYPE_COUNT];
    uint64_t encodings[ENCODING_HASHTABLE + 1];
    struct excess too_many_fields;
    struct excess too_long_value;
    uint64_t past_both;
    struct horizon horizons[HORIZON_COUNT];

    /* The rest is private to stats.c. */
    struct strset db_numbers; /* numbered like the databases */
    struct strset patterns;   /* and like the groups */
    size_t database;          /* of the last key */
    size_t group;
    size_t name_budget;
    struct hash_shape shape; /* of the parts so far */
    struct member_shape member_shape;
};

/* Both values are read as records arrive. */
struct stats *stats_new(const int64_t *clock_ms,
                        const struct hash_thresholds *thresholds);
void stats_free(struct stats *stats);

/*
 * After the last record: puts everything in the order in which it is reported.
 */
void stats_finish(struct stats *stats);

/* Appends the finished report as one map, with exact numbers. */
void stats_reply(const struct stats *stats, struct reply *reply);

/* Appends the finished report as a page 80 columns wide. */
void stats_page(const struct stats *stats, bool color, struct buf *out);

#endif
