#include "config.h"

#include "engine/log_replay.h"

#include "base/amount.h"
#include "base/number.h"
#include "base/quote.h"
#include "codec/version.h"
#include "commands/replay.h"
#include "engine/file_source.h"
#include "engine/loader.h"
#include "engine/log_timeline.h"
#include "formats/resp/manifest.h"
#include "operators/assemble.h"

#include <inttypes.h>

struct replayer {
    struct inputs *inputs;
    struct input *input;
    struct log_timeline timeline;
    struct replay *replay; /* both are null while only the times are sought */
    struct log_visitor *visitor;
    struct logged_command current;
    bool has_more_files;
};

struct command_reader log_open_commands(struct source *source,
                                        const struct format *format)
{
    return (struct command_reader){
        .source = source,
        .syntax = format_has(format, FORMAT_TEXT) ? SYNTAX_LINES : SYNTAX_RESP,
        .accepts_arguments = replay_accepts_arguments};
}

static int load_snapshot(const struct replayer *replayer,
                         const struct format *format,
                         struct reader_context *file, struct error *err)
{
    struct inputs *inputs = replayer->inputs;
    struct pipeline pipeline = {.config = inputs->config, .pool = inputs->pool};
    struct read_targets targets = {
        .clock = &inputs->clock,
        .notice =
            inputs->is_first_pass ? nullptr : inputs->config->observer->warn,
        .is_damaged = &inputs->is_damaged};
    struct loader loader = {.merge = inputs->config->salvage ? MERGE_FIRST
                                                             : MERGE_REFUSE};

    if (replayer->replay) {
        loader.keyspace = replayer->replay->session.keyspace;
        targets.metadata = loader.keyspace->dump_metadata;
        pipeline_add_operator(&pipeline, assemble_operator_new(PARTS_NEVER));
        pipeline_add_operator(&pipeline, loader_operator_new(&loader));
    }

    const int rc = file_source_read(&pipeline, format, file, &targets, err);
    pipeline_release(&pipeline);
    return rc;
}

static int visit_command(struct replayer *replayer, struct command_args args,
                         struct error *err)
{
    int64_t db = 0;

    if (args.argc == 2 && str_is(args.argv[0], "select") &&
        number_parse_int(args.argv[1], &db))
        replayer->current.db = (uint32_t)db;
    replayer->current.time_ms = replayer->timeline.timestamp_ms;
    replayer->current.args = args;
    return replayer->visitor->visit(replayer->visitor, &replayer->current, err);
}

static void prepare_replay(const struct replayer *replayer,
                           const struct command_batch *batch)
{
    const struct input_info *info = &replayer->input->context.info;
    struct session *session = &replayer->replay->session;

    /* Redis 7.0 brought the manifest and #TS lines. */
    session->is_before_redis_7 = info->is_aof && !info->is_manifest &&
                                 info->rdb_version < RDB_SINCE_LISTPACK &&
                                 replayer->timeline.timestamp_ms == NO_TIME;
    session->keyspace->suspends_expiry = replayer->timeline.is_server_log;
    session->keyspace->clock_ms =
        log_timeline_get_replay_clock(&replayer->timeline);
    session_expect(session, batch->commands, batch->count);
}

static void report_damage(const struct replayer *replayer, const char *text)
{
    replayer->inputs->is_damaged = true;
    if (!replayer->inputs->is_first_pass)
        replayer->inputs->config->observer->warn("%s", text);
}

/* -k is for the mistakes in a file that someone typed, and --salvage for any
 * damage. */
static bool can_go_on(const struct replayer *replayer, const struct error *err)
{
    const struct run_config *config = replayer->inputs->config;

    return err->kind == ERROR_MALFORMED && !replayer->input->is_replaced &&
           (config->salvage ||
            (config->keep_going &&
             format_has(replayer->input->format, FORMAT_TEXT)));
}

/* Returns 1 if the replay goes on after the faulty item, or -1. */
static int skip_faulty_item(const struct replayer *replayer,
                            struct command_reader *reader,
                            const struct error *err)
{
    const bool is_resp = reader->syntax == SYNTAX_RESP;
    struct buf notice = {};

    if (!reader->is_item_faulty || !can_go_on(replayer, err) ||
        (is_resp && !command_reader_skip_damage(reader)))
        return -1;
    reader_describe_skip(&notice, err, reader->item_offset, reader->source,
                         replayer->inputs->config->salvage);
    if (replayer->replay && replayer->replay->session.in_transaction) {
        replayer->replay->session.in_transaction = false;
        buf_put_text(&notice, "; dropped the commands since MULTI");
    }
    report_damage(replayer, buf_text(&notice));
    buf_release(&notice);
    return 1;
}

