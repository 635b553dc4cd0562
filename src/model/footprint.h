/* footprint.h: estimates the memory that a key takes in 64-bit Redis 8.8. */
#ifndef HASHTOOL_MODEL_FOOTPRINT_H
#define HASHTOOL_MODEL_FOOTPRINT_H

#include "model/members.h"
#include "model/record.h"

struct footprint {
    uint64_t reported; /* as MEMORY USAGE counts it */
    uint64_t used;     /* with the allocator's rounding and the key tables */
};

/* What the estimate needs to know of a hash. Zero it, then add the fields. */
struct hash_shape {
    size_t fields;
    size_t has_field_ttl;
    size_t longest; /* name or value */
    uint64_t data_bytes;
    uint64_t listpack_bytes;
    struct footprint table_entries;
};

void hash_shape_add(struct hash_shape *shape, const struct field *fields,
                    size_t count);

/*
 * Adds what only the estimate of a listpack needs, or sets it from a real one.
 */
void hash_shape_add_listpack(struct hash_shape *shape,
                             const struct field *fields, size_t count);
void hash_shape_set_listpack(struct hash_shape *shape, size_t size);

/* Adds what only the estimate of a hashtable needs. */
void hash_shape_add_entries(struct hash_shape *shape,
                            const struct field *fields, size_t count);

/* What Redis chooses on loading a hash, which `packed` says was a listpack. */
enum hash_encoding hash_encoding_on_load(size_t fields, size_t longest,
                                         bool timed, bool packed,
                                         struct hash_thresholds thresholds);

struct footprint footprint_of_hash(const struct record *record,
                                   const struct hash_shape *shape,
                                   enum hash_encoding encoding);

/* The same for a collection. Zero it, then add the decoded record or its parts.
 */
struct member_shape {
    size_t count;
    size_t longest;
    size_t integer_count; /* of a set, from its first member on */
    size_t integer_width;
    uint64_t data_bytes;
    uint64_t packed_bytes;
    struct footprint table_entries;
};

void member_shape_add(struct member_shape *shape, const struct record *record);

/* On loading. For a list, MEMBERS_TABLE stands for a quicklist. */
enum member_encoding member_shape_get_encoding(const struct member_shape *shape,
                                               enum value_type type);

/* Of a decoded record or its last part. An opaque value counts as its RDB
 * bytes. */
struct footprint footprint_of_other(const struct record *record,
                                    const struct member_shape *shape);

/* Whether Redis keeps a string value in one allocation with its key. */
bool string_is_embedded(struct str key, struct str value);

#endif
