#include "config.h"

#include "engine/stream.h"

#include "commands/other_database.h"
#include "engine/passes.h"
#include "engine/plain_log.h"
#include "io/spool.h"

#include <stdlib.h>

static void init_steps(struct script_steps *steps, struct job *job)
{
    const size_t count = job->script.ahead.count;
    struct command_args *commands = alloc_zeroed(count, sizeof *commands);

    for (size_t i = 0; i < count; i++)
        commands[i] = job->script.ahead.items[i].args;
    script_steps_init(steps, commands, count, &job->session_config,
                      job->inputs.clock.ms, &job->outputs.checks.is_matched);
    free(commands);
    for (size_t i = 0; i < count; i++)
        steps->all.items[i].out = reply_dispatcher_discard();
    job->outputs.thresholds = steps->thresholds;
}

/* Returns 1, 0 if the plan is tentative and has failed, or -1. */
static int run_first_pass(struct job *job, const struct plan *plan,
                          struct script_steps *steps, struct error *err)
{
    struct inputs *inputs = &job->inputs;
    struct pass pass = {FROM_INPUTS, TO_SCHEMA, .steps = steps,
                        .skips_unused_keys = true};

    inputs->is_first_pass = true;

    const int rc = pass_read_inputs(&pass, job, err);
    inputs->is_first_pass = false;
    inputs->expired = (struct expired){};
    if (plan->is_tentative &&
        (rc < 0 ? err->kind != ERROR_SYSTEM
                : steps && steps->live_count < steps->key_steps.count))
        return 0;
    if (rc < 0)
        return -1;
    job->outputs.has_schema = true;
    outputs_add_late_metadata(&job->outputs);
    return outputs_end_schema(&job->outputs, err) < 0 ? -1 : 1;
}

/* Undoes a first pass. */
static void reset_job(struct job *job, struct clock_start clock)
{
    struct inputs *inputs = &job->inputs;

    inputs->clock = clock;
    inputs->can_salvage = false;
    inputs->stale_ttl = (struct stale_ttl){};
    dump_metadata_release(&inputs->metadata);
    for (size_t i = 0; i < inputs->count; i++)
        inputs->items[i].has_read_metadata = false;
    outputs_reset_schema(&job->outputs);
}

int stream_prepare(struct job *job, struct plan *plan, struct error *err)
{
    struct inputs *inputs = &job->inputs;
    const struct clock_start clock = inputs->clock;
    const bool streams = plan->kind == PLAN_STREAM;
    const bool needs_clock =
        streams && job->profile.flags & COMMAND_CLOCK && !clock.is_resolved;
    struct script_steps steps = {};
    const char *reason = "a command fails without the data";

    inputs_set_rewindable(inputs, plan->has_first_pass || needs_clock);
    if ((inputs_have_log(inputs) && plain_log_resolve_clock(inputs, err) < 0) ||
        (needs_clock && inputs_find_clock(inputs, err) < 0))
        return -1;
    if (streams)
        init_steps(&steps, job);

    int rc = !steps.has_failed_keyless;
    if (rc && plan->has_first_pass) {
        reason = inputs_have_log(inputs)
                     ? "a log must be replayed whole"
                     : "a renamed key may collide with another";
        rc = run_first_pass(job, plan, streams ? &steps : nullptr, err);
    }
    script_steps_release(&steps);
    /* The last pass reads on from the history, without adding to it. */
    inputs_set_rewindable(inputs, false);
    if (rc == 0) {
        reset_job(job, clock);
        *plan = plan_fall_back(reason);
    }
    return rc < 0 ? -1 : 0;
}

static int dispatch_step(struct job *job, struct script_step *step,
                         const struct script_line *line, struct error *err)
{
    notice_fn *inform = job->config->observer->inform;

    if (script_step_finish_reply(step, inform, err) < 0)
        return error_at_location(err, line->location);
    if (step->has_other_database && !job->has_reported_other_database) {
        struct buf notice = {};

        job->has_reported_other_database = true;
        other_database_describe(step->command, nullptr, 0, &notice);
        job->config->observer->inform("%s", buf_text(&notice));
        buf_release(&notice);
    }
    if (step->kind == STEP_BULK &&
        (!step->reply.failed || job->dispatcher.keep_going) &&
        bulk_command_check_matched(&step->bulk, inform, err) < 0)
        return error_at_location(err, line->location);
    return reply_dispatcher_take(&job->dispatcher, line, &step->reply,
                                 step->failed_key.text, step->out, err);
}

