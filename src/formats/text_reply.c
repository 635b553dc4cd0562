/* text_reply.c: writes replies as redis-cli shows them. */
#include "config.h"

#include "base/number.h"
#include "base/quote.h"
#include "formats/replies.h"
#include "formats/table_reply.h"

struct text_writer {
    struct reply_writer common;
    struct table_writer *table;
    size_t indents[REPLY_MAX_DEPTH + 1]; /* of the items at each depth */
};

/* Numbers an item, and returns the column after the number. */
static size_t put_number(const struct text_writer *writer, struct buf *out)
{
    const struct reply_level *level = reply_writer_level(&writer->common);
    const size_t indent = writer->indents[writer->common.depth];
    char digits[NUMBER_INT_SIZE];
    /* EACH may not know its count yet, so its numbers are not aligned. */
    const size_t widest =
        level->type == REPLY_EACH ? 1 : number_format_int(level->count, digits);
    const size_t len = number_format_int(level->index + 1, digits);
    const size_t width = widest > len ? widest : len;

    buf_put_repeated(out, ' ', (level->index > 0 ? indent : 0) + width - len);
    buf_put(out, (struct str){digits, len});
    buf_put(out, STR(") "));
    return indent + width + STR(") ").len;
}

static void put_cell(struct reply_writer *, struct str text, bool,
                     struct buf *out)
{
    quote_put_visible(out, text, "");
}

static void release(struct reply_writer *common)
{
    table_writer_free(CONTAINER_OF(common, struct text_writer, common)->table);
}

static int put_token(struct reply_writer *common, const struct reply *reply,
                     const struct reply_token *token, struct error *err)
{
    struct text_writer *writer =
        CONTAINER_OF(common, struct text_writer, common);
    struct buf *out = &common->sink->buf;

    if (reply_writer_in_table(common, token))
        return table_writer_put(&writer->table, common,
                                (struct table_style){'\0', put_cell}, reply,
                                token, err);
    if (token->type == REPLY_END) {
        if (token->number == 0)
            buf_put(out, STR("(empty array)\n"));
        return 0;
    }

    const size_t column = common->depth > 0 ? put_number(writer, out) : 0;

    if (reply_type_opens(token->type)) {
        writer->indents[common->depth + 1] = column;
        return 0;
    }

    const struct str bytes = reply_writer_bytes(common, reply, token);

    if (token->type == REPLY_STRING || token->type == REPLY_KEY) {
        quote_put_string(out, bytes, true);
    } else {
        if (token->type == REPLY_NIL)
            buf_put(out, STR("(nil)"));
        else if (token->type != REPLY_STATUS)
            buf_put_text(out, token->type == REPLY_ERROR ? "(error) "
                                                         : "(integer) ");
        quote_put_visible(out, bytes, "");
    }
    buf_put_byte(out, '\n');
    return 0;
}

struct reply_writer *text_reply_writer_new(struct sink *sink)
{
    struct reply_writer *common =
        reply_writer_new(sizeof(struct text_writer), sink);

    common->put_token = put_token;
    common->release = release;
    return common;
}
