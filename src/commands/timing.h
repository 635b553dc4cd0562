/* timing.h: the options and units that the expiry commands share. */
#ifndef HASHTOOL_COMMANDS_TIMING_H
#define HASHTOOL_COMMANDS_TIMING_H

#include "commands/call.h"

enum expire_condition {
    ONLY_UNTIMED = 1, /* NX */
    ONLY_TIMED = 2,   /* XX */
    ONLY_LATER = 4,   /* GT */
    ONLY_EARLIER = 8, /* LT */
};

/* The condition that `word` names, or 0. */
unsigned timing_condition(struct str word);

/* No TTL counts as later than any. */
bool timing_allows(unsigned conditions, int64_t old_expire_at_ms,
                   int64_t new_ms);

/* Reads EX, PX, EXAT or PXAT as COMMAND_MILLISECONDS and COMMAND_ABSOLUTE. */
bool timing_unit(struct str word, unsigned *unit);

/* Converts `amount` to Unix milliseconds; false if that overflows. */
bool timing_resolve(struct call *call, int64_t amount, unsigned unit,
                    int64_t *time_ms);

/*
 * Replies with a TTL in the command's unit, or -1 if there is none.
 * `rounding_ms` is added before milliseconds are cut to seconds.
 */
void timing_reply(struct call *call, int64_t expire_at_ms,
                  unsigned rounding_ms);

#endif
