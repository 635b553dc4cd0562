/* key_expiry.c: the commands that set and read the TTLs of keys. */
#include "config.h"

#include "commands/handlers.h"
#include "commands/timing.h"
#include "store/expiry.h"

static bool parse_conditions(struct call *call, unsigned *conditions)
{
    for (size_t at = 3; at < call->argc; at++) {
        const unsigned named = timing_condition(call->argv[at]);

        if (!named)
            return call_fail_with(call, "ERR Unsupported option %s",
                                  call->argv[at], STR(""));
        *conditions |= named;
    }
    if (*conditions & ONLY_UNTIMED && *conditions != ONLY_UNTIMED)
        return call_fail(call,
                         "ERR NX and XX, GT or LT options at the same time "
                         "are not compatible");
    if (*conditions & ONLY_LATER && *conditions & ONLY_EARLIER)
        return call_fail(
            call, "ERR GT and LT options at the same time are not compatible");
    return true;
}

void cmd_expire(struct call *call)
{
    unsigned conditions = 0;
    int64_t amount = 0;
    int64_t time_ms = 0;

    if (!parse_conditions(call, &conditions) || !call_integer(call, 2, &amount))
        return;
    if (!timing_resolve(call, amount, call->command->flags, &time_ms)) {
        call_fail_expire_time(call);
        return;
    }

    struct entry *entry = database_find(call->database, call->argv[1]);
    const bool allowed =
        entry && timing_allows(conditions, entry_get_expiry(entry), time_ms);

    if (allowed)
        expiry_set_or_remove(call->database, entry, time_ms);
    reply_integer(call->reply, allowed);
}

void cmd_ttl(struct call *call)
{
    const struct entry *entry = database_find(call->database, call->argv[1]);

    if (entry)
        timing_reply(call, entry_get_expiry(entry), 500);
    else
        reply_integer(call->reply, -2);
}

void cmd_persist(struct call *call)
{
    struct entry *entry = database_find(call->database, call->argv[1]);
    const bool timed = entry && entry_get_expiry(entry) != NO_EXPIRY;

    if (timed)
        database_set_expiry(call->database, entry, NO_EXPIRY);
    reply_integer(call->reply, timed);
}
