#include "config.h"

#include "commands/timing.h"

#include <stdckdint.h>

unsigned timing_condition(struct str word)
{
    static const char *const names[] = {"nx", "xx", "gt", "lt"};

    for (unsigned i = 0; i < COUNT_OF(names); i++)
        if (str_is(word, names[i]))
            return 1U << i;
    return 0;
}

bool timing_allows(unsigned conditions, int64_t old_expire_at_ms,
                   int64_t new_ms)
{
    if (old_expire_at_ms == NO_EXPIRY)
        return !(conditions & (ONLY_TIMED | ONLY_LATER));
    return !(conditions & ONLY_UNTIMED) &&
           !(conditions & ONLY_LATER && new_ms <= old_expire_at_ms) &&
           !(conditions & ONLY_EARLIER && new_ms >= old_expire_at_ms);
}

bool timing_unit(struct str word, unsigned *unit)
{
    static const struct {
        const char *name;
        unsigned unit;
    } units[] = {
        {"ex", 0},
        {"px", COMMAND_MILLISECONDS},
        {"exat", COMMAND_ABSOLUTE},
        {"pxat", COMMAND_MILLISECONDS | COMMAND_ABSOLUTE},
    };

    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (str_is(word, units[i].name)) {
            *unit = units[i].unit;
            return true;
        }
    }
    return false;
}

bool timing_resolve(struct call *call, int64_t amount, unsigned unit,
                    int64_t *time_ms)
{
    const int64_t scale = unit & COMMAND_MILLISECONDS ? 1 : 1000;
    const int64_t base_ms =
        unit & COMMAND_ABSOLUTE ? 0 : call->keyspace->clock_ms;

    if (ckd_mul(time_ms, amount, scale) || ckd_add(time_ms, *time_ms, base_ms))
        return false;
    if (!(unit & COMMAND_ABSOLUTE))
        call->relative_expire_at_ms = *time_ms;
    return true;
}

void timing_reply(struct call *call, int64_t expire_at_ms, unsigned rounding_ms)
{
    uint64_t amount = (uint64_t)expire_at_ms;

    if (expire_at_ms == NO_EXPIRY) {
        reply_integer(call->reply, -1);
        return;
    }
    if (!command_has(call->command, COMMAND_ABSOLUTE))
        amount -= (uint64_t)call->keyspace->clock_ms;
    if (!command_has(call->command, COMMAND_MILLISECONDS))
        amount = (amount + rounding_ms) / 1000;
    reply_count(call->reply, amount);
}
