#include "config.h"

#include "formats/yaml/yaml_stream.h"

#include "base/alloc.h"
#include "base/utf8.h"

/* libyaml holds a whole scalar, so one past the limit is cut off unparsed. */
#define LONGEST_SCALAR ((int64_t)STR_LIMIT / 8 * 11)
/* The most bytes by which an escape is longer than what it stands for. */
#define ESCAPE_OVERHEAD 6

static int64_t count_byte(struct str text, char byte)
{
    int64_t count = 0;

    for (const char *pos = text.ptr;
         (pos = memchr(pos, byte, (size_t)(str_end(text) - pos))); pos++)
        count++;
    return count;
}

static void note_text(struct yaml_stream *stream, struct str text)
{
    stream->bytes_read += text.len;
    stream->stray_hash_marks += count_byte(text, '#');
    yaml_check_add_text(&stream->check, text);
}

static int read_input(void *context, unsigned char *bytes, size_t size,
                      size_t *size_read)
{
    struct yaml_stream *stream = context;

    stream->read_failed = source_need(stream->source, 1, stream->err) < 0;

    struct str taken = str_head(source_window(stream->source), size);
    const char *line_end = memchr(taken.ptr, '\n', taken.len);
    /* libyaml checks all that it is given, so would fail before earlier
     * records. */
    if (line_end)
        taken = str_between(taken.ptr, line_end + 1);

    memcpy(bytes, taken.ptr, taken.len);
    stream->source->pos += taken.len;
    note_text(stream, taken);
    stream->unparsed_bytes +=
        (int64_t)taken.len - ESCAPE_OVERHEAD * count_byte(taken, '\\');
    if (stream->unparsed_bytes > LONGEST_SCALAR) {
        error_describe(stream->err, ERROR_MALFORMED,
                       "a string is longer than " STR_LIMIT_TEXT);
        error_at_line(stream->err, stream->source->name,
                      stream->first_line + stream->parser.mark.line);
        stream->read_failed = true;
    }
    *size_read = taken.len;
    return !stream->read_failed;
}

static void init_parser(struct yaml_stream *stream, const struct source *input)
{
    *stream = (struct yaml_stream){.input = input};
    if (!yaml_parser_initialize(&stream->parser))
        out_of_memory();
    yaml_parser_set_encoding(&stream->parser, YAML_UTF8_ENCODING);
}

void yaml_stream_init(struct yaml_stream *stream, struct source *source,
                      uint64_t line)
{
    init_parser(stream, source);
    stream->source = source;
    stream->first_line = line;
    stream->bytes_read = stream->first_offset = source_offset(source);
    yaml_parser_set_input(&stream->parser, read_input, stream);
}

void yaml_stream_init_chunk(struct yaml_stream *stream,
                            const struct source *input, struct str text)
{
    init_parser(stream, input);
    note_text(stream, text);
    yaml_parser_set_input_string(&stream->parser,
                                 (const unsigned char *)text.ptr, text.len);
}

void yaml_stream_release(struct yaml_stream *stream)
{
    yaml_event_delete(&stream->event);
    yaml_parser_delete(&stream->parser);
    yaml_check_release(&stream->check);
}

static int describe_failure(const struct yaml_stream *stream)
{
    const yaml_parser_t *parser = &stream->parser;

    if (stream->read_failed)
        return -1;
    /* Where libyaml fails to copy a string, it gives no reason. */
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
        out_of_memory();
    if (parser->error == YAML_READER_ERROR) {
        error_describe(stream->err, ERROR_MALFORMED,
                       "the text is not UTF-8 or not printable (%s); convert "
                       "other encodings with iconv",
                       parser->problem);
        return error_at_offset(stream->err, stream->input->name,
                               stream->first_offset + parser->problem_offset);
    }
    error_describe(stream->err, ERROR_MALFORMED, "invalid YAML: %s%s%s",
                   parser->problem, parser->context ? " " : "",
                   parser->context ? parser->context : "");
    return error_at_line(stream->err, stream->input->name,
                         stream->first_line + parser->problem_mark.line);
}

int yaml_stream_advance(struct yaml_stream *stream)
{
    const yaml_event_t *event = &stream->event;

    yaml_event_delete(&stream->event);
    stream->unparsed_bytes = 0;
    if (!yaml_parser_parse(&stream->parser, &stream->event))
        return describe_failure(stream);
    stream->line = stream->first_line + event->start_mark.line;
    if (event->type == YAML_SCALAR_EVENT && stream->stray_hash_marks > 0)
        stream->stray_hash_marks -=
            count_byte((struct str){(const char *)event->data.scalar.value,
                                    event->data.scalar.length},
                       '#');

    const char *cause =
        yaml_check_event(&stream->check, &stream->parser, event);
    if (!cause)
        return 0;
    error_describe(stream->err, ERROR_MALFORMED, "%s", cause);
    return error_at_line(stream->err, stream->input->name, stream->line);
}

struct str yaml_stream_get_anchor(const struct yaml_stream *stream)
{
    const yaml_event_t *event = &stream->event;
    const yaml_char_t *anchor = nullptr;

    if (event->type == YAML_SCALAR_EVENT)
        anchor = event->data.scalar.anchor;
    else if (event->type == YAML_MAPPING_START_EVENT)
        anchor = event->data.mapping_start.anchor;
    else if (event->type == YAML_SEQUENCE_START_EVENT)
        anchor = event->data.sequence_start.anchor;
    return anchor ? str_from((const char *)anchor) : STR("");
}
