/*
 * hash.h: the fields of a hash, in the order they came. Fields that are given
 * out borrow the spot or walk that gave them, and the store until the hash next
 * changes. Nothing that is passed in may point into the hash.
 */
#ifndef HASHTOOL_STORE_HASH_H
#define HASHTOOL_STORE_HASH_H

#include "model/record_view.h"
#include "store/database.h"

struct hash {
    struct database *database;
    struct entry *entry; /* NULL stands for an empty hash, for reading only */
};

/* Where a field is. Any change to the hash makes it stale. */
struct spot {
    struct field field; /* only the name is set if it was not found */
    bool found;
    size_t page;
    size_t offset; /* in the page's block */
    size_t size;
    struct value_room room;
};

size_t hash_len(struct hash hash);

/* `name` is padded. */
bool hash_find(struct hash hash, struct str name, struct spot *spot);

/* Sets or adds the field. Its TTL must not have passed. */
void hash_put(struct hash hash, const struct spot *spot, struct str value,
              int64_t expire_at_ms);

/* Adds a field that the hash is known to lack. */
void hash_append(struct hash hash, const struct field *field);

/* These need a spot that was found. */
void hash_set_expiry(struct hash hash, const struct spot *spot,
                     int64_t expire_at_ms);
void hash_rename(struct hash hash, const struct spot *spot, struct str name);
void hash_remove(struct hash hash, const struct spot *spot);

/* Call after removing fields: a hash goes with its last one. */
void hash_drop_if_empty(struct hash hash);

/* Notes that Redis would have converted the hash to `encoding` by now. */
void hash_raise_encoding(struct hash hash, enum hash_encoding encoding);

/* Any field of a hash that is not empty, each as likely as the next. */
struct field hash_random(struct hash hash, struct random *random,
                         struct value_room *room);

/* A view that lasts as long as the entry stays put. It may be of any type. */
struct record_view entry_get_view(const struct database *database,
                                  const struct entry *entry);

struct hash_walk {
    const struct page_commons *commons;
    const struct entry *entry;
    size_t next_page;
    const char *pos;
    const char *end;
    struct value_room room;
};

/* Starts at a cursor from hash_walk_cursor(), or at 0 for the first field. */
struct hash_walk hash_walk(struct hash hash, uint64_t cursor);

/* The slow half of hash_walk_next(). */
bool hash_walk_turn_page(struct hash_walk *walk);

ALWAYS_INLINE bool hash_walk_next(struct hash_walk *walk, struct field *field)
{
    if (walk->pos == walk->end && !hash_walk_turn_page(walk))
        return false;
    page_read(walk->commons, &walk->pos, field, walk->room.bytes);
    return true;
}

/* Whether a cursor can stand here. At the end of the hash it is 0. */
bool hash_walk_cursor(const struct hash_walk *walk, uint64_t *cursor);

#endif
