#include "config.h"

#include "engine/compare.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/str.h"
#include "engine/dump_output.h"
#include "engine/passes.h"
#include "engine/run_config.h"
#include "engine/terminal.h"
#include "expr/filter.h"
#include "formats/format.h"
#include "formats/reply_writer.h"
#include "formats/resp/command_write.h"
#include "io/sink.h"
#include "model/change.h"
#include "model/clock.h"
#include "model/dump_metadata.h"
#include "model/record.h"
#include "model/reply.h"
#include "operators/diff/change_list.h"
#include "operators/diff/diff.h"

/* Writes changes as commands, as a list, or with -q not at all. */
struct patch {
    struct change_consumer changes;
    uint64_t count;
    struct dump_output commands;
    struct run_checks checks;
    struct dump_metadata no_metadata;
    notice_fn *inform;
    struct sink *sink;
    struct reply_writer *list;
    bool in_lines; /* the items of the list stand on their own */
    struct reply reply;
    int64_t stale_ms;
    uint64_t stale_count; /* of changed keys with a TTL before that */
};

static int put_change(struct change_consumer *consumer,
                      const struct change *change, struct error *err)
{
    struct patch *patch = CONTAINER_OF(consumer, struct patch, changes);

    patch->count++;
    if (patch->commands.writer) {
        patch->stale_count +=
            change->after && record_find_passed_expiry(
                                 change->after, patch->stale_ms) != NO_EXPIRY;
        return command_writer_put_change(patch->commands.writer, change, err);
    }
    if (!patch->list)
        return 0;
    change_list_add(&patch->reply, change);
    if (!patch->in_lines)
        return reply_send_early(&patch->reply, &patch->list->consumer, err);

    const int rc =
        patch->list->consumer.put(&patch->list->consumer, &patch->reply, err);

    reply_clear(&patch->reply);
    return rc;
}

static int patch_open(struct patch *patch, struct inputs *inputs,
                      struct error *err)
{
    const struct run_config *config = inputs->config;
    const struct format *format =
        config->to ? config->to : format_named(STR("commands"));

    if (!format_has(format, FORMAT_COMMANDS) &&
        !format_has(format, FORMAT_TREES))
        return error_usage(
            err, "--diff writes commands, resp, json, jsonl or yaml, not %s",
            format->name);
    if (config->quiet)
        return 0;

    struct sink *sink = terminal_sink_new(config, format, err);

    if (format_has(format, FORMAT_COMMANDS)) {
        patch->commands.checks = &patch->checks;
        patch->commands.key_metadata = &patch->no_metadata;
        dump_output_open(&patch->commands, format, sink, inputs,
                         &inputs->clock.ms);
        /* Text is for reading too, so a TTL in the past is only a notice. */
        if (format_has(format, FORMAT_TEXT)) {
            patch->stale_ms = patch->commands.context.stale_ms;
            patch->commands.context.stale_ms = NO_TIME;
        }
    } else {
        patch->sink = sink;
        patch->list = format->new_reply_writer(sink);
        patch->in_lines = format_has(format, FORMAT_LINES);
        if (!patch->in_lines)
            reply_open(&patch->reply, REPLY_ARRAY);
    }
    return 0;
}

static int patch_finish(struct patch *patch, struct error *err)
{
    if (patch->list) {
        if (!patch->in_lines)
            reply_close(&patch->reply);
        if (patch->list->consumer.put(&patch->list->consumer, &patch->reply,
                                      err) < 0)
            return -1;
        return sink_finish(patch->sink, err);
    }
    if (dump_output_finish(&patch->commands, err) < 0)
        return -1;
    dump_output_report_losses(&patch->commands);
    if (patch->stale_count > 0)
        patch->inform("%" PRIu64 " changed key%s a TTL that has already "
                      "ended in system time",
                      patch->stale_count,
                      patch->stale_count == 1 ? " has" : "s have");
    return 0;
}

static void patch_release(struct patch *patch)
{
    dump_output_release(&patch->commands);
    reply_writer_free(patch->list);
    sink_free(patch->sink);
    reply_release(&patch->reply);
}

/*
 * Reports the metadata of `these` that `others` lacks or, if asked, has
 * changed.
 */
static uint64_t report_metadata(const struct dump_metadata *these,
                                struct dump_metadata *others, bool changed_too,
                                notice_fn *inform)
{
    uint64_t count = 0;

    for (size_t i = 0; i < these->list.count; i++) {
        const struct metadata_item *item = &these->list.items[i];
        const struct metadata_item *other =
            dump_metadata_find(others, item->kind, item->db, item->name);

        if (!item->bytes.ptr ||
            (other && (!changed_too || str_equal(other->bytes, item->bytes))))
            continue;
        inform("%s differs, which the output does not show",
               metadata_item_describe(item).text);
        count++;
    }
    return count;
}

static int read_old_dump(struct job *job, struct diff *diff,
                         struct dump_metadata *metadata,
                         struct run_checks *checks, struct error *err)
{
    struct pass pass = {FROM_INPUTS, TO_DIFF, .input = &job->inputs.items[1],
                        .diff = &diff->old_records, .diff_metadata = metadata};

    checks->is_input_verified = inputs_are_verified(&job->inputs);
    return pass_read_inputs(&pass, job, err);
}

int compare_run(struct job *job, struct error *err)
{
    struct inputs *inputs = &job->inputs;
    struct patch patch = {.changes.put = put_change,
                          .checks.is_matched = true,
                          .inform = job->config->observer->inform,
                          .stale_ms = NO_TIME};
    struct loader loader = {.keyspace = &job->keyspace, .keeps_encoded = true};
    struct dump_metadata old_metadata = {};
    struct diff diff;

    if (job->config->verbose)
        job->config->observer->warn("plan: load NEW, then stream OLD past it");
    diff_init(&diff, &job->keyspace, &patch.changes);

    const bool has_failed =
        patch_open(&patch, inputs, err) < 0 ||
        pass_load(job, &loader, inputs->items, false, err) < 0 ||
        inputs_verify(inputs, err) < 0 ||
        read_old_dump(job, &diff, &old_metadata, &patch.checks, err) < 0 ||
        diff_finish(&diff, err) < 0 || patch_finish(&patch, err) < 0;
    if (!has_failed && !filter_is_set(&job->config->filter))
        patch.count += report_metadata(&inputs->metadata, &old_metadata, true,
                                       patch.inform) +
                       report_metadata(&old_metadata, &inputs->metadata, false,
                                       patch.inform);
    job->has_differences = patch.count > 0;
    diff_release(&diff);
    patch_release(&patch);
    dump_metadata_release(&old_metadata);
    return has_failed ? -1 : 0;
}
