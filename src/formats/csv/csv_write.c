/* csv_write.c: writes a dump as a table, whose columns a survey has found. */
#include "config.h"

#include "base/number.h"
#include "formats/csv/csv.h"
#include "formats/csv/csv_cell.h"
#include "formats/document/document.h"
#include "formats/json/json_text.h"
#include "formats/json/json_tree.h"

#include <stdlib.h>

struct csv_writer {
    struct document_writer document;
    struct csv_dialect dialect;
    /* A worker's writer has its own in the schema pass, then the main one's. */
    bool owns_names;
    struct strset names; /* of the fields, in the order of their columns */
    bool used[RESERVED_COUNT];
    bool has_schema;
    bool started;
    VECTOR(struct str) values; /* of one record, by column */
    struct buf cell;
    struct json_tree tree;
};

static size_t count_columns(const struct csv_writer *writer)
{
    size_t count = writer->names.members.count;

    for (size_t i = 0; i < RESERVED_COUNT; i++)
        count += writer->used[i];
    return count;
}

/* Hashes mostly have their fields in one order, so `guess` is tried first. */
static bool find_column(const struct csv_writer *writer, struct str name,
                        size_t guess, size_t *column)
{
    *column = guess;
    return (guess < writer->names.members.count &&
            chunk_equal(writer->names.members.items[guess], name)) ||
           strset_find(&writer->names, name, column);
}

/* The elements of other types have no columns of their own. */
static size_t count_fields(const struct record *record)
{
    return record->type == TYPE_HASH ? record->field_count : 0;
}

static int note_columns(struct document_writer *document,
                        const struct record *record, struct error *err)
{
    struct csv_writer *writer =
        CONTAINER_OF(document, struct csv_writer, document);
    const size_t member_count = document_members(document, record);

    writer->used[RESERVED_DB] |= record->db != 0;
    if (type_is_collection(record->type))
        writer->used[RESERVED_OPAQUE] = writer->used[RESERVED_PAYLOAD] = true;
    for (size_t i = 0; i < member_count; i++)
        writer->used[document->members[i].name] = true;
    for (size_t i = 0, column = 0; i < count_fields(record); i++, column++)
        if (!find_column(writer, record->fields[i].name, column, &column))
            column = strset_add(&writer->names, record->fields[i].name);
    if (count_columns(writer) <= COLUMN_LIMIT || document->context->main_writer)
        return 0;
    error_describe(err, ERROR_REFUSED,
                   "the fields of %s make the table exceed " COLUMN_LIMIT_TEXT
                   "; write jsonl, or leave the key out with -x",
                   key_describe(record->db, record->key).text);
    err->placed = true;
    return -1;
}

static int add_to_schema(struct record_consumer *consumer,
                         struct record *record, struct error *err)
{
    if (!type_is_collection(record->type) && record_decode(record, err) < 0)
        return -1;
    return note_columns(
        CONTAINER_OF(consumer, struct document_writer, dump.schema_pass),
        record, err);
}

static void begin_fragment(struct dump_writer *dump)
{
    struct csv_writer *writer =
        CONTAINER_OF(dump, struct csv_writer, document.dump);

    if (writer->owns_names) {
        strset_release(&writer->names);
        memset(writer->used + 1, 0, sizeof writer->used - sizeof *writer->used);
    }
}

static bool merge_schema(struct dump_writer *dump,
                         const struct dump_writer *fragment)
{
    struct csv_writer *writer =
        CONTAINER_OF(dump, struct csv_writer, document.dump);
    const struct csv_writer *worker = (const struct csv_writer *)fragment;

    if (count_columns(writer) + count_columns(worker) > COLUMN_LIMIT)
        return false;
    for (size_t i = 0; i < RESERVED_COUNT; i++)
        writer->used[i] |= worker->used[i];
    for (size_t i = 0; i < worker->names.members.count; i++)
        strset_add(&writer->names, worker->names.members.items[i]);
    return true;
}

/* A row with a cell that reads as _key could be taken for a header. */
static void put_data_cell(struct csv_writer *writer, struct buf *out,
                          struct str text)
{
    csv_put_cell(out, writer->dialect,
                 reserved_of_column(text) == RESERVED_KEY
                     ? escape_force(text, &writer->cell)
                     : text);
}

