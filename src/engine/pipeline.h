/*
 * pipeline.h: takes the records of a source through a list of operators.
 *
 *     split -> N workers: emit, operators -> commit, in input order
 */
#ifndef HASHTOOL_ENGINE_PIPELINE_H
#define HASHTOOL_ENGINE_PIPELINE_H

#include "base/executor.h"
#include "engine/run_config.h"
#include "operators/operator.h"

/* A larger batch runs exclusively and alone, so that memory holds one copy. */
constexpr size_t MAX_PARALLEL_BATCH_SIZE = 4 << 20;

/* A kind of batch is a struct whose first member is this one. It is reused. */
struct source_batch {
    size_t size; /* roughly, in bytes */
    bool is_exclusive;
    int64_t clock_ms;
    struct str stable; /* what its records borrow until the commit */
    uint64_t progress;
    bool has_failed; /* the split did, after the batch's records */
    struct error error;
};

struct record_source {
    size_t batch_struct_size;
    /* Serial. See executor.h. A failure is kept in the batch. */
    enum split_result (*split)(struct record_source *source,
                               struct source_batch *batch, bool is_drained);
    /* Pushes the records. It may be called twice for a batch. */
    int (*emit)(const struct record_source *source, struct source_batch *batch,
                struct record_consumer *records, struct error *err);

    /* The commit stage calls the rest, in this order. The first two may be
     * null. */
    /* Returns true if the source rejects the batch, to split it again. */
    bool (*reject_batch)(struct record_source *source,
                         struct source_batch *batch, bool has_failed);
    /* Puts the position of a record into an error. */
    void (*locate)(const struct record_source *source,
                   const struct source_batch *batch, uint64_t position,
                   struct error *err);
    /* After the operators. May be null. */
    int (*commit)(struct record_source *source, struct source_batch *batch,
                  struct error *err);
    void (*release_batch)(struct source_batch *batch);

    /* May be null. What a worker can do for a batch that is to run exclusively.
     */
    void (*decode_early)(struct source_batch *batch);
};

/* Set the first two, and zero the rest. */
struct pipeline {
    const struct run_config *config;
    struct thread_pool *pool;
    int64_t elapsed_ms;       /* by which the script moves the clock */
    int64_t *output_clock_ms; /* if set, kept current for the commit stage */
    bool decodes_parts; /* the operators will decode every part of a hash */
    bool is_stopped;    /* by an operator */
    VECTOR(struct record_operator *) operators;
    struct worker *
        *workers; /* by slot, then the exclusive one; made on demand */
};

/* Takes `record_operator`. */
void pipeline_add_operator(struct pipeline *pipeline,
                           struct record_operator *record_operator);

/* May be called for several sources in turn. */
[[nodiscard]] int pipeline_run(struct pipeline *pipeline,
                               struct record_source *source, struct error *err);

/* Appends " -> NAME" for each operator. */
void pipeline_describe(const struct pipeline *pipeline, struct buf *out);

void pipeline_release(struct pipeline *pipeline);

#endif
