/* inputs.h: the dumps of a run, which are open only while they are read. */
#ifndef HASHTOOL_ENGINE_INPUTS_H
#define HASHTOOL_ENGINE_INPUTS_H

#include "engine/pipeline.h"
#include "io/access.h"

struct input {
    const struct format *format;
    struct reader_context context; /* its source is null while it is closed */
    const char *path;
    const char *name; /* for messages */
    struct stat status;
    bool is_compressed;
    bool is_replaced; /* the run saves over it */
    bool is_at_start;
    bool has_read_metadata;
    struct buf manifest_path;
};

struct inputs {
    const struct run_config *config;
    struct thread_pool *pool;
    struct input *items; /* the first decides the clock, and stays open */
    size_t count;
    struct clock_start clock;
    struct dump_metadata metadata;
    struct input_files files;
    bool is_first_pass; /* another follows, so this one reports nothing */

    /* What reading has found. */
    bool is_damaged;  /* and salvaged */
    bool can_salvage; /* a server's file is damaged, and was not salvaged */
    struct expired expired;
    struct stale_ttl stale_ttl;
    uint32_t highest_db;
};

/* Detects the format of each dump. Release the inputs either way. */
[[nodiscard]] int inputs_open(struct inputs *inputs,
                              const struct run_config *config,
                              struct thread_pool *pool, struct error *err);
void inputs_release(struct inputs *inputs);

bool inputs_have_log(const struct inputs *inputs);
bool inputs_are_rdb(const struct inputs *inputs);
bool inputs_can_rewind(const struct inputs *inputs);

/* Whether no checksum is left that could still reject what is read. */
bool inputs_are_verified(const struct inputs *inputs);

/* While set, what is read from a pipe is copied to a temporary file. */
void inputs_set_rewindable(struct inputs *inputs, bool is_rewindable);

/* Checks the checksums of those that have one and can be rewound. */
[[nodiscard]] int inputs_verify(struct inputs *inputs, struct error *err);

/* Reads the first input, which can be rewound, until it resolves the clock. */
[[nodiscard]] int inputs_find_clock(struct inputs *inputs, struct error *err);

/* Opens or rewinds an input, for reading it from its start. */
[[nodiscard]] int inputs_begin_read(const struct inputs *inputs,
                                    struct input *input, struct error *err);

/* Takes the result of that reading. Under --salvage, damage is only reported.
 */
[[nodiscard]] int inputs_end_read(struct inputs *inputs, struct input *input,
                                  int result, struct error *err);

/* Reads an input that is no log into `pipeline`, and resolves the clock. */
[[nodiscard]] int inputs_read(struct inputs *inputs, struct input *input,
                              struct pipeline *pipeline,
                              struct dump_metadata *metadata,
                              struct error *err);

#endif
