/* csv_cell.h: rows and cells, quoted as RFC 4180 says. */
#ifndef HASHTOOL_FORMATS_CSV_CSV_CELL_H
#define HASHTOOL_FORMATS_CSV_CSV_CELL_H

#include <ctype.h>

#include "base/alloc.h"
#include "base/arena.h"
#include "base/buf.h"
#include "base/chunk.h"
#include "base/error.h"

#define COLUMN_LIMIT 16384
#define COLUMN_LIMIT_TEXT "the limit of 16,384 columns"

struct csv_dialect {
    char separator;
    bool guards_formulas;
};

#define CSV_DIALECT ((struct csv_dialect){',', true})
#define TSV_DIALECT ((struct csv_dialect){'\t', false})

/* Whether `cell`, less any leading ', is a formula to a spreadsheet. */
bool csv_needs_guard(struct str cell);

/* Empty `text` is written "", which tells it from no value. It is padded. */
void csv_put_cell(struct buf *out, struct csv_dialect dialect, struct str text);

/* Appends text that stands inside a cell's quotes. */
void csv_put_quoted_text(struct buf *out, struct str text);

/* Set `separator` and `arena`, and zero the rest. */
struct csv_row {
    char separator;
    bool is_spaced; /* spaces after a separator are only layout */
    struct arena *arena;
    VECTOR(struct str) cells; /* `ptr` is NULL in one that is empty, unquoted */
    uint64_t line_ends;       /* inside it and after it */
};

/*
 * Parses the row that starts non-empty `*text`, a source's window, and removes
 * it. Returns 1, -1, or 0 if more is needed, which `is_last` rules out.
 */
int csv_parse_row(struct csv_row *row, struct str *text, bool is_last,
                  struct error *err);

/* True of most cells: padded text that no dialect escapes, quotes or guards. */
ALWAYS_INLINE bool csv_is_plain(struct str text)
{
    for (size_t at = 0; at < text.len; at += CHUNK_SIZE) {
        const chunk bytes = chunk_load(text.ptr + at);
        const size_t plain = chunk_first(chunk_mask(
            (bytes < ' ') | (bytes == '"') | (bytes == ',') | (bytes == ';')));

        if (plain < CHUNK_SIZE && at + plain < text.len)
            return false;
    }
    return text.len > 0 && isalnum((unsigned char)*text.ptr);
}

#endif
