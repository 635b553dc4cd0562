/* schema.h: which fields the hashes of one pattern have, in bounded memory. */
#ifndef HASHTOOL_OPERATORS_STATS_SCHEMA_H
#define HASHTOOL_OPERATORS_STATS_SCHEMA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/alloc.h"
#include "base/str.h"
#include "base/strset.h"
#include "model/record.h"

struct schema_field {
    struct str name;
    uint64_t hashes;
    uint64_t bytes;     /* of its names and values */
    uint64_t last_hash; /* that had it */
    bool approximate;   /* it stands for many names, and `hashes` is a floor */
};

/* Zeroed storage is an empty schema. */
struct schema {
    struct strset names;
    VECTOR(struct schema_field) fields; /* numbered like the names */
    bool folds_ids; /* it has run out of room for exact names */
};

void schema_release(struct schema *schema);

/*
 * Counts some fields of the hash numbered `hash_number`, from 1. `*budget` is
 * the number of names that all schemas together may still take.
 */
void schema_add(struct schema *schema, const struct field *fields, size_t count,
                uint64_t hash_number, size_t *budget);

/* Puts the commonest fields first. Nothing can be added afterwards. */
void schema_sort(struct schema *schema);

#endif
