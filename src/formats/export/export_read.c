#include "config.h"

#include "formats/export/export_read.h"

#include "base/decimal.h"
#include "base/moment.h"
#include "base/number.h"
#include "base/quote.h"
#include "base/utf8.h"
#include "formats/document/collection_read.h"
#include "formats/document/document_expiry.h"
#include "model/members.h"

struct export_reader {
    struct document_reader *document;
    const struct export_dialect *dialect;
    bool is_guessed; /* so another dialect may fit too */
    struct fields *elements;
    struct json_parser parser;
};

static struct str find_member(const struct fields *members, const char *names)
{
    for (size_t i = 0; names && i < members->count; i++)
        if (str_list_has(names, members->items[i].name))
            return members->items[i].value;
    return (struct str){};
}

static struct json_parser open_nested(const struct export_reader *reader,
                                      struct str json)
{
    return json_parser_open_copy(json, &reader->document->arena,
                                 &reader->document->scratch,
                                 reader->parser.err);
}

/* The members of a small object, which last until the next call. */
static const struct fields *parse_object(const struct export_reader *reader,
                                         struct json_parser *parser)
{
    reader->document->expiries.count = 0;
    return json_parse_object(parser, &reader->document->expiries) < 0
               ? nullptr
               : &reader->document->expiries;
}

static int decode_text(const struct export_reader *reader, struct str *text)
{
    if (!text->ptr)
        return error_malformed(reader->parser.err,
                               "an element is null or absent");
    if (!reader->dialect->escapes_bytes)
        return 0;

    char *bytes = arena_alloc(&reader->document->arena, text->len);
    size_t count = 0;
    for (size_t i = 0; i < text->len; i++) {
        const unsigned char lead = (unsigned char)text->ptr[i];

        if (lead >= 0x80 && reader->is_guessed)
            return error_malformed(
                reader->parser.err,
                "librdb and rdbtools write text beyond ASCII differently; "
                "choose with --from librdb or --from rdbtools");
        if (lead > 0xC3)
            return error_malformed(
                reader->parser.err,
                "librdb writes no character above U+00FF; try --from rdbtools");
        bytes[count++] =
            (char)(lead < 0x80 ? lead : lead << 6 | (text->ptr[++i] & 0x3F));
    }
    *text = (struct str){bytes, count};
    return 0;
}

static int parse_text(struct export_reader *reader, struct str *text)
{
    return json_parse_value(&reader->parser, text) < 0
               ? -1
               : decode_text(reader, text);
}

/* 0 and negative numbers mean no TTL. */
static int parse_unix_ms(struct str text, int64_t *time_ms, struct error *err)
{
    if (!number_parse_int(text, time_ms))
        return error_malformed(err, "%s is not a time in Unix milliseconds",
                               quote(text).text);
    *time_ms = *time_ms > 0 ? *time_ms : NO_EXPIRY;
    return 0;
}

/* The value is text, or an object with `value` and `ttl`. */
static int read_pair(struct export_reader *reader, struct field *field)
{
    if (json_parse_name(&reader->parser, &field->name) < 0 ||
        decode_text(reader, &field->name) < 0)
        return -1;
    if (json_peek(&reader->parser) != '{')
        return parse_text(reader, &field->value);

    const struct fields *members = parse_object(reader, &reader->parser);
    if (!members)
        return -1;
    field->value = find_member(members, "value");
    if (members->count != 2 || !field->value.ptr ||
        !find_member(members, "ttl").ptr)
        return error_malformed(reader->parser.err,
                               "the value of %s is not text",
                               quote(field->name).text);
    return parse_unix_ms(find_member(members, "ttl"), &field->expire_at_ms,
                         reader->parser.err);
}

/* It is a pair in either order, or an object. */
static int read_scored_member(struct export_reader *reader,
                              struct field *member)
{
    struct json_parser *parser = &reader->parser;

    if (json_peek(parser) == '{') {
        const struct fields *members = parse_object(reader, parser);

        if (!members)
            return -1;
        member->name = find_member(members, "member value");
        member->value = find_member(members, "score");
        return decode_text(reader, &member->name) < 0
                   ? -1
                   : decode_text(reader, &member->value);
    }

    struct str items[2] = {};
    bool is_quoted[2] = {};
    size_t count = 0;
    int rc = 0;
    while ((rc = json_next_item(parser, '[', &count)) > 0 &&
           count <= COUNT_OF(items)) {
        is_quoted[count - 1] = json_peek(parser) == '"';
        if (parse_text(reader, &items[count - 1]) < 0)
            return -1;
    }
    if (rc != 0 || count != COUNT_OF(items))
        return rc < 0 ? -1
                      : error_malformed(parser->err,
                                        "expected a pair of member and score");
    if (is_quoted[0] == is_quoted[1] && reader->is_guessed &&
        reader->dialect->is_score_first)
        return error_malformed(
            parser->err, "the score may come first or last; choose with --from "
                         "node-redis-dump or --from redis-dump-load");

