/* collection_write.h: a list, set, sorted set or stream as a nested value. */
#ifndef HASHTOOL_FORMATS_DOCUMENT_COLLECTION_WRITE_H
#define HASHTOOL_FORMATS_DOCUMENT_COLLECTION_WRITE_H

#include "formats/document/tree_writer.h"

/* Writes the value of a decoded record, or its share of it if it is a part. */
void collection_write(struct tree_writer *writer, const struct record *record);

#endif
