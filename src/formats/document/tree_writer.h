/* tree_writer.h: nested values, in the terms that JSON and YAML share. */
#ifndef HASHTOOL_FORMATS_DOCUMENT_TREE_WRITER_H
#define HASHTOOL_FORMATS_DOCUMENT_TREE_WRITER_H

#include "model/record.h"

/* A kind of writer is a struct that holds this one. */
struct tree_writer {
    void (*open)(struct tree_writer *writer, bool is_map);
    void (*close)(struct tree_writer *writer, bool is_map);
    void (*put_name)(struct tree_writer *writer, const char *name);
    void (*put_number)(struct tree_writer *writer, int64_t number);
    /* Escapes and writes each name and, if asked, its value after it. */
    void (*put_elements)(struct tree_writer *writer,
                         const struct field *elements, size_t count,
                         bool with_values, bool in_map);
};

#endif
