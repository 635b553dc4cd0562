#include "config.h"

#include "engine/pipeline.h"

#include <stdlib.h>

/* So many batches are done before a thread would have paid for itself. */
constexpr size_t UNTHREADED_BATCHES = 2;

/* One chain of operator states. */
struct worker {
    struct record_consumer
        head; /* notes each position, then pushes to the chain */
    struct batch_context context;
    struct operator_state **states;
    struct record_consumer *first;
    bool has_failed;
    struct error error;
};

struct pipeline_run {
    struct executor executor;
    struct pipeline *pipeline;
    struct record_source *source;
    struct source_batch **batches; /* by slot */
    size_t total_size;
    bool follows_oversized;
    bool has_failed;
    struct error *err;
};

static size_t count_slots(const struct pipeline *pipeline)
{
    return thread_pool_get_size(pipeline->pool) * SLOTS_PER_THREAD;
}

void pipeline_add_operator(struct pipeline *pipeline,
                           struct record_operator *record_operator)
{
    *VECTOR_PUSH(pipeline->operators) = record_operator;
}

static int push_to_chain(struct record_consumer *head, struct record *record,
                         struct error *err)
{
    struct worker *worker = (struct worker *)head;

    worker->context.error_position = record->position;
    return worker->first ? consumer_push(worker->first, record, err) : 0;
}

static struct worker *get_worker(const struct pipeline *pipeline, size_t index)
{
    if (pipeline->workers[index])
        return pipeline->workers[index];

    struct worker *worker = alloc_zeroed(1, sizeof *worker);
    worker->head.push_record = push_to_chain;
    worker->states = (struct operator_state **)alloc_zeroed(
        pipeline->operators.count, sizeof(void *));
    for (size_t i = pipeline->operators.count; i-- > 0;) {
        struct record_operator *owner = pipeline->operators.items[i];

        worker->states[i] = alloc_zeroed(1, owner->type->state_size);
        *worker->states[i] =
            (struct operator_state){{.push_record = owner->type->push_record},
                                    worker->first,
                                    owner,
                                    &worker->context};
        worker->first = &worker->states[i]->input;
    }
    return pipeline->workers[index] = worker;
}

static void run_batch(const struct pipeline_run *run, struct worker *worker,
                      struct source_batch *batch, bool is_exclusive)
{
    const size_t count = run->pipeline->operators.count;

    worker->context = (struct batch_context){
        .is_exclusive = is_exclusive,
        .clock_ms = batch->clock_ms,
        .output_clock_ms = batch->clock_ms + run->pipeline->elapsed_ms,
        .stable = batch->stable};
    for (size_t i = 0; i < count; i++)
        if (worker->states[i]->owner->type->begin_batch)
            worker->states[i]->owner->type->begin_batch(worker->states[i]);
    worker->has_failed = run->source->emit(run->source, batch, &worker->head,
                                           &worker->error) < 0;
    for (size_t i = 0; i < count; i++)
        if (worker->states[i]->owner->type->end_batch)
            worker->states[i]->owner->type->end_batch(worker->states[i]);
}

static enum split_result split(struct executor *executor, size_t slot,
                               bool is_drained)
{
    struct pipeline_run *run = (struct pipeline_run *)executor;

    if (run->follows_oversized && !is_drained)
        return SPLIT_BARRIER;
    if (!run->batches[slot])
        run->batches[slot] = alloc_zeroed(1, run->source->batch_struct_size);

    struct source_batch *batch = run->batches[slot];
    *batch = (struct source_batch){};

    const enum split_result result =
        run->source->split(run->source, batch, is_drained);
    run->follows_oversized = batch->size > MAX_PARALLEL_BATCH_SIZE;
    batch->is_exclusive |= run->follows_oversized;
    run->total_size += batch->size;
    executor->is_large = run->total_size >
                         UNTHREADED_BATCHES * run->pipeline->config->batch_size;
    return result;
}

static void work(struct executor *executor, size_t slot)
{
    const struct pipeline_run *run = (struct pipeline_run *)executor;

    if (!run->batches[slot]->is_exclusive)
        run_batch(run, get_worker(run->pipeline, slot), run->batches[slot],
                  false);
    else if (run->pipeline->decodes_parts && run->source->decode_early)
        run->source->decode_early(run->batches[slot]);
}

