/* json_tree.h: writes nested values as compact JSON. */
#ifndef HASHTOOL_FORMATS_JSON_JSON_TREE_H
#define HASHTOOL_FORMATS_JSON_JSON_TREE_H

#include "base/buf.h"
#include "formats/document/tree_writer.h"

/* Zeroed storage is ready for use. It keeps its state between the parts of a
 * value. */
struct json_tree {
    struct tree_writer base;
    struct buf *out;
    struct buf *scratch;
    bool needs_comma;
};

/* Appends what collection_write() gives for the record. */
void json_tree_put_collection(struct json_tree *tree,
                              const struct record *record, struct buf *out,
                              struct buf *scratch);

#endif
