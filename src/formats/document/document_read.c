#include "config.h"

#include "formats/document/document_read.h"

#include "base/base64.h"
#include "base/number.h"
#include "base/quote.h"
#include "codec/layout.h"
#include "codec/payload.h"
#include "formats/document/collection_read.h"
#include "formats/document/document.h"
#include "formats/document/document_expiry.h"

#include <stdlib.h>

#define ENTRY_HINT                                                             \
    "in a map of keys, each has a map of fields, or of _string, _list, _set "  \
    "or _zset"

void document_reader_release(struct document_reader *reader)
{
    free(reader->members.items);
    free(reader->expiries.items);
    arena_release(&reader->arena);
    strset_release(&reader->names);
    decoder_release(&reader->decoder);
    evaluator_release(&reader->evaluator);
    buf_release(&reader->key);
    buf_release(&reader->scratch);
}

int document_refuse_entry(struct str name, struct error *err)
{
    return error_malformed(
        err, "the entry %s is not a record; " ENTRY_HINT "; " ROWS_HINT,
        quote(name).text);
}

int document_emit_record(const struct document_reader *reader,
                         struct record *record, struct error *err)
{
    if (record_is_empty(record))
        return 0;
    if (reader->records)
        return consumer_push(reader->records, record, err);
    record_batch_add_copy(&reader->batch->records, record, (struct str){});
    return 0;
}

static int undo_escape(struct document_reader *reader, struct str *text,
                       struct error *err)
{
    if (!escape_is_suspect(*text))
        return 0;
    return escape_undo(text, &reader->arena, &reader->scratch, err);
}

static bool find_column(const struct record_view *view, struct str name,
                        struct str *value, struct value_room *)
{
    const struct record *row = view->holder;
    bool found = false;

    for (size_t i = 0; i < row->field_count; i++) {
        if (!str_equal_nocase(row->fields[i].name, name))
            continue;
        *value = row->fields[i].value;
        found = true;
        if (str_equal(row->fields[i].name, name))
            break;
    }
    return found;
}

static int refuse_missing_column(const struct text_template *row_key,
                                 const struct expr_context *context,
                                 struct error *err)
{
    const struct operand *part = row_key->parts;
    struct str value;

    while (operand_evaluate(part, context, &value) == TRUTH_TRUE)
        part++;
    return error_malformed(err, "the row has no %s%s, which --key needs",
                           part->calls ? "suitable " : "",
                           quote(part->text).text);
}

static int read_row(struct document_reader *reader, struct record *record,
                    struct error *err)
{
    const struct record_view row = {.find = find_column, .holder = record};

    if (record->field_count == 0)
        return 0;
    for (size_t i = 0; i < reader->members.count; i++)
        reader->members.items[i].expire_at_ms = NO_EXPIRY;
    reader->key.len = 0;
    if (template_is_only(reader->context->row_key, OPERAND_LITERAL) &&
        (reader->has_read_row || reader->records))
        return error_usage(err, CONSTANT_KEY_REFUSAL);
    reader->has_read_row = true;

    const struct expr_context context = {&reader->evaluator, &row};
    evaluator_reset(&reader->evaluator);
    if (!template_expand(reader->context->row_key, &context, &reader->key) ||
        reader->evaluator.has_failed)
        return evaluator_check(&reader->evaluator, err) < 0
                   ? error_context(err, "--key")
                   : refuse_missing_column(reader->context->row_key, &context,
                                           err);
    if (!reader->names_are_distinct && record_check_distinct(record, err) < 0)
        return -1;
    record->key = buf_str(&reader->key);
    record->db = reader->context->row_db;
    return document_emit_record(reader, record, err);
}

/* A collection is read as a table holds it: as _opaque and _payload. */
static int reserve_member(const struct field *member,
                          struct str reserved[RESERVED_COUNT],
                          struct error *err)
{
    const bool is_collection = member->expire_at_ms == MEMBER_IS_COLLECTION;
    const enum reserved which =
        is_collection ? RESERVED_PAYLOAD : reserved_find(member->name);

