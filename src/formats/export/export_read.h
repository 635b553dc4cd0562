/* export_read.h: turns one object of another tool's export into a record. */
#ifndef HASHTOOL_FORMATS_EXPORT_EXPORT_READ_H
#define HASHTOOL_FORMATS_EXPORT_EXPORT_READ_H

#include "formats/document/document_read.h"
#include "formats/export/dialect.h"

/*
 * Like document_read(), for the dialect of the input. `name` is the key if a
 * map gives it. Under LAYOUT_DATABASES the members are db, type and value.
 */
[[nodiscard]] int export_read_record(struct document_reader *document,
                                     struct str name, uint64_t line,
                                     struct error *err);

#endif