static inline void put_next_cell(struct csv_writer *writer, struct buf *out,
                                 enum text_role role, struct str bytes)
{
    buf_put_byte(out, writer->dialect.separator);
    if (!bytes.ptr)
        return;
    if (csv_is_plain(bytes))
        buf_commit(out, chunk_copy(buf_reserve(out, bytes.len), bytes));
    else
        put_data_cell(writer, out,
                      escape_text(role, bytes, &writer->document.scratch));
}

static void put_reserved_columns(const struct csv_writer *writer,
                                 struct buf *out, enum reserved first,
                                 enum reserved end)
{
    for (enum reserved name = first; name < end; name++) {
        if (writer->used[name]) {
            buf_put_byte(out, writer->dialect.separator);
            buf_put(out, reserved_name(name));
        }
    }
}

static int put_record(struct document_writer *document,
                      const struct record *record, struct error *err);

static void order_columns(struct csv_writer *writer,
                          const struct filter *filter)
{
    struct strset ordered = {};

    for (size_t rank = 0; rank <= filter->field_globs.count; rank++)
        for (size_t i = 0; i < writer->names.members.count; i++)
            if (filter_rank_field(filter, writer->names.members.items[i]) ==
                rank)
                strset_add(&ordered, writer->names.members.items[i]);
    strset_release(&writer->names);
    writer->names = ordered;
}

static int end_schema(struct dump_writer *dump, struct error *err)
{
    struct csv_writer *writer =
        CONTAINER_OF(dump, struct csv_writer, document.dump);
    struct document_writer *document = &writer->document;
    const struct input_info *like = document->context->like;

    writer->has_schema = true;
    if (document->context->filter &&
        document->context->filter->field_globs.count > 0)
        order_columns(writer, document->context->filter);
    if (like && like->separator)
        writer->dialect.separator = like->separator;
    document->put = note_columns;
    const int rc = document_put_server(document, err);
    document->put = put_record;
    return rc;
}

static void start(struct csv_writer *writer)
{
    struct buf *out = &writer->document.context->sink->buf;

    writer->started = true;
    buf_put(out, reserved_name(RESERVED_KEY));
    put_reserved_columns(writer, out, RESERVED_DB, RESERVED_STRING);
    for (size_t i = 0; i < writer->names.members.count; i++)
        put_next_cell(writer, out, ROLE_COLUMN, writer->names.members.items[i]);
    put_reserved_columns(writer, out, RESERVED_STRING, RESERVED_COUNT);
    buf_put_byte(out, '\n');
}

static int put_fields(struct csv_writer *writer, const struct record *record,
                      struct buf *out, struct error *err)
{
    const size_t columns = writer->names.members.count;

    VECTOR_RESERVE(writer->values, columns + 1);
    memset(writer->values.items, 0, columns * sizeof *writer->values.items);
    for (size_t i = 0, column = 0; i < count_fields(record); i++, column++) {
        if (!find_column(writer, record->fields[i].name, column, &column))
            return error_set(err, ERROR_SYSTEM,
                             "the input changed while it was being read");
        writer->values.items[column] = record->fields[i].value;
    }
    for (size_t column = 0; column < columns; column++)
        put_next_cell(writer, out, ROLE_VALUE, writer->values.items[column]);
    return 0;
}

/* Writes the cells from _string to _payload, or a part's share of them. */
static void put_collection(struct csv_writer *writer,
                           const struct record *record, struct buf *out)
{
    const char separator = writer->dialect.separator;

    if (!record->is_continuation) {
        buf_put_repeated(out, separator, 1 + writer->used[RESERVED_STRING]);
        buf_put_text(out, type_name(record->type));
        buf_put(out, (struct str){(const char[]){separator, '"'}, 2});
    }
    writer->cell.len = 0;
    json_tree_put_collection(&writer->tree, record, &writer->cell,
                             &writer->document.scratch);
    csv_put_quoted_text(out, buf_str(&writer->cell));
    if (!record->has_more_parts)
        buf_put_byte(out, '"');
}

