/* moment.h: times and durations as users write them, in milliseconds. */
#ifndef HASHTOOL_BASE_MOMENT_H
#define HASHTOOL_BASE_MOMENT_H

#include "base/error.h"

/* The last millisecond of the year 9999, and the latest clock. */
#define MOMENT_LATEST_MS INT64_C(253402300799999)

/* The start of the year 1000, before which a year has fewer digits. */
constexpr int64_t MOMENT_EARLIEST_MS = -30610224000000;

/* As seconds this is the year 5138, so a larger Unix time in data is
 * milliseconds. */
constexpr int64_t MAX_UNIX_SECONDS = 100'000'000'000;

struct moment {
    enum {
        MOMENT_RELATIVE, /* zeroed storage means "no change" */
        MOMENT_ABSOLUTE,
        MOMENT_SYSTEM,
    } kind;
    int64_t ms;
};

/* Reads 90, 1.5s, 250ms or 1h30m. Failures are of kind ERROR_USAGE. */
int duration_parse(struct str text, int64_t *duration_ms, struct error *err);

/* duration_parse() without a message. A result out of range saturates. */
bool duration_scan(struct str text, int64_t *duration_ms);

/* Reads an ISO 8601 date or time; UTC unless it has an offset. */
bool iso_8601_scan(struct str text, int64_t *time_ms);

/* Reads ISO 8601, Unix time, "system", +DURATION or -DURATION. */
int moment_parse(struct str text, struct moment *moment, struct error *err);

/* Finds the time meant when the clock is `base_ms`; it must be in range. */
int moment_resolve(struct moment moment, int64_t base_ms, int64_t system_ms,
                   int64_t *time_ms, struct error *err);

int64_t moment_system_ms(void);

struct moment_text {
    char text[48];
};

/* A Unix time in ISO 8601, UTC. */
struct moment_text moment_show(int64_t time_ms);

#endif
