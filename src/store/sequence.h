/*
 * sequence.h: the one container behind lists, sets, sorted sets and streams.
 *
 * An item is a prefix of fixed size, such as a score, and a text. Items are
 * packed with their lengths: a few in the body of an entry, more in the leaves
 * of a tree. An item is found by rank or by order in O(log n), or by its text
 * in O(1). What is given out is padded, and borrowed until the next change.
 */
#ifndef HASHTOOL_STORE_SEQUENCE_H
#define HASHTOOL_STORE_SEQUENCE_H

#include "store/entry.h"
#include "store/leaf_tree.h"

/* A handle, which is valid for as long as its entry stays put. */
struct sequence {
    struct leaf_tree *tree; /* null while the items are in the entry */
    struct pool *pool;
    struct entry *entry;       /* null for a tree that is no key's value */
    unsigned char prefix_size; /* 0, or at least 8 if the items are ordered */
    bool is_indexed;           /* the texts are distinct, and can be found */
};

/* At an item, or at the end. A change ends all but the cursor that it is given.
 */
struct sequence_cursor {
    uint32_t leaf;
    uint32_t index;
    size_t offset;
};

struct sequence_item {
    const char *prefix;
    struct str text;
};

static inline size_t sequence_get_count(const struct sequence *sequence)
{
    if (sequence->tree)
        /* NOLINTNEXTLINE(*NullDereference): a tree has a root */
        return sequence->tree->leaves.items[sequence->tree->root].total;
    return sequence->entry ? sequence->entry->field_count : 0;
}

/* `rank` is at most the count. */
struct sequence_cursor sequence_seek_rank(const struct sequence *sequence,
                                          size_t rank);

/* The first item of an ordered sequence that is not before `key`, bytewise. */
struct sequence_cursor sequence_seek_key(const struct sequence *sequence,
                                         struct sequence_item key);

bool sequence_find_text(const struct sequence *sequence, struct str text,
                        struct sequence_cursor *cursor);

size_t sequence_get_rank(const struct sequence *sequence,
                         struct sequence_cursor cursor);

bool sequence_is_at_end(const struct sequence *sequence,
                        struct sequence_cursor cursor);

struct sequence_item sequence_get_item(const struct sequence *sequence,
                                       struct sequence_cursor cursor);

/* Returns the item, and moves past it. */
struct sequence_item sequence_next_item(const struct sequence *sequence,
                                        struct sequence_cursor *cursor);

/* Moves to the item before, and returns it. */
struct sequence_item sequence_previous_item(const struct sequence *sequence,
                                            struct sequence_cursor *cursor);

/* `item` must not lie in the sequence. */
void sequence_insert(struct sequence *sequence, struct sequence_cursor cursor,
                     struct sequence_item item);
void sequence_append(struct sequence *sequence, struct sequence_item item);

/* Leaves the cursor at what followed the removed items. */
void sequence_remove(struct sequence *sequence, struct sequence_cursor *cursor,
                     size_t count);

#endif
