#include "config.h"

#include "engine/engine.h"

#include "codec/version.h"
#include "engine/compare.h"
#include "engine/execute.h"
#include "engine/history.h"
#include "engine/stream.h"

static struct session_config build_session_config(const struct job *job)
{
    const struct run_config *config = job->config;
    const unsigned input_version =
        job->inputs.count > 0 ? job->inputs.items->context.info.rdb_version : 0;
    unsigned payload_version = config->target_version;

    if (!payload_version && input_version >= RDB_OLDEST_WRITTEN)
        payload_version = input_version;
    return (struct session_config){
        .system_ms = job->inputs.clock.system_ms,
        .db = config->filter.db,
        .db_chosen = config->filter.has_db,
        .seed = config->has_seed ? config->seed : random_seed(),
        .keep_going = job->dispatcher.keep_going,
        .requires_matches = run_config_requires_matches(config),
        .payload_version = payload_version,
        .has_target = config->target_version != 0,
        .secret = config->secret,
        .inform = config->observer->inform,
    };
}

static int run_plan(struct job *job, struct error *err)
{
    struct plan plan = plan_choose(job);

    if (job->profile.flags & COMMAND_MOVES_CLOCK)
        outputs_allow_stale(&job->outputs);
    if (plan.kind != PLAN_LOAD && stream_prepare(job, &plan, err) < 0)
        return -1;
    plan_report(&plan, job->config);
    return plan.kind == PLAN_STREAM
               ? stream_run(job, err)
               : execute_run(job, plan.kind == PLAN_PICK, err);
}

static enum row_display choose_row_display(const struct job *job)
{
    if (job->config->history || job->profile.flags & COMMAND_RETURNS_ROWS)
        return ROWS_IN_TEXT;
    return job->script.is_prompt ? ROWS_BESIDE_JSON : ROWS_NONE;
}

int engine_run(struct job *job, struct error *err)
{
    const struct run_config *config = job->config;

    job->pool = thread_pool_new(config->thread_count);
    keyspace_init(&job->keyspace, &job->inputs.metadata);
    if (config->diff)
        return inputs_open(&job->inputs, config, job->pool, err) < 0
                   ? -1
                   : compare_run(job, err);
    if (script_open(&job->script, config, err) < 0 ||
        script_profile_build(&job->profile, &job->script, config->secret, err) <
            0 ||
        (job->script.is_whole && job_check_save_is_intended(job, err) < 0) ||
        inputs_open(&job->inputs, config, job->pool, err) < 0 ||
        outputs_open(&job->outputs, &job->inputs, choose_row_display(job),
                     err) < 0)
        return -1;
    job->dispatcher = (struct reply_dispatcher){
        .warn = config->observer->warn,
        .keep_going = config->keep_going || job->script.is_prompt,
        .shown = job->outputs.replies,
        .last_is_false = true};
    job->session_config = build_session_config(job);
    const bool has_run =
        (config->history ? history_run : run_plan)(job, err) == 0;
    if (has_run && outputs_finish(&job->outputs, err) == 0)
        return 0;
    outputs_abandon(&job->outputs, !has_run && job->dispatcher.has_taken);
    return -1;
}
