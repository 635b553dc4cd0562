/* csv_read.c: reads a table as a dump, or as plain rows. */
#include "config.h"

#include "base/amount.h"
#include "base/number.h"
#include "base/quote.h"
#include "base/utf8.h"
#include "formats/csv/csv.h"
#include "formats/csv/csv_cell.h"
#include "formats/csv/csv_header.h"
#include "formats/document/document_read.h"
#include "formats/resp/log.h"
#include "model/escape.h"

#include <inttypes.h>
#include <stdlib.h>

struct csv_reader {
    struct reader base;
    char preferred_separator;
    struct document_reader document;
    struct csv_row row;
    bool removes_guards;
    bool quotes_all;            /* so "" is no value, and not an empty one */
    uint64_t line;              /* where the row starts */
    VECTOR(struct str) columns; /* `ptr` is NULL in one without a name */
    struct strset names;
    size_t key_column; /* of _key, or of the first name that --key uses */
};

/* Returns 1, 0 at the end of the input, or -1. */
static int next_row(struct csv_reader *reader, struct error *err)
{
    struct source *source = reader->document.context->source;

    reader->line = reader->base.line;
    reader->base.item_offset = source_offset(source);
    for (;;) {
        struct str window = source_window(source);
        const bool is_last = source_exhausted(source);

        document_reader_clear(&reader->document);

        const int rc = window.len > 0
                           ? csv_parse_row(&reader->row, &window, is_last, err)
                           : 0;

        if (rc < 0)
            return -1;
        if (reader->base.context->salvages &&
            text_has_zero_run(str_between(source->pos, window.ptr)))
            return error_malformed(err, ZERO_RUN_TEXT);
        if (rc != 0 || is_last) {
            source->pos = window.ptr;
            reader->base.line += reader->row.line_ends;
            return rc;
        }
        if (source_extend(source, err) < 0)
            return -1;
    }
}

static inline struct str unguarded(const struct csv_reader *reader,
                                   struct str cell)
{
    const bool guarded = reader->removes_guards && cell.len > 0 &&
                         cell.ptr[0] == '\'' && csv_needs_guard(cell);

    return guarded ? str_after(cell, 1) : cell;
}

static void add_notice(const struct csv_reader *reader, const char *text)
{
    buf_printf(&reader->document.batch->findings.notice, "%s:%" PRIu64 ": %s",
               reader->document.context->source->name, reader->line, text);
}

static struct str remove_bom(struct str cell)
{
    return str_starts_with(cell, STR(UTF8_BOM))
               ? str_after(cell, STR(UTF8_BOM).len)
               : cell;
}

/* Spaces round a name are only layout, except in a dump whose _key has none. */
static struct str column_name(const struct csv_reader *reader, struct str cell)
{
    const struct str key_cell = reader->row.cells.items[reader->key_column];

    if (reader->document.context->row_key)
        return str_trim(remove_bom(cell));

    const enum reserved reserved = reserved_of_column(cell);
    if (str_trim(key_cell).len < key_cell.len)
        cell = str_trim(cell);

    return reserved == RESERVED_COUNT ? unguarded(reader, cell)
                                      : reserved_name(reserved);
}

/* Takes the columns from the current row. */
static int read_header(struct csv_reader *reader, struct error *err)
{
    reader->columns.count = 0;
    strset_release(&reader->names);
    reader->key_column = csv_header_find_key_column(
        &reader->row, reader->document.context->row_key);
    for (size_t i = 0; i < reader->row.cells.count; i++) {
        struct str name = reader->row.cells.items[i];

        /* pandas and R write a first column of row numbers, without a name. */
        if (name.len == 0 && (i == 0 || reader->quotes_all))
            name.ptr = nullptr;
        if (name.ptr) {
            name = column_name(reader, name);
            if (!strset_insert(&reader->names, name))
                return error_malformed(err, "the header has %s twice",
                                       quote(name).text);
            name = reader->names.members.items[reader->names.members.count - 1];
        }
        *VECTOR_PUSH(reader->columns) = name;
    }
    return 0;
}

static bool names_column(struct str cell, struct str name)
{
    return name.ptr && cell.len >= name.len && cell.ptr &&
           str_equal_nocase(str_trim(remove_bom(cell)), str_trim(name));
}

static bool is_column_name(const struct csv_reader *reader, struct str cell)
{
    /* Most cells are rejected by their last byte. */
    const char last = cell.len > 0 ? (char)(str_end(cell)[-1] | ' ') : ' ';

    for (size_t i = 0; i < reader->names.members.count; i++) {
        const struct str name = reader->names.members.items[i];

        if ((last == ' ' || name.len == 0 ||
             (str_end(name)[-1] | ' ') == last) &&
            names_column(cell, name))
            return true;
    }
    return false;
}

