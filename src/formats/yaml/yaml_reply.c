/* yaml_reply.c: writes each reply as a YAML document. */
#include "config.h"

#include "formats/yaml/yaml.h"
#include "formats/yaml/yaml_emit.h"
#include "model/escape.h"

struct yaml_reply_writer {
    struct reply_writer common;
    struct yaml_out out;
};

static struct yaml_out *out_of(struct reply_writer *common)
{
    return &CONTAINER_OF(common, struct yaml_reply_writer, common)->out;
}

static int put_token(struct reply_writer *writer, const struct reply *reply,
                     const struct reply_token *token, struct error *)
{
    struct yaml_out *out = out_of(writer);

    if (writer->depth == 0)
        yaml_out_open_document(out, true);
    if (token->type == REPLY_END) {
        yaml_out_close(out,
                       reply_type_is_map(reply_writer_level(writer)->type));
    } else if (reply_type_opens(token->type)) {
        yaml_out_open(out, reply_type_is_map(token->type));
    } else if (token->type == REPLY_NIL) {
        yaml_out_plain(out, STR("null"));
    } else if (token->type == REPLY_INTEGER) {
        yaml_out_number(out, token->number);
    } else if (token->variant == VARIANT_NUMBER) {
        yaml_out_plain(out, reply_token_text(reply, token));
    } else if (token->type == REPLY_BOOLEAN) {
        yaml_out_plain(out, token->number ? STR("true") : STR("false"));
    } else if (token->type == REPLY_ERROR) {
        yaml_out_open(out, true);
        yaml_out_plain(out, STR(ERROR_MEMBER));
        yaml_out_string(out, reply_writer_text(writer, reply, token));
        yaml_out_close(out, true);
    } else {
        yaml_out_string(out, reply_writer_text(writer, reply, token));
    }
    return 0;
}

static int end_reply(struct reply_writer *writer, struct error *)
{
    yaml_out_close_document(out_of(writer));
    return 0;
}

static void release(struct reply_writer *writer)
{
    yaml_out_release(out_of(writer));
}

struct reply_writer *yaml_reply_writer_new(struct sink *sink)
{
    struct reply_writer *writer =
        reply_writer_new(sizeof(struct yaml_reply_writer), sink);

    yaml_out_init(out_of(writer), &sink->buf);
    writer->put_token = put_token;
    writer->end_reply = end_reply;
    writer->release = release;
    return writer;
}