static bool validate_states(const struct pipeline *pipeline,
                            const struct worker *worker)
{
    for (size_t i = 0; i < pipeline->operators.count; i++)
        if (worker->states[i]->owner->type->validate &&
            !worker->states[i]->owner->type->validate(worker->states[i]))
            return false;
    return true;
}

/* An operator's own failure is at an earlier record than its worker's. */
static int commit_states(const struct pipeline_run *run, struct worker *worker)
{
    const uint64_t position = worker->context.error_position;

    for (size_t i = 0; i < run->pipeline->operators.count; i++)
        if (worker->states[i]->owner->type->commit &&
            worker->states[i]->owner->type->commit(worker->states[i],
                                                   run->err) < 0)
            return -1;
    run->pipeline->is_stopped = worker->context.is_stopped;
    if (!worker->has_failed)
        return 0;
    worker->context.error_position = position;
    *run->err = worker->error;
    return -1;
}

static bool commit(struct executor *executor, size_t slot)
{
    struct pipeline_run *run = (struct pipeline_run *)executor;
    struct pipeline *pipeline = run->pipeline;
    struct record_source *source = run->source;
    struct source_batch *batch = run->batches[slot];
    struct worker *worker =
        batch->is_exclusive ? nullptr : pipeline->workers[slot];

    if (worker && source->reject_batch &&
        source->reject_batch(source, batch, worker->has_failed))
        return true;
    if (pipeline->output_clock_ms)
        *pipeline->output_clock_ms = batch->clock_ms + pipeline->elapsed_ms;
    if (!worker || !validate_states(pipeline, worker)) {
        worker = get_worker(pipeline, count_slots(pipeline));
        run_batch(run, worker, batch, true);
    }
    if (commit_states(run, worker) < 0) {
        if (source->locate)
            source->locate(source, batch, worker->context.error_position,
                           run->err);
        run->has_failed = !pipeline->is_stopped;
        return false;
    }
    pipeline->config->observer->update_progress(batch->progress);

    run->has_failed =
        source->commit && source->commit(source, batch, run->err) < 0;
    if (!run->has_failed && batch->has_failed) {
        *run->err = batch->error;
        run->has_failed = true;
    }
    if (batch->size > MAX_PARALLEL_BATCH_SIZE) {
        source->release_batch(batch);
        memset(batch, 0, source->batch_struct_size);
    }
    return !run->has_failed;
}

int pipeline_run(struct pipeline *pipeline, struct record_source *source,
                 struct error *err)
{
    const size_t slot_count = count_slots(pipeline);
    struct pipeline_run run = {
        {split, work, commit, false},
        pipeline,
        source,
        (struct source_batch **)alloc_zeroed(slot_count, sizeof(void *)),
        .err = err};

    if (!pipeline->workers)
        pipeline->workers =
            (struct worker **)alloc_zeroed(slot_count + 1, sizeof(void *));
    executor_run(&run.executor, pipeline->pool);
    for (size_t i = 0; i < slot_count; i++) {
        if (run.batches[i])
            source->release_batch(run.batches[i]);
        free(run.batches[i]);
    }
    free((void *)run.batches);
    return run.has_failed ? -1 : 0;
}

void pipeline_describe(const struct pipeline *pipeline, struct buf *out)
{
    for (size_t i = 0; i < pipeline->operators.count; i++) {
        const struct record_operator *item = pipeline->operators.items[i];

        buf_printf(out, " -> %s", item->name ? item->name : item->type->name);
    }
}

static void free_worker(const struct pipeline *pipeline, struct worker *worker)
{
    for (size_t i = 0; i < pipeline->operators.count; i++) {
        if (worker->states[i]->owner->type->release_state)
            worker->states[i]->owner->type->release_state(worker->states[i]);
        free(worker->states[i]);
    }
    free((void *)worker->states);
    free(worker);
}

void pipeline_release(struct pipeline *pipeline)
{
    for (size_t i = 0; pipeline->workers && i <= count_slots(pipeline); i++)
        if (pipeline->workers[i])
            free_worker(pipeline, pipeline->workers[i]);
    for (size_t i = 0; i < pipeline->operators.count; i++)
        free(pipeline->operators.items[i]);
    free((void *)pipeline->workers);
    free((void *)pipeline->operators.items);
}
