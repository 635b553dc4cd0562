/* json_read.c: finds the records in JSON, one window at a time. */
#include "config.h"

#include "base/number.h"
#include "formats/document/document_read.h"
#include "formats/export/export_read.h"
#include "formats/json/json.h"
#include "model/escape.h"
#include "model/json_parse.h"

#include <inttypes.h>

/* No token needs more than this after the place where it is faulted. */
#define LONGEST_LOOKAHEAD 12

enum json_state {
    AT_TOP,
    IN_LIST,
    IN_MAP,
    IN_DATABASE, /* a map inside the list, under LAYOUT_DATABASES */
};

struct json_reader {
    struct reader base;
    struct document_reader document;
    struct json_parser parser;
    enum json_state state;
    bool at_first_item;
    bool in_lines; /* a record has stood at the top level */
    bool has_started;
    uint32_t database_count;
};

/* One step of the reading. It takes effect only once it is whole. */
struct json_step {
    enum json_state state;
    bool has_record;
    struct str name;
    uint64_t line;
};

/* Whether the object at `pos` is itself a record, rather than a map of them. */
static bool starts_record(struct json_parser parser)
{
    struct str name;
    struct str value;

    parser.pos++;
    for (bool first = true; json_parse_name(&parser, &name) == 0;
         first = false) {
        const bool nested = json_peek(&parser) == '{';

        if (!nested && (first ? *parser.pos != 'n'
                              : str_equal(name, reserved_name(RESERVED_KEY))))
            return true;
        if (json_parse_value(&parser, &value) < 0 || json_peek(&parser) != ',')
            break;
        parser.pos++;
    }
    return false;
}

static int parse_record(struct json_reader *reader, struct json_step *step)
{
    step->has_record = true;
    return json_parse_object(&reader->parser, &reader->document.members);
}

static bool has_layout(const struct json_reader *reader,
                       enum export_layout layout)
{
    const struct export_dialect *dialect =
        reader->document.context->info.dialect;

    return dialect && dialect->layout == layout;
}

/* Such an export gives no types, so an array is taken for a list and an object
 * for a hash. */
static int parse_bare_value(struct json_reader *reader, struct json_step *step)
{
    struct document_reader *document = &reader->document;
    const char opener = json_peek(&reader->parser);
    const char *type = opener == '{' ? "hash" : "list";
    struct str value;

    step->has_record = true;
    if (json_parse_value(&reader->parser, &value) < 0)
        return -1;
    document_add_member(&document->members, STR("value"), value);
    document_add_member(&document->members, STR("type"),
                        str_from(byte_in(opener, "[{") ? type : "string"));
    document_add_member(
        &document->members, STR("db"),
        number_to_str(reader->database_count - 1,
                      arena_alloc(&document->arena, NUMBER_INT_SIZE)));
    return 0;
}

static int parse_at_top(struct json_reader *reader, struct json_step *step)
{
    struct json_parser *parser = &reader->parser;

    if (*parser->pos != '{' && *parser->pos != '[')
        return json_unexpected(parser, "an object or an array");
    if (*parser->pos == '{' &&
        (reader->in_lines || reader->document.context->row_key ||
         has_layout(reader, LAYOUT_RECORDS) || starts_record(*parser)))
        return parse_record(reader, step);
    step->state = *parser->pos++ == '{' ? IN_MAP : IN_LIST;
    return 0;
}

static int parse_item(struct json_reader *reader, struct json_step *step)
{
    struct json_parser *parser = &reader->parser;
    const bool in_map = reader->state != IN_LIST;
    struct str value;

    if (*parser->pos == (in_map ? '}' : ']')) {
        parser->pos++;
        step->state = reader->state == IN_DATABASE ? IN_LIST : AT_TOP;
        return 0;
    }
    if (!reader->at_first_item && *parser->pos != ',')
        return json_unexpected(parser, in_map ? "',' or '}'" : "',' or ']'");
    parser->pos += !reader->at_first_item;
    json_peek(parser);
    step->line = parser->line;
    if (in_map && json_parse_name(parser, &step->name) < 0)
        return -1;
    if (reader->state == IN_DATABASE)
        return parse_bare_value(reader, step);
    if (!in_map && has_layout(reader, LAYOUT_DATABASES) &&
        *parser->pos == '{') {
        parser->pos++;
        step->state = IN_DATABASE;
        return 0;
    }
    if (!in_map || json_peek(parser) == '{')
        return parse_record(reader, step);
    if (json_parse_value(parser, &value) < 0)
        return -1;
    return value.ptr ? document_refuse_entry(step->name, parser->err) : 0;
}

