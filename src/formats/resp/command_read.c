#include "config.h"

#include "formats/resp/command_read.h"

#include "base/chunk.h"
#include "base/moment.h"
#include "base/number.h"
#include "base/utf8.h"
#include "formats/reader_context.h"

#include <stdlib.h>

#define TIMESTAMP_MARK "#TS:"
#define LONG_LINE (STR_LIMIT + STR_LIMIT / 16)

enum outcome {
    FAULTY = -1,
    INCOMPLETE,
    PARSED
};

int error_at_location(struct error *err, struct source_location location)
{
    if (!location.name)
        return -1;
    return (location.is_offset ? error_at_offset : error_at_line)(
        err, location.name, location.number);
}

void command_reader_release(struct command_reader *reader)
{
    free(reader->words.items);
    arena_release(&reader->arena);
}

static void note_timestamp(struct command_reader *reader, struct str line)
{
    const struct str mark = STR(TIMESTAMP_MARK);
    int64_t seconds = 0;

    if (str_starts_with(line, mark) &&
        number_parse_int(str_trim(str_after(line, mark.len)), &seconds) &&
        seconds >= 0 && seconds <= MOMENT_LATEST_MS / 1000) {
        reader->has_timestamp = true;
        reader->timestamp_ms = seconds * 1000;
    }
}

/* The first CR or LF in a source's window, or null. */
static const char *find_line_end(const char *pos, const char *end)
{
    for (; pos < end; pos += CHUNK_SIZE) {
        const chunk bytes = chunk_load(pos);
        const size_t index =
            chunk_first(chunk_mask((bytes == '\n') | (bytes == '\r')));

        if (index < CHUNK_SIZE)
            return pos + index < end ? pos + index : nullptr;
    }
    return nullptr;
}

/* Finds the one valid choice of the # that starts the comment, if any does. */
static int count_literal_hashes(struct command_reader *reader, struct str line,
                                size_t *valid_choice, struct error *err)
{
    constexpr size_t MAX_TRIED_COMMENTS = 8;
    const size_t first = reader->words.count;
    size_t valid_count = 0;
    bool has_comment = true;

    for (size_t i = 0; has_comment; i++) {
        const size_t choice = i < MAX_TRIED_COMMENTS ? i : SIZE_MAX;

        has_comment = false;
        if (command_parse_line(line, choice, &reader->words, &reader->arena,
                               &has_comment, err) == 0 &&
            reader->accepts_arguments((struct command_args){
                reader->words.items + first, reader->words.count - first})) {
            *valid_choice = choice;
            valid_count++;
        }
        reader->words.count = first;
    }
    if (valid_count > 1)
        return error_malformed(err,
                               "the command is valid both with # as data and "
                               "with # as the start of a comment; quote the #, "
                               "or move the comment to a line of its own");
    return 0;
}

static int parse_words(struct command_reader *reader, struct str line,
                       struct error *err)
{
    const size_t first = reader->words.count;
    bool has_comment = false;
    int rc = command_parse_line(line, 0, &reader->words, &reader->arena,
                                &has_comment, err);

    if (has_comment && reader->accepts_arguments &&
        reader->words.count > first) {
        size_t literal_hash_count = 0;

        reader->words.count = first;
        has_comment = false;
        rc = count_literal_hashes(reader, line, &literal_hash_count, err) < 0
                 ? -1
                 : command_parse_line(line, literal_hash_count, &reader->words,
                                      &reader->arena, &has_comment, err);
    }
    reader->has_comments |= has_comment;
    return rc;
}

static enum outcome parse_line(struct command_reader *reader, const char **pos,
                               struct error *err)
{
    const struct source *source = reader->source;
    const struct str rest = str_between(*pos, source->end);
    const char *line_end =
        find_line_end(rest.ptr + reader->searched, source->end);
    const size_t first = reader->words.count;

    /* The LF of a CRLF may be yet to come. */
    if (line_end && *line_end == '\r' && line_end + 1 == source->end &&
        !source_exhausted(source))
        return INCOMPLETE;

    if (!line_end && (!source_exhausted(source) || rest.len == 0 ||
                      reader->syntax == SYNTAX_RESP)) {
        /* Each time the line outgrows the limit again, one word may be why. */
        const bool outgrew =
            rest.len / LONG_LINE > reader->searched / LONG_LINE;

        reader->searched =
            outgrew && command_check_line_start(rest, err) < 0 ? 0 : rest.len;
        return outgrew && reader->searched == 0 ? FAULTY : INCOMPLETE;
    }

    const struct str line = line_end ? str_between(rest.ptr, line_end) : rest;

