#include "config.h"

#include "formats/reply_writer.h"

#include "base/number.h"
#include "model/escape.h"

#include <stdlib.h>

static int put_reply(struct reply_consumer *consumer, const struct reply *reply,
                     struct error *err)
{
    struct reply_writer *writer =
        CONTAINER_OF(consumer, struct reply_writer, consumer);

    for (size_t i = 0; i < reply->tokens.count; i++) {
        const struct reply_token *token = &reply->tokens.items[i];

        if (writer->put_token(writer, reply, token, err) < 0)
            return -1;
        if (reply_type_opens(token->type)) {
            writer->levels[++writer->depth] = (struct reply_level){
                token->type, token->number, 0, token->variant == VARIANT_TABLE};
            continue;
        }
        writer->depth -= token->type == REPLY_END;
        if (writer->depth > 0)
            writer->levels[writer->depth].index++;
        else if (writer->end_reply && writer->end_reply(writer, err) < 0)
            return -1;
    }
    return sink_pass(writer->sink, err);
}

struct reply_writer *reply_writer_new(size_t size, struct sink *sink)
{
    struct reply_writer *writer = alloc_zeroed(1, size);

    writer->consumer.put = put_reply;
    writer->sink = writer->destination = sink;
    return writer;
}

void reply_writer_free(struct reply_writer *writer)
{
    if (!writer)
        return;
    if (writer->release)
        writer->release(writer);
    buf_release(&writer->scratch);
    free(writer);
}

struct str reply_writer_bytes(struct reply_writer *writer,
                              const struct reply *reply,
                              const struct reply_token *token)
{
    struct buf *scratch = &writer->scratch;

    scratch->len = 0;
    if (token->type == REPLY_INTEGER || token->type == REPLY_BOOLEAN) {
        number_put_int(scratch, token->number);
    } else if (token->type == REPLY_KEY && token->db != 0) {
        escape_put_db_prefix(scratch, token->db);
        buf_put(scratch, reply_token_text(reply, token));
    } else if (token->type != REPLY_NIL) {
        return reply_token_text(reply, token);
    }
    return buf_str(scratch);
}

struct str reply_writer_text(struct reply_writer *writer,
                             const struct reply *reply,
                             const struct reply_token *token)
{
    const struct str bytes = reply_token_text(reply, token);

    if (token->type == REPLY_KEY)
        return escape_map_key(ROLE_REPLY_KEY, token->db, bytes,
                              &writer->scratch);
    return escape_text(reply_writer_role(writer, token), bytes,
                       &writer->scratch);
}

int reply_writer_end_line(struct reply_writer *writer, struct error *)
{
    buf_put_byte(&writer->sink->buf, '\n');
    return 0;
}
