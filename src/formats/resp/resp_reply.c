/* resp_reply.c: writes replies as a server would send them. */
#include "config.h"

#include "formats/replies.h"
#include "formats/resp/command_text.h"
#include "io/spool.h"

struct resp_writer {
    struct reply_writer common;
    bool is_resp3;
    /* By depth: where a container of unknown count goes once it is complete. */
    struct sink *outer_sinks[REPLY_MAX_DEPTH + 1];
};

static void put_header(const struct resp_writer *writer, struct buf *out,
                       enum reply_type type, int64_t count)
{
    if (!writer->is_resp3)
        resp_put_count(out, '*', count);
    else if (reply_type_is_map(type))
        resp_put_count(out, '%', count / 2);
    else
        resp_put_count(out, '*', type == REPLY_PAIRS ? count / 2 : count);
}

static int end_spooled(struct resp_writer *writer, int64_t count,
                       struct error *err)
{
    struct sink *spool = writer->common.sink;
    struct sink *out = writer->outer_sinks[writer->common.depth];

    writer->outer_sinks[writer->common.depth] = nullptr;

    put_header(writer, &out->buf, reply_writer_level(&writer->common)->type,
               count);

    const int rc = spool_replay(spool, out, err);

    sink_free(spool);
    writer->common.sink = out;

    return rc;
}

static void put_line(struct buf *out, char mark, struct str text)
{
    buf_put_byte(out, mark);
    buf_put(out, text);
    buf_put(out, STR("\r\n"));
}

static int put_token(struct reply_writer *common, const struct reply *reply,
                     const struct reply_token *token, struct error *err)
{
    struct resp_writer *writer =
        CONTAINER_OF(common, struct resp_writer, common);
    const struct reply_level *level = reply_writer_level(common);
    struct buf *out = &common->sink->buf;

    if (token->type == REPLY_END)
        return level->count == REPLY_COUNT_UNKNOWN
                   ? end_spooled(writer, token->number, err)
                   : 0;
    if (writer->is_resp3 && level->type == REPLY_PAIRS && level->index % 2 == 0)
        resp_put_count(out, '*', 2);
    if (reply_type_opens(token->type) && token->number == REPLY_COUNT_UNKNOWN) {
        /* The rest of the reply waits until its count is known. */
        writer->outer_sinks[common->depth + 1] = common->sink;
        common->sink = spool_new();
    } else if (token->variant == VARIANT_SET && writer->is_resp3) {
        resp_put_count(out, '~', token->number);
    } else if (token->variant == VARIANT_NIL_ARRAY && !writer->is_resp3) {
        resp_put_count(out, '*', -1);
    } else if (token->variant == VARIANT_DOUBLE && writer->is_resp3) {
        put_line(out, ',', reply_token_text(reply, token));
    } else if (reply_type_opens(token->type)) {
        put_header(writer, out, token->type, token->number);
    } else if (token->type == REPLY_NIL) {
        buf_put_text(out, writer->is_resp3 ? "_\r\n" : "$-1\r\n");
    } else if (token->type == REPLY_INTEGER || token->type == REPLY_BOOLEAN) {
        resp_put_count(out, ':', token->number);
    } else if (token->type == REPLY_STATUS || token->type == REPLY_ERROR) {
        put_line(out, token->type == REPLY_STATUS ? '+' : '-',
                 reply_token_text(reply, token));
    } else {
        resp_put_bulk(out, reply_writer_bytes(common, reply, token));
    }
    return 0;
}

static void release(struct reply_writer *common)
{
    const struct resp_writer *writer =
        CONTAINER_OF(common, struct resp_writer, common);

    for (size_t depth = REPLY_MAX_DEPTH; depth > 0; depth--) {
        if (writer->outer_sinks[depth]) {
            sink_free(common->sink);
            common->sink = writer->outer_sinks[depth];
        }
    }
}

struct reply_writer *resp_reply_writer_new(struct sink *sink)
{
    struct reply_writer *common =
        reply_writer_new(sizeof(struct resp_writer), sink);

    common->put_token = put_token;
    common->release = release;
    return common;
}

struct reply_writer *resp3_reply_writer_new(struct sink *sink)
{
    struct reply_writer *common = resp_reply_writer_new(sink);

    CONTAINER_OF(common, struct resp_writer, common)->is_resp3 = true;
    return common;
}
