/* collection.h: what the commands on lists, sets and sorted sets share. */
#ifndef HASHTOOL_COMMANDS_COLLECTION_H
#define HASHTOOL_COMMANDS_COLLECTION_H

#include "commands/call.h"
#include "store/members.h"

/* Finds a key as call_entry() does, and makes its value ready for use. */
bool call_collection(struct call *call, size_t at, enum value_type type,
                     struct entry **entry);

/* The same, as a sequence. That of an absent key is empty, and has no entry. */
bool call_members(struct call *call, size_t at, enum value_type type,
                  struct sequence *members);

/* Adds the key if it is absent, which moves every other entry. */
void call_create_members(struct call *call, size_t at, enum value_type type,
                         struct sequence *members);

/* After a change: records it, and removes the key if it is left empty. */
void call_commit_members(struct call *call, const struct sequence *members);

/* Makes the key at `at` absent or, for a positive `count`, empty. Replies with
 * the count. */
struct sequence call_replace_members(struct call *call, size_t at,
                                     enum value_type type, size_t count);

/* Replaces key 1 with a set or sorted set of `result`, which is no key's value.
 */
void call_store_members(struct call *call, enum value_type type,
                        const struct sequence *result);

/* A run of members, by rank. */
struct span {
    size_t start;
    size_t count;
};

/* Between two indexes, inclusive, of which negative ones count from the end. */
struct span span_from_indexes(int64_t first, int64_t last, size_t length);

/* The same for a string, in which a last offset before the start means 0. */
static inline struct span span_from_offsets(int64_t first, int64_t last,
                                            size_t length)
{
    return span_from_indexes(first, last < -(int64_t)length ? 0 : last, length);
}

/* The same members, counted from the other end. */
static inline struct span span_reverse(struct span span, size_t length)
{
    return (struct span){length - span.start - span.count, span.count};
}

enum member_layout : unsigned char {
    LAYOUT_NAMES,
    LAYOUT_PAIRS,  /* each with its score, nested only in RESP3 */
    LAYOUT_FLAT,   /* never nested */
    LAYOUT_NESTED, /* always nested */
};

void reply_member(struct reply *reply, struct sequence_item item,
                  enum member_layout layout);

/* Replies with an array of the span's members, from its last if `is_reversed`.
 */
void call_reply_span(struct call *call, const struct sequence *members,
                     struct span span, bool is_reversed,
                     enum member_layout layout);

/* Removes the span, and commits the change if there is one. */
void call_remove_span(struct call *call, struct sequence *members,
                      struct span span);

/* Lists the members as a server would give them. Free `fields->items`. */
void members_list(const struct sequence *members, struct fields *fields,
                  struct arena *arena);

/* Replies with the names as a set. */
void reply_member_set(struct reply *reply, const struct fields *members);

#endif
