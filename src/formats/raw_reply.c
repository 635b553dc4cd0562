/* raw_reply.c: writes replies as bare values, for the shell. */
#include "config.h"

#include "formats/replies.h"

struct raw_writer {
    struct reply_writer common;
    char terminator;
};

static int put_token(struct reply_writer *common, const struct reply *reply,
                     const struct reply_token *token, struct error *)
{
    struct buf *out = &common->sink->buf;

    if (token->type >= REPLY_ARRAY ||
        ((reply_writer_level(common)->type == REPLY_EACH ||
          reply_writer_in_table(common, token)) &&
         reply_writer_at_name(common)))
        return 0;
    buf_put(out, reply_writer_bytes(common, reply, token));
    buf_put_byte(out,
                 CONTAINER_OF(common, struct raw_writer, common)->terminator);
    return 0;
}

struct reply_writer *raw0_reply_writer_new(struct sink *sink)
{
    struct reply_writer *common =
        reply_writer_new(sizeof(struct raw_writer), sink);

    common->put_token = put_token;
    return common;
}

struct reply_writer *raw_reply_writer_new(struct sink *sink)
{
    struct reply_writer *common = raw0_reply_writer_new(sink);

    CONTAINER_OF(common, struct raw_writer, common)->terminator = '\n';
    return common;
}
