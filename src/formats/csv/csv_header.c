#include "config.h"

#include "formats/csv/csv_header.h"

#include "base/quote.h"
#include "base/utf8.h"
#include "formats/csv/csv_cell.h"
#include "formats/document/document_read.h"
#include "model/escape.h"

#include <stdlib.h>

/* How many lines may stand above the header. */
#define SEARCHED_LINES 1000

static size_t find_column(const struct csv_row *row, struct str name)
{
    for (size_t i = 0; i < row->cells.count; i++) {
        struct str cell = row->cells.items[i];

        if (cell.ptr && str_starts_with(cell, STR(UTF8_BOM)))
            cell = str_after(cell, STR(UTF8_BOM).len);
        if (cell.ptr && str_equal_nocase(str_trim(cell), name))
            return i;
    }
    return SIZE_MAX;
}

size_t csv_header_find_key_column(const struct csv_row *row,
                                  const struct text_template *row_key)
{
    size_t column = SIZE_MAX;

    if (!row_key)
        return find_column(row, reserved_name(RESERVED_KEY));
    for (size_t i = row_key->count; i-- > 0;) {
        if (row_key->parts[i].kind != OPERAND_NAMED_VALUE)
            continue;
        column = find_column(row, row_key->parts[i].text);
        if (column == SIZE_MAX)
            break;
    }
    return column;
}

/* The number of columns, if `separator` makes a header of the first row. */
static size_t count_columns(struct str text, char separator,
                            const struct text_template *row_key)
{
    struct arena arena = {0};
    struct csv_row row = {.separator = separator, .arena = &arena};
    struct error unused;

    /* A row that is faulty further on is still the header, and reported so. */
    if (csv_parse_row(&row, &text, true, &unused) < 0)
        row.cells.count--;

    const size_t count = csv_header_find_key_column(&row, row_key) != SIZE_MAX
                             ? row.cells.count
                             : 0;

    free(row.cells.items);
    arena_release(&arena);
    return count;
}

bool csv_header_find(struct str head, const struct text_template *row_key,
                     char preferred, struct csv_header *header)
{
    char separators[] = "?,;\t" RARE_SEPARATORS;

    separators[0] = preferred;

    *header = (struct csv_header){.line = 1};
    for (; header->offset < head.len && header->line <= SEARCHED_LINES;
         header->line++) {
        const struct str rest = str_after(head, header->offset);
        const size_t len = strcspn(rest.ptr, "\r\n");
        size_t most = 0;

        /* Field names in a dump may contain any other separator. */
        if (!row_key && str_starts_with(rest, STR("_key")) &&
            byte_in(rest.ptr[4], separators)) {
            header->separator = rest.ptr[4];
            return true;
        }
        for (size_t i = 0; separators[i] != '\0'; i++) {
            const size_t count = count_columns(rest, separators[i], row_key);

            if (count > most) {
                most = count;
                header->separator = separators[i];
            }
        }
        if (most > 0)
            return true;
        header->skipped_rows += strspn(rest.ptr, ",;\t ") < len;
        header->offset +=
            len + 1 + (rest.ptr[len] == '\r' && rest.ptr[len + 1] == '\n');
    }
    return false;
}

int csv_header_refuse(const struct text_template *row_key, struct error *err)
{
    struct buf names = {0};

    if (!row_key)
        return error_malformed(err, "no row has a _key column; " ROWS_HINT);
    if (template_is_only(row_key, OPERAND_LITERAL))
        return error_usage(err, CONSTANT_KEY_REFUSAL);
    for (size_t i = 0; i < row_key->count; i++)
        if (row_key->parts[i].kind == OPERAND_NAMED_VALUE)
            buf_printf(&names, "%s%s", names.len > 0 ? " and " : "",
                       quote(row_key->parts[i].text).text);
    error_describe(err, ERROR_MALFORMED,
                   "no header row has %s, which --key needs", buf_text(&names));
    buf_release(&names);
    return -1;
}