static void put_members(struct csv_writer *writer, const struct record *record,
                        struct buf *out)
{
    struct document_writer *document = &writer->document;
    const struct member *end =
        document->members + document_members(document, record);
    const struct member *member = document->members;

    for (enum reserved name = type_is_collection(record->type)
                                  ? RESERVED_EXPIRES_AT
                                  : RESERVED_STRING;
         name < RESERVED_COUNT; name++) {
        if (writer->used[name])
            buf_put_byte(out, writer->dialect.separator);
        if (member == end || member->name != name)
            continue;
        if (name == RESERVED_FIELD_EXPIRES_AT) {
            writer->cell.len = 0;
            json_put_expiry_map(&writer->cell, record, &document->scratch);
            csv_put_cell(out, writer->dialect, buf_str(&writer->cell));
        } else if (member->text.ptr) {
            put_data_cell(writer, out, member->text);
        } else {
            number_put_int(out, member->number);
        }
        member++;
    }
}

static int put_record(struct document_writer *document,
                      const struct record *record, struct error *err)
{
    struct csv_writer *writer =
        CONTAINER_OF(document, struct csv_writer, document);
    struct buf *out = &document->context->sink->buf;

    if (!writer->started)
        start(writer);
    if (!record->is_continuation) {
        put_data_cell(writer, out, document_key(document, record, false));
        if (writer->used[RESERVED_DB])
            buf_put_byte(out, writer->dialect.separator);
        if (record->db != 0)
            number_put_int(out, record->db);
        if (put_fields(writer, record, out, err) < 0)
            return -1;
    }
    if (type_is_collection(record->type))
        put_collection(writer, record, out);
    if (record->has_more_parts)
        return 0;
    put_members(writer, record, out);
    buf_put_byte(out, '\n');
    return 0;
}

static int append_fragment(struct dump_writer *dump,
                           const struct dump_writer *fragment,
                           struct error *err)
{
    struct csv_writer *writer =
        CONTAINER_OF(dump, struct csv_writer, document.dump);

    if (!writer->started)
        start(writer);
    return sink_take_buffer(dump->context->sink, &fragment->context->sink->buf,
                            err);
}

static int finish(struct dump_writer *dump, struct error *err)
{
    struct csv_writer *writer =
        CONTAINER_OF(dump, struct csv_writer, document.dump);

    if (!writer->started)
        start(writer);
    return document_put_server(&writer->document, err);
}

static void free_writer(struct dump_writer *dump)
{
    struct csv_writer *writer =
        CONTAINER_OF(dump, struct csv_writer, document.dump);

    if (writer->owns_names)
        strset_release(&writer->names);
    free(writer->values.items);
    buf_release(&writer->cell);
    document_writer_free(&writer->document);
}

static struct dump_writer *writer_new(struct writer_context *context,
                                      struct csv_dialect dialect)
{
    struct document_writer *document =
        document_writer_new(sizeof(struct csv_writer), context);
    struct csv_writer *writer =
        CONTAINER_OF(document, struct csv_writer, document);

    writer->dialect = dialect;
    writer->used[RESERVED_KEY] = true;

    const struct csv_writer *main_writer =
        (const struct csv_writer *)context->main_writer;
    writer->owns_names = !main_writer || !main_writer->has_schema;
    if (!writer->owns_names) {
        writer->started = true;
        writer->dialect = main_writer->dialect;
        writer->names = main_writer->names;
        memcpy(writer->used, main_writer->used, sizeof writer->used);
    }
    document->put = put_record;
    document->dump.schema_pass.push_record = add_to_schema;
    document->dump.begin_fragment = begin_fragment;
    document->dump.merge_schema = merge_schema;
    document->dump.end_schema = end_schema;
    document->dump.append_fragment = append_fragment;
    document->dump.needs_schema = true;
    document->dump.parts = PARTS_COLLECTIONS;
    document->dump.finish = finish;
    document->dump.free = free_writer;
    return &document->dump;
}

struct dump_writer *csv_writer_new(struct writer_context *context)
{
    return writer_new(context, CSV_DIALECT);
}

struct dump_writer *tsv_writer_new(struct writer_context *context)
{
    return writer_new(context, TSV_DIALECT);
}
