/* rows.h: result rows, serialized one after another. */
#ifndef HASHTOOL_QUERY_ROWS_H
#define HASHTOOL_QUERY_ROWS_H

#include "base/varint.h"
#include "model/reply.h"

struct cell {
    struct str text; /* `ptr` is null if the value is missing */
    bool is_number;
};

static inline void cell_put(struct buf *out, struct cell cell)
{
    char *room = buf_reserve(out, VARINT_ROOM + cell.text.len);

    room = varint_write(
        room, cell.text.ptr ? 2 * (cell.text.len + 1) + cell.is_number : 0);
    if (cell.text.ptr)
        memcpy(room, cell.text.ptr, cell.text.len);
    buf_commit(out, room + cell.text.len);
}

static inline struct cell cell_read(const char **pos)
{
    const size_t header = varint_read(pos);

    if (header == 0)
        return (struct cell){};
    *pos += header / 2 - 1;
    return (struct cell){{*pos - (header / 2 - 1), header / 2 - 1}, header % 2};
}

/* It is serialized as these members in turn, the strings counted. */
struct row {
    struct str sort_key;
    size_t shape; /* which list of column names it has */
    struct str cells;
};

static inline void row_put(struct buf *out, struct row row)
{
    counted_put(out, row.sort_key);
    buf_commit(out, varint_write(buf_reserve(out, VARINT_ROOM), row.shape));
    counted_put(out, row.cells);
}

static inline struct row row_read(const char **pos)
{
    struct row row = {counted_read(pos)};

    row.shape = varint_read(pos);
    row.cells = counted_read(pos);
    return row;
}

/* Appends a map. `names` holds a counted string for each cell. */
void row_add_to_reply(struct reply *reply, struct str names, struct str cells);

/*
 * Appends bytes that compare as the values sort: numbers by value, then other
 * text, or the reverse; and then missing values. No key is a prefix of another.
 */
void sort_key_put(struct buf *out, struct str value, bool is_descending);

/* The same, but numbers sort as text. */
void sort_key_put_text(struct buf *out, struct str text);

#endif
