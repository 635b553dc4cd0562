#include "config.h"

#include "engine/inputs.h"

#include "codec/file_checksum.h"
#include "commands/replay.h"
#include "engine/file_source.h"
#include "engine/overwrite.h"
#include "formats/resp/manifest.h"
#include "io/fd.h"

#include <stdlib.h>
#include <unistd.h>

static bool can_rewind(const struct input *input)
{
    return !input->context.source || source_can_rewind(input->context.source);
}

/* A pipe cannot be opened again, and a lock must be kept. */
static void close_if_possible(const struct inputs *inputs, struct input *input)
{
    if (input == inputs->items || input->is_replaced ||
        !S_ISREG(input->status.st_mode) || path_is_standard(input->path))
        return;
    source_free(input->context.source);
    input->context.source = nullptr;
}

int inputs_begin_read(const struct inputs *inputs, struct input *input,
                      struct error *err)
{
    const bool was_at_start = input->is_at_start && input->context.source;

    input->is_at_start = false;
    inputs->config->observer->begin_phase(
        inputs->is_first_pass ? "checking" : "reading",
        S_ISREG(input->status.st_mode) ? (uint64_t)input->status.st_size : 0,
        true);
    if (!input->context.source) {
        input->context.source = source_open(input->path, err);
        if (!input->context.source ||
            source_decompress(input->context.source, err) < 0)
            return -1;
        if (!file_is_same_version(&input->status,
                                  &input->context.source->status))
            return error_set(
                err, ERROR_SYSTEM,
                "%s: the file changed while it was being read; work on a copy",
                input->name);
    }
    return was_at_start ? 0
                        : format_rewind(&input->context, input->format, err);
}

static int fail_reading(struct inputs *inputs, const struct input *input,
                        const struct error *err)
{
    const struct input_info *info = &input->context.info;

    inputs->can_salvage = err->kind == ERROR_MALFORMED && !input->is_replaced &&
                          !inputs->config->salvage &&
                          (info->rdb_version != 0 || info->is_aof);
    return -1;
}

int inputs_end_read(struct inputs *inputs, struct input *input, int result,
                    struct error *err)
{
    /* A change to the file explains any damage, and may hide some. */
    if (source_check_unchanged(input->context.source, err) < 0)
        return -1;
    close_if_possible(inputs, input);
    if (result < 0 &&
        (!inputs->config->salvage || err->kind != ERROR_MALFORMED))
        return fail_reading(inputs, input, err);
    if (result < 0 && !inputs->is_first_pass) {
        inputs->config->observer->warn("%s; kept every record before that",
                                       err->text);
        inputs->is_damaged = true;
    }
    return 0;
}

/* Reads an input for the side effects that `targets` has. */
static int scan_input(const struct inputs *inputs, struct input *input,
                      const struct read_targets *targets, struct error *err)
{
    struct pipeline pipeline = {.config = inputs->config, .pool = inputs->pool};
    const int rc = inputs_begin_read(inputs, input, err) < 0
                       ? -1
                       : file_source_read(&pipeline, input->format,
                                          &input->context, targets, err);

    pipeline_release(&pipeline);
    return rc;
}

/* If the checksum is not at the end, a scan finds the damage or the commands.
 */
static int verify_input(struct inputs *inputs, struct input *input,
                        struct error *err)
{
    struct input_info *info = &input->context.info;

    if (info->is_verified)
        return 0;

    const int is_valid =
        inputs_begin_read(inputs, input, err) < 0
            ? -1
            : file_checksum_verify(input->context.source, inputs->pool, err);
    if (is_valid < 0 ||
        (!is_valid &&
         scan_input(inputs, input,
                    &(struct read_targets){.clock = &inputs->clock}, err) < 0))
        return -1;
    info->is_verified = true;
    info->is_log =
        info->has_commands || format_has(input->format, FORMAT_COMMANDS);
    close_if_possible(inputs, input);
    return 0;
}

static void add_manifest_files(struct inputs *inputs, const struct input *input,
                               struct error *err)
{
    struct source *copy =
        source_from_memory(source_window(input->context.source), input->name);
    struct buf paths = {};

    /* A fault is reported when the manifest is replayed. */
    (void)!manifest_read_paths(copy, &paths, err);
    for (struct str rest = buf_str(&paths); rest.len > 0;)
        input_files_add_path(&inputs->files, FILE_LOG_PART,
                             str_cut(&rest, '\0').ptr);
    buf_release(&paths);
    source_free(copy);
}

