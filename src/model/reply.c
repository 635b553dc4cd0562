#include "config.h"

#include "model/reply.h"

#include <assert.h>

#include "base/double.h"

#define EARLY_SEND_SIZE ((size_t)64 << 10)

void reply_release(struct reply *reply)
{
    free(reply->tokens.items);
    buf_release(&reply->bytes);
    buf_release(&reply->first_failure);
    *reply = (struct reply){0};
}

static struct reply_token *add_value(struct reply *reply, enum reply_type type,
                                     int64_t number)
{
    struct reply_token *token = VECTOR_PUSH(reply->tokens);

    *token =
        (struct reply_token){type, VARIANT_PLAIN, 0, number, reply->bytes.len};
    if (reply->depth > 0)
        reply->open[reply->depth - 1].count++;
    return token;
}

static struct reply_token *add_text(struct reply *reply, enum reply_type type,
                                    struct str text)
{
    struct reply_token *token = add_value(reply, type, (int64_t)text.len);

    buf_put(&reply->bytes, text);
    return token;
}

void reply_nil(struct reply *reply)
{
    add_value(reply, REPLY_NIL, 0);
}

void reply_nil_array(struct reply *reply)
{
    add_value(reply, REPLY_NIL, 0)->variant = VARIANT_NIL_ARRAY;
}

void reply_double(struct reply *reply, double value)
{
    char text[DOUBLE_TEXT_SIZE];

    add_text(reply, REPLY_STRING,
             (struct str){text, double_format(value, text)})
        ->variant = VARIANT_DOUBLE;
}

void reply_integer(struct reply *reply, int64_t value)
{
    add_value(reply, REPLY_INTEGER, value);
}

void reply_boolean(struct reply *reply, bool value)
{
    add_value(reply, REPLY_BOOLEAN, value);
}

void reply_string(struct reply *reply, struct str value)
{
    add_text(reply, REPLY_STRING, value);
}

void reply_status(struct reply *reply, const char *text)
{
    add_text(reply, REPLY_STATUS, str_from(text));
}

void reply_key(struct reply *reply, uint32_t db, struct str key)
{
    add_text(reply, REPLY_KEY, key)->db = db;
}

void reply_error(struct reply *reply, struct str text)
{
    const struct reply_token *token = add_text(reply, REPLY_ERROR, text);

    for (size_t i = token->offset; i < reply->bytes.len; i++)
        if (byte_in(reply->bytes.data[i], "\r\n"))
            reply->bytes.data[i] = ' ';
    if (reply->failed)
        return;
    reply->failed = true;
    reply->first_failure.len = 0;
    buf_put(&reply->first_failure, reply_token_text(reply, token));
}

void reply_open(struct reply *reply, enum reply_type container)
{
    assert(reply->depth < REPLY_MAX_DEPTH);
    add_value(reply, container, REPLY_COUNT_UNKNOWN);
    reply->open[reply->depth].token = reply->tokens.count - 1;
    reply->open[reply->depth].is_streamable = container == REPLY_EACH;
    reply->open[reply->depth++].count = 0;
}

void reply_open_counted(struct reply *reply, enum reply_type container,
                        int64_t count)
{
    reply_open(reply, container);
    reply->tokens.items[reply->tokens.count - 1].number = count;
    reply->open[reply->depth - 1].is_streamable = true;
}

void reply_open_table(struct reply *reply, struct str columns)
{
    reply_open_counted(reply, REPLY_ARRAY, REPLY_COUNT_UNKNOWN);
    reply_set_variant(reply, VARIANT_TABLE);
    reply->tokens.items[reply->tokens.count - 1].db = (uint32_t)columns.len;
    buf_put(&reply->bytes, columns);
}

void reply_close(struct reply *reply)
{
    const size_t depth = --reply->depth;
    const int64_t count = reply->open[depth].count;

    if (reply->open[depth].token != SIZE_MAX)
        reply->tokens.items[reply->open[depth].token].number = count;
    *VECTOR_PUSH(reply->tokens) =
        (struct reply_token){REPLY_END, .number = count};
}

void reply_copy_token(struct reply *reply, const struct reply *from,
                      const struct reply_token *token)
{
    if (token->type == REPLY_END)
        reply_close(reply);
    else if (reply_type_opens(token->type))
        reply_open(reply, token->type);
    else if (token->type == REPLY_ERROR)
        reply_error(reply, reply_token_text(from, token));
    else if (token->type < REPLY_STRING)
        add_value(reply, token->type, token->number);
    else
        add_text(reply, token->type, reply_token_text(from, token))->db =
            token->db;
    reply_set_variant(reply, token->variant);
}

int reply_send_early(struct reply *reply, struct reply_consumer *consumer,
                     struct error *err)
{
    const size_t size =
        reply->bytes.len + reply->tokens.count * sizeof *reply->tokens.items;

    if (size < EARLY_SEND_SIZE)
        return 0;
    for (size_t i = 0; i < reply->depth; i++)
        if (!reply->open[i].is_streamable)
            return 0;

    const int rc = consumer->put(consumer, reply, err);

    reply->tokens.count = reply->bytes.len = 0;
    for (size_t i = 0; i < reply->depth; i++)
        reply->open[i].token = SIZE_MAX;
    return rc;
}

bool reply_is_false(const struct reply *reply)
{
    /* The last token is the whole reply, or the end of it with its count. */
    return reply->tokens.items[reply->tokens.count - 1].number == 0;
}
