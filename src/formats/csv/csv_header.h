/* csv_header.h: finds the header of a table, and with it the separator. */
#ifndef HASHTOOL_FORMATS_CSV_CSV_HEADER_H
#define HASHTOOL_FORMATS_CSV_CSV_HEADER_H

#include "expr/operand.h"
#include "formats/csv/csv_cell.h"

/* They are read, but not written. */
#define RARE_SEPARATORS "|^~\x1F"

struct csv_header {
    char separator;
    size_t offset; /* in the text */
    uint64_t line;
    uint64_t skipped_rows; /* above it, and not empty */
};

/*
 * Looks in a source's window for the first row with the columns that `row_key`
 * uses, or with `_key` if that is NULL. One column is taken as `preferred`'s.
 */
bool csv_header_find(struct str head, const struct text_template *row_key,
                     char preferred, struct csv_header *header);

/* The index of the first key column if `row` has them all, else SIZE_MAX. */
size_t csv_header_find_key_column(const struct csv_row *row,
                                  const struct text_template *row_key);

/* Says which columns were looked for. */
int csv_header_refuse(const struct text_template *row_key, struct error *err);

#endif
