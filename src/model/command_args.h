/* command_args.h: a command as its name and arguments. */
#ifndef HASHTOOL_MODEL_COMMAND_ARGS_H
#define HASHTOOL_MODEL_COMMAND_ARGS_H

#include "base/arena.h"

/* Each word is padded (see STR_PADDING). */
struct command_args {
    const struct str *argv;
    size_t argc; /* at least 1 */
};

/* A copy of `words` that lies wholly in `arena`. */
struct command_args command_args_copy(struct command_args args,
                                      struct arena *arena);

#endif
