/*
 * entry.h: one key in the store, in 16 bytes and one block, which holds:
 *
 *     varint (length << 1 | timed), key, [8 bytes of TTL], body
 *
 * The body holds a string, a small hash or collection, a pointer to a larger
 * one, or an encoded value: its RDB type, its length as a varint, and its
 * bytes.
 */
#ifndef HASHTOOL_STORE_ENTRY_H
#define HASHTOOL_STORE_ENTRY_H

#include "base/varint.h"
#include "model/record.h"
#include "store/block.h"

#include <assert.h>

enum entry_flag {
    ENTRY_INDIRECT = 1,     /* the body is a pointer */
    ENTRY_TIMED_FIELDS = 2, /* some field has, or has had, a TTL */
    ENTRY_PRISTINE = 4,     /* the value is still as an RDB file held it */
    ENTRY_UNKNOWN = 8,      /* a logged write that is not modelled touched it */
    ENTRY_DOUBTFUL = 16,    /* and that write may have removed the key */
    ENTRY_TEMPLATE = 32,    /* HIMPORT made it */
    ENTRY_MARKED = 64,      /* for the use of whoever walks the store */
    ENTRY_ENCODED = 128,    /* the value has yet to be decoded, or is opaque */
};

/* How Redis holds a string, in `encoding`. */
enum {
    STRING_BY_LENGTH,
    STRING_INTEGER,
    STRING_RAW, /* it has been edited in place */
};

struct entry {
    struct block block;
    uint32_t serial; /* orders all keys, in every database, by age */
    union {
        struct {
            uint8_t type;
            uint8_t encoding;
            uint8_t flags;
            uint8_t field_count; /* unless indirect */
        };
        uint32_t
            skip_count; /* of a tombstone: how many more follow, at least */
    };
};

static_assert(sizeof(struct entry) <= 16, "there is an entry for every key");

/* A removed key leaves a tombstone among the entries. */
static inline bool entry_is_tombstone(const struct entry *entry)
{
    return !entry->block.data;
}

static inline struct str entry_key(const struct entry *entry)
{
    const char *pos = entry->block.data;
    const size_t len = varint_read(&pos) >> 1;

    return (struct str){pos, len};
}

static inline size_t entry_expiry_size(const struct entry *entry)
{
    return *entry->block.data & 1 ? sizeof(int64_t) : 0;
}

static inline int64_t entry_get_expiry(const struct entry *entry)
{
    int64_t expire_at_ms = NO_EXPIRY;

    if (entry_expiry_size(entry) > 0)
        memcpy(&expire_at_ms, str_end(entry_key(entry)), sizeof expire_at_ms);
    return expire_at_ms;
}

static inline struct str entry_body(const struct entry *entry)
{
    return str_between(str_end(entry_key(entry)) + entry_expiry_size(entry),
                       str_end(block_bytes(&entry->block)));
}

static inline bool entry_has(const struct entry *entry, enum entry_flag flag)
{
    return (entry->flags & flag) != 0;
}

static inline void *entry_get_pointer(const struct entry *entry)
{
    void *pointer = nullptr;

    memcpy((void *)&pointer, entry_body(entry).ptr, sizeof pointer);
    return pointer;
}

/* Of an entry with ENTRY_ENCODED. Also gives the number of its elements. */
struct encoded entry_get_encoded(const struct entry *entry, size_t *length);

/* These are for the store's own use, and may move the block. */

/* The entry may have no block yet. */
void entry_set_key(struct pool *pool, struct entry *entry, struct str key);
void entry_set_expiry(struct pool *pool, struct entry *entry,
                      int64_t expire_at_ms);

/* Replaces the body with room for `size` bytes, and returns that room. */
char *entry_resize_body(struct pool *pool, struct entry *entry, size_t size);
/* Replaces `removed` bytes of the body with room for `added`, and returns that.
 */
char *entry_splice_body(struct pool *pool, struct entry *entry, size_t offset,
                        size_t removed, size_t added);
void entry_set_pointer(struct pool *pool, struct entry *entry, void *pointer);

#endif
