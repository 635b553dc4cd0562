/* groups.h: the consumer groups of a stream in the store. */
#ifndef HASHTOOL_STORE_GROUPS_H
#define HASHTOOL_STORE_GROUPS_H

#include "base/strset.h"
#include "model/stream.h"
#include "store/sequence.h"

struct stored_consumer {
    int64_t seen_ms;
    int64_t active_ms;
    bool exists;
};

struct stored_group {
    struct stream_id last_id;
    int64_t entries_read;
    struct strset consumer_names;
    VECTOR(struct stored_consumer) consumers; /* numbered like their names */
    struct sequence pending;                  /* ordered by ID */
    int64_t release_count;
};

/* Zeroed storage has no groups. */
struct groups {
    struct strset names;
    VECTOR(struct stored_group *) list; /* numbered alike; null if destroyed */
};

void groups_release(struct groups *groups);

/* Null if there is none. */
struct stored_group *groups_find(const struct groups *groups, struct str name);

/* The name must be free. */
struct stored_group *groups_create(struct groups *groups, struct str name,
                                   struct stream_id last_id,
                                   int64_t entries_read);
bool groups_destroy(struct groups *groups, struct str name);

/* Whether some group has yet to read or acknowledge the entry. */
bool groups_need_entry(const struct groups *groups, struct stream_id id);
void groups_remove_pending(const struct groups *groups, struct stream_id id);

void groups_import(struct groups *groups, const struct stream *stream);

/* `stream` borrows the names. */
void groups_export(const struct groups *groups, struct stream *stream);

/* Finds the consumer or adds it, and gives its number. Tells whether it is new.
 */
bool group_claim_consumer(struct stored_group *group, struct str name,
                          int64_t clock_ms, size_t *number);

/* Returns the number of pending entries that went with it. */
size_t group_remove_consumer(struct stored_group *group, struct str name);

bool group_find_pending(const struct stored_group *group, struct stream_id id,
                        struct stream_pending *pending);
bool group_remove_pending(struct stored_group *group, struct stream_id id);

/* Adds or replaces it. */
void group_put_pending(struct stored_group *group,
                       const struct stream_pending *pending);

/* In a sequence whose prefixes are IDs: moves to the first from `id` on, and
 * tells if it is `id`. */
bool sequence_seek_id(const struct sequence *sequence, struct stream_id id,
                      struct sequence_cursor *cursor);

#endif
