#include "config.h"

#include "engine/plan.h"

#include "base/amount.h"
#include "base/quote.h"
#include "base/random.h"
#include "engine/plain_log.h"
#include "operators/assemble.h"
#include "operators/bulk_step.h"
#include "operators/collect.h"
#include "operators/expire.h"
#include "operators/key_metadata.h"
#include "operators/script.h"
#include "operators/sort_elements.h"
#include "operators/write.h"

#include <stdarg.h>
#include <stdio.h>

/* Each record is shown to every step, and each may hold a temporary file. */
constexpr size_t MAX_KEY_STEPS = 256;

[[gnu::format(printf, 2, 3)]] static struct plan
create_plan(enum plan_kind kind, const char *format, ...)
{
    struct plan plan = {.kind = kind};
    va_list args;

    va_start(args, format);
    vsnprintf(plan.reason, sizeof plan.reason, format, args);
    va_end(args);
    return plan;
}

struct plan plan_fall_back(const char *reason)
{
    return create_plan(PLAN_LOAD, "%s", reason);
}

static struct plan choose_kind(const struct job *job)
{
    const struct script_profile *profile = &job->profile;
    const size_t key_count = profile->keys.members.count;

    if (job->config->forces_load)
        return create_plan(PLAN_LOAD, "--plan says so");
    if (inputs_have_log(&job->inputs) && !plain_log_is_possible(&job->inputs))
        return create_plan(PLAN_LOAD, "a log must be replayed whole");
    if (!job->script.is_whole)
        return create_plan(PLAN_LOAD, "the script is long, or still arriving");
    if (job->config->sorts_keys)
        return create_plan(PLAN_LOAD, "--sort-keys must see every key first");
    if (job->config->merge != MERGE_REFUSE)
        return create_plan(PLAN_LOAD, "--merge must see every key first");
    if (!(profile->flags & (COMMAND_ANY_KEY | COMMAND_BULK)) &&
        !outputs_take_records(&job->outputs))
        return create_plan(
            PLAN_PICK, "the commands name %zu key%s, and no dump is written",
            key_count, plural(key_count));
    if (profile->unstreamable)
        return create_plan(PLAN_LOAD, "%s cannot run on one key at a time",
                           quote(profile->unstreamable->args.argv[0]).text);
    if (profile->key_step_count > MAX_KEY_STEPS)
        return create_plan(PLAN_LOAD, "over %zu commands look at every key",
                           MAX_KEY_STEPS);
    /* The text format aligns a list by its length. */
    if (profile->flags & COMMAND_LISTS_KEYS &&
        format_has(job->outputs.format, FORMAT_PAGE))
        return create_plan(PLAN_LOAD, "the text format needs a whole reply");
    return create_plan(PLAN_STREAM, profile->count == 0
                                        ? "there are no commands"
                                        : "no command looks beyond one key");
}

struct plan plan_choose(const struct job *job)
{
    const struct inputs *inputs = &job->inputs;
    struct plan plan = choose_kind(job);
    const bool streams = plan.kind == PLAN_STREAM;

    if (plan.kind == PLAN_LOAD)
        return plan;
    plan.is_tentative = inputs_have_log(inputs) || job->profile.renames;
    plan.has_first_pass =
        plan.is_tentative || (streams && outputs_need_schema(&job->outputs));

    if (job->config->salvage && plan.is_tentative)
        return create_plan(PLAN_LOAD, "--salvage cannot use a tentative plan");
    /* Stepping through an RDB file costs little more than checking its sum. */
    plan.has_first_pass |= streams && job->profile.count == 0 &&
                           outputs_have_schema_pass(&job->outputs) &&
                           inputs_are_rdb(inputs) && inputs_can_rewind(inputs);
    return plan;
}

void plan_report(const struct plan *plan, const struct run_config *config)
{
    static const char *const names[] = {"stream", "pick", "load"};

    if (config->verbose)
        config->observer->warn("plan: %s, because %s", names[plan->kind],
                               plan->reason);
}

static enum record_parts find_allowed_parts(const struct pass *pass,
                                            const struct job *job)
{
    if (!pass_feeds_writers(pass) || job->config->salvage ||
        filter_reads_values(&job->config->filter) ||
        (pass->steps && !script_steps_take_parts(pass->steps)))
        return PARTS_NEVER;
    return outputs_get_allowed_parts(&job->outputs);
}

/* Whether the input is known to hold each key once, with an undamaged value. */
static bool has_trusted_keys(const struct pass *pass, const struct job *job)
{
    const struct input_info *info =
        &(pass->input ? pass->input : job->inputs.items)->context.info;

    return (pass->input || job->inputs.count == 1) && !job->config->salvage &&
           (info->has_unique_keys || info->is_log);
}