    if (which == RESERVED_COUNT)
        return 0;
    if (reserved[which].ptr)
        return error_malformed(err,
                               is_collection
                                   ? "%s is a second value of the record"
                                   : "%s occurs twice",
                               quote(member->name).text);
    reserved[which] = member->value;
    if (is_collection)
        reserved[RESERVED_OPAQUE] = str_after(member->name, 1);
    return 1;
}

/* Moves the reserved members out of the record, and unescapes the rest. */
static int sort_members(struct document_reader *reader, struct record *record,
                        struct str reserved[RESERVED_COUNT], bool *renamed,
                        struct error *err)
{
    struct field *const end = reader->members.items + reader->members.count;
    struct field *kept = reader->members.items;

    for (struct field *member = kept; member < end; member++) {
        if (escape_is_suspect(member->name)) {
            const int is_reserved = reserve_member(member, reserved, err);

            if (is_reserved < 0)
                return -1;
            if (is_reserved) {
                /* Those that lead, as _key does, leave no gap to close. */
                if (kept == record->fields)
                    record->fields = kept = member + 1;
                continue;
            }
            *renamed = true;
            if (undo_escape(reader, &member->name, err) < 0)
                return -1;
        }
        if (undo_escape(reader, &member->value, err) < 0)
            return -1;
        if (kept != member)
            *kept = *member;
        kept++;
    }
    record->field_count = (size_t)(kept - record->fields);
    return 0;
}

int document_parse_db(struct str text, uint32_t *db, struct error *err)
{
    int64_t number = 0;

    if (!document_parse_whole(text, &number) || number < 0 ||
        number > HIGHEST_DB)
        return error_malformed(err, "_db is not the number of a database");
    *db = (uint32_t)number;
    return 0;
}

static int read_key(struct document_reader *reader, struct str name,
                    const struct str *reserved, struct record *record,
                    struct error *err)
{
    struct str db = reserved[RESERVED_DB];

    if (name.ptr && (db.ptr || reserved[RESERVED_KEY].ptr))
        return error_malformed(
            err, "the entry %s has a %s, but a map gives that in the name",
            quote(name).text, db.ptr ? "_db" : "_key");
    if (!name.ptr && !reserved[RESERVED_KEY].ptr)
        return error_malformed(err, "the record has no _key; " ENTRY_HINT
                                    "; " ROWS_HINT);
    record->key = name.ptr ? name : reserved[RESERVED_KEY];
    if (name.ptr)
        escape_cut_db_prefix(&record->key, &db);
    if (db.ptr && document_parse_db(db, &record->db, err) < 0)
        return -1;
    return undo_escape(reader, &record->key, err);
}

static int read_collection(struct document_reader *reader, struct str type,
                           struct str json, struct record *record,
                           struct error *err)
{
    for (record->type = TYPE_LIST; !str_is(type, type_name(record->type));
         record->type++)
        if (record->type == TYPE_STREAM)
            return error_malformed(err, "_payload is JSON, so _opaque must be "
                                        "list, set, zset or stream");
    reader->key.len = 0;
    buf_put(&reader->key, json);

    const char *text = buf_text(&reader->key);
    struct json_parser parser = {text,           text + json.len,  0,
                                 &reader->arena, &reader->scratch, err};
    if (collection_read(&parser, &reader->decoder, record) < 0)
        return -1;
    json_peek(&parser);
    return parser.pos == parser.end
               ? 0
               : json_unexpected(&parser, "the end of _payload");
}

static int read_payload(struct document_reader *reader, struct str type,
                        struct str base64, struct record *record,
                        struct error *err)
{
    unsigned version = 0;
    struct str body;

