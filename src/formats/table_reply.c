#include "config.h"

#include "formats/table_reply.h"

#include <stdlib.h>

#include "base/strset.h"
#include "base/utf8.h"
#include "base/varint.h"
#include "formats/resp/command_text.h"
#include "io/spool.h"

struct column {
    size_t width;
    bool has_text; /* a column of numbers is aligned to the right */
    size_t offset; /* of the current row's cell in `row` */
    size_t size;
};

struct table_writer {
    struct reply_writer *writer;
    struct table_style style;
    struct strset names;
    VECTOR(struct column) columns;
    bool has_fixed_columns;
    size_t current; /* the column of the cell being read */
    struct buf row;
    struct buf list;    /* a cell that is a list, as the line of a script */
    struct sink *spool; /* each row is a size, then its counted cells */
};

static size_t find_column(struct table_writer *table, struct str name)
{
    const size_t index = strset_add(&table->names, name);

    if (index == table->columns.count)
        *VECTOR_PUSH(table->columns) = (struct column){};
    return index;
}

static struct str get_cell(const struct table_writer *table, size_t index)
{
    return (struct str){buf_str(&table->row).ptr +
                            table->columns.items[index].offset,
                        table->columns.items[index].size};
}

/* Makes what `row` has gained since `offset` the cell of that column. */
static void end_cell(struct table_writer *table, size_t index, size_t offset)
{
    struct column *column = &table->columns.items[index];

    column->offset = offset;
    column->size = table->row.len - offset;
    if (!table->style.separator &&
        utf8_get_width(get_cell(table, index)) > column->width)
        column->width = utf8_get_width(get_cell(table, index));
}

static void clear_row(struct table_writer *table)
{
    table->row.len = 0;
    for (size_t i = 0; i < table->columns.count; i++)
        table->columns.items[i].offset = table->columns.items[i].size = 0;
}

static void put_row(struct table_writer *table)
{
    struct buf *out = &table->writer->sink->buf;
    size_t padding = 0; /* is written only before something else */

    for (size_t i = 0; i < table->columns.count; i++) {
        const struct column *column = &table->columns.items[i];
        const struct str cell = get_cell(table, i);
        const size_t spare =
            table->style.separator ? 0 : column->width - utf8_get_width(cell);

        if (i > 0 && table->style.separator)
            buf_put_byte(out, table->style.separator);
        padding += column->has_text ? 0 : spare;
        if (cell.len > 0 && !table->style.separator) {
            buf_put_repeated(out, ' ', padding);
            padding = 0;
        }
        buf_put(out, cell);
        padding += (column->has_text ? spare : 0) + 2;
    }
    buf_put_byte(out, '\n');
    clear_row(table);
}

static void put_header(struct table_writer *table)
{
    for (size_t i = 0; i < table->columns.count; i++) {
        const size_t offset = table->row.len;

        table->style.put_cell(table->writer, table->names.members.items[i],
                              true, &table->row);
        end_cell(table, i, offset);
    }
    if (table->columns.count > 0)
        put_row(table);
}

static struct table_writer *create_table(struct reply_writer *writer,
                                         struct table_style style,
                                         const struct reply *reply,
                                         const struct reply_token *token)
{
    struct table_writer *table = alloc_zeroed(1, sizeof *table);
    const char *pos = buf_str(&reply->bytes).ptr + token->offset;

    *table = (struct table_writer){writer, style,
                                   .has_fixed_columns = token->db > 0};
    for (const char *end = pos + token->db; pos < end;)
        find_column(table, counted_read(&pos));
    if (style.separator && table->has_fixed_columns)
        put_header(table);
    else
        table->spool = spool_new();
    return table;
}

void table_writer_free(struct table_writer *table)
{
    if (!table)
        return;
    strset_release(&table->names);
    free(table->columns.items);
    buf_release(&table->row);
    buf_release(&table->list);
    sink_free(table->spool);
    free(table);
}

static int spool_row(struct table_writer *table, struct error *err)
{
    struct buf *out = &table->spool->buf;
    size_t size = 0;

    for (size_t i = 0; i < table->columns.count; i++)
        size += counted_size(get_cell(table, i));
    buf_put(out, (struct str){(const char *)&size, sizeof size});
    for (size_t i = 0; i < table->columns.count; i++)
        buf_commit(out,
                   counted_write(buf_reserve(out, size), get_cell(table, i)));
    clear_row(table);
    return sink_pass(table->spool, err);
}

static int put_spooled_rows(struct table_writer *table, struct error *err)
{
    struct source *source = spool_read(table->spool, err);
    int rc = source ? 1 : -1;

    put_header(table);
    for (size_t size = 0;
         rc > 0 && (rc = source_need(source, sizeof size, err)) > 0;) {
        memcpy(&size, source->pos, sizeof size);
        source->pos += sizeof size;
        rc = source_need(source, size, err);

        const char *end = source->pos + size;
        for (size_t i = 0; rc > 0 && source->pos < end; i++) {
            const size_t offset = table->row.len;

            buf_put(&table->row, counted_read(&source->pos));
            end_cell(table, i, offset);
        }
        put_row(table);
        rc = rc <= 0 || sink_pass(table->writer->sink, err) < 0 ? -1 : 1;
    }
    source_free(source);
    return rc;
}

static void set_cell(struct table_writer *table, struct str text,
                     bool is_number)
{
    const size_t offset = table->row.len;

    if (is_number)
        buf_put(&table->row, text);
    else
        table->style.put_cell(table->writer, text, false, &table->row);
    table->columns.items[table->current].has_text |= !is_number;
    end_cell(table, table->current, offset);
}

static int put_token(struct table_writer *table, const struct reply *reply,
                     const struct reply_token *token, struct error *err)
{
    struct reply_writer *writer = table->writer;

    if (token->type == REPLY_END && writer->depth == 1)
        return table->spool ? put_spooled_rows(table, err) : 0;
    if (token->type == REPLY_END && writer->depth == 2) {
        if (table->spool)
            return spool_row(table, err);
        put_row(table);
    } else if (token->type == REPLY_END) {
        set_cell(table, str_after(buf_str(&table->list), table->list.len > 0),
                 false);
        table->list.len = 0;
    } else if (writer->depth == 3) {
        line_put_word(&table->list, reply_token_text(reply, token));
    } else if (reply_writer_at_name(writer)) {
        table->current =
            table->has_fixed_columns
                ? (size_t)reply_writer_level(writer)->index / 2
                : find_column(table, reply_token_text(reply, token));
    } else if (token->type != REPLY_NIL && !reply_type_opens(token->type)) {
        set_cell(table, reply_writer_bytes(writer, reply, token),
                 token->type < REPLY_STRING ||
                     token->variant == VARIANT_NUMBER);
    }
    return 0;
}

int table_writer_put(struct table_writer **table, struct reply_writer *writer,
                     struct table_style style, const struct reply *reply,
                     const struct reply_token *token, struct error *err)
{
    if (writer->depth == 0) {
        *table = create_table(writer, style, reply, token);
        return 0;
    }

    const int rc = put_token(*table, reply, token, err);
    if (token->type == REPLY_END && writer->depth == 1) {
        table_writer_free(*table);
        *table = nullptr;
    }
    return rc;
}
