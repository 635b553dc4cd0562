/* thread_pool.h: the only threads of the process. They start on demand. */
#ifndef HASHTOOL_BASE_THREAD_POOL_H
#define HASHTOOL_BASE_THREAD_POOL_H

#include <stddef.h>

struct thread_pool;

/* Set `run` and `may_wait`, and zero the rest. It can be submitted again. */
struct task {
    void (*run)(struct task *task);
    bool may_wait; /* for other tasks, so a waiting thread must not start it */

    _Atomic bool is_pending; /* from its submission until it has run */
    struct task *next;
};

/* `thread_count` includes the calling thread, which works whenever it waits. */
struct thread_pool *thread_pool_new(size_t thread_count);

/* No task may be pending. `pool` may be null. */
void thread_pool_free(struct thread_pool *pool);

size_t thread_pool_get_size(const struct thread_pool *pool);

/* The pool's one further thread, for a task that waits for a disk and needs no
 * CPU. */
struct thread_pool *thread_pool_get_io_queue(struct thread_pool *pool);

void thread_pool_submit(struct thread_pool *pool, struct task *task);

/* Returns true if no thread had started `task`, which then never runs. */
bool thread_pool_cancel(struct thread_pool *pool, struct task *task);

/* Returns once `task` has run, here if no thread had started it. */
void thread_pool_join(struct thread_pool *pool, struct task *task);

/*
 * Runs queued tasks until `is_ready` returns true. It must use only atomic
 * variables, and whoever changes those then calls thread_pool_notify().
 */
void thread_pool_wait_until(struct thread_pool *pool,
                            bool (*is_ready)(void *context), void *context);
void thread_pool_notify(struct thread_pool *pool);

#endif
