/* table_reply.h: writes a reply's rows as cells under a header. */
#ifndef HASHTOOL_FORMATS_TABLE_REPLY_H
#define HASHTOOL_FORMATS_TABLE_REPLY_H

#include "formats/reply_writer.h"

struct table_style {
    char separator; /* or NUL for aligned columns */
    /* Appends a cell as it is to be shown. `text` is padded. */
    void (*put_cell)(struct reply_writer *writer, struct str text, bool is_name,
                     struct buf *out);
};

struct table_writer;

/*
 * Takes a token for which reply_writer_in_table() holds. `*table` starts null,
 * and is null again after the table's end. Unless the columns are known and
 * need no alignment, the rows wait in a spool until then.
 */
[[nodiscard]] int
table_writer_put(struct table_writer **table, struct reply_writer *writer,
                 struct table_style style, const struct reply *reply,
                 const struct reply_token *token, struct error *err);

void table_writer_free(struct table_writer *table);

#endif