/* Tables that have been joined end to end have several headers. */
static bool is_header_row(const struct csv_reader *reader)
{
    const struct text_template *row_key = reader->document.context->row_key;
    const struct str *cells = reader->row.cells.items;
    const size_t count = reader->row.cells.count;
    size_t name_count = 0;

    if ((reader->key_column < count &&
         !is_column_name(reader, cells[reader->key_column])) ||
        csv_header_find_key_column(&reader->row, row_key) == SIZE_MAX)
        return false;
    if (count != reader->columns.count || count == 1 ||
        (!row_key &&
         reserved_of_column(cells[reader->key_column]) == RESERVED_KEY))
        return true;
    /* A key can equal the name of a column, but a header has no empty cell. */
    for (size_t i = 0; i < count; i++) {
        if (reader->columns.items[i].ptr &&
            (!cells[i].ptr || str_trim(cells[i]).len == 0))
            return false;
        name_count += is_column_name(reader, cells[i]);
    }
    if (name_count < 2)
        add_notice(
            reader,
            "the row is read as data, though its key is the name of a column");
    return name_count >= 2;
}

static int read_next_header(struct csv_reader *reader, struct error *err)
{
    bool is_repeat = reader->row.cells.count == reader->columns.count;

    for (size_t i = 0; is_repeat && i < reader->columns.count; i++)
        is_repeat =
            reader->columns.items[i].ptr
                ? names_column(unguarded(reader, reader->row.cells.items[i]),
                               reader->columns.items[i])
                : reader->row.cells.items[i].len == 0;
    if (is_repeat)
        return 0;
    add_notice(reader, "a new header row sets new columns");
    if (reader->document.records)
        return -1;
    return read_header(reader, err);
}

static bool row_is_blank(const struct csv_row *row)
{
    for (size_t i = 0; i < row->cells.count; i++)
        if (row->cells.items[i].ptr && str_trim(row->cells.items[i]).len > 0)
            return false;
    return true;
}

static bool is_row_number(struct str cell)
{
    int64_t number = 0;

    return number_parse_int(cell, &number);
}

static int read_cells(struct csv_reader *reader, struct error *err)
{
    const struct str *cells = reader->row.cells.items;
    const size_t count = reader->row.cells.count;
    const size_t columns = reader->columns.count;
    const bool is_dump = !reader->document.context->row_key;

    /* In a dump, a key and its values can all be empty or spaces. */
    if ((!is_dump || count < columns) && row_is_blank(&reader->row))
        return 0;
    if (is_header_row(reader))
        return read_next_header(reader, err);
    if (count < columns && reader->columns.items[count].ptr)
        return error_malformed(err,
                               "the row has %zu cell%s, but the header has %zu",
                               count, plural(count), columns);
    for (size_t i = 0; i < count; i++) {
        if (!cells[i].ptr || (cells[i].len == 0 && reader->quotes_all) ||
            (i == 0 && !reader->columns.items->ptr && is_row_number(cells[i])))
            continue;
        if (i >= columns || !reader->columns.items[i].ptr)
            return error_malformed(
                err,
                "the row has a value in column %zu, which the "
                "header does not name",
                i + 1);
        document_add_member(&reader->document.members, reader->columns.items[i],
                            unguarded(reader, cells[i]));
    }
    return document_read(&reader->document, (struct str){0}, reader->line, err);
}

/* Whether the header has a space after every separator, as in "id, name". */
static bool is_spaced(struct str text, char separator)
{
    struct str rest = str_cut_line(&text);

    str_cut(&rest, separator);
    if (rest.len == 0)
        return false;
    while (rest.len > 0)
        if (!str_starts_with(str_cut(&rest, separator), STR(" ")))
            return false;
    return true;
}

/* Whether every cell of the header is in quotes, which hashtool never writes.
 */
static bool quotes_all_cells(struct str text, char separator)
{
    const struct str line = str_cut_line(&text);
    bool is_quoted = false;

    for (size_t i = 0; i < line.len; i++) {
        is_quoted ^= line.ptr[i] == '"';
        if (!is_quoted && line.ptr[i] != '"' && line.ptr[i] != separator &&
            line.ptr[i] != ' ')
            return false;
    }
    return true;
}

/* Returns 1, 0 if the input is empty, or -1. */
static int find_header(struct csv_reader *reader, struct error *err)
{
    struct reader_context *context = reader->base.context;
    struct source *source = context->source;
    struct csv_header header;
    const int rc = source_need(source, 1, err);

    if (rc <= 0)
        return rc;
    if (!csv_header_find(source_window(source), context->row_key,
                         reader->preferred_separator, &header))
        return csv_header_refuse(context->row_key, err);
    if (header.skipped_rows > 0)
        buf_printf(&reader->document.batch->findings.notice,
                   "%s:%" PRIu64 ": skipped %" PRIu64 " row%s above the header",
                   source->name, header.line, header.skipped_rows,
                   plural(header.skipped_rows));
    source->pos += header.offset;
    context->info.separator = header.separator;
    reader->document.batch->findings.has_comments = header.skipped_rows > 0;
    reader->row = (struct csv_row){
        .separator = header.separator,
        .is_spaced = is_spaced(source_window(source), header.separator),
        .arena = &reader->document.arena};
    reader->base.line = header.line;
    reader->quotes_all =
        quotes_all_cells(source_window(source), header.separator);
    return next_row(reader, err) < 0 || read_header(reader, err) < 0 ? -1 : 1;
}