static bool needs_duplicate_check(const struct pass *pass,
                                  const struct job *job)
{
    if (pass->source == FROM_REPLAY || job->inputs.count == 0 ||
        job->config->merge != MERGE_REFUSE)
        return false;
    /* The store notices a duplicate among the keys that it is given. */
    if (pass->sink == TO_STORE && !pass->skips_unused_keys)
        return job->config->salvage;
    return !has_trusted_keys(pass, job) ||
           (job->profile.renames && pass->sink == TO_SCHEMA);
}

static void add_known_check(struct pass *pass, const struct run_config *config)
{
    notice_fn *on_drop =
        pass->sink == TO_SCHEMA ? ignore_notice : config->observer->warn;

    pipeline_add_operator(
        &pass->pipeline,
        known_check_operator_new(config->lossy ? on_drop : nullptr));
}

static void add_value_filters(struct pipeline *pipeline, struct job *job)
{
    const struct filter *filter = &job->config->filter;

    if (!condition_is_empty(&filter->condition))
        pipeline_add_operator(pipeline,
                              where_operator_new(filter, &job->filter_results));
    if (filter->grep)
        pipeline_add_operator(pipeline,
                              grep_operator_new(filter, &job->filter_results));
    if (filter->field_globs.count > 0)
        pipeline_add_operator(
            pipeline, fields_operator_new(filter, &job->filter_results));
}

/* What turns the keys of an input into those that commands see. */
static void add_input_operators(struct pass *pass, struct job *job)
{
    struct pipeline *pipeline = &pass->pipeline;
    struct inputs *inputs = &job->inputs;
    const struct run_config *config = job->config;
    const bool moves_clock = pass->steps && pass->steps->elapsed_ms != 0;
    const bool uses_all_keys = job->profile.reads_all_keys || config->diff ||
                               moves_clock ||
                               outputs_take_records(&job->outputs);
    const struct key_predicate is_used = {
        uses_all_keys ? nullptr : script_profile_uses_key, &job->profile};
    const bool selects = pass->skips_unused_keys && !uses_all_keys;
    const bool checks_duplicates = needs_duplicate_check(pass, job);
    const enum record_parts parts = find_allowed_parts(pass, job);
    notice_fn *on_duplicate =
        inputs->is_first_pass ? ignore_notice : config->observer->warn;

    pipeline->decodes_parts =
        parts == PARTS_ALWAYS && pass->sink == TO_OUTPUTS &&
        outputs_take_records(&job->outputs) && !filter_is_set(&config->filter);
    if (pass->sink == TO_STORE)
        pipeline_add_operator(pipeline,
                              highest_db_operator_new(&inputs->highest_db));
    if (filter_tests_names(&config->filter))
        pipeline_add_operator(pipeline,
                              name_filter_operator_new(&config->filter));
    if (pass->source == FROM_REPLAY && pass->sink != TO_KEY_LIST)
        add_known_check(pass, config);
    if (selects && !checks_duplicates)
        pipeline_add_operator(pipeline,
                              key_filter_operator_new("select", is_used));
    if (parts != PARTS_ALWAYS && pass->source == FROM_INPUTS)
        pipeline_add_operator(pipeline, assemble_operator_new(parts));
    pipeline_add_operator(
        pipeline,
        expire_operator_new(&inputs->expired, is_used, pass->sink == TO_DIFF));
    if (!pass->defers_value_filters)
        add_value_filters(pipeline, job);
    if (checks_duplicates)
        pipeline_add_operator(
            pipeline,
            duplicates_operator_new(&pass->keys, !has_trusted_keys(pass, job),
                                    config->salvage ? on_duplicate : nullptr,
                                    &inputs->is_damaged));
    if (selects && checks_duplicates)
        pipeline_add_operator(pipeline,
                              key_filter_operator_new("select", is_used));
    if (pass->sink == TO_OUTPUTS && job->outputs.has_schema &&
        dump_metadata_has_kind(&inputs->metadata, METADATA_KEY_METADATA))
        pipeline_add_operator(pipeline,
                              attach_metadata_operator_new(&inputs->metadata));
}

/* QUERY and REPLACE are operators of their own; the steps between them share
 * one. */