static int dispatch_steps(struct job *job, const struct script_steps *steps,
                          struct reply_writer *const *spooled_writers,
                          size_t start, size_t end, struct error *err)
{
    for (size_t i = start; i < end; i++)
        if (dispatch_step(job, &steps->all.items[i],
                          &job->script.ahead.items[i], err) < 0 ||
            (job->outputs.replies && spooled_writers[i] &&
             spool_replay(spooled_writers[i]->destination,
                          job->outputs.replies->destination, err) < 0))
            return -1;
    return 0;
}

/* The first key step replies as it goes; the others' replies wait in spools. */
static int run_steps(struct job *job, struct script_steps *steps,
                     struct reply_writer **spooled_writers, struct error *err)
{
    const size_t count = steps->all.count;
    const size_t first =
        steps->key_steps.count > 0
            ? (size_t)(steps->key_steps.items[0] - steps->all.items)
            : count;
    struct pass pass = {FROM_INPUTS, TO_OUTPUTS, .steps = steps,
                        .skips_unused_keys = true};

    for (size_t i = 0; job->outputs.replies && i < count; i++) {
        if (i > first && steps->all.items[i].kind != STEP_KEYLESS)
            spooled_writers[i] =
                outputs_new_reply_writer(&job->outputs, spool_new());
        steps->all.items[i].out = spooled_writers[i]
                                      ? &spooled_writers[i]->consumer
                                      : job_get_reply_consumer(job);
    }
    if (dispatch_steps(job, steps, spooled_writers, 0, first, err) < 0 ||
        pass_read_inputs(&pass, job, err) < 0)
        return -1;
    return dispatch_steps(job, steps, spooled_writers, first, count, err);
}

/* Then the checksum is verified by the time of the first reply, without a pass
 * of its own. */
static bool replies_after_last_key(const struct script_steps *steps)
{
    const struct script_step *step = steps->all.items;

    return steps->all.count == 1 &&
           (step->kind == STEP_COUNT_KEYS ||
            (step->bulk.query &&
             (step->bulk.query->plan.has_groups ||
              step->bulk.query->plan.sorted.columns.count > 0)));
}

int stream_run(struct job *job, struct error *err)
{
    struct outputs *outputs = &job->outputs;
    struct script_steps steps;

    init_steps(&steps, job);
    if (outputs_print_early(outputs) &&
        (outputs_take_records(outputs) || !replies_after_last_key(&steps)) &&
        inputs_verify(&job->inputs, err) < 0) {
        script_steps_release(&steps);
        return -1;
    }
    outputs->checks.is_input_verified = inputs_are_verified(&job->inputs);

    struct reply_writer **spooled_writers =
        (struct reply_writer **)alloc_zeroed(steps.all.count, sizeof(void *));
    int rc = run_steps(job, &steps, spooled_writers, err);
    for (size_t i = 0; i < steps.all.count; i++) {
        struct sink *spool =
            spooled_writers[i] ? spooled_writers[i]->destination : nullptr;

        reply_writer_free(spooled_writers[i]);
        sink_free(spool);
    }
    free((void *)spooled_writers);
    job->has_changed = steps.has_changed;
    outputs->clock_ms = job->inputs.clock.ms + steps.elapsed_ms;
    /* A text dump names the keys that have metadata only after the last key. */
    if (rc == 0 && job->profile.replaces_keys && !outputs->has_schema &&
        dump_metadata_has_kind(&job->inputs.metadata, METADATA_KEY_METADATA))
        rc = error_set(err, ERROR_COMMAND,
                       "REPLACE cannot inspect the module metadata of some "
                       "keys; --plan load names them");
    stale_ttl_merge(&job->inputs.stale_ttl, &steps.stale_ttl);
    if (!outputs->has_schema)
        outputs_add_late_metadata(outputs);
    script_steps_release(&steps);
    return rc;
}