/* Returns 1, 0 once --stop-before applies, or -1. */
static int replay_batch(struct replayer *replayer,
                        const struct command_batch *batch, struct error *err)
{
    if (replayer->replay)
        prepare_replay(replayer, batch);
    for (size_t i = 0; i < batch->count; i++) {
        replayer->timeline.is_stopped =
            ++replayer->current.index == replayer->inputs->config->stop_index;
        if (replayer->timeline.is_stopped)
            return 0;
        if (replayer->replay &&
            replay_command(replayer->replay, batch->commands[i], err) < 0) {
            error_at_location(err, batch->locations[i]);
            if (!can_go_on(replayer, err))
                return -1;
            report_damage(replayer, err->text);
        }
        if (replayer->visitor &&
            visit_command(replayer, batch->commands[i], err) < 0)
            return -1;
    }
    return 1;
}

/* A server drops what a crash has left incomplete at the very end of its log.
 */
static int end_commands(struct replayer *replayer,
                        const struct command_reader *reader, struct error *err)
{
    const struct source *source = reader->source;
    const bool ends_transaction =
        !replayer->replay || replay_end_file(replayer->replay);
    const bool is_from_server =
        replayer->input->context.info.is_aof ||
        str_ends_with(str_from(source->name), STR(".aof"));

    replayer->current.db = 0;
    if (ends_transaction && !reader->is_cut_short)
        return 0;
    if (replayer->timeline.is_stopped) {
        replayer->inputs->config->observer->inform(
            "%s: the replay stops inside a transaction, so none of that is "
            "applied",
            source->name);
        return 0;
    }
    if (is_from_server && !replayer->has_more_files) {
        if (!replayer->inputs->is_first_pass)
            replayer->inputs->config->observer->warn(
                "%s: dropped an incomplete %s at the end, as a server does",
                source->name, ends_transaction ? "command" : "transaction");
        return 0;
    }
    if (reader->is_cut_short)
        return -1;
    error_describe(err, ERROR_MALFORMED, "the log ends inside MULTI");
    return reader->syntax == SYNTAX_RESP
               ? error_at_offset(err, source->name, source_offset(source))
               : error_at_line(err, source->name, reader->line);
}

static int replay_commands(struct replayer *replayer, struct source *source,
                           struct error *err)
{
    struct command_reader reader =
        log_open_commands(source, replayer->input->format);
    struct input_info *info = &replayer->input->context.info;
    struct command_batch batch;
    int rc = 0;

    reader.refuses_zero_runs = replayer->inputs->config->salvage;
    do {
        rc = command_reader_next(&reader, -1, &batch, err);
        if (rc < 0)
            rc = skip_faulty_item(replayer, &reader, err);
        if (!log_timeline_advance(&replayer->timeline, &reader, batch.count)) {
            reader.is_cut_short = false;
            rc = 0;
        }
        if (rc > 0)
            rc = replay_batch(replayer, &batch, err);
        replayer->inputs->config->observer->update_progress(
            source->file_bytes_read);
    } while (rc > 0);
    info->has_commands |= source_offset(source) > 0;
    info->is_aof |= reader.has_timestamp;
    info->has_comments |= reader.has_comments;
    if (rc == 0 || reader.is_cut_short)
        rc = end_commands(replayer, &reader, err);
    command_reader_release(&reader);
    return rc;
}

static int replay_file(struct replayer *replayer, struct reader_context *file,
                       struct error *err)
{
    log_timeline_begin_file(&replayer->timeline, file);
    if (file->info.rdb_version != 0) {
        if (load_snapshot(replayer, replayer->input->format, file, err) < 0)
            return -1;
        if (!file->info.has_commands)
            return 0;
        file->info.is_aof = true;
    }
    return replay_commands(replayer, file->source, err);
}

static int replay_listed_file(struct replayer *replayer, const char *path,
                              struct error *err)
{
    struct input_info *info = &replayer->input->context.info;
    struct reader_context file = replayer->input->context;

    file.info = (struct input_info){.recorded_ms = NO_TIME};
    file.source = source_open(path, err);

    const int rc =
        !file.source || source_decompress(file.source, err) < 0 ||
                format_rewind(&file, replayer->input->format, err) < 0 ||
                replayer->input->format->probe(&file, err) < 0
            ? -1
            : replay_file(replayer, &file, err);
    source_free(file.source);
    if (file.info.rdb_version != 0) {
        info->rdb_version = file.info.rdb_version;
        memcpy(info->server, file.info.server, sizeof info->server);
    }
    return rc;
}

