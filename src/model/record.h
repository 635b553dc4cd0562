/*
 * record.h: one key and its value, as readers, the store and writers pass it.
 */
#ifndef HASHTOOL_MODEL_RECORD_H
#define HASHTOOL_MODEL_RECORD_H

#include "base/error.h"
#include "model/stream.h"

/* Expiration times are Unix milliseconds, never negative. */
#define NO_EXPIRY INT64_C(-1)

/* The latest field TTL that Redis takes in a command, and in a file. */
#define REDIS_LATEST_FIELD_EXPIRY ((INT64_C(1) << 46) - 1)
#define REDIS_LATEST_LOADED_EXPIRY ((INT64_C(1) << 48) - 1)

#define HIGHEST_DB INT32_MAX

static inline bool expiry_has_passed(int64_t expire_at_ms, int64_t clock_ms)
{
    return expire_at_ms != NO_EXPIRY && expire_at_ms <= clock_ms;
}

/* Any time as a TTL: one before 1970 has passed as surely as 0 has. */
static inline int64_t expiry_from_time(int64_t time_ms)
{
    return time_ms < 0 ? 0 : time_ms;
}

enum value_type {
    TYPE_HASH,
    TYPE_STRING,
    TYPE_LIST,
    TYPE_SET,
    TYPE_ZSET,
    TYPE_STREAM,
    /* The rest are opaque. */
    TYPE_ARRAY,
    TYPE_MODULE,
    TYPE_COUNT,
};

const char *type_name(enum value_type type);

static inline bool type_is_opaque(enum value_type type)
{
    return type >= TYPE_ARRAY;
}

/* A hash, set or sorted set, whose elements are told apart by their names. */
static inline bool type_has_named_elements(enum value_type type)
{
    return type == TYPE_HASH || type == TYPE_SET || type == TYPE_ZSET;
}

/* A list, set, sorted set or stream. */
static inline bool type_is_collection(enum value_type type)
{
    return type >= TYPE_LIST && type <= TYPE_STREAM;
}

/* How Redis would hold a hash, in the order that it converts them. */
enum hash_encoding {
    ENCODING_LISTPACK,
    ENCODING_LISTPACKEX,
    ENCODING_HASHTABLE,
};

const char *hash_encoding_name(enum hash_encoding encoding);

/* The most fields, and the longest name or value, that Redis packs. */
struct hash_thresholds {
    size_t entries;
    size_t value;
};

#define DEFAULT_THRESHOLDS ((struct hash_thresholds){512, 64})

/*
 * An element of any type. A member of a list or set is a name with an empty
 * value, and that of a sorted set has its score as the value.
 */
struct field {
    struct str name;
    struct str value;
    int64_t expire_at_ms;
};

/* A VECTOR of them, for passing on. */
struct fields {
    struct field *items;
    size_t count;
    size_t capacity;
};

/* A value as an RDB file holds it. */
struct encoded {
    struct str bytes; /* `ptr` is NULL if there is no such form */
    unsigned code;    /* its RDB type */
};

struct record;

struct record_decoder {
    int (*decode)(struct record_decoder *decoder, struct record *record,
                  struct error *err);
};

/*
 * A record borrows all its bytes, which last only for the call that it is
 * passed to. The key, and field names and values, are padded (see
 * STR_PADDING). No name occurs twice, except in a list or stream.
 */
struct record {
    uint32_t db;
    enum value_type type;
    struct str key;
    int64_t expire_at_ms;

    /* Set by record_decode(). */
    const struct field *fields;
    size_t field_count;
    struct str string;
    const struct stream *stream; /* says which fields each entry has */

    bool has_field_ttl; /* false only if no field has a TTL */
    bool packed;        /* Redis held the hash in a listpack or the like */

    /* A huge value may come as a series of parts, some of them empty. */
    bool is_continuation; /* not the first part */
    bool has_more_parts;  /* not the last part */

    int64_t part_base_ms; /* what the TTLs in an encoded part count from */

    struct str metadata; /* attached by modules; `ptr` is null if none is */
    bool is_unknown;     /* a log wrote to it with an unsupported command */
    bool is_expired;     /* only --diff sees such a record */
    bool is_renamed;     /* by the script */

    /* Always there for opaque types; record_set_fields() drops it. */
    struct encoded encoded;
    uint64_t encoded_offset; /* of those bytes in the input */

    uint64_t position; /* of the record there: a line or an offset */
    struct record_decoder *decoder; /* NULL once decoded */
};

/* Makes `fields` or `string` valid. Decoding twice costs nothing. */
static inline int record_decode(struct record *record, struct error *err)
{
    struct record_decoder *decoder = record->decoder;

    record->decoder = NULL;
    return decoder ? decoder->decode(decoder, record, err) : 0;
}