static int open_source(struct inputs *inputs, struct input *input,
                       struct error *err)
{
    struct stat status;

    if (!path_is_standard(input->path) && stat(input->path, &status) == 0 &&
        !S_ISREG(status.st_mode)) {
        if (inputs->config->in_place)
            return error_usage(err, "%s: -i needs a regular file; use -o",
                               input->path);
        if (S_ISDIR(status.st_mode)) {
            input_files_add_path(&inputs->files, FILE_LOG_PART, input->path);
            if (manifest_find(input->path, &input->manifest_path, err) < 0)
                return -1;
            input->path = buf_text(&input->manifest_path);
            input->format = format_of_extension(STR("aof"));
        }
    }
    input->context.source = source_open(input->path, err);
    return input->context.source ? 0 : -1;
}

static int open_input(struct inputs *inputs, struct input *input, bool may_lock,
                      struct error *err)
{
    struct reader_context *context = &input->context;

    if (manifest_check_not_increment(input->path, err) < 0 ||
        open_source(inputs, input, err) < 0)
        return -1;

    const int is_replaced = overwrite_lock_input(
        inputs->config, input->path, may_lock, &context->source, err);
    if (is_replaced < 0)
        return -1;
    input->is_replaced = is_replaced;
    input->name = context->source->name;
    input->status = context->source->status;
    input->is_at_start = true;
    input_files_add_fd(&inputs->files, FILE_DUMP, context->source->fd);
    if (format_prepare(context, &input->format, err) < 0)
        return -1;
    input->is_compressed = context->source->compression != COMPRESSION_NONE;
    if (context->info.is_manifest)
        add_manifest_files(inputs, input, err);
    /* Does it only resemble a log? Damage is left for the reading to report. */
    if (context->info.is_log && !format_has(input->format, FORMAT_COMMANDS) &&
        can_rewind(input) && verify_input(inputs, input, err) < 0 &&
        err->kind != ERROR_MALFORMED)
        return -1;
    close_if_possible(inputs, input);
    return 0;
}

static void add_script_files(struct inputs *inputs)
{
    for (size_t i = 0; i < inputs->config->script_parts.count; i++) {
        const struct script_part *part = &inputs->config->script_parts.items[i];

        if (part->is_path && path_is_standard(part->text))
            input_files_add_fd(&inputs->files, FILE_SCRIPT, STDIN_FILENO);
        else if (part->is_path)
            input_files_add_path(&inputs->files, FILE_SCRIPT, part->text);
    }
}

/* A text dump or a log tells its time only as it is read. */
static int resolve_clock_if_known(struct inputs *inputs, struct error *err)
{
    if (inputs->count == 0 || inputs->config->has_row_key)
        return clock_start_resolve(&inputs->clock, NO_TIME, err);

    const struct input_info *info = &inputs->items->context.info;
    return info->rdb_version != 0 && !info->is_log
               ? clock_start_resolve(&inputs->clock, info->recorded_ms, err)
               : 0;
}

static size_t count_logs(const struct inputs *inputs)
{
    size_t count = 0;

    for (size_t i = 0; i < inputs->count; i++)
        count += inputs->items[i].context.info.is_log;
    return count;
}

int inputs_open(struct inputs *inputs, const struct run_config *config,
                struct thread_pool *pool, struct error *err)
{
    const size_t count = config->dumps.count;
    bool has_lock = false;

    *inputs =
        (struct inputs){.config = config,
                        .pool = pool,
                        .items = alloc_zeroed(count, sizeof *inputs->items),
                        .count = count,
                        .metadata.merge = config->merge};
    if (clock_start_init(&inputs->clock, config->now, moment_system_ms(), err) <
        0)
        return -1;
    for (size_t i = 0; i < count; i++) {
        inputs->items[i] = (struct input){
            .format = config->from,
            .context = {.row_key =
                            config->has_row_key ? &config->row_key : nullptr,
                        .row_db = config->filter.db,
                        .is_command = replay_knows,
                        .rejects_empty = config->diff && !config->from,
                        .salvages = config->salvage,
                        .merge = config->merge,
                        .chosen_dialect = config->dialect,
                        .batch_size = config->batch_size},
            /* A comparison is made at the clock of NEW, which is named last. */
            .path = config->dumps.items[config->diff ? count - 1 - i : i],
        };
        /* A second lock on one file would wait for the first. */
        if (open_input(inputs, &inputs->items[i], !has_lock, err) < 0)
            return -1;
        has_lock |= inputs->items[i].is_replaced;
    }
    add_script_files(inputs);
    if ((config->stop_index != 0 || config->history) && count_logs(inputs) != 1)
        return error_usage(
            err, "%s needs exactly one append-only file or dump of commands",
            config->history ? "--history" : "--stop-before");
    return resolve_clock_if_known(inputs, err);
}

