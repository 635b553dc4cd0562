#include "config.h"

#include "store/timers.h"

/* Four children fill a cache line, and halve the depth. */
#define CHILDREN 4

void timers_add(struct timers *timers, int64_t expire_at_ms, size_t position,
                size_t page)
{
    if (timers->heap.count >= timers->stop_at)
        timers_stop(timers);
    if (!timers->running)
        return;
    VECTOR_RESERVE(timers->heap, timers->heap.count + 1);

    struct timer *heap = timers->heap.items;
    size_t at = timers->heap.count++;

    while (at > 0 && heap[(at - 1) / CHILDREN].expire_at_ms > expire_at_ms) {
        heap[at] = heap[(at - 1) / CHILDREN];
        at = (at - 1) / CHILDREN;
    }
    heap[at] = (struct timer){expire_at_ms, (uint32_t)position, (uint32_t)page};
}

bool timers_take_due(struct timers *timers, int64_t clock_ms,
                     struct timer *timer)
{
    struct timer *heap = timers->heap.items;

    if (timers->heap.count == 0 || heap[0].expire_at_ms > clock_ms)
        return false;
    *timer = heap[0];

    const size_t count = --timers->heap.count;
    size_t at = 0;

    for (;;) {
        const size_t first = at * CHILDREN + 1;
        size_t earliest = count;

        for (size_t i = first; i < first + CHILDREN && i < count; i++)
            if (heap[i].expire_at_ms < heap[earliest].expire_at_ms)
                earliest = i;
        heap[at] = heap[earliest];
        if (earliest == count)
            return true;
        at = earliest;
    }
}
