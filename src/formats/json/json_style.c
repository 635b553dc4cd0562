/* json_style.c: indents and colours the JSON that hashtool writes. */
#include "config.h"

#include "formats/json/json.h"

#define NAME_COLOR "\033[1;34m"
#define STRING_COLOR "\033[32m"
#define LITERAL_COLOR "\033[36m"
#define NO_COLOR "\033[0m"
#define INDENT 2

struct json_style {
    struct sink sink;
    bool indent;
    bool color;
    enum {
        BETWEEN_VALUES,
        IN_STRING,
        IN_ESCAPE,
        IN_LITERAL
    } state;
    size_t depth;
    uint64_t objects; /* a bit for each open container, innermost lowest */
    char previous;    /* the last byte that was between values */
};

static void paint(const struct json_style *style, const char *color)
{
    if (style->color)
        buf_put_text(&style->sink.next->buf, color);
}

static void break_line(const struct json_style *style)
{
    if (!style->indent)
        return;
    buf_put_byte(&style->sink.next->buf, '\n');
    buf_put_repeated(&style->sink.next->buf, ' ', INDENT * style->depth);
}

static void put_between_values(struct json_style *style, char byte)
{
    struct buf *out = &style->sink.next->buf;
    const bool just_opened = byte_in(style->previous, "{[");

    if (byte == '\n' && style->indent && style->depth > 0)
        return;
    if (byte == '}' || byte == ']') {
        style->depth--;
        style->objects >>= 1;
        if (!just_opened)
            break_line(style);
    } else if (just_opened || style->previous == ',') {
        break_line(style);
    }
    if (byte == '{' || byte == '[') {
        style->depth++;
        style->objects = style->objects << 1 | (byte == '{');
    } else if (byte == '"') {
        style->state = IN_STRING;
        paint(style, style->objects & 1 && style->previous != ':'
                         ? NAME_COLOR
                         : STRING_COLOR);
    } else if (!byte_in(byte, "}],:\n")) {
        style->state = IN_LITERAL;
        paint(style, LITERAL_COLOR);
    }
    buf_put_byte(out, byte);
    if (byte == ':' && style->indent)
        buf_put_byte(out, ' ');
    style->previous = byte;
}

static void put_byte(struct json_style *style, char byte)
{
    if (style->state == IN_LITERAL && byte_in(byte, "}],\n")) {
        style->state = BETWEEN_VALUES;
        paint(style, NO_COLOR);
    }
    if (style->state == BETWEEN_VALUES) {
        put_between_values(style, byte);
        return;
    }
    buf_put_byte(&style->sink.next->buf, byte);
    if (style->state == IN_ESCAPE) {
        style->state = IN_STRING;
    } else if (byte == '\\') {
        style->state = IN_ESCAPE;
    } else if (byte == '"') {
        style->state = BETWEEN_VALUES;
        paint(style, NO_COLOR);
    }
}

static int write_styled(struct sink *sink, bool, struct error *)
{
    struct json_style *style = CONTAINER_OF(sink, struct json_style, sink);

    for (size_t i = 0; i < sink->buf.len; i++)
        put_byte(style, sink->buf.data[i]);
    return 0;
}

struct sink *json_style_sink_new(bool indent, bool color, struct sink *next)
{
    struct json_style *style = alloc_zeroed(1, sizeof *style);

    style->sink = (struct sink){.write = write_styled, .next = next};
    style->indent = indent;
    style->color = color;
    return &style->sink;
}