    reader->searched = 0;
    *pos = str_end(line) + (line_end != NULL) +
           (line_end && memcmp(line_end, "\r\n", 2) == 0);
    note_timestamp(reader, line);
    if (reader->refuses_zero_runs && text_has_zero_run(line))
        return error_malformed(err, ZERO_RUN_TEXT);
    if (parse_words(reader, line, err) < 0)
        return FAULTY;
    if (reader->words.count > first && reader->syntax == SYNTAX_RESP) {
        *pos = line.ptr;
        return error_malformed(err, "expected a command as a RESP array");
    }
    if (reader->words.count > first)
        reader->syntax = SYNTAX_LINES;
    return PARSED;
}

/* Parses a command, a comment or an empty line, and says where it is. */
static enum outcome parse_item(struct command_reader *reader, const char **pos,
                               struct source_location *location,
                               size_t *lacking, struct error *err)
{
    const struct source *source = reader->source;
    const char *start = *pos;

    if (reader->syntax == SYNTAX_EITHER && *start == '*')
        reader->syntax = SYNTAX_RESP;

    const bool in_resp = reader->syntax == SYNTAX_RESP;
    const enum outcome outcome =
        in_resp && (*start == '*' || !byte_in(*start, "#\r\n"))
            ? command_parse_resp(pos, source->end, &reader->words, lacking, err)
            : parse_line(reader, pos, err);

    *location =
        (struct source_location){source->name, reader->line + 1, in_resp};
    if (in_resp)
        location->number =
            source_offset(source) +
            (uint64_t)((outcome == FAULTY ? *pos : start) - source->pos);
    return outcome;
}

/* Fills the batch from the window. A fault waits until it comes first. */
static int parse_window(struct command_reader *reader,
                        struct command_batch *batch, size_t *lacking,
                        struct error *err)
{
    struct source *source = reader->source;

    while (batch->count < COMMAND_BATCH &&
           (batch->count == 0 || *source->pos != '#')) {
        struct source_location *location = &batch->locations[batch->count];
        const size_t first = reader->words.count;
        const char *pos = source->pos;
        const enum outcome outcome =
            parse_item(reader, &pos, location, lacking, err);

        if (outcome == INCOMPLETE || (outcome == FAULTY && batch->count > 0))
            break;
        reader->item_offset = source_offset(source);
        reader->is_item_faulty = outcome == FAULTY;
        source->pos = pos;
        reader->line++;
        if (outcome == FAULTY)
            return error_at_location(err, *location);
        batch->commands[batch->count].argc = reader->words.count - first;
        batch->count += reader->words.count > first;
    }

    const struct str *argv = reader->words.items;

    for (size_t i = 0; i < batch->count; argv += batch->commands[i++].argc)
        batch->commands[i].argv = argv;
    return 0;
}

int command_reader_next(struct command_reader *reader, int timeout_ms,
                        struct command_batch *batch, struct error *err)
{
    struct source *source = reader->source;

    reader->is_item_faulty = false;
    for (batch->count = 0;;) {
        size_t lacking = 1;

        reader->words.count = 0;
        arena_reset(&reader->arena);
        if (source_offset(source) == 0 && *source->pos == *UTF8_BOM &&
            source_skip_bom(source, err) < 0)
            return -1;
        if (parse_window(reader, batch, &lacking, err) < 0)
            return -1;
        if (batch->count > 0 ||
            (timeout_ms >= 0 && !source_ready(source, timeout_ms)))
            return 1;
        if (source_exhausted(source))
            break;
        if (source_need(source, source_window(source).len + lacking, err) < 0)
            return -1;
    }
    if (source->pos == source->end)
        return 0;
    reader->is_cut_short = true;
    error_describe(err, ERROR_MALFORMED,
                   "unexpected end of input inside the last command");
    return error_at_offset(err, source->name, source_offset(source));
}

bool command_reader_skip_damage(struct command_reader *reader)
{
    constexpr size_t lookahead = 64 << 10;
    struct source *source = reader->source;
    struct error unused;

    for (; source->pos < source->end; source->pos++) {
        if (source_window(source).len < lookahead &&
            !source_exhausted(source) && !source->failed)
            source_need(source, 2 * lookahead, &unused);

        const char *pos = source->pos;
        const char *end = str_end(str_head(source_window(source), lookahead));
        size_t lacking = 0;
        int rc = source_offset(source) > reader->item_offset && *pos == '*' &&
                         byte_is_digit(pos[1])
                     ? 1
                     : -1;
        /* A value may hold RESP too, but then its own CRLF follows that. */
        for (int count = 0; count < 2 && rc > 0 && pos < end && *pos != '#';
             count++) {
            reader->words.count = 0;
            rc = *pos == '*' ? command_parse_resp(&pos, end, &reader->words,
                                                  &lacking, &unused)
                             : -1;
        }
        if (rc >= 0)
            return true;
    }
    return false;
}
