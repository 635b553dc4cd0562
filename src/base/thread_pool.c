#include "config.h"

#include "base/thread_pool.h"

#include "base/alloc.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

/*
 * The default would count 8 MiB against a limit on address space. The most is
 * taken by lzf_compress(), which keeps a table of 256 KiB on the stack.
 */
constexpr size_t STACK_SIZE = 1 << 20;
/* Most waits are shorter than it takes to wake a sleeping thread. */
constexpr unsigned YIELD_COUNT = 100;

struct thread_pool {
    size_t size;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    VECTOR(pthread_t) threads;
    size_t idle_count;
    struct task *queue;
    _Atomic size_t queued_count;
    _Atomic size_t sleeper_count;
    bool is_closing;
    struct thread_pool *io_queue;
};

struct thread_pool *thread_pool_new(size_t thread_count)
{
    struct thread_pool *pool = alloc_zeroed(1, sizeof *pool);

    pool->size = thread_count;
    pthread_mutex_init(&pool->lock, nullptr);
    pthread_cond_init(&pool->changed, nullptr);
    return pool;
}

void thread_pool_free(struct thread_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->is_closing = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->threads.count; i++)
        pthread_join(pool->threads.items[i], nullptr);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    thread_pool_free(pool->io_queue);
    free(pool->threads.items);
    free(pool);
}

size_t thread_pool_get_size(const struct thread_pool *pool)
{
    return pool->size;
}

struct thread_pool *thread_pool_get_io_queue(struct thread_pool *pool)
{
    if (!pool->io_queue)
        pool->io_queue = thread_pool_new(pool->size > 1 ? 2 : 1);
    return pool->io_queue;
}

/* Runs the task at `*link`. The lock is held before and after. */
static void run_task(struct thread_pool *pool, struct task **link)
{
    struct task *task = *link;

    *link = task->next;
    pool->queued_count--;
    pthread_mutex_unlock(&pool->lock);
    task->run(task);
    pthread_mutex_lock(&pool->lock);
    task->is_pending = false;
    pthread_cond_broadcast(&pool->changed);
}

static void *run_thread(void *context)
{
    struct thread_pool *pool = context;

    pthread_mutex_lock(&pool->lock);
    while (!pool->is_closing) {
        if (pool->queue) {
            pool->idle_count--;
            run_task(pool, &pool->queue);
            pool->idle_count++;
        } else {
            pthread_cond_wait(&pool->changed, &pool->lock);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return nullptr;
}

/* If the system refuses, the threads that exist do the work. */
static void start_thread(struct thread_pool *pool)
{
    pthread_attr_t attributes;
    pthread_t thread = {};

    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    if (pthread_create(&thread, &attributes, run_thread, pool) == 0) {
        *VECTOR_PUSH(pool->threads) = thread;
        pool->idle_count++;
    }
    pthread_attr_destroy(&attributes);
}

void thread_pool_submit(struct thread_pool *pool, struct task *task)
{
    struct task **link = &pool->queue;

    pthread_mutex_lock(&pool->lock);
    while (*link)
        link = &(*link)->next;
    task->next = nullptr;
    task->is_pending = true;
    *link = task;
    if (++pool->queued_count > pool->idle_count &&
        pool->threads.count + 1 < pool->size)
        start_thread(pool);
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

/* Returns true if `is_ready` has, or false after running a task. */
static bool wait_or_run_task(struct thread_pool *pool,
                             bool (*is_ready)(void *context), void *context)
{
    bool has_arrived = false;

    for (unsigned i = 0; i < YIELD_COUNT; i++) {
        if (is_ready(context))
            return true;
        if (pool->queued_count > 0)
            break;
        sched_yield();
    }
    pthread_mutex_lock(&pool->lock);
    pool->sleeper_count++;
    while (!(has_arrived = is_ready(context))) {
        struct task **link = &pool->queue;

        while (*link && (*link)->may_wait)
            link = &(*link)->next;
        if (*link) {
            run_task(pool, link);
            break;
        }
        pthread_cond_wait(&pool->changed, &pool->lock);
    }
    pool->sleeper_count--;
    pthread_mutex_unlock(&pool->lock);
    return has_arrived;
}

void thread_pool_wait_until(struct thread_pool *pool,
                            bool (*is_ready)(void *context), void *context)
{
    while (!wait_or_run_task(pool, is_ready, context))
        continue;
}

void thread_pool_notify(struct thread_pool *pool)
{
    if (pool->sleeper_count == 0)
        return;
    pthread_mutex_lock(&pool->lock);
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

static bool is_task_done(void *task)
{
    return !((const struct task *)task)->is_pending;
}

bool thread_pool_cancel(struct thread_pool *pool, struct task *task)
{
    struct task **link = &pool->queue;

    pthread_mutex_lock(&pool->lock);
    while (*link && *link != task)
        link = &(*link)->next;

    const bool was_queued = *link;
    if (was_queued) {
        *link = task->next;
        pool->queued_count--;
        task->is_pending = false;
    }
    pthread_mutex_unlock(&pool->lock);
    return was_queued;
}

void thread_pool_join(struct thread_pool *pool, struct task *task)
{
    if (thread_pool_cancel(pool, task))
        task->run(task);
    else
        thread_pool_wait_until(pool, is_task_done, task);
}
