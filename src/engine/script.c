#include "config.h"

#include "engine/script.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/str.h"
#include "formats/resp/command_parse.h"
#include "io/source.h"

/* A script that is longer, or slower to arrive, is not worth planning for. */
#define AHEAD_COMMANDS 10000
#define AHEAD_BYTES ((size_t)4 << 20)
#define AHEAD_TIMEOUT_MS 50

static void close_part(struct script *script)
{
    if (script->reads_inline)
        script->inline_lines = script->reader.line;
    source_free(script->reader.source);
    command_reader_release(&script->reader);
    script->reader = (struct command_reader){0};
}

void script_release(struct script *script)
{
    close_part(script);
    free(script->ahead.items);
    arena_release(&script->ahead_storage);
}

static int open_part(struct script *script, struct script_part part,
                     struct error *err)
{
    struct command_reader *reader = &script->reader;

    script->reads_inline = !part.is_path;
    if (!part.is_path) {
        reader->source = source_from_memory(str_from(part.text), "-e");
        reader->syntax = SYNTAX_LINES;
        reader->line = script->inline_lines;
        return 0;
    }
    reader->source = source_open(part.text, err);
    reader->syntax = SYNTAX_EITHER;
    if (!reader->source)
        return -1;
    /* Telling compression takes bytes that a pipe may not send for long. */
    return S_ISREG(reader->source->status.st_mode)
               ? source_decompress(reader->source, err)
               : 0;
}

static int read_part(struct script *script, int timeout_ms,
                     struct command_batch *batch, struct error *err)
{
    const int rc = command_reader_next(&script->reader, timeout_ms, batch, err);

    if (rc < 0 && script->reads_inline)
        err->kind = ERROR_USAGE;
    return rc == 0 ? source_check_unchanged(script->reader.source, err) : rc;
}

static int read_batch(struct script *script, int timeout_ms,
                      struct command_batch *batch, struct error *err)
{
    const struct run_config *config = script->config;
    const size_t part_count = config->script_parts.count;

    while (script->reader.source || script->parts_taken < part_count) {
        if (!script->reader.source &&
            open_part(script, config->script_parts.items[script->parts_taken++],
                      err) < 0)
            return -1;

        const int rc = read_part(script, timeout_ms, batch, err);

        if (rc != 0)
            return rc;
        close_part(script);
    }
    if (script->parts_taken++ > part_count || config->command.count == 0)
        return 0;
    batch->commands[0] = command_args_copy(
        (struct command_args){config->command.items, config->command.count},
        &script->ahead_storage);
    batch->locations[0] = (struct source_location){0};
    batch->count = 1;
    return 1;
}

/* Returns how many bytes the batch's words hold. */
static size_t keep_batch(struct script *script,
                         const struct command_batch *batch)
{
    size_t bytes = 0;

    for (size_t i = 0; i < batch->count; i++) {
        *VECTOR_PUSH(script->ahead) = (struct script_line){
            command_args_copy(batch->commands[i], &script->ahead_storage),
            batch->locations[i]};
        for (size_t word = 0; word < batch->commands[i].argc; word++)
            bytes += batch->commands[i].argv[word].len;
    }
    return bytes;
}

int script_open(struct script *script, const struct run_config *config,
                struct error *err)
{
    struct command_batch batch;

    *script = (struct script){.config = config,
                              .is_prompt =
                                  run_config_count_stdin_scripts(config) > 0 &&
                                  isatty(STDIN_FILENO)};
    for (size_t bytes = 0; !script->is_prompt && bytes < AHEAD_BYTES &&
                           script->ahead.count < AHEAD_COMMANDS;) {
        const int rc = read_batch(script, AHEAD_TIMEOUT_MS, &batch, err);

        script->is_whole = rc == 0;
        script->has_ahead_error =
            rc < 0 && config->keep_going && script_has_faulty_line(script);
        if (script->has_ahead_error)
            script->ahead_error = *err;
        if (rc <= 0 || batch.count == 0)
            return rc < 0 && !script->has_ahead_error ? -1 : 0;
        bytes += keep_batch(script, &batch);
    }
    return 0;
}

int script_next(struct script *script, struct command_batch *batch,
                struct error *err)
{
    if (script->ahead_taken == script->ahead.count && script->has_ahead_error) {
        script->has_ahead_error = false;
        *err = script->ahead_error;
        return -1;
    }
    if (script->ahead_taken == script->ahead.count) {
        if (script->reader.source)
            script->config->observer->update_progress(
                script->reader.source->file_bytes_read);
        return read_batch(script, 0, batch, err);
    }
    for (batch->count = 0; batch->count < COMMAND_BATCH &&
                           script->ahead_taken < script->ahead.count;
         batch->count++) {
        const struct script_line *line =
            &script->ahead.items[script->ahead_taken++];

        batch->commands[batch->count] = line->args;
        batch->locations[batch->count] = line->location;
    }
    if (script->ahead_taken == script->ahead.count && script->reader.source)
        script->config->observer->begin_phase(
            "running",
            script->reader.source->is_pipe
                ? 0
                : (uint64_t)script->reader.source->status.st_size,
            true);
    return 1;
}

void script_wait(const struct script *script)
{
    source_ready(script->reader.source, -1);
}
