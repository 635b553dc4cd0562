/* expiry.h: moving the clock, and removing what that leaves behind. */
#ifndef HASHTOOL_STORE_EXPIRY_H
#define HASHTOOL_STORE_EXPIRY_H

#include "store/keyspace.h"

/* Whether setting `time_ms` as a TTL removes the key or field at once. */
static inline bool expiry_is_past(const struct keyspace *keyspace,
                                  int64_t time_ms)
{
    return time_ms <= keyspace->clock_ms && !keyspace->suspends_expiry;
}

/* Gives a key the TTL `time_ms`, or removes it if that is past. */
void expiry_set_or_remove(struct database *database, struct entry *entry,
                          int64_t time_ms);

/*
 * Sets the clock and removes what has expired. The first call looks at every
 * key; later ones cost only what expires.
 */
struct expired expiry_advance(struct keyspace *keyspace, int64_t clock_ms);

/* Sets the clock and moves every TTL by as much. */
void expiry_shift(struct keyspace *keyspace, int64_t clock_ms);

#endif
