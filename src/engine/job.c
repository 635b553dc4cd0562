#include "config.h"

#include "engine/job.h"

#include "codec/version.h"
#include "commands/table.h"

void job_release(struct job *job)
{
    outputs_release(&job->outputs);
    inputs_release(&job->inputs);
    script_profile_release(&job->profile);
    filter_results_release(&job->filter_results);
    script_release(&job->script);
    thread_pool_free(job->pool);
    job->config = nullptr;
}

int job_check_save_is_intended(const struct job *job, struct error *err)
{
    const struct run_config *config = job->config;

    if (!config->save_path || config->dump || job->profile.count == 0 ||
        job->profile.flags & COMMAND_WRITES)
        return 0;
    return error_usage(err,
                       "%s saves the whole dump, and these commands only read; "
                       "to save their replies, use > FILE",
                       config->in_place ? "-i" : "-o");
}
