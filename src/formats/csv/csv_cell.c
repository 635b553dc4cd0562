#include "config.h"

#include "formats/csv/csv_cell.h"

#include "base/utf8.h"
#include "model/json_parse.h"

/* Signed numbers and phone numbers can call no function. */
static bool is_harmless_number(struct str cell)
{
    const struct str unsigned_part = str_after(cell, 1);
    bool has_digit = false;

    if (!byte_in(cell.ptr[0], "+-"))
        return false;
    if (json_is_number(unsigned_part, true))
        return true;
    for (size_t i = 0; i < unsigned_part.len; i++) {
        if (byte_is_digit(unsigned_part.ptr[i]))
            has_digit = true;
        else if (!byte_in(unsigned_part.ptr[i], " ().,-"))
            return false;
    }
    return has_digit;
}

bool csv_needs_guard(struct str cell)
{
    while (cell.len > 0 && byte_in(cell.ptr[0], "' \n"))
        cell = str_after(cell, 1);
    return cell.len > 0 && byte_in(cell.ptr[0], "=+-@\t\r") &&
           !is_harmless_number(cell);
}

/* Any separator counts, since a spreadsheet may split at its own. */
static bool needs_quotes(struct csv_dialect dialect, struct str text)
{
    const signed char comma = dialect.guards_formulas ? ',' : '\t';
    const signed char semicolon = dialect.guards_formulas ? ';' : '\t';

    for (size_t at = 0; at < text.len; at += CHUNK_SIZE) {
        const chunk bytes = chunk_load(text.ptr + at);
        const unsigned mask = chunk_mask(
            (bytes == '"') | (bytes == '\n') | (bytes == '\r') |
            (bytes == '\t') | (bytes == comma) | (bytes == semicolon));

        if (mask != 0)
            return at + chunk_first(mask) < text.len;
    }
    return text.len == 0;
}

void csv_put_quoted_text(struct buf *out, struct str text)
{
    char *room = buf_reserve(out, 2 * text.len);

    for (size_t i = 0; i < text.len; i++) {
        room[0] = text.ptr[i];
        room[1] = '"';
        room += 1 + (text.ptr[i] == '"');
    }
    buf_commit(out, room);
}

void csv_put_cell(struct buf *out, struct csv_dialect dialect, struct str text)
{
    const bool guarded = dialect.guards_formulas && *text.ptr <= '@' &&
                         !byte_is_digit(*text.ptr) && csv_needs_guard(text);
    const bool quoted = *text.ptr == ' ' || needs_quotes(dialect, text);
    char *room = buf_reserve(out, text.len + 2);

    if (quoted)
        *room++ = '"';
    if (guarded)
        *room++ = '\'';
    if (!quoted) {
        buf_commit(out, chunk_copy(room, text));
        return;
    }
    buf_commit(out, room);
    csv_put_quoted_text(out, text);
    buf_put_byte(out, '"');
}

/* The next separator or line end, or `end`. Gathers the top bits it passes. */
static inline const char *find_cell_end(const char *pos, const char *end,
                                        char separator, unsigned *non_ascii)
{
    for (; pos < end; pos += CHUNK_SIZE) {
        const chunk bytes = chunk_load(pos);
        const unsigned mask = chunk_mask((bytes == (signed char)separator) |
                                         (bytes == '\n') | (bytes == '\r'));

        *non_ascii |= chunk_mask(bytes);
        if (mask != 0) {
            pos += chunk_first(mask);
            break;
        }
    }
    return pos < end ? pos : end;
}

/* Returns the end of the quoted cell at `pos`, or NULL if it is not closed. */
static const char *parse_quoted(struct csv_row *row, const char *pos,
                                const char *end, struct str *cell)
{
    const char *start = ++pos;
    size_t doubled = 0;

    for (; pos < end && (*pos != '"' || pos[1] == '"'); pos++) {
        row->line_ends += *pos == '\n';
        doubled += *pos == '"';
        pos += *pos == '"';
    }
    if (pos >= end)
        return NULL;
    *cell = str_between(start, pos);
    if (doubled > 0) {
        char *copy = arena_alloc(row->arena, cell->len - doubled);

        *cell = (struct str){copy, cell->len - doubled};
        for (; start < pos; start += *start == '"' ? 2 : 1)
            *copy++ = *start;
    }
    return pos + 1;
}

/* Returns 0 if more input may yet close the cell that starts with `text`. */
static int wait_for_quote(struct str text, bool is_last, struct error *err)
{
    if (escape_check_length(text, err) < 0)
        return -1;
    return is_last ? error_malformed(err, "a quote is not closed") : 0;
}

/* Checks the row that ends at `pos`, and removes it from `*text`. Returns 1 or
 * -1. */
static inline int end_row(struct csv_row *row, struct str *text,
                          const char *pos, bool is_ascii, struct error *err)
{
    const char *end = str_end(*text);

    if (pos < end && *pos != '\n' && *pos != '\r')
        return error_malformed(err,
                               "text follows a closing quote; a quote inside "
                               "quotes is written twice");
    if (!is_ascii && !utf8_valid(str_between(text->ptr, pos)))
        return error_malformed(err, UTF8_REFUSAL);
    pos += *pos == '\r';
    pos += *pos == '\n';
    row->line_ends++;
    *text = str_between(pos, end);
    return 1;
}

int csv_parse_row(struct csv_row *row, struct str *text, bool is_last,
                  struct error *err)
{
    const char *end = str_end(*text);
    const char *pos = text->ptr;
    unsigned non_ascii = 0;

    row->cells.count = row->line_ends = 0;
    for (;; pos++) {
        struct str *cell = VECTOR_PUSH(row->cells);
        const char *start = pos;

        if (*pos != '"') {
            pos = find_cell_end(pos, end, row->separator, &non_ascii);
            *cell =
                (struct str){pos > start ? start : NULL, (size_t)(pos - start)};
        } else {
            pos = parse_quoted(row, pos, end, cell);
            if (!pos)
                return wait_for_quote(str_between(start + 1, end), is_last,
                                      err);
            non_ascii = 1;
        }
        if (cell->len > STR_LIMIT && escape_check_length(*cell, err) < 0)
            return -1;
        if (*pos != row->separator)
            break;
        if (row->cells.count == COLUMN_LIMIT)
            return error_malformed(err, "the row exceeds " COLUMN_LIMIT_TEXT);
        pos += row->is_spaced ? strspn(pos + 1, " ") : 0;
    }
    if (pos + (*pos == '\r') >= end && !is_last)
        return 0;
    return end_row(row, text, pos, non_ascii == 0, err);
}
