#include "config.h"

#include "engine/outputs.h"

#include <unistd.h>

#include "base/alloc.h"
#include "base/str.h"
#include "engine/overwrite.h"
#include "engine/run_config.h"
#include "engine/terminal.h"
#include "formats/reader_context.h"
#include "formats/replies.h"
#include "formats/writer_context.h"
#include "io/outfile.h"
#include "model/clock.h"
#include "model/reply.h"

static int open_printed_dump(struct outputs *outputs, struct error *err)
{
    const struct format *format = outputs->format;

    if (!format->new_dump_writer)
        return error_usage(err,
                           "%s is a reply format; give a command, or "
                           "choose another format",
                           format->name);

    struct sink *sink = terminal_sink_new(outputs->inputs->config, format, err);

    if (!sink)
        return -1;
    dump_output_open(&outputs->printed, format, sink, outputs->inputs,
                     &outputs->clock_ms);
    return 0;
}

static int open_stats(struct outputs *outputs, struct error *err)
{
    const struct run_config *config = outputs->inputs->config;

    if (!config->to && isatty(STDOUT_FILENO))
        outputs->format = format_named(STR("text"));
    if (!format_has(outputs->format, FORMAT_PAGE) &&
        !format_has(outputs->format, FORMAT_TREES))
        return error_usage(err, "--stats writes text, json or yaml, not %s",
                           outputs->format->name);
    outputs->terminal = format_has(outputs->format, FORMAT_PAGE)
                            ? terminal_page_sink_new(config)
                            : terminal_sink_new(config, outputs->format, err);
    outputs->stats = stats_new(&outputs->clock_ms, &outputs->thresholds);
    return 0;
}

struct reply_writer *outputs_new_reply_writer(const struct outputs *outputs,
                                              struct sink *sink)
{
    const enum raw_mode raw = outputs->inputs->config->raw;

    if (raw == RAW_OFF)
        return outputs->format->new_reply_writer(sink);
    return raw == RAW_NUL ? raw0_reply_writer_new(sink)
                          : raw_reply_writer_new(sink);
}

static int open_replies(struct outputs *outputs, struct error *err)
{
    const struct run_config *config = outputs->inputs->config;

    /* Then --to has named the format of the saved file. */
    if (!outputs->format->new_reply_writer && config->save_path)
        outputs->format = format_named(STR("json"));
    if (!outputs->format->new_reply_writer)
        return error_usage(
            err, "%s is a dump format; %s", outputs->format->name,
            config->history ? "--history prints rows, as in -t csv"
                            : "to print the resulting dump, add -d");
    if (config->quiet)
        return 0;
    outputs->terminal = terminal_sink_new(
        config, config->raw == RAW_OFF ? outputs->format : NULL, err);
    outputs->replies = outputs_new_reply_writer(outputs, outputs->terminal);
    return 0;
}

static int open_screen(struct outputs *outputs, enum row_display rows,
                       struct error *err)
{
    const struct run_config *config = outputs->inputs->config;

    if (config->stats)
        return open_stats(outputs, err);
    if (rows != ROWS_NONE && !config->to && config->raw == RAW_OFF &&
        !config->dump && !config->quiet && isatty(STDOUT_FILENO)) {
        if (rows == ROWS_IN_TEXT)
            outputs->format = format_named(STR("text"));
        else
            outputs->tables =
                text_reply_writer_new(terminal_sink_new(config, nullptr, err));
    }
    if ((run_config_has_commands(config) || config->history) && !config->dump)
        return open_replies(outputs, err);
    return config->dump || !config->save_path ? open_printed_dump(outputs, err)
                                              : 0;
}

static int check_overwrite(const struct inputs *inputs, struct error *err)
{
    for (size_t i = 0; i < inputs->count; i++)
        if (inputs->items[i].is_replaced)
            return overwrite_check(inputs->config, &inputs->items[i].context,
                                   err);
    return 0;
}

