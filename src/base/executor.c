#include "config.h"

#include "base/executor.h"

#include "base/alloc.h"

#include <stdatomic.h>
#include <stdlib.h>

/* The share of one thread. */
struct lane {
    struct task task;
    struct execution *execution;
    _Atomic bool is_slot_busy[SLOTS_PER_THREAD];
};

struct execution {
    struct executor *executor;
    struct thread_pool *pool;
    struct lane *lanes;
    size_t lane_count;
    bool has_started_lanes;
    /* By sequence number: 1 + the slot of a batch that awaits its commit. */
    _Atomic size_t *finished;
    _Atomic size_t split_count;
    _Atomic size_t commit_count;
    _Atomic bool is_splitting;
    _Atomic bool is_committing;
    _Atomic bool is_exhausted;
    _Atomic bool is_stopped;
};

static _Atomic size_t *get_finished(const struct execution *execution,
                                    size_t sequence)
{
    return &execution->finished[sequence %
                                (execution->lane_count * SLOTS_PER_THREAD)];
}

static size_t find_free_slot(const struct lane *lane)
{
    size_t index = 0;

    while (index < SLOTS_PER_THREAD && lane->is_slot_busy[index])
        index++;
    return index;
}

static bool try_acquire_splitter(void *context)
{
    const struct lane *lane = context;

    return find_free_slot(lane) < SLOTS_PER_THREAD &&
           !atomic_exchange(&lane->execution->is_splitting, true);
}

static bool is_drained(void *context)
{
    const struct execution *execution = context;

    return execution->commit_count == execution->split_count;
}

static bool split_batch(struct execution *execution, size_t slot)
{
    struct executor *executor = execution->executor;

    for (;;) {
        /* Read first: a commit sets is_stopped before it counts itself. */
        const bool was_drained = is_drained(execution);
        const enum split_result result =
            execution->is_exhausted || execution->is_stopped
                ? SPLIT_END
                : executor->split(executor, slot, was_drained);

        if (result != SPLIT_BARRIER) {
            execution->is_exhausted = result == SPLIT_END;
            return result == SPLIT_BATCH;
        }
        thread_pool_wait_until(execution->pool, is_drained, execution);
    }
}

/* Whichever thread finds the next batch finished commits it. */
static void commit_finished(struct execution *execution)
{
    while (*get_finished(execution, execution->commit_count) != 0 &&
           !atomic_exchange(&execution->is_committing, true)) {
        const size_t entry = atomic_exchange(
            get_finished(execution, execution->commit_count), 0);

        if (entry != 0) {
            const size_t slot = entry - 1;

            if (!execution->is_stopped &&
                !execution->executor->commit(execution->executor, slot))
                execution->is_stopped = true;
            execution->commit_count++;
            execution->lanes[slot / SLOTS_PER_THREAD]
                .is_slot_busy[slot % SLOTS_PER_THREAD] = false;
        }
        execution->is_committing = false;
        thread_pool_notify(execution->pool);
    }
}

static void run_lane(struct task *task)
{
    struct lane *lane = CONTAINER_OF(task, struct lane, task);
    struct execution *execution = lane->execution;

    for (;;) {
        thread_pool_wait_until(execution->pool, try_acquire_splitter, lane);

        const size_t index = find_free_slot(lane);
        const size_t slot =
            (size_t)(lane - execution->lanes) * SLOTS_PER_THREAD + index;
        const bool has_batch = split_batch(execution, slot);
        const size_t sequence =
            atomic_fetch_add(&execution->split_count, has_batch);

        if (has_batch && execution->executor->is_large &&
            !execution->has_started_lanes) {
            execution->has_started_lanes = true;
            for (size_t i = 1; i < execution->lane_count; i++)
                thread_pool_submit(execution->pool, &execution->lanes[i].task);
        }
        execution->is_splitting = false;
        thread_pool_notify(execution->pool);
        if (!has_batch)
            return;
        lane->is_slot_busy[index] = true;
        execution->executor->work(execution->executor, slot);
        *get_finished(execution, sequence) = slot + 1;
        commit_finished(execution);
    }
}

void executor_run(struct executor *executor, struct thread_pool *pool)
{
    const size_t lane_count = thread_pool_get_size(pool);
    void *finished =
        alloc_zeroed(lane_count * SLOTS_PER_THREAD, sizeof(size_t));
    struct execution execution = {
        .executor = executor,
        .pool = pool,
        .lanes = alloc_zeroed(lane_count, sizeof(struct lane)),
        .lane_count = lane_count,
        .finished = finished,
    };

    for (size_t i = 0; i < lane_count; i++)
        execution.lanes[i] =
            (struct lane){.task = {.run = run_lane, .may_wait = true},
                          .execution = &execution};
    run_lane(&execution.lanes[0].task);
    for (size_t i = 1; i < lane_count; i++)
        thread_pool_join(pool, &execution.lanes[i].task);
    free(execution.lanes);
    free(finished);
}