/* Returns 1 after a step, 0 at the end of the input, or -1. */
static int parse_step(struct json_reader *reader, struct json_step *step)
{
    struct source *source = reader->document.context->source;
    struct json_parser *parser = &reader->parser;
    const uint64_t first_line = parser->line;

    reader->base.item_offset = source_offset(source);
    reader->base.line = first_line;

    for (;;) {
        document_reader_clear(&reader->document);
        parser->pos = source->pos;
        parser->end = source->end;
        parser->line = first_line;
        json_peek(parser);
        *step =
            (struct json_step){.state = reader->state, .line = parser->line};

        const bool may_end =
            reader->state == AT_TOP && parser->pos == parser->end;

        if (!may_end &&
            (reader->state == AT_TOP ? parse_at_top(reader, step)
                                     : parse_item(reader, step)) == 0) {
            source->pos = parser->pos;
            return 1;
        }

        const uint64_t offset =
            source_offset(source) + (uint64_t)(parser->pos - source->pos);
        const int got = parser->end - parser->pos > LONGEST_LOOKAHEAD
                            ? 0
                            : source_extend(source, parser->err);

        if (got < 0 || (got == 0 && !may_end)) {
            error_context(parser->err, "byte offset %" PRIu64, offset);
            return error_at_line(parser->err, source->name, parser->line);
        }
        if (got == 0)
            return 0;
    }
}

static void bind_parser(struct json_reader *reader, uint64_t line,
                        struct error *err)
{
    reader->parser = (struct json_parser){.line = line,
                                          .arena = &reader->document.arena,
                                          .scratch = &reader->document.scratch,
                                          .err = err};
}

static int read_record(struct json_reader *reader, const struct json_step *step,
                       struct error *err)
{
    return (reader->document.context->info.dialect ? export_read_record
                                                   : document_read)(
        &reader->document, step->name, step->line, err);
}

static void note_database(struct json_reader *reader, struct buf *notice)
{
    if (++reader->database_count == 1)
        buf_printf(
            notice,
            "%s: this export of librdb or rdbtools has no types, TTLs or "
            "database numbers: objects are read "
            "as hashes, arrays as lists, and databases are numbered from 0",
            reader->document.context->source->name);
}

static int read_batch(struct reader *base, struct input_batch *batch,
                      struct error *err)
{
    struct json_reader *reader = CONTAINER_OF(base, struct json_reader, base);
    struct json_step step;
    int rc = 1;

    reader->document.batch = batch;
    bind_parser(reader, base->line, err);
    while (!input_batch_is_full(batch, base->context->batch_size) &&
           (rc = parse_step(reader, &step)) > 0) {
        if (!reader->has_started)
            base->context->info.is_list = step.state == IN_LIST;
        reader->has_started = true;
        reader->at_first_item = step.state > reader->state;
        if (step.state == IN_DATABASE && reader->at_first_item)
            note_database(reader, &batch->findings.notice);
        reader->in_lines |= step.has_record && reader->state == AT_TOP;
        reader->state = step.state;
        base->line = reader->parser.line;
        if (step.has_record && read_record(reader, &step, err) < 0)
            return error_at_line(err, base->context->source->name, step.line);
    }
    return rc;
}

/* Whether the text after a closing brace looks like the start of a record. */
static bool precedes_record(const struct json_reader *reader, const char *pos)
{
    struct json_parser parser = {.pos = pos};

    if (reader->state != AT_TOP && json_peek(&parser) != ',')
        return false;
    parser.pos += reader->state != AT_TOP;
    if (reader->state == IN_MAP) {
        if (json_peek(&parser) != '"')
            return false;
        parser.pos = strchrnul(parser.pos + 1, '"');
        if (strncmp(parser.pos, "\":", 2) != 0)
            return false;
        parser.pos += 2;
    }
    if (json_peek(&parser) != '{')
        return false;
    parser.pos++;
    return json_peek(&parser) == '"';
}

static size_t find_chunk(const struct reader *base, struct str text)
{
    const struct json_reader *reader = (const struct json_reader *)base;
    const char *brace = nullptr;

    if (has_layout(reader, LAYOUT_DATABASES) ||
        (reader->state == AT_TOP ? !reader->in_lines : reader->at_first_item))
        return 0;
    for (; (brace = memrchr(text.ptr, '}', text.len));
         text = str_between(text.ptr, brace))
        if (precedes_record(reader, brace + 1))
            return (size_t)(brace + 1 - text.ptr);
    return 0;
}

