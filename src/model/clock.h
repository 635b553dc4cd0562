/* clock.h: where the logical clock starts, which the input may decide. */
#ifndef HASHTOOL_MODEL_CLOCK_H
#define HASHTOOL_MODEL_CLOCK_H

#include "base/moment.h"

#define NO_TIME INT64_C(-1)

struct clock_start {
    struct moment requested; /* by --now */
    int64_t system_ms;
    bool is_resolved;
    int64_t ms;      /* valid once resolved */
    bool is_assumed; /* a record with a TTL and no clock resolved it */
};

/* Settles at once if `requested` does not depend on the input. */
int clock_start_init(struct clock_start *start, struct moment requested,
                     int64_t system_ms, struct error *err);

/* The start if the input records `recorded_ms`, which may be NO_TIME. */
int clock_start_preview(const struct clock_start *start, int64_t recorded_ms,
                        int64_t *start_ms, struct error *err);

/* Only the first call has an effect. */
int clock_start_resolve(struct clock_start *start, int64_t recorded_ms,
                        struct error *err);

static inline int clock_start_resolve_by_record(struct clock_start *start,
                                                int64_t recorded_ms,
                                                struct error *err)
{
    start->is_assumed |= !start->is_resolved && recorded_ms == NO_TIME;
    return clock_start_resolve(start, recorded_ms, err);
}

#endif
