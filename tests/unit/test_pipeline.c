/* test_pipeline.c: the thread pool, the executor, and a pipeline on top of
 * them. */
#include "config.h"

#include "unit.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/executor.h"
#include "engine/pipeline.h"

constexpr size_t THREAD_COUNT = 8;
constexpr size_t BATCH_COUNT = 2000;

struct counting_task {
    struct task task;
    size_t run_count;
    pthread_t thread;
};

static void count_run(struct task *task)
{
    ((struct counting_task *)task)->run_count++;
    ((struct counting_task *)task)->thread = pthread_self();
}

static void test_pool_runs_each_task_once(void **)
{
    struct thread_pool *pool = thread_pool_new(THREAD_COUNT);
    struct counting_task tasks[100] = {};

    for (size_t round = 1; round <= 3; round++) {
        for (size_t i = 0; i < COUNT_OF(tasks); i++) {
            tasks[i].task.run = count_run;
            thread_pool_submit(pool, &tasks[i].task);
        }
        for (size_t i = 0; i < COUNT_OF(tasks); i++) {
            thread_pool_join(pool, &tasks[i].task);
            assert_int_equal(tasks[i].run_count, round);
        }
    }
    thread_pool_free(pool);
}

static void test_pool_of_one_uses_the_caller(void **)
{
    struct thread_pool *pool = thread_pool_new(1);
    struct counting_task joined = {.task.run = count_run};
    struct counting_task cancelled = {.task.run = count_run};

    thread_pool_submit(pool, &cancelled.task);
    thread_pool_submit(pool, &joined.task);
    assert_true(thread_pool_cancel(pool, &cancelled.task));
    thread_pool_join(pool, &joined.task);
    assert_true(pthread_equal(joined.thread, pthread_self()));
    assert_false(thread_pool_cancel(pool, &joined.task));
    assert_int_equal(cancelled.run_count, 0);
    thread_pool_free(pool);
}

/* cmocka's assertions are for the main thread, so the stages count faults. */
struct numbering {
    struct executor executor;
    size_t split_count;
    _Atomic size_t commit_count;
    size_t stop_after;
    size_t numbers[THREAD_COUNT * SLOTS_PER_THREAD];
    _Atomic size_t fault_count;
};

static enum split_result split_number(struct executor *executor, size_t slot,
                                      bool is_drained)
{
    struct numbering *self = (struct numbering *)executor;

    if (self->split_count == BATCH_COUNT)
        return SPLIT_END;
    if (self->split_count % 100 == 0 && !is_drained)
        return SPLIT_BARRIER;
    self->fault_count += is_drained && self->commit_count != self->split_count;
    self->numbers[slot] = self->split_count++;
    return SPLIT_BATCH;
}

static void triple_number(struct executor *executor, size_t slot)
{
    size_t *number = &((struct numbering *)executor)->numbers[slot];

    /* Lets later batches finish first. */
    if (*number % 7 == 0)
        sched_yield();
    *number *= 3;
}

static bool commit_number(struct executor *executor, size_t slot)
{
    struct numbering *self = (struct numbering *)executor;

    self->fault_count += self->numbers[slot] != 3 * self->commit_count;
    return ++self->commit_count != self->stop_after;
}

static void test_executor_commits_in_order_until_stopped(void **)
{
    const size_t counts[] = {1, 777, BATCH_COUNT + 1};

    for (size_t i = 0; i < 2 * COUNT_OF(counts); i++) {
        struct thread_pool *pool = thread_pool_new(i % 2 ? THREAD_COUNT : 1);
        struct numbering numbering = {
            {split_number, triple_number, commit_number, true},
            .stop_after = counts[i / 2]};

        executor_run(&numbering.executor, pool);
        assert_int_equal(numbering.fault_count, 0);
        assert_int_equal(numbering.commit_count, counts[i / 2] < BATCH_COUNT
                                                     ? counts[i / 2]
                                                     : BATCH_COUNT);
        thread_pool_free(pool);
    }
}

/* Each batch has one record, whose position is the batch's number from 1. */
struct numbered_source {
    struct record_source base;
    uint64_t split_count;
};

static enum split_result split_record(struct record_source *source,
                                      struct source_batch *batch, bool)
{
    batch->size = 1000;
    batch->progress = ++((struct numbered_source *)source)->split_count;
    return batch->progress <= BATCH_COUNT ? SPLIT_BATCH : SPLIT_END;
}

static int emit_record(const struct record_source *, struct source_batch *batch,
                       struct record_consumer *records, struct error *err)
{
    return consumer_push(records, &(struct record){.position = batch->progress},
                         err);
}

static void locate_record(const struct record_source *,
                          const struct source_batch *, uint64_t position,
                          struct error *err)
{
    error_at_line(err, "test", position);
}

static void release_batch(struct source_batch *)
{
}

static void ignore_progress(uint64_t)
{
}

struct totals {
    uint64_t sum;
    size_t exclusive_count;
};

/* Sums positions, rejects every tenth batch, and fails from `failing_position`.
 */
struct sum_operator {
    struct record_operator base;
    struct totals *totals;
    uint64_t failing_position;
    bool stops;
};

struct sum_state {
    struct operator_state base;
    uint64_t position;
};

static int add_position(struct record_consumer *input, struct record *record,
                        struct error *err)
{
    struct sum_state *state = (struct sum_state *)input;
    const struct sum_operator *self = (struct sum_operator *)state->base.owner;

    state->position =
        record->position < self->failing_position ? record->position : 0;
    state->base.batch->is_stopped = state->position == 0 && self->stops;
    return state->position == 0 ? error_malformed(err, "failed") : 0;
}

static bool validate_sum(struct operator_state *base)
{
    return ((struct sum_state *)base)->position % 10 != 5;
}

static int commit_sum(struct operator_state *base, struct error *)
{
    struct totals *totals = ((struct sum_operator *)base->owner)->totals;

    totals->sum += ((struct sum_state *)base)->position;
    totals->exclusive_count += base->batch->is_exclusive;
    return 0;
}

static void test_pipeline_commits_what_precedes_the_first_failure(void **)
{
    static const struct operator_type type = {
        "sum", sizeof(struct sum_state), .push_record = add_position,
        .validate = validate_sum, .commit = commit_sum};
    const struct run_observer observer = {.update_progress = ignore_progress};
    const struct run_config config = {.observer = &observer,
                                      .batch_size = 1000};

    for (int stops = 0; stops <= 1; stops++) {
        struct pipeline pipeline = {&config, thread_pool_new(THREAD_COUNT)};
        struct numbered_source source = {
            {sizeof(struct source_batch), split_record, emit_record, nullptr,
             locate_record, nullptr, release_batch}};
        struct totals totals = {};
        struct error err = {};

        pipeline_add_operator(
            &pipeline,
            OPERATOR_NEW(struct sum_operator, {&type}, &totals, 1001, stops));
        assert_int_equal(pipeline_run(&pipeline, &source.base, &err),
                         stops ? 0 : -1);
        assert_string_equal(err.text, "test:1001: failed");
        assert_int_equal(pipeline.is_stopped, stops);
        assert_int_equal(totals.sum, 1000 * 1001 / 2);
        assert_int_equal(totals.exclusive_count, 100);
        pipeline_release(&pipeline);
        thread_pool_free(pipeline.pool);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_pool_runs_each_task_once),
        cmocka_unit_test(test_pool_of_one_uses_the_caller),
        cmocka_unit_test(test_executor_commits_in_order_until_stopped),
        cmocka_unit_test(test_pipeline_commits_what_precedes_the_first_failure),
    };

    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
