/* log_replay.h: turns an input that is a log into a keyspace. */
#ifndef HASHTOOL_ENGINE_LOG_REPLAY_H
#define HASHTOOL_ENGINE_LOG_REPLAY_H

#include "engine/inputs.h"
#include "formats/resp/command_read.h"
#include "store/keyspace.h"

/* Fills an empty keyspace, which is not yet filtered or expired. */
[[nodiscard]] int log_replay(struct inputs *inputs, struct input *input,
                             struct keyspace *keyspace, struct error *err);

/* A reader of the commands that follow in a log's file. */
struct command_reader log_open_commands(struct source *source,
                                        const struct format *format);
struct logged_command {
    uint64_t index;  /* from 1, across the files of the log */
    int64_t time_ms; /* of the last #TS line, or NO_TIME */
    uint32_t db;
    struct command_args args;
};

struct log_visitor {
    int (*visit)(struct log_visitor *visitor,
                 const struct logged_command *command, struct error *err);
};

/* Shows the commands that log_replay() would run. */
[[nodiscard]] int log_visit(struct inputs *inputs, struct input *input,
                            struct log_visitor *visitor, struct error *err);

#endif
