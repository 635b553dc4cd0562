/* timers.h: a heap that says where to look when the clock moves. */
#ifndef HASHTOOL_STORE_TIMERS_H
#define HASHTOOL_STORE_TIMERS_H

#include "base/alloc.h"

#include <stdbool.h>
#include <stdint.h>

/* A timer is only a hint: its TTL may since have changed or gone. */
struct timer {
    int64_t expire_at_ms;
    uint32_t position; /* of the entry in its database */
    uint32_t page;
};

/*
 * Most runs never move the clock, so timers are kept only while `running`,
 * which the first move sets. Zeroed storage is stopped.
 */
struct timers {
    VECTOR(struct timer) heap;
    bool running;
    size_t stop_at; /* so many timers mean that most are stale */
};

/* Forgets every timer. The next move of the clock must add them again. */
static inline void timers_stop(struct timers *timers)
{
    timers->running = false;
    timers->heap.count = 0;
}

/* Does nothing unless the timers are running. */
void timers_add(struct timers *timers, int64_t expire_at_ms, size_t position,
                size_t page);

/* Takes the earliest timer, if it is due at `clock_ms`. */
bool timers_take_due(struct timers *timers, int64_t clock_ms,
                     struct timer *timer);

#endif
