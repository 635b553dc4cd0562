#include "config.h"

#include "model/clock.h"

int clock_start_init(struct clock_start *start, struct moment requested,
                     int64_t system_ms, struct error *err)
{
    *start = (struct clock_start){requested, system_ms, false, 0};
    if (requested.kind == MOMENT_RELATIVE)
        return 0;
    return clock_start_resolve(start, NO_TIME, err);
}

int clock_start_preview(const struct clock_start *start, int64_t recorded_ms,
                        int64_t *start_ms, struct error *err)
{
    if (start->is_resolved) {
        *start_ms = start->ms;
        return 0;
    }
    if (moment_resolve(start->requested,
                       recorded_ms == NO_TIME ? start->system_ms : recorded_ms,
                       start->system_ms, start_ms, err) < 0)
        return error_at(err, "--now");
    return 0;
}

int clock_start_resolve(struct clock_start *start, int64_t recorded_ms,
                        struct error *err)
{
    if (clock_start_preview(start, recorded_ms, &start->ms, err) < 0)
        return -1;
    start->is_resolved = true;
    return 0;
}