static void add_script_operators(struct pass *pass)
{
    struct pipeline *pipeline = &pass->pipeline;
    struct script_steps *steps = pass->steps;
    const size_t count = steps->key_steps.count;

    pass->replaced_keys = alloc_zeroed(count, sizeof *pass->replaced_keys);
    for (size_t first = 0, i = 0; i <= count; i++) {
        const struct bulk_command bulk = i < count
                                             ? steps->key_steps.items[i]->bulk
                                             : (struct bulk_command){};
        const struct clock_move move = script_steps_get_move(steps, i);

        if (i < count && !bulk.query && !bulk.replacer)
            continue;
        if (i > first || move.advance_ms != 0 || move.shift_ms != 0)
            pipeline_add_operator(pipeline,
                                  script_operator_new(steps, first, i));
        if (bulk.query)
            pipeline_add_operator(pipeline, query_operator_new(steps, i));
        if (bulk.replacer)
            pipeline_add_operator(pipeline, replace_operator_new(steps, i));
        if (bulk.replacer && replacer_can_rename(bulk.replacer)) {
            pass->replaced_keys[i].seed = pass->keys.seed;
            pipeline_add_operator(pipeline, collision_check_operator_new(
                                                &pass->replaced_keys[i]));
        }
        first = i + 1;
    }
}

static void add_output_operators(struct pass *pass, struct job *job)
{
    struct pipeline *pipeline = &pass->pipeline;
    struct outputs *outputs = &job->outputs;
    const struct dump_output *dumps[] = {&outputs->saved, &outputs->printed};
    const struct run_config *config = job->config;

    if (job->profile.renames && pass->steps && pass->sink == TO_SCHEMA)
        pipeline_add_operator(pipeline, rename_check_operator_new(&pass->keys));
    if (config->sorts_keys)
        pipeline_add_operator(pipeline, sort_elements_operator_new());
    if (config->filter.has_slots && run_config_has_commands(config) &&
        run_config_writes_dump(config))
        pipeline_add_operator(pipeline,
                              slot_check_operator_new(&config->filter));
    if (!outputs->has_schema && outputs_write_text(outputs))
        pipeline_add_operator(
            pipeline, gather_metadata_operator_new(&outputs->key_metadata));
    if (outputs->stats && pass->sink == TO_OUTPUTS)
        pipeline_add_operator(
            pipeline,
            collect_operator_new("stats", &outputs->stats->records, true));
    for (size_t i = 0; i < COUNT_OF(dumps); i++) {
        if (dumps[i]->writer && pass->sink == TO_OUTPUTS)
            pipeline_add_operator(
                pipeline,
                write_operator_new(dumps[i]->format, dumps[i]->writer));
        else if (dump_output_has_schema_pass(dumps[i]))
            pipeline_add_operator(
                pipeline,
                schema_operator_new(dumps[i]->format, dumps[i]->writer));
    }
}

void plan_build_pipeline(struct pass *pass, struct job *job)
{
    struct pipeline *pipeline = &pass->pipeline;

    pass->keys.seed = random_table_seed();
    *pipeline = (struct pipeline){job->config, job->pool,
                                  pass->steps ? pass->steps->elapsed_ms : 0,
                                  .output_clock_ms = &job->outputs.clock_ms};
    if (pass->source == FROM_STORE)
        add_known_check(pass, job->config);
    else
        add_input_operators(pass, job);
    if (pass->steps)
        add_script_operators(pass);
    switch (pass->sink) {
    case TO_SCHEMA:
    case TO_OUTPUTS:
        add_output_operators(pass, job);
        break;
    case TO_STORE:
        pipeline_add_operator(pipeline, loader_operator_new(pass->loader));
        break;
    case TO_KEY_LIST:
        if (pass->loader)
            pipeline_add_operator(pipeline,
                                  key_list_operator_new(pass->loader));
        break;
    case TO_DIFF:
        pipeline_add_operator(
            pipeline, gather_metadata_operator_new(pass->diff_metadata));
        pipeline_add_operator(pipeline,
                              collect_operator_new("diff", pass->diff, false));
        break;
    }
}

void pass_release(struct pass *pass)
{
    pipeline_release(&pass->pipeline);
    fingerprints_release(&pass->keys.fingerprints);
    for (size_t i = 0; pass->replaced_keys && i < pass->steps->key_steps.count;
         i++)
        fingerprints_release(&pass->replaced_keys[i].fingerprints);
    free(pass->replaced_keys);
}

void pass_report(const struct pass *pass)
{
    static const char *const sources[] = {"input", "replayed log", "store"};
    const struct run_config *config = pass->pipeline.config;
    struct buf operators = {};

    if (!config->verbose)
        return;
    pipeline_describe(&pass->pipeline, &operators);
    config->observer->warn("pass: %s%s", sources[pass->source],
                           buf_text(&operators));
    buf_release(&operators);
}