static int read_batch(struct reader *base, struct input_batch *batch,
                      struct error *err)
{
    struct csv_reader *reader = CONTAINER_OF(base, struct csv_reader, base);

    reader->document.batch = batch;
    int rc = reader->row.separator ? 1 : find_header(reader, err);
    while (rc > 0 && !input_batch_is_full(batch, base->context->batch_size) &&
           (rc = next_row(reader, err)) > 0)
        rc = read_cells(reader, err) < 0 ? -1 : 1;
    return rc < 0
               ? error_at_line(err, base->context->source->name, reader->line)
               : rc;
}

/* The last line end that follows an even number of quotes. */
static size_t find_chunk(const struct reader *base, struct str text)
{
    const char *quote_mark = memchr(text.ptr, '"', text.len);
    bool is_quoted = false;

    if (!((const struct csv_reader *)base)->row.separator)
        return 0;
    for (const char *pos = quote_mark; pos && pos < str_end(text);
         pos += CHUNK_SIZE) {
        const size_t left = (size_t)(str_end(text) - pos);

        is_quoted ^=
            __builtin_parity(chunk_mask(chunk_load(pos) == '"') &
                             (left < CHUNK_SIZE ? (1U << left) - 1 : ~0U));
    }
    for (; text.len > 0 && (is_quoted || str_end(text)[-1] != '\n'); text.len--)
        is_quoted ^= str_end(text)[-1] == '"';
    return text.len;
}

static bool parse_chunk(const struct reader *base, struct input_batch *batch,
                        struct record_consumer *records, struct error *err)
{
    const struct csv_reader *serial = (const struct csv_reader *)base;
    struct csv_reader reader = {
        .document = {base->context, batch, records, .names_are_distinct = true},
        .row = {.separator = serial->row.separator,
                .is_spaced = serial->row.is_spaced,
                .arena = &reader.document.arena},
        .removes_guards = serial->removes_guards,
        .quotes_all = serial->quotes_all,
        .columns = serial->columns,
        .names = serial->names,
        .key_column = serial->key_column,
    };
    bool is_valid = true;

    for (struct str rest = batch->text; is_valid && rest.len > 0;
         reader.line += reader.row.line_ends) {
        document_reader_clear(&reader.document);
        is_valid = csv_parse_row(&reader.row, &rest, true, err) > 0 &&
                   read_cells(&reader, err) == 0 &&
                   batch->findings.notice.len == 0;
    }
    batch->findings.line_count = reader.line;
    document_reader_release(&reader.document);
    free(reader.row.cells.items);
    return is_valid;
}

/* A row that was parsed has been consumed; otherwise the next line is tried. */
static bool skip_damage(struct reader *base, bool *)
{
    return ((const struct csv_reader *)base)->columns.count > 0 &&
           (source_offset(base->context->source) > base->item_offset ||
            reader_skip_line(base));
}

static void release_reader(struct reader *base)
{
    struct csv_reader *reader = CONTAINER_OF(base, struct csv_reader, base);

    document_reader_release(&reader->document);
    free(reader->row.cells.items);
    free(reader->columns.items);
    strset_release(&reader->names);
}

static struct reader *create_reader(struct reader_context *context,
                                    char preferred_separator)
{
    struct csv_reader *reader = alloc_zeroed(1, sizeof *reader);

    *reader = (struct csv_reader){
        .base = {context, 1, read_batch, find_chunk, parse_chunk,
                 release_reader, skip_damage},
        .preferred_separator = preferred_separator,
        .document = {.context = context, .names_are_distinct = true},
        .removes_guards = preferred_separator != '\t' && !context->row_key,
        .line = 1,
    };
    return &reader->base;
}

struct reader *csv_reader_new(struct reader_context *context)
{
    return create_reader(context, ',');
}

struct reader *tsv_reader_new(struct reader_context *context)
{
    return create_reader(context, '\t');
}

/* The separator of the table that `head` starts, or NUL if it starts none. */
static char find_separator(struct str head,
                           const struct reader_context *context)
{
    struct csv_header header;

    /* The words of a command can hold what looks like a header. */
    if (!csv_header_find(head, context->row_key, ',', &header) ||
        (commands_recognize(head, context) &&
         commands_recognize(str_after(head, header.offset), context)))
        return '\0';
    return header.separator;
}

bool csv_recognizes(struct str head, const struct reader_context *context)
{
    return byte_in(find_separator(head, context), ",;" RARE_SEPARATORS);
}

bool tsv_recognizes(struct str head, const struct reader_context *context)
{
    return find_separator(head, context) == '\t';
}
