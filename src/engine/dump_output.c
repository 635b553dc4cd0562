#include "config.h"

#include "engine/dump_output.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/quote.h"
#include "base/str.h"
#include "engine/run_config.h"
#include "expr/filter.h"
#include "io/compress.h"
#include "io/compression.h"
#include "io/gate.h"
#include "io/outfile.h"
#include "model/clock.h"

/* A server runs commands as they arrive, so they must not be taken back. */
static bool is_deliverable(const void *context)
{
    const struct dump_output *out = context;

    return out->checks->is_matched && !out->context.is_inside_edited_key &&
           (!out->context.is_commands ||
            (out->checks->is_input_verified && !out->context.is_for_cluster));
}

void dump_output_open(struct dump_output *out, const struct format *format,
                      struct sink *sink, struct inputs *inputs,
                      const int64_t *clock_ms)
{
    const struct run_config *config = inputs->config;

    out->format = format;
    out->observer = config->observer;
    out->context = (struct writer_context){
        .sink = out->file && !outfile_is_direct(out->file)
                    ? sink
                    : gate_sink_new(is_deliverable, out, sink),
        .is_patch = config->diff,
        .is_for_cluster = config->filter.has_slots && !config->filter.has_db,
        .drops_modules = config->filter.only_hashes ||
                         (config->lossy && config->target_version),
        .losses.lists_all_names = config->verbose,
        .clock_ms = clock_ms,
        .dump_metadata = &inputs->metadata,
        .key_metadata = out->key_metadata,
        .filtered = filter_is_set(&config->filter) || config->diff,
        .target_version = config->target_version,
        .input_version =
            inputs->count > 0 ? inputs->items->context.info.rdb_version : 0,
        .inputs_are_rdb = inputs_are_rdb(inputs),
        .existing = config->existing,
        .stale_ms = config->has_now ? NO_TIME : inputs->clock.system_ms,
        .lossy = config->lossy,
        .filter = &config->filter,
    };
    out->writer = format->new_dump_writer(&out->context);
}

static const struct format *format_to_save(const struct inputs *inputs)
{
    const struct run_config *config = inputs->config;
    const struct format *named = format_of_path(config->save_path);

    if (named && !config->in_place)
        return named;
    if (config->to && config->to->new_dump_writer && !config->in_place)
        return config->to;
    return inputs->count > 0 ? inputs->items->format
                             : format_named(STR("json"));
}

int dump_output_open_file(struct dump_output *out, struct inputs *inputs,
                          const int64_t *clock_ms, struct error *err)
{
    const struct run_config *config = inputs->config;
    struct str path = str_from(config->save_path);
    const enum compression compression =
        config->in_place ? inputs->items->context.source->compression
                         : compression_of_path(&path);

    out->file =
        outfile_open(config->save_path, &inputs->files, inputs->pool, err);
    if (!out->file)
        return -1;
    dump_output_open(out, format_to_save(inputs),
                     compress_sink_new(compression, inputs->pool,
                                       outfile_sink_new(out->file)),
                     inputs, clock_ms);
    if (config->in_place)
        out->context.like = &inputs->items->context.info;
    return 0;
}

void dump_output_reset(struct dump_output *out)
{
    if (!out->writer)
        return;
    out->writer->free(out->writer);
    loss_report_release(&out->context.losses);
    out->writer = out->format->new_dump_writer(&out->context);
}

int dump_output_finish(struct dump_output *out, struct error *err)
{
    if (!out->writer)
        return 0;
    if (out->writer->finish(out->writer, err) < 0 ||
        writer_context_check_losses(&out->context, err) < 0)
        return -1;
    return sink_finish(out->context.sink, err);
}

void dump_output_report_losses(const struct dump_output *out)
{
    const struct writer_context *context = &out->context;
    const struct strset *modules = &context->losses.modules;

    if (!out->writer)
        return;
    loss_report_print(&context->losses, out->file || context->lossy
                                            ? out->observer->warn
                                            : out->observer->inform);
    for (size_t i = 0; context->target_version && i < modules->members.count;
         i++)
        out->observer->warn(
            "the target server needs the module that defines the type "
            "%s; --lossy drops its data",
            quote(modules->members.items[i]).text);
}

void dump_output_release(struct dump_output *out)
{
    if (out->writer)
        out->writer->free(out->writer);
    writer_context_release(&out->context);
    sink_free(out->context.sink);
    outfile_free(out->file);
}
