/* job.h: the parts of a run that every plan works with. */
#ifndef HASHTOOL_ENGINE_JOB_H
#define HASHTOOL_ENGINE_JOB_H

#include "engine/outputs.h"
#include "engine/profile.h"
#include "engine/reply_dispatcher.h"
#include "operators/value_filter.h"

/* Set `config`, and zero the rest. */
struct job {
    const struct run_config *config;
    struct thread_pool *pool;
    struct script script;
    struct script_profile profile;
    struct inputs inputs;
    struct outputs outputs;
    struct reply_dispatcher dispatcher;
    struct keyspace keyspace;
    struct session_config session_config;

    struct filter_results filter_results;

    bool has_changed;     /* the commands changed the data */
    bool has_differences; /* for --diff */
    bool has_reported_other_database;
};

/* Leaves the keyspace: freeing millions of keys would only delay the exit. */
void job_release(struct job *job);

/* Where replies go that need not wait for others. */
static inline struct reply_consumer *
job_get_reply_consumer(const struct job *job)
{
    return job->outputs.replies ? &job->outputs.replies->consumer
                                : reply_dispatcher_discard();
}

/* Refuses to save a dump where the user most likely wants the replies. */
[[nodiscard]] int job_check_save_is_intended(const struct job *job,
                                             struct error *err);

#endif