static inline bool record_is_part(const struct record *record)
{
    return record->is_continuation || record->has_more_parts;
}

/* The number of fields, members or entries of a decoded, whole record. */
static inline size_t record_get_length(const struct record *record)
{
    return record->stream ? record->stream->entries.count : record->field_count;
}

/* Servers hold no hash, list, set or sorted set without elements. */
static inline bool record_is_empty(const struct record *record)
{
    return record->field_count == 0 && record->type != TYPE_STRING &&
           record->type < TYPE_STREAM;
}

/*
 * Reads the elements of a decoded value, or of one part of it. A string is one
 * element without a name, and opaque values have none.
 */
struct element_cursor {
    const struct field *next;
    size_t remaining;
    struct field string;
};

static inline struct element_cursor
record_open_cursor(const struct record *record)
{
    if (record->type == TYPE_STRING)
        return (struct element_cursor){
            nullptr, 1, {STR(""), record->string, NO_EXPIRY}};
    return (struct element_cursor){.next = record->fields,
                                   .remaining = record->field_count};
}

/* Returns null after the last element. */
static inline const struct field *
element_cursor_next(struct element_cursor *cursor)
{
    if (cursor->remaining == 0)
        return nullptr;
    cursor->remaining--;
    return cursor->next ? cursor->next++ : &cursor->string;
}

/* Declares `element`, and runs the statement that follows for each. */
#define FOR_EACH_ELEMENT(element, record)                                      \
    for (struct element_cursor element##_cursor = record_open_cursor(record);  \
         element##_cursor.remaining > 0;)                                      \
        for (const struct field *(element) = nullptr;                          \
             ((element) = element_cursor_next(&element##_cursor));)

/* Replaces the elements, and so drops `encoded`. `fields` is borrowed. */
void record_set_fields(struct record *record, const struct field *fields,
                       size_t count);

/* Refuses a record whose value is unknown, with a hint at the remedy. */
[[nodiscard]] int record_check_known(const struct record *record,
                                     struct error *err);

static inline bool record_has_ttl(const struct record *record)
{
    return record->expire_at_ms != NO_EXPIRY || record->has_field_ttl;
}

/*
 * Clears `has_field_ttl` of a decoded record unless some field has a TTL.
 */
static inline void record_update_field_ttl_flag(struct record *record)
{
    bool timed = false;

    for (size_t i = 0; record->has_field_ttl && i < record->field_count; i++)
        timed |= record->fields[i].expire_at_ms != NO_EXPIRY;
    record->has_field_ttl = timed;
}

/* Some TTL in a decoded record that `time_ms` is past, or NO_EXPIRY. */
int64_t record_find_passed_expiry(const struct record *record, int64_t time_ms);

struct expired {
    uint64_t keys;
    uint64_t fields;
};

/*
 * Removes the fields that have expired from a record, which must be decoded if
 * it has `has_field_ttl`. Returns false if the whole key has, though a part of
 * a hash may be left empty. Adds to `expired`. The fields that remain are kept
 * in `storage`.
 */
bool record_expire(struct record *record, int64_t clock_ms,
                   struct fields *storage, struct expired *expired);

/* Finds a name that occurs twice, or returns NULL. */
const struct field *fields_find_repeat(const struct field *fields,
                                       size_t count);

/* Refuses a decoded hash, set or sorted set in which a name occurs twice. */
[[nodiscard]] int record_check_distinct(const struct record *record,
                                        struct error *err);

struct key_text {
    char text[320];
};

/* For messages: "key 'k'", with its database unless that is 0. */
struct key_text key_describe(uint32_t db, struct str key);

/* Prefixes `err` with "TITLE failed on key 'k'", and returns -1. */
int key_locate_error(struct error *err, const char *title, uint32_t db,
                     struct str key);

/* Which values a consumer can take in parts. Each includes the ones before. */
enum record_parts {
    PARTS_NEVER,
    PARTS_COLLECTIONS,
    PARTS_UNTIMED, /* hashes whose encoding cannot hold field TTLs */
    PARTS_ALWAYS,
};

constexpr size_t PREFETCHED_RECORDS = 16;

struct record_consumer {
    /* May change `*record`. Returns 0, or -1 to stop the input. */
    int (*push_record)(struct record_consumer *consumer, struct record *record,
                       struct error *err);
    /* If set, may be shown up to PREFETCHED_RECORDS before they are pushed. */
    void (*prefetch)(struct record_consumer *consumer,
                     const struct record *records, size_t count);
};

[[nodiscard]] static inline int consumer_push(struct record_consumer *consumer,
                                              struct record *record,
                                              struct error *err)
{
    return consumer->push_record(consumer, record, err);
}

#endif