static bool parse_chunk(const struct reader *base, struct input_batch *batch,
                        struct record_consumer *records, struct error *err)
{
    const struct json_reader *serial = (const struct json_reader *)base;
    struct json_reader reader = {.document = {base->context, batch, records},
                                 .state = serial->state,
                                 .in_lines = serial->in_lines};
    struct json_parser *parser = &reader.parser;
    bool is_valid = true;

    bind_parser(&reader, 0, err);
    parser->pos = batch->text.ptr;
    parser->end = str_end(batch->text);
    while (is_valid && parser->pos < parser->end) {
        document_reader_clear(&reader.document);
        json_peek(parser);

        struct json_step step = {.state = reader.state, .line = parser->line};
        is_valid = (reader.state == AT_TOP ? parse_at_top
                                           : parse_item)(&reader, &step) == 0 &&
                   step.state == reader.state && parser->pos <= parser->end &&
                   (!step.has_record || read_record(&reader, &step, err) == 0);
    }
    batch->findings.line_count = parser->line;
    document_reader_release(&reader.document);
    return is_valid;
}

/* A nested object looks like a record too, but the object around it soon ends.
 */
static bool is_boundary(struct json_reader *reader, struct str rest)
{
    constexpr size_t confirming_count = 2;
    struct json_parser *parser = &reader->parser;

    if (!precedes_record(reader, rest.ptr))
        return false;
    parser->pos = rest.ptr;
    parser->end = str_end(rest);
    for (size_t i = 0; i < confirming_count && reader->state != AT_TOP; i++) {
        struct json_step step = {.state = reader->state};

        document_reader_clear(&reader->document);
        json_peek(parser);
        /* A record that is cut off by the window, or has damage of its own, may
         * yet be one. */
        if (parse_item(reader, &step) < 0)
            return i > 0 || parser->end - parser->pos <= LONGEST_LOOKAHEAD;
        if (step.state == AT_TOP)
            return json_peek(parser) == '\0';
        if (step.name.ptr && (reserved_find(step.name) != RESERVED_COUNT ||
                              collection_find_type(step.name) != TYPE_COUNT))
            return false;
    }
    return true;
}

static bool skip_damage(struct reader *base, bool *)
{
    constexpr size_t lookahead = 64 << 10;
    struct json_reader *reader = CONTAINER_OF(base, struct json_reader, base);
    struct source *source = base->context->source;
    struct error unused;

    if (source_offset(source) > base->item_offset)
        return true;
    reader->in_lines |= reader->state == AT_TOP;
    reader->at_first_item = false;
    bind_parser(reader, 0, &unused);
    while (reader->state != IN_DATABASE && source->pos < source->end) {
        const char byte = *source->pos++;

        base->line += byte == '\n';
        if (source_window(source).len < lookahead &&
            !source_exhausted(source) && !source->failed)
            source_need(source, 2 * lookahead, &unused);
        if (byte == '}' && is_boundary(reader, source_window(source)))
            return true;
    }
    return false;
}

static void release_reader(struct reader *base)
{
    document_reader_release(
        &CONTAINER_OF(base, struct json_reader, base)->document);
}

struct reader *json_reader_new(struct reader_context *context)
{
    struct json_reader *reader = alloc_zeroed(1, sizeof *reader);

    reader->base = (struct reader){context,    1,           read_batch,
                                   find_chunk, parse_chunk, release_reader,
                                   skip_damage};
    reader->document.context = context;
    return &reader->base;
}

/* YAML may start with a brace or bracket too, but seldom goes on like JSON. */
bool json_recognizes(struct str head, const struct reader_context *)
{
    struct json_parser parser = {.pos = head.ptr};

    if (json_peek(&parser) == '[') {
        parser.pos++;
        if (json_peek(&parser) == ']')
            return true;
    }
    if (*parser.pos++ != '{')
        return false;
    return byte_in(json_peek(&parser), "\"}") || parser.pos == str_end(head);
}

bool jsonl_recognizes(struct str head, const struct reader_context *context)
{
    struct arena arena = {0};
    struct buf scratch = {0};
    struct error unused;
    struct json_parser parser = {head.ptr, str_end(head), 1,
                                 &arena,   &scratch,      &unused};
    const bool recognized = json_recognizes(head, context) &&
                            json_peek(&parser) == '{' && starts_record(parser);

    arena_release(&arena);
    buf_release(&scratch);
    return recognized;
}
