/* csv_reply.c: writes each reply as a row, and EACH's as a row to a key. */
#include "config.h"

#include "base/number.h"
#include "formats/csv/csv.h"
#include "formats/csv/csv_cell.h"
#include "formats/table_reply.h"

struct csv_reply_writer {
    struct reply_writer common;
    struct csv_dialect dialect;
    bool in_row;
    struct table_writer *table;
};

static struct csv_reply_writer *writer_of(struct reply_writer *common)
{
    return CONTAINER_OF(common, struct csv_reply_writer, common);
}

static int end_reply(struct reply_writer *common, struct error *err)
{
    const bool has_row =
        writer_of(common)->in_row ||
        (common->levels[1].type != REPLY_EACH && !common->levels[1].is_table);

    writer_of(common)->in_row = false;
    common->levels[1] = (struct reply_level){};
    return has_row ? reply_writer_end_line(common, err) : 0;
}

static void put_cell(struct reply_writer *common, struct str text, bool is_name,
                     struct buf *out)
{
    if (csv_is_plain(text))
        buf_put(out, text);
    else
        csv_put_cell(out, writer_of(common)->dialect,
                     escape_text(is_name ? ROLE_REPLY_NAME : ROLE_VALUE, text,
                                 &common->scratch));
}

static void release(struct reply_writer *common)
{
    table_writer_free(writer_of(common)->table);
}

static int put_token(struct reply_writer *common, const struct reply *reply,
                     const struct reply_token *token, struct error *err)
{
    struct csv_reply_writer *writer = writer_of(common);
    struct buf *out = &common->sink->buf;

    if (reply_writer_in_table(common, token))
        return table_writer_put(
            &writer->table, common,
            (struct table_style){writer->dialect.separator, put_cell}, reply,
            token, err);
    if (token->type >= REPLY_ARRAY)
        return 0;
    if (writer->in_row)
        buf_put_byte(out, token->type == REPLY_KEY && common->depth == 1 &&
                                  reply_writer_at_name(common)
                              ? '\n'
                              : writer->dialect.separator);
    writer->in_row = true;
    if (token->type == REPLY_INTEGER || token->type == REPLY_BOOLEAN)
        number_put_int(out, token->number);
    else if (token->type != REPLY_NIL)
        csv_put_cell(out, writer->dialect,
                     reply_writer_text(common, reply, token));
    return 0;
}

static struct reply_writer *writer_new(struct sink *sink,
                                       struct csv_dialect dialect)
{
    struct reply_writer *common =
        reply_writer_new(sizeof(struct csv_reply_writer), sink);

    writer_of(common)->dialect = dialect;
    common->put_token = put_token;
    common->end_reply = end_reply;
    common->release = release;
    return common;
}

struct reply_writer *csv_reply_writer_new(struct sink *sink)
{
    return writer_new(sink, CSV_DIALECT);
}

struct reply_writer *tsv_reply_writer_new(struct sink *sink)
{
    return writer_new(sink, TSV_DIALECT);
}