int outputs_open(struct outputs *outputs, struct inputs *inputs,
                 enum row_display rows, struct error *err)
{
    const struct run_config *config = inputs->config;

    *outputs = (struct outputs){
        .inputs = inputs,
        .printed = {.checks = &outputs->checks,
                    .key_metadata = &outputs->key_metadata},
        .saved = {.checks = &outputs->checks,
                  .key_metadata = &outputs->key_metadata},
        .key_metadata.merge = MERGE_FIRST,
        .thresholds = DEFAULT_THRESHOLDS,
        .format = config->to ? config->to : format_named(STR("json")),
    };
    if (open_screen(outputs, rows, err) < 0)
        return -1;
    if (!config->save_path)
        return 0;
    return check_overwrite(inputs, err) < 0
               ? -1
               : dump_output_open_file(&outputs->saved, inputs,
                                       &outputs->clock_ms, err);
}

void outputs_release(struct outputs *outputs)
{
    struct sink *table_sink =
        outputs->tables ? outputs->tables->destination : nullptr;

    reply_writer_free(outputs->tables);
    sink_free(table_sink);
    reply_writer_free(outputs->replies);
    sink_free(outputs->terminal);
    stats_free(outputs->stats);
    dump_metadata_release(&outputs->key_metadata);
    dump_output_release(&outputs->printed);
    dump_output_release(&outputs->saved);
}

bool outputs_need_schema(const struct outputs *outputs)
{
    return (outputs->printed.writer && outputs->printed.writer->needs_schema) ||
           (outputs->saved.writer && outputs->saved.writer->needs_schema);
}

static bool has_format(const struct dump_output *out, enum format_flag flag)
{
    return out->writer && format_has(out->format, flag);
}

bool outputs_write_rdb(const struct outputs *outputs)
{
    return has_format(&outputs->printed, FORMAT_BINARY) ||
           has_format(&outputs->saved, FORMAT_BINARY);
}

bool outputs_write_text(const struct outputs *outputs)
{
    return has_format(&outputs->printed, FORMAT_ROWS) ||
           has_format(&outputs->saved, FORMAT_ROWS);
}

enum record_parts outputs_get_allowed_parts(const struct outputs *outputs)
{
    const enum record_parts printed =
        outputs->printed.writer ? outputs->printed.writer->parts : PARTS_ALWAYS;
    const enum record_parts saved =
        outputs->saved.writer ? outputs->saved.writer->parts : PARTS_ALWAYS;

    return printed < saved ? printed : saved;
}

bool outputs_print_early(const struct outputs *outputs)
{
    return outputs->replies || outputs->printed.writer ||
           (outputs->saved.file && outfile_is_direct(outputs->saved.file));
}

void outputs_allow_stale(struct outputs *outputs)
{
    outputs->printed.context.stale_ms = outputs->saved.context.stale_ms =
        NO_TIME;
}

/* Commands can carry a key's metadata only if it is known by then. */
static void refuse_late_metadata(struct dump_output *out,
                                 const struct metadata_item *item)
{
    if (out->context.is_commands &&
        writer_context_holds_metadata(&out->context, item))
        writer_context_add_loss(
            &out->context, LOSS_LATE_METADATA,
            &(struct record){.db = item->db, .key = item->name});
}

void outputs_add_late_metadata(struct outputs *outputs)
{
    const struct dump_metadata *items = &outputs->inputs->metadata;

    for (size_t i = 0; i < items->list.count; i++) {
        const struct metadata_item *item = &items->list.items[i];

        if (item->kind != METADATA_KEY_METADATA || !item->bytes.ptr)
            continue;
        dump_metadata_set_key_metadata(&outputs->key_metadata, item->db,
                                       item->name, item->bytes);
        if (!outputs->has_schema) {
            refuse_late_metadata(&outputs->printed, item);
            refuse_late_metadata(&outputs->saved, item);
        }
    }
}

static int end_schema(struct dump_output *out, struct error *err)
{
    if (!dump_output_has_schema_pass(out))
        return 0;
    return out->writer->end_schema
               ? out->writer->end_schema(out->writer, err)
               : writer_context_check_losses(&out->context, err);
}

