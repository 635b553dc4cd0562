/*
 * stale_ttl.h: the first relative TTL that ends before the system time, as one
 * can when it counts from the clock of an old dump.
 */
#ifndef HASHTOOL_MODEL_STALE_TTL_H
#define HASHTOOL_MODEL_STALE_TTL_H

#include "model/record.h"

/* Zeroed storage holds none. */
struct stale_ttl {
    int64_t expire_at_ms;
    struct key_text key;
};

static inline void stale_ttl_note(struct stale_ttl *stale, int64_t system_ms,
                                  int64_t expire_at_ms, uint32_t db,
                                  struct str key)
{
    if (expire_at_ms <= system_ms && stale->expire_at_ms == 0)
        *stale = (struct stale_ttl){expire_at_ms, key_describe(db, key)};
}

static inline void stale_ttl_merge(struct stale_ttl *stale,
                                   const struct stale_ttl *later)
{
    if (stale->expire_at_ms == 0)
        *stale = *later;
}

#endif
