/* json_reply.c: writes each reply as one line of JSON. */
#include "config.h"

#include "base/number.h"
#include "formats/json/json.h"
#include "formats/json/json_text.h"

static int put_token(struct reply_writer *writer, const struct reply *reply,
                     const struct reply_token *token, struct error *)
{
    const struct reply_level *level = reply_writer_level(writer);
    const bool in_map = reply_type_is_map(level->type);
    struct buf *out = &writer->sink->buf;

    if (token->type == REPLY_END) {
        buf_put_byte(out, in_map ? '}' : ']');
        return 0;
    }
    if (level->index > 0)
        buf_put_byte(out, in_map && level->index % 2 ? ':' : ',');
    if (reply_type_opens(token->type)) {
        buf_put_byte(out, reply_type_is_map(token->type) ? '{' : '[');
    } else if (token->type == REPLY_NIL) {
        buf_put(out, STR("null"));
    } else if (token->type == REPLY_INTEGER) {
        number_put_int(out, token->number);
    } else if (token->variant == VARIANT_NUMBER) {
        buf_put(out, reply_token_text(reply, token));
    } else if (token->type == REPLY_BOOLEAN) {
        buf_put_text(out, token->number ? "true" : "false");
    } else if (token->type == REPLY_ERROR) {
        buf_put(out, STR("{\"" ERROR_MEMBER "\":"));
        json_put_utf8(out, reply_writer_text(writer, reply, token));
        buf_put_byte(out, '}');
    } else if (token->type == REPLY_KEY && token->db != 0) {
        json_put_utf8(out, reply_writer_text(writer, reply, token));
    } else {
        json_put_string(out, reply_writer_role(writer, token),
                        reply_token_text(reply, token), &writer->scratch);
    }
    return 0;
}

struct reply_writer *json_reply_writer_new(struct sink *sink)
{
    struct reply_writer *writer = reply_writer_new(sizeof *writer, sink);

    writer->put_token = put_token;
    writer->end_reply = reply_writer_end_line;
    return writer;
}

/* A table has a line for each row, and none of its own. */
static int put_line_token(struct reply_writer *writer,
                          const struct reply *reply,
                          const struct reply_token *token, struct error *err)
{
    const bool is_table = reply_writer_in_table(writer, token);

    if (!is_table || writer->depth > 1) {
        if (put_token(writer, reply, token, err) < 0)
            return -1;
        if (writer->depth - (token->type == REPLY_END) == is_table &&
            !reply_type_opens(token->type))
            buf_put_byte(&writer->sink->buf, '\n');
    } else if (token->type == REPLY_MAP) {
        buf_put_byte(&writer->sink->buf, '{');
    }
    return 0;
}

struct reply_writer *jsonl_reply_writer_new(struct sink *sink)
{
    struct reply_writer *writer = reply_writer_new(sizeof *writer, sink);

    writer->put_token = put_line_token;
    return writer;
}
