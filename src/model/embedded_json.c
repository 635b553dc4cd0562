#include "config.h"

#include "model/embedded_json.h"

#include "model/json_parse.h"

static struct str move_to_arena(struct buf *text, struct arena *arena)
{
    const struct str copy = arena_copy(arena, buf_str(text));

    buf_release(text);
    return copy;
}

bool embedded_json_unescape(struct str *text, struct arena *arena)
{
    struct buf out = {};
    struct error unused;
    struct str value;
    const struct json_parser start =
        json_parser_open_copy(*text, arena, &out, &unused);
    struct json_parser parser = start;
    bool is_json = json_parse_value(&parser, &value) == 0 &&
                   json_peek(&parser) == '\0' && parser.pos == parser.end;

    out.len = 0;
    for (parser = start; is_json && parser.pos < parser.end;) {
        const size_t length = out.len;

        if (*parser.pos != '\\') {
            buf_put_byte(&out, *parser.pos++);
            continue;
        }
        is_json = json_read_escape(&parser, &out) == 0;
        if (is_json && byte_in(out.data[length], "\"\\")) {
            buf_put_byte(&out, out.data[length]);
            out.data[length] = '\\';
        }
    }

    const struct str result = move_to_arena(&out, arena);
    *text = is_json ? result : *text;
    return is_json;
}

struct str embedded_json_escape(struct str text, struct arena *arena)
{
    static const char controls[] = "\b\f\n\r\t";
    struct buf out = {};
    bool is_in_string = false;
    bool is_escaped = false;

    for (size_t i = 0; i < text.len; i++) {
        const char byte = text.ptr[i];

        if (!is_in_string || (unsigned char)byte >= ' ')
            buf_put_byte(&out, byte);
        else if (byte_in(byte, controls))
            buf_printf(&out, "\\%c",
                       "bfnrt"[strchr(controls, byte) - controls]);
        else
            buf_printf(&out, "\\u%04x", (unsigned)byte);
        is_in_string ^= byte == '"' && !is_escaped;
        is_escaped = byte == '\\' && !is_escaped;
    }
    return move_to_arena(&out, arena);
}
