/*
 * members.h: the lists, sets and sorted sets of the store, as sequences. A
 * list's or set's members are in order of arrival. A sorted set's have their
 * score as the prefix. `encoding` of a set or sorted set is a member_encoding.
 */
#ifndef HASHTOOL_STORE_MEMBERS_H
#define HASHTOOL_STORE_MEMBERS_H

#include "base/arena.h"
#include "model/members.h"
#include "store/sequence.h"

/* A score as 8 bytes that order as the scores do. */
struct score_key {
    char bytes[sizeof(double)];
};

struct score_key score_key_create(double score);
double score_key_get_score(const char *bytes);

/* Of an entry that is not encoded. A null entry gives an empty sequence. */
struct sequence members_open(struct pool *pool, struct entry *entry,
                             enum value_type type);

/* Adds a member that a set or sorted set lacks. A set ignores `score`. */
void members_add(struct sequence *members, struct str member, double score);

/* The same for any sequence, or for a list. It leaves `encoding` alone. */
void members_insert(struct sequence *members, struct str member, double score);

/* Fills an empty entry from a decoded record. */
void members_import(struct pool *pool, struct entry *entry,
                    const struct record *record);

/* Appends the members in their stored order, with any scores as text in
 * `arena`. */
void members_export(const struct sequence *members, struct fields *fields,
                    struct arena *arena);

#endif
