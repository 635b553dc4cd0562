#include "config.h"

#include "formats/document/collection_read.h"

#include "base/double.h"
#include "base/quote.h"
#include "formats/document/stream_read.h"
#include "model/escape.h"
#include "model/members.h"

static int undo_escape(const struct json_parser *parser, struct str *text)
{
    parser->scratch->len = 0;
    return escape_is_suspect(*text)
               ? escape_undo(text, parser->arena, parser->scratch, parser->err)
               : 0;
}

/* Reads a string, number or boolean as padded text, and undoes its escape. */
static int collection_read_text(struct json_parser *parser, struct str *text)
{
    if (json_parse_value(parser, text) < 0)
        return -1;
    return text->ptr ? undo_escape(parser, text)
                     : error_malformed(
                           parser->err,
                           "an element is null; write \"\" for empty text");
}

int collection_parse_score(struct field *member, struct arena *arena,
                           struct error *err)
{
    const struct str text = member->value;
    const size_t sign_size = text.len > 0 && byte_in(*text.ptr, "+-");
    double score = 0;

    /* That is how YAML spells an infinity. */
    if (!double_parse(str_is(str_after(text, sign_size), ".inf")
                          ? str_after(STR("-inf"), *text.ptr != '-')
                          : text,
                      &score))
        return error_malformed(err, "the score %s of member %s is not a number",
                               quote(text).text, quote(member->name).text);
    member->value = member_format_score(score, arena);
    return 0;
}

/* YAML's !!set is a map whose values are null. */
static int read_named_member(struct json_parser *parser, enum value_type type,
                             struct field *member)
{
    struct str value;

    if (json_parse_name(parser, &member->name) < 0 ||
        undo_escape(parser, &member->name) < 0 ||
        json_parse_value(parser, &value) < 0)
        return -1;
    if (type == TYPE_SET)
        return value.ptr ? error_malformed(parser->err,
                                           "expected an array of members")
                         : 0;
    member->value = value.ptr ? value : STR("null");
    return collection_parse_score(member, parser->arena, parser->err);
}

static int read_members(struct json_parser *parser, enum value_type type,
                        struct fields *members)
{
    const bool is_map =
        type == TYPE_ZSET || (type == TYPE_SET && json_peek(parser) == '{');
    int rc = 0;

    for (size_t count = 0;
         (rc = json_next_item(parser, is_map ? '{' : '[', &count)) > 0;) {
        struct field *member = VECTOR_PUSH(*members);

        *member = member_create((struct str){});
        if ((is_map ? read_named_member(parser, type, member)
                    : collection_read_text(parser, &member->name)) < 0)
            return -1;
    }
    return rc;
}

int collection_read(struct json_parser *parser, struct decoder *decoder,
                    struct record *record)
{
    struct fields *fields = &decoder->fields;

    fields->count = 0;
    if ((record->type == TYPE_STREAM
             ? stream_read(parser, collection_read_text, &decoder->stream,
                           fields)
             : read_members(parser, record->type, fields)) < 0)
        return error_context(parser->err, "%s",
                             collection_get_name(record->type).ptr);
    if (record->type == TYPE_STREAM)
        record->stream = &decoder->stream;
    else if (record->type != TYPE_LIST)
        members_sort(record->type, fields->items, fields->count);
    record_set_fields(record, fields->items, fields->count);
    return record_check_distinct(record, parser->err);
}