int outputs_end_schema(struct outputs *outputs, struct error *err)
{
    outputs->has_schema = true;
    return end_schema(&outputs->saved, err) < 0
               ? -1
               : end_schema(&outputs->printed, err);
}

void outputs_reset_schema(struct outputs *outputs)
{
    outputs->has_schema = false;
    dump_metadata_remove_all(&outputs->key_metadata, METADATA_KEY_METADATA);
    dump_output_reset(&outputs->printed);
    dump_output_reset(&outputs->saved);
}

void outputs_abandon(struct outputs *outputs, bool has_replies)
{
    struct sink *dump = outputs->printed.context.sink;
    struct error unused; /* the first failure is the one to report */

    if (outputs->replies && (has_replies || outputs->terminal->has_flushed))
        sink_flush(outputs->terminal, &unused);
    if (dump && dump->has_flushed)
        sink_flush(dump, &unused);
}

/* Printed text is for reading, and commands have a stricter check. */
static void note_stale_ttl(struct dump_output *out,
                           const struct stale_ttl *stale)
{
    if (stale->expire_at_ms == 0 || !out->writer ||
        out->context.stale_ms == NO_TIME || out->context.is_commands ||
        (!out->file && !out->context.version))
        return;
    out->context.losses.past_ttl_ms = stale->expire_at_ms;
    loss_report_add(&out->context.losses, LOSS_STALE_TTL, false, stale->key);
}

int outputs_flush_replies(struct outputs *outputs, struct error *err)
{
    if (outputs->tables && sink_flush(outputs->tables->destination, err) < 0)
        return -1;
    return outputs->replies ? sink_flush(outputs->terminal, err) : 0;
}

int outputs_select_writer(struct outputs *outputs,
                          const struct command *command,
                          struct reply_consumer **consumer, struct error *err)
{
    *consumer = &(command && command_has(command, COMMAND_RETURNS_ROWS)
                      ? outputs->tables
                      : outputs->replies)
                     ->consumer;
    return outputs_flush_replies(outputs, err);
}

static int write_stats(struct outputs *outputs, struct error *err)
{
    const struct inputs *inputs = outputs->inputs;
    struct stats *stats = outputs->stats;
    struct reply reply = {0};

    if (inputs->count > 0) {
        const struct input_info *info = &inputs->items->context.info;

        stats->format = inputs->items->format->name;
        stats->server = *info->server ? info->server : NULL;
        stats->rdb_version = info->rdb_version;
    }
    stats_finish(stats);
    if (format_has(outputs->format, FORMAT_PAGE)) {
        stats_page(stats, terminal_has_color(inputs->config),
                   &outputs->terminal->buf);
        return 0;
    }

    struct reply_writer *writer =
        outputs_new_reply_writer(outputs, outputs->terminal);

    stats_reply(stats, &reply);

    const int rc = writer->consumer.put(&writer->consumer, &reply, err);

    reply_writer_free(writer);
    reply_release(&reply);
    return rc;
}

int outputs_finish(struct outputs *outputs, struct error *err)
{
    note_stale_ttl(&outputs->saved, &outputs->inputs->stale_ttl);
    note_stale_ttl(&outputs->printed, &outputs->inputs->stale_ttl);
    if (check_overwrite(outputs->inputs, err) < 0 ||
        dump_output_finish(&outputs->saved, err) < 0 ||
        dump_output_finish(&outputs->printed, err) < 0 ||
        (outputs->stats && write_stats(outputs, err) < 0) ||
        (outputs->tables && outputs_flush_replies(outputs, err) < 0) ||
        (outputs->terminal && sink_finish(outputs->terminal, err) < 0) ||
        (outputs->saved.file && outfile_commit(outputs->saved.file, err) < 0))
        return -1;
    dump_output_report_losses(&outputs->printed);
    dump_output_report_losses(&outputs->saved);
    return 0;
}
