/* clock.c: the commands that read and move the logical clock. */
#include "config.h"

#include "base/moment.h"
#include "base/number.h"
#include "commands/handlers.h"
#include "store/expiry.h"

void cmd_time(struct call *call)
{
    const int64_t clock_ms = call->keyspace->clock_ms;
    const int64_t parts[] = {clock_ms / 1000, clock_ms % 1000 * 1000};

    reply_open(call->reply, REPLY_ARRAY);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        char digits[NUMBER_INT_SIZE];

        reply_string(call->reply,
                     (struct str){digits, number_format_int(parts[i], digits)});
    }
    reply_close(call->reply);
}

/* Reads the argument, as a duration from now or as a time. */
static bool parse_destination(struct call *call, bool as_duration,
                              int64_t *time_ms)
{
    struct moment moment = {MOMENT_RELATIVE, 0};
    struct error err;

    if ((as_duration ? duration_parse(call->argv[2], &moment.ms, &err)
                     : moment_parse(call->argv[2], &moment, &err)) < 0 ||
        moment_resolve(moment, call->keyspace->clock_ms,
                       call->session->system_ms, time_ms, &err) < 0)
        return call_fail_with(call, "ERR %s", str_from(err.text), STR(""));
    return true;
}

static void move_forward(struct call *call, bool as_duration)
{
    int64_t time_ms = 0;

    if (!parse_destination(call, as_duration, &time_ms))
        return;
    if (time_ms < call->keyspace->clock_ms) {
        call_fail_with(call,
                       "ERR the clock is at %s and cannot move back; start it "
                       "earlier with --now, or use CLOCK SHIFT",
                       str_from(moment_show(call->keyspace->clock_ms).text),
                       STR(""));
        return;
    }
    expiry_advance(call->keyspace, time_ms);
    reply_integer(call->reply, time_ms);
}

void cmd_clock_advance(struct call *call)
{
    move_forward(call, true);
}

void cmd_clock_set(struct call *call)
{
    move_forward(call, false);
}

void cmd_clock_shift(struct call *call)
{
    int64_t time_ms = 0;

    if (!parse_destination(call, false, &time_ms))
        return;
    expiry_shift(call->keyspace, time_ms);
    reply_integer(call->reply, time_ms);
}