    const bool is_score_first = is_quoted[0] == is_quoted[1]
                                    ? reader->dialect->is_score_first
                                    : is_quoted[1];
    member->name = items[is_score_first];
    member->value = items[!is_score_first];
    return 0;
}

static int read_elements(struct export_reader *reader, enum value_type type)
{
    const bool is_map =
        type == TYPE_HASH || type == TYPE_STREAM ||
        (type == TYPE_ZSET && json_peek(&reader->parser) == '{');
    int rc = 0;

    for (size_t count = 0;
         rc >= 0 && (rc = json_next_item(&reader->parser, is_map ? '{' : '[',
                                         &count)) > 0;) {
        struct field element = member_create(STR(""));

        if (is_map)
            rc = read_pair(reader, &element);
        else
            rc = type == TYPE_ZSET ? read_scored_member(reader, &element)
                                   : parse_text(reader, &element.name);
        if (rc == 0 && type == TYPE_ZSET)
            rc = collection_parse_score(&element, reader->parser.arena,
                                        reader->parser.err);
        *VECTOR_PUSH(*reader->elements) = element;
    }
    return rc;
}

static int read_stream(struct export_reader *reader, struct record *record)
{
    struct stream *stream = &reader->document->decoder.stream;
    struct json_parser entries = reader->parser;
    int rc = 0;

    stream_clear(stream);
    for (size_t count = 0; (rc = json_next_item(&entries, '[', &count)) > 0;) {
        const struct fields *members = parse_object(reader, &entries);
        const size_t first_field = reader->elements->count;

        if (!members)
            return -1;

        const struct str id = find_member(members, "id");
        const struct str fields =
            find_member(members, reader->dialect->stream_fields);
        if (!id.ptr || fields.len <= 2 ||
            !stream_id_parse(id, 0, &stream->counters.last_id))
            return error_malformed(entries.err,
                                   "expected an entry with id and %s",
                                   reader->dialect->stream_fields);
        reader->parser = open_nested(reader, fields);
        if (read_elements(reader, TYPE_STREAM) < 0)
            return -1;
        *VECTOR_PUSH(stream->entries) = (struct stream_entry){
            stream->counters.last_id, reader->elements->count - first_field};
        stream->first_id = stream->entries.items->id;
    }
    stream->length = stream->entries.count;
    stream->counters.entries_added = (int64_t)stream->length;
    record->stream = stream;
    reader->parser = entries;
    return rc < 0 ? -1 : stream_check(stream, entries.err);
}

/* A map from fields to Unix milliseconds. */
static int read_field_expiries(struct export_reader *reader, struct str json)
{
    struct json_parser parser = open_nested(reader, json);
    const struct fields *times = parse_object(reader, &parser);
    struct strset *names = &reader->document->names;
    int rc = times ? 0 : -1;

    for (size_t i = 0; i < reader->elements->count; i++)
        strset_add(names, reader->elements->items[i].name);
    for (size_t i = 0, index = 0; rc == 0 && i < times->count; i++)
        if (strset_find(names, times->items[i].name, &index))
            rc = parse_unix_ms(times->items[i].value,
                               &reader->elements->items[index].expire_at_ms,
                               parser.err);
    strset_release(names);
    return rc;
}

static int read_value(struct export_reader *reader, struct str type,
                      struct record *record)
{
    const struct fields *members = &reader->document->members;
    struct str value =
        find_member(members, "value hash values members entries");
    struct error *err = reader->parser.err;

    while (record->type < TYPE_ARRAY &&
           !str_is(type, type_name(record->type)) &&
           !(record->type == TYPE_ZSET && str_is(type, "sortedset")))
        record->type++;
    if (record->type == TYPE_ARRAY ||
        (record->type == TYPE_STREAM && !reader->dialect->stream_fields))
        return error_malformed(err,
                               "hashtool does not read the type %s from %s",
                               quote(type).text, reader->dialect->name);
    if (!value.ptr)
        return error_malformed(err, "the record has no value");
    if (record->type == TYPE_STRING) {
        record->string = value;
        return decode_text(reader, &record->string);
    }
    reader->parser = open_nested(reader, value);
    reader->elements->count = 0;
    value = find_member(members, "expire");
    if ((record->type == TYPE_STREAM
             ? read_stream(reader, record)
             : read_elements(reader, record->type)) < 0 ||
        (value.ptr && record->type == TYPE_HASH &&
         read_field_expiries(reader, value) < 0))
        return -1;
    if (reader->parser.pos != reader->parser.end)
        return error_malformed(err, "extra text follows the value of the %s",
                               type_name(record->type));
    if (record->type == TYPE_SET || record->type == TYPE_ZSET)
        members_sort(record->type, reader->elements->items,
                     reader->elements->count);
    record_set_fields(record, reader->elements->items, reader->elements->count);
    return record_check_distinct(record, err);
}

