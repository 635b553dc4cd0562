#include "config.h"

#include "engine/passes.h"

#include "engine/log_replay.h"
#include "engine/plain_log.h"
#include "engine/store_source.h"
#include "store/expiry.h"

static int run_on_store(struct pass *pass, struct job *job,
                        const struct keyspace *keyspace,
                        struct raw_value_cache *raw_values, struct error *err)
{
    plan_build_pipeline(pass, job);
    pass_report(pass);

    const int rc = store_source_read(
        &pass->pipeline, keyspace, raw_values,
        job->config->sorts_keys && pass_feeds_writers(pass), err);
    pass_release(pass);
    return rc;
}

/* What a log removes must be its own, so it has a keyspace to itself. */
static int read_separate_log(const struct pass *pass, struct job *job,
                             struct input *input,
                             struct dump_metadata *metadata, struct error *err)
{
    struct pass replayed = {FROM_REPLAY,
                            pass->sink,
                            .defers_value_filters = pass->defers_value_filters,
                            .loader = pass->loader,
                            .diff = pass->diff,
                            .diff_metadata = pass->diff_metadata};
    struct dump_metadata own_metadata = {};
    struct keyspace keyspace;

    keyspace_init(&keyspace, &own_metadata);

    int rc = log_replay(&job->inputs, input, &keyspace, err);
    if ((rc == 0 || err->kind == ERROR_COMMAND) && keyspace.next_serial == 0 &&
        own_metadata.list.count == 0 && !input->context.info.is_aof &&
        input->context.info.has_commands && !job->config->diff)
        rc = error_usage(err, "the file is read as a dump, and holds no keys; "
                              "to run it as a script, use -f");
    if (rc == 0)
        rc = run_on_store(&replayed, job, &keyspace, nullptr, err);
    dump_metadata_remove_all(&own_metadata, METADATA_KEY_METADATA);
    metadata->adding_late = true;
    if (rc == 0)
        rc = dump_metadata_add_all(metadata, &own_metadata, err);
    keyspace_release(&keyspace);
    dump_metadata_release(&own_metadata);
    return rc < 0 ? error_at(err, input->name) : 0;
}

static int read_inputs_from(struct pass *pass, struct job *job, size_t first,
                            struct error *err)
{
    struct inputs *inputs = &job->inputs;
    struct dump_metadata *metadata =
        pass->diff_metadata ? pass->diff_metadata : &inputs->metadata;
    const bool reads_plain_log =
        pass_feeds_writers(pass) || pass->skips_unused_keys;
    int rc = 0;

    plan_build_pipeline(pass, job);
    if (!inputs->is_first_pass && first < inputs->count)
        pass_report(pass);
    for (size_t i = first;
         rc == 0 && i < inputs->count && !pass->pipeline.is_stopped; i++) {
        struct input *input = &inputs->items[i];

        if (pass->input && pass->input != input)
            continue;
        if (!input->context.info.is_log)
            rc = inputs_read(inputs, input, &pass->pipeline, metadata, err);
        else if (reads_plain_log)
            rc = plain_log_read(inputs, &pass->pipeline, err);
        else
            rc = read_separate_log(pass, job, input, metadata, err);
    }
    pass_release(pass);
    return rc;
}

int pass_read_inputs(struct pass *pass, struct job *job, struct error *err)
{
    return read_inputs_from(pass, job, 0, err);
}

/* Filters and expires the keyspace in place, so that it is held only once. */
static int prune_store(struct job *job, bool defers_value_filters,
                       struct error *err)
{
    struct loader loader = {.keyspace = &job->keyspace};
    struct pass pass = {
        FROM_REPLAY, TO_KEY_LIST, .defers_value_filters = defers_value_filters,
        .loader = filter_is_set(&job->config->filter) ? &loader : nullptr};

    job->keyspace.clock_ms = job->inputs.clock.ms;

    const int rc = run_on_store(&pass, job, &job->keyspace, nullptr, err);
    if (pass.loader)
        loader_remove_unlisted(&loader);
    expiry_advance(&job->keyspace, job->inputs.clock.ms);
    return rc;
}

static int load_first_log(struct job *job, bool defers_value_filters,
                          struct error *err)
{
    struct inputs *inputs = &job->inputs;

    if (log_replay(inputs, inputs->items, &job->keyspace, err) < 0)
        return -1;
    for (size_t i = 0; i < job->keyspace.databases.count; i++)
        if (job->keyspace.databases.items[i]->number > inputs->highest_db)
            inputs->highest_db = job->keyspace.databases.items[i]->number;
    return prune_store(job, defers_value_filters, err);
}

/* --fields edits values, so what it keeps of the merged keys is copied. */
static int load_merged_and_project(struct job *job, const struct loader *loader,
                                   struct error *err)
{
    struct keyspace merged;
    struct loader merger = {.keyspace = &merged, .merge = loader->merge};
    struct loader copier = {.keyspace = loader->keyspace};

    keyspace_init(&merged, &job->inputs.metadata);

    int rc = read_inputs_from(&(struct pass){FROM_INPUTS, TO_STORE,
                                             .defers_value_filters = true,
                                             .loader = &merger},
                              job, 0, err);
    merged.clock_ms = job->inputs.clock.ms;
    if (rc == 0)
        rc = run_on_store(
            &(struct pass){FROM_REPLAY, TO_STORE, .loader = &copier}, job,
            &merged, nullptr, err);
    keyspace_release(&merged);
    return rc;
}

int pass_load(struct job *job, struct loader *loader, const struct input *input,
              bool skips_unused_keys, struct error *err)
{
    const struct inputs *inputs = &job->inputs;
    const bool edits_values = job->config->filter.field_globs.count > 0;
    const bool defers_value_filters = loader->merge != MERGE_REFUSE &&
                                      filter_reads_values(&job->config->filter);
    const bool starts_with_log = inputs->count > 0 &&
                                 inputs->items->context.info.is_log &&
                                 !skips_unused_keys && !edits_values;
    struct pass pass = {FROM_INPUTS,
                        TO_STORE,
                        .skips_unused_keys = skips_unused_keys,
                        .defers_value_filters = defers_value_filters,
                        .input = input,
                        .loader = loader};

    if (defers_value_filters && edits_values
            ? load_merged_and_project(job, loader, err) < 0
            : (starts_with_log &&
               load_first_log(job, defers_value_filters, err) < 0) ||
                  read_inputs_from(&pass, job, starts_with_log, err) < 0 ||
                  (defers_value_filters && prune_store(job, false, err) < 0))
        return -1;
    job->keyspace.clock_ms = inputs->clock.ms;
    job->keyspace.change_count = 0;
    return 0;
}

int pass_write_store(struct job *job, struct raw_value_cache *raw_values,
                     struct error *err)
{
    struct outputs *outputs = &job->outputs;

    outputs->clock_ms = job->keyspace.clock_ms;
    outputs->thresholds = job->keyspace.thresholds;
    outputs->checks = (struct run_checks){true, true};
    if (outputs_have_schema_pass(outputs) &&
        (run_on_store(&(struct pass){FROM_STORE, TO_SCHEMA}, job,
                      &job->keyspace, nullptr, err) < 0 ||
         outputs_end_schema(outputs, err) < 0))
        return -1;
    return run_on_store(&(struct pass){FROM_STORE, TO_OUTPUTS}, job,
                        &job->keyspace, raw_values, err);
}
