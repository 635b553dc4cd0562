#include "config.h"

#include "engine/reply_dispatcher.h"

#include "base/buf.h"
#include "base/quote.h"
#include "base/str.h"
#include "commands/table.h"
#include "formats/resp/command_read.h"

static int discard(struct reply_consumer *, const struct reply *,
                   struct error *)
{
    return 0;
}

struct reply_consumer *reply_dispatcher_discard(void)
{
    static struct reply_consumer consumer = {discard};

    return &consumer;
}

static void describe_failure(const struct script_line *line,
                             const struct reply *reply, const char *failed_key,
                             struct error *err)
{
    const struct command *command = command_named(line->args.argv[0]);
    const struct str cause = buf_str(&reply->first_failure);

    if (command && !command->sub && !command_fits(command, line->args))
        error_describe(err, ERROR_COMMAND, "%.*s; it takes: %s", (int)cause.len,
                       cause.ptr, *command->syntax ? command->syntax : "none");
    else if (command)
        error_describe(err, ERROR_COMMAND, "%s failed%s%s: %.*s",
                       command_title(command->name).text,
                       *failed_key ? " on " : "", failed_key, (int)cause.len,
                       cause.ptr);
    else
        error_describe(err, ERROR_COMMAND, "unknown command %s%s",
                       quote(line->args.argv[0]).text,
                       command_hint(line->args.argv[0]).text);
    error_at_location(err, line->location);
}

int reply_dispatcher_fail(struct reply_dispatcher *dispatcher,
                          const struct error *err)
{
    dispatcher->has_stopped = !dispatcher->keep_going;
    if (dispatcher->has_stopped)
        return -1;
    dispatcher->failures++;
    dispatcher->warn("%s", err->text);
    return 0;
}

int reply_dispatcher_take(struct reply_dispatcher *dispatcher,
                          const struct script_line *line,
                          const struct reply *reply, const char *failed_key,
                          struct reply_consumer *out, struct error *err)
{
    dispatcher->last_is_false = reply_is_false(reply);
    if (reply->failed && dispatcher->keep_going && dispatcher->shown) {
        dispatcher->failures++;
    } else if (reply->failed) {
        describe_failure(line, reply, failed_key, err);
        if (reply_dispatcher_fail(dispatcher, err) < 0)
            return -1;
    }
    dispatcher->has_taken = true;
    return out->put(out, reply, err);
}
