/* members.h: the order and the encodings of list, set and sorted-set members.
 */
#ifndef HASHTOOL_MODEL_MEMBERS_H
#define HASHTOOL_MODEL_MEMBERS_H

#include "base/arena.h"
#include "base/buf.h"
#include "model/record.h"

/* Redis's default thresholds for sets and sorted sets. */
constexpr size_t MAX_INTSET_COUNT = 512;
constexpr size_t MAX_PACKED_MEMBER_COUNT = 128;
constexpr size_t MAX_PACKED_MEMBER_SIZE = 64;
constexpr size_t LIST_NODE_SIZE = 8192;

/*
 * A sorted set with more members is listed from its highest score, as RDB
 * stores it, so that it can be converted in parts.
 */
constexpr size_t MAX_ASCENDING_COUNT = 4096;

/* Padded, like all the text of a record. */
static inline struct field member_create(struct str member)
{
    return (struct field){member, buf_str(&(struct buf){}), NO_EXPIRY};
}

struct str member_format_score(double score, struct arena *arena);

/* Of a decoded record, whose scores are valid. */
double member_get_score(const struct field *member);

/* What Redis chooses for a whole set or sorted set that it loads. */
enum member_encoding : unsigned char {
    MEMBERS_INTSET,
    MEMBERS_LISTPACK,
    MEMBERS_TABLE,
};

enum member_encoding members_choose_encoding(enum value_type type,
                                             const struct field *members,
                                             size_t count);

/* Sorts a whole intset or sorted set into the order of a record. */
void members_sort(enum value_type type, struct field *members, size_t count);

#endif