    if (!type.ptr || !base64.ptr)
        return error_malformed(err, "_opaque and _payload must come together");
    if (base64.len > 0 && byte_in(*base64.ptr, "[{"))
        return read_collection(reader, type, base64, record, err);
    reader->key.len = 0;
    if (!base64_decode(&reader->key, base64))
        return error_malformed(err, "_payload is not valid base64");
    if (payload_unseal(buf_str(&reader->key), &body, &version, err) < 0 ||
        payload_read(&reader->decoder, body, version, record, &record->metadata,
                     err) < 0)
        return -1;
    if (!str_is(type, type_name(record->type)))
        return error_malformed(
            err, "the payload holds a %s, but _opaque names another type",
            type_name(record->type));
    return 0;
}

static int read_value(struct document_reader *reader,
                      const struct str *reserved, struct record *record,
                      struct error *err)
{
    const bool is_string = reserved[RESERVED_STRING].ptr;
    const bool is_opaque =
        reserved[RESERVED_OPAQUE].ptr || reserved[RESERVED_PAYLOAD].ptr;

    if (is_string + is_opaque + (record->field_count > 0) > 1)
        return error_malformed(err, "a record has either fields, a _string, a "
                                    "collection or a _payload");
    if (is_opaque)
        return read_payload(reader, reserved[RESERVED_OPAQUE],
                            reserved[RESERVED_PAYLOAD], record, err);
    if (!is_string)
        return 0;
    record->type = TYPE_STRING;
    record->string = reserved[RESERVED_STRING];
    return undo_escape(reader, &record->string, err);
}

static int read_metadata_item(struct dump_metadata *metadata,
                              const struct field *field, struct error *err)
{
    struct metadata_item item = {.name = field->name, .bytes = field->value};
    const struct str prefix = str_cut(&item.name, ':');

    while (item.kind < METADATA_KIND_COUNT &&
           !str_is(prefix, server_field_prefixes[item.kind]))
        item.kind++;
    if (item.kind == METADATA_KIND_COUNT)
        return error_malformed(err,
                               "%s is not server data; a key named _server is "
                               "written " ESCAPE_PREFIX "X3NlcnZlcg==",
                               quote(field->name).text);
    if (item.kind == METADATA_FUNCTION)
        return dump_metadata_add_function(metadata, item.bytes, err);

    const bool of_key = item.kind == METADATA_KEY_METADATA;
    struct cursor cursor = cursor_over(item.bytes, err);

    if (of_key &&
        document_parse_db(str_cut(&item.name, ':'), &item.db, err) < 0)
        return -1;
    if (layout_skip(&cursor,
                    of_key ? KEY_METADATA_LAYOUT : MODULE_DATA_LAYOUT) < 0 ||
        cursor.pos != cursor.end)
        return error_malformed(err, "%s is damaged",
                               metadata_item_describe(&item).text);
    return dump_metadata_add(metadata, item, err);
}

int document_read(struct document_reader *reader, struct str name,
                  uint64_t line, struct error *err)
{
    struct str reserved[RESERVED_COUNT] = {{0}};
    struct record record = {
        .expire_at_ms = NO_EXPIRY,
        .fields = reader->members.items,
        .field_count = reader->members.count,
        .position = line,
    };
    bool renamed = false;

    if (reader->context->row_key)
        return read_row(reader, &record, err);
    if (reader->members.count == 0)
        return 0;
    if (sort_members(reader, &record, reserved, &renamed, err) < 0 ||
        read_key(reader, name, reserved, &record, err) < 0)
        return -1;
    if (str_equal(name.ptr ? name : reserved[RESERVED_KEY],
                  STR(SERVER_RECORD))) {
        if (reader->records)
            return error_malformed(err, "metadata is for the serial parser");
        for (size_t i = 0; i < record.field_count; i++)
            if (read_metadata_item(&reader->batch->findings.metadata,
                                   &record.fields[i], err) < 0)
                return -1;
        return 0;
    }
    if (((renamed || !reader->names_are_distinct) &&
         record_check_distinct(&record, err) < 0) ||
        read_value(reader, reserved, &record, err) < 0 ||
        document_read_expiries(reader, reserved, &record, err) < 0)
        return error_context(err, "%s",
                             key_describe(record.db, record.key).text);
    return document_emit_record(reader, &record, err);
}