void inputs_release(struct inputs *inputs)
{
    for (size_t i = 0; i < inputs->count; i++) {
        source_free(inputs->items[i].context.source);
        buf_release(&inputs->items[i].manifest_path);
    }
    free(inputs->items);
    free(inputs->files.items);
    dump_metadata_release(&inputs->metadata);
}

bool inputs_have_log(const struct inputs *inputs)
{
    return count_logs(inputs) > 0;
}

bool inputs_are_rdb(const struct inputs *inputs)
{
    for (size_t i = 0; i < inputs->count; i++)
        if (inputs->items[i].context.info.rdb_version == 0)
            return false;
    return !inputs_have_log(inputs);
}

bool inputs_can_rewind(const struct inputs *inputs)
{
    for (size_t i = 0; i < inputs->count; i++)
        if (!can_rewind(&inputs->items[i]))
            return false;
    return true;
}

bool inputs_are_verified(const struct inputs *inputs)
{
    for (size_t i = 0; i < inputs->count; i++) {
        const struct input *input = &inputs->items[i];

        if (!input->context.info.is_verified &&
            (input->context.info.rdb_version != 0 || input->is_compressed))
            return false;
    }
    return true;
}

void inputs_set_rewindable(struct inputs *inputs, bool is_rewindable)
{
    for (size_t i = 0; i < inputs->count; i++)
        if (inputs->items[i].context.source)
            inputs->items[i].context.source->keeps_history = is_rewindable;
}

static int verify_if_possible(struct inputs *inputs, struct input *input,
                              struct error *err)
{
    return input->context.info.rdb_version != 0 && can_rewind(input) &&
                   !inputs->config->salvage
               ? verify_input(inputs, input, err)
               : 0;
}

int inputs_verify(struct inputs *inputs, struct error *err)
{
    for (size_t i = 0; i < inputs->count; i++)
        if (verify_if_possible(inputs, &inputs->items[i], err) < 0)
            return fail_reading(inputs, &inputs->items[i], err);
    return 0;
}

int inputs_find_clock(struct inputs *inputs, struct error *err)
{
    if (inputs->clock.is_resolved)
        return 0;
    /* The pass that follows meets any damage again. */
    if (scan_input(inputs, inputs->items,
                   &(struct read_targets){.clock = &inputs->clock,
                                          .stops_at_clock = true},
                   err) < 0 &&
        err->kind == ERROR_SYSTEM)
        return -1;
    return clock_start_resolve(&inputs->clock, NO_TIME, err);
}

int inputs_read(struct inputs *inputs, struct input *input,
                struct pipeline *pipeline, struct dump_metadata *metadata,
                struct error *err)
{
    const struct input_info *info = &input->context.info;
    const struct read_targets targets = {
        &inputs->clock, input->has_read_metadata ? nullptr : metadata,
        &inputs->stale_ttl,
        inputs->is_first_pass ? nullptr : inputs->config->observer->warn,
        &inputs->is_damaged};

    if (inputs_begin_read(inputs, input, err) < 0)
        return -1;
    metadata->adding_late = input != inputs->items;
    input->has_read_metadata = true;

    int rc = file_source_read(pipeline, input->format, &input->context,
                              &targets, err);
    if (rc == 0 && info->has_commands && !pipeline->is_stopped) {
        error_describe(err, ERROR_MALFORMED,
                       "commands follow the snapshot, so this is an "
                       "append-only file; read it with --from resp");
        rc = error_at_offset(err, input->name,
                             source_offset(input->context.source));
    }
    rc = inputs_end_read(inputs, input, rc, err);

    /* A run that prints verifies first; every other must give its error too. */
    struct error verification_error;
    if ((pipeline->is_stopped || (rc < 0 && err->kind != ERROR_SYSTEM)) &&
        verify_if_possible(inputs, input, &verification_error) < 0) {
        *err = verification_error;
        return fail_reading(inputs, input, err);
    }
    return rc < 0 ? -1
                  : clock_start_resolve(&inputs->clock, info->recorded_ms, err);
}
