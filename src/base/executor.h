/*
 * executor.h: runs batches through a serial split stage, a parallel work stage
 * and a serial commit stage that restores their order.
 *
 * Every thread runs all three stages, so a batch mostly stays in one cache. It
 * has a fixed number of slots, which index the caller's storage for batches.
 */
#ifndef HASHTOOL_BASE_EXECUTOR_H
#define HASHTOOL_BASE_EXECUTOR_H

#include "base/thread_pool.h"

constexpr size_t SLOTS_PER_THREAD = 2;

enum split_result : unsigned char {
    SPLIT_END,
    SPLIT_BATCH,
    SPLIT_BARRIER, /* call again once every earlier batch is committed */
};

struct executor {
    /* `is_drained` says that every earlier batch has been committed. */
    enum split_result (*split)(struct executor *executor, size_t slot,
                               bool is_drained);
    void (*work)(struct executor *executor, size_t slot);
    /* Returns false to stop; later batches are then not committed. */
    bool (*commit)(struct executor *executor, size_t slot);
    /* split() sets this once the input is known to justify more threads. */
    bool is_large;
};

void executor_run(struct executor *executor, struct thread_pool *pool);

#endif
