/* command_read.h: reads a script or a log, a few commands at a time. */
#ifndef HASHTOOL_FORMATS_RESP_COMMAND_READ_H
#define HASHTOOL_FORMATS_RESP_COMMAND_READ_H

#include "formats/resp/command_parse.h"
#include "io/source.h"
#include "model/command_args.h"

#define COMMAND_BATCH 32

/* Where a command stands. `name` is NULL if it has no place worth giving. */
struct source_location {
    const char *name;
    uint64_t number;
    bool is_offset; /* rather than a line */
};

/* Like error_at_line(). */
int error_at_location(struct error *err, struct source_location location);

/* Valid until the next batch is read. */
struct command_batch {
    struct command_args commands[COMMAND_BATCH];
    struct source_location locations[COMMAND_BATCH];
    size_t count;
};

/* Set `source` and `syntax`, and zero the rest. */
struct command_reader {
    struct source *source;
    enum command_syntax syntax; /* the first command decides SYNTAX_EITHER */
    /* Set for a dump, in which a lone # may be data: redis-cli has no comments.
     */
    bool (*accepts_arguments)(struct command_args words);
    uint64_t line;
    bool is_cut_short; /* the failure is that the input ends inside a command */
    bool is_item_faulty;  /* the failure is that of one line or command */
    uint64_t item_offset; /* where that starts */
    bool refuses_zero_runs;
    bool has_comments;
    bool has_timestamp;
    int64_t timestamp_ms; /* of the last #TS line before the batch */

    size_t searched; /* bytes of the next line that hold no line end */
    struct word_list words;
    struct arena arena;
};

/* After a faulty item of RESP: moves to where two valid commands start. False
 * if none do. */
bool command_reader_skip_damage(struct command_reader *reader);

void command_reader_release(struct command_reader *reader);

/*
 * Reads from the source only while it has no whole command, and only if that
 * takes less than `timeout_ms` (negative for no limit). Returns 1 with a batch
 * that is empty if it gave up, 0 at the end, or -1. A faulty line is consumed.
 */
int command_reader_next(struct command_reader *reader, int timeout_ms,
                        struct command_batch *batch, struct error *err);

#endif
