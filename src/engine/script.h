/* script.h: the commands of a run, from -e, -f and the operands in turn. */
#ifndef HASHTOOL_ENGINE_SCRIPT_H
#define HASHTOOL_ENGINE_SCRIPT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/alloc.h"
#include "base/arena.h"
#include "base/error.h"
#include "engine/run_config.h"
#include "formats/resp/command_read.h"
#include "model/command_args.h"

/* A command that has been read ahead. */
struct script_line {
    struct command_args args;
    struct source_location location;
};

struct script {
    /* The start of the script, for planning; all of it if `is_whole`. */
    VECTOR(struct script_line) ahead;
    bool is_whole;
    bool is_prompt; /* someone types a part of it on a terminal */

    /* The rest is private to script.c. */
    const struct run_config *config;
    struct arena ahead_storage;
    size_t ahead_taken;
    size_t parts_taken;
    uint64_t inline_lines; /* that -e has given so far */
    bool reads_inline;
    bool has_ahead_error; /* a faulty line follows those that were read ahead */
    struct error ahead_error;
    struct command_reader reader;
};

/* Reads ahead as far as is cheap. Release the script either way. */
int script_open(struct script *script, const struct run_config *config,
                struct error *err);
void script_release(struct script *script);

/*
 * Gives the next commands; the batch is empty if none has arrived. Returns 1, 0
 * at the end, or -1. A faulty line is consumed.
 */
int script_next(struct script *script, struct command_batch *batch,
                struct error *err);

/* After a failure: whether it was that of one line, so that more can be read.
 */
static inline bool script_has_faulty_line(const struct script *script)
{
    return script->reader.is_item_faulty &&
           script->reader.syntax != SYNTAX_RESP && !script->reads_inline;
}

/* After an empty batch: waits until there is more to read. */
void script_wait(const struct script *script);

#endif
