/* document_expiry.h: the members of a text dump that give times. */
#ifndef HASHTOOL_FORMATS_DOCUMENT_DOCUMENT_EXPIRY_H
#define HASHTOOL_FORMATS_DOCUMENT_DOCUMENT_EXPIRY_H

#include "formats/document/document_read.h"
#include "model/escape.h"

/* Table tools give a column of integers a ".0" once it has an empty cell. */
bool document_parse_whole(struct str text, int64_t *number);

/*
 * Sets the TTLs of a record and its fields, and settles the clock if there
 * are any. `reserved` has the value of each reserved name, or a NULL `ptr`.
 */
int document_read_expiries(struct document_reader *reader,
                           const struct str reserved[RESERVED_COUNT],
                           struct record *record, struct error *err);

#endif