/* Puts the TTL into `reserved`, as hashtool's own formats would have it. */
static int convert_ttl(const struct export_reader *reader,
                       struct str reserved[RESERVED_COUNT])
{
    const struct str expire_at =
        find_member(&reader->document->members, "expireat");
    const struct str text = expire_at.ptr
                                ? expire_at
                                : find_member(&reader->document->members,
                                              reader->dialect->ttl_name);
    const enum time_unit unit = reader->dialect->ttl_unit;
    struct decimal number = {-1};
    int64_t time_ms = 0;

    if (text.ptr && unit == UNIT_ISO_8601 && iso_8601_scan(text, &time_ms))
        number = (struct decimal){expiry_from_time(time_ms)};
    else if (text.ptr &&
             (unit == UNIT_ISO_8601 || !decimal_parse(text, &number)))
        number = DECIMAL_OVERFLOW;
    number = decimal_round(number, unit == UNIT_SECONDS_LEFT ? 3 : 0);
    if (decimal_has_overflowed(number) || number.coefficient > INT64_MAX)
        return error_malformed(reader->parser.err, "%s is not a valid TTL",
                               quote(text).text);
    if (number.coefficient < 0 ||
        (number.coefficient == 0 && unit == UNIT_UNIX_MS))
        return 0;
    if (unit == UNIT_UNIX_MS && reader->is_guessed &&
        number.coefficient < MAX_UNIX_SECONDS)
        return error_malformed(
            reader->parser.err,
            "the TTL %s may be Unix milliseconds or seconds left; choose with "
            "--from %s or --from redis-dump",
            quote(text).text, reader->dialect->name);

    /* A TTL of 0 seconds has less than one left. */
    const bool is_relative = unit == UNIT_SECONDS_LEFT && !expire_at.ptr;
    char *digits = arena_alloc(&reader->document->arena, NUMBER_INT_SIZE + 2);
    const size_t length = number_format_int(
        (int64_t)number.coefficient + (is_relative && number.coefficient == 0),
        digits);
    digits[length] = 'm';
    digits[length + 1] = 's';
    reserved[is_relative ? RESERVED_TTL : RESERVED_EXPIRES_AT] =
        (struct str){digits, is_relative ? length + 2 : length};
    return 0;
}

/* A TTL under another tool's name would be lost. */
static int check_members(struct export_reader *reader)
{
    const struct fields *members = &reader->document->members;

    for (size_t i = 0; reader->dialect->members && i < members->count; i++) {
        const struct str name = members->items[i].name;

        if (str_list_has("ttl pttl expiry expiration", name) &&
            !str_is(name, reader->dialect->ttl_name))
            return error_malformed(reader->parser.err,
                                   "%s writes no %s; name the tool with --from",
                                   reader->dialect->name, quote(name).text);
    }
    return 0;
}

int export_read_record(struct document_reader *document, struct str name,
                       uint64_t line, struct error *err)
{
    const struct reader_context *context = document->context;
    struct export_reader reader = {document,
                                   context->info.dialect,
                                   !context->chosen_dialect,
                                   &document->decoder.fields,
                                   {.err = err}};
    struct record record = {
        .key = name.ptr ? name : find_member(&document->members, "key"),
        .expire_at_ms = NO_EXPIRY,
        .position = line};
    const struct str type = find_member(&document->members, "type");
    const struct str db = find_member(&document->members, "db");
    struct str reserved[RESERVED_COUNT] = {};

    /* These describe a key that had gone, or the dump itself. */
    if (type.ptr && str_list_has("none aux dbsize", type))
        return 0;
    if (!record.key.ptr || !type.ptr)
        return error_malformed(err,
                               "expected a record of %s, with a key and a type",
                               reader.dialect->name);
    if ((db.ptr && document_parse_db(db, &record.db, err) < 0) ||
        decode_text(&reader, &record.key) < 0)
        return -1;
    if (check_members(&reader) < 0 || read_value(&reader, type, &record) < 0 ||
        convert_ttl(&reader, reserved) < 0 ||
        document_read_expiries(document, reserved, &record, err) < 0)
        return error_context(err, "%s",
                             key_describe(record.db, record.key).text);
    return document_emit_record(document, &record, err);
}