static int replay_manifest(struct replayer *replayer, struct error *err)
{
    struct buf paths = {};
    int rc = manifest_read_paths(replayer->input->context.source, &paths, err);

    replayer->timeline.is_server_log = true;
    for (struct str rest = buf_str(&paths);
         rc == 0 && rest.len > 0 && !replayer->timeline.is_stopped;) {
        const char *path = str_cut(&rest, '\0').ptr;

        replayer->has_more_files = rest.len > 0;
        rc = replay_listed_file(replayer, path, err);
    }
    buf_release(&paths);
    return rc;
}

static int read_log(struct replayer *replayer, struct error *err)
{
    struct inputs *inputs = replayer->inputs;
    struct input *input = replayer->input;

    if (log_timeline_init(&replayer->timeline, &inputs->clock,
                          inputs->config->has_now, err) < 0 ||
        inputs_begin_read(inputs, input, err) < 0)
        return -1;

    int rc = input->context.info.is_manifest
                 ? replay_manifest(replayer, err)
                 : replay_file(replayer, &input->context, err);
    if (rc == 0)
        rc = log_timeline_check_stop(&replayer->timeline, &input->context,
                                     inputs->config->observer->warn, err);
    if (rc == 0 && !replayer->timeline.is_stopped &&
        inputs->config->stop_index != 0)
        rc = error_refused(
            err,
            "%s: --stop-before %" PRIu64 " is after the last command, %" PRIu64,
            input->name, inputs->config->stop_index, replayer->current.index);
    if (inputs_end_read(inputs, input, rc, err) < 0)
        return -1;
    input->context.info.is_verified = true;
    return clock_start_resolve(&inputs->clock,
                               log_timeline_get_time(&replayer->timeline), err);
}

/* A time such as -1h counts from the end of the log, so that is found first. */
static int resolve_relative_clock(struct inputs *inputs, struct input *input,
                                  struct error *err)
{
    if (inputs->clock.is_resolved || inputs->config->now.ms >= 0)
        return 0;
    inputs_set_rewindable(inputs, true);
    inputs->is_first_pass = true;
    const int rc =
        read_log(&(struct replayer){.inputs = inputs, .input = input}, err);
    inputs->is_first_pass = false;
    return rc;
}

int log_visit(struct inputs *inputs, struct input *input,
              struct log_visitor *visitor, struct error *err)
{
    return resolve_relative_clock(inputs, input, err) < 0
               ? -1
               : read_log(&(struct replayer){inputs, input, .visitor = visitor},
                          err);
}

static void report_skipped(const struct inputs *inputs,
                           const struct input *input,
                           const struct replay *replay)
{
    constexpr size_t max_name_count = 10;
    struct buf names = {};

    for (size_t i = 0;
         i < replay->skipped_names.members.count && i < max_name_count; i++)
        buf_printf(&names, "%s%s", i > 0 ? ", " : "",
                   quote(replay->skipped_names.members.items[i]).text);
    inputs->config->observer->warn(
        "%s: skipped %" PRIu64 " command%s without data to store: %s",
        input->name, replay->skipped_count, plural(replay->skipped_count),
        buf_text(&names));
    buf_release(&names);
}

int log_replay(struct inputs *inputs, struct input *input,
               struct keyspace *keyspace, struct error *err)
{
    struct replay replay;
    struct replayer replayer = {inputs, input, .replay = &replay};

    if (resolve_relative_clock(inputs, input, err) < 0)
        return -1;
    replay_init(&replay, keyspace, inputs->clock.system_ms);
    replay.session.requires_matches =
        run_config_requires_matches(inputs->config);

    const int rc = read_log(&replayer, err);
    if (rc == 0 && replay.conflicts > 0)
        inputs->config->observer->warn(
            "%s: %" PRIu64
            " command%s had no effect, as in a server; the first was %s",
            input->name, replay.conflicts, plural(replay.conflicts),
            buf_text(&replay.first_conflict));
    if (rc == 0 && replay.skipped_count > 0)
        report_skipped(inputs, input, &replay);
    if (!replayer.timeline.is_server_log)
        stale_ttl_merge(&inputs->stale_ttl, &replay.session.stale_ttl);
    inputs->expired.keys += keyspace->expired_on_write.keys;
    inputs->expired.fields += keyspace->expired_on_write.fields;
    replay_release(&replay);
    keyspace->clock_ms = inputs->clock.ms;
    return rc;
}
