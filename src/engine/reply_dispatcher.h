/* reply_dispatcher.h: what becomes of each reply, and what the replies add up
 * to. */
#ifndef HASHTOOL_ENGINE_REPLY_DISPATCHER_H
#define HASHTOOL_ENGINE_REPLY_DISPATCHER_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "engine/script.h"
#include "model/reply.h"

struct reply_dispatcher {
    notice_fn *warn;
    bool keep_going;
    bool shown; /* so a failure can be seen among the replies */
    bool has_taken;
    bool has_stopped; /* at a failure that -k goes on from */
    uint64_t failures;
    bool last_is_false;
};

/* Where replies go when nobody is to see them. */
struct reply_consumer *reply_dispatcher_discard(void);

/*
 * Takes the complete reply to a command, and sends it to `out`. If it holds an
 * error and the run is not to go on, fails with ERROR_COMMAND instead.
 * `failed_key` says where EACH failed, or is "".
 */
int reply_dispatcher_take(struct reply_dispatcher *dispatcher,
                          const struct script_line *line,
                          const struct reply *reply, const char *failed_key,
                          struct reply_consumer *out, struct error *err);

/* Counts the failure that `err` describes, and returns -1 if the run ends. */
int reply_dispatcher_fail(struct reply_dispatcher *dispatcher,
                          const struct error *err);

#endif
