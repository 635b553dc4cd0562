/* document.h: a record as the members that JSON, YAML and CSV write. */
#ifndef HASHTOOL_FORMATS_DOCUMENT_DOCUMENT_H
#define HASHTOOL_FORMATS_DOCUMENT_DOCUMENT_H

#include "codec/encode.h"
#include "formats/writer_context.h"
#include "model/escape.h"

/* A member that follows the fields, or the value of a collection. */
struct member {
    enum reserved name;
    /* RESERVED_FIELD_EXPIRES_AT has neither: its value is in the fields. */
    struct str text; /* escaped and padded; `ptr` is NULL for a number */
    int64_t number;
};

/* The part of a dump writer that all text formats share. */
struct document_writer {
    struct dump_writer dump;
    struct writer_context *context;
    /* Writes a decoded record. The server's has `is_server` set meanwhile. */
    int (*put)(struct document_writer *writer, const struct record *record,
               struct error *err);
    bool is_server;
    struct member members[RESERVED_COUNT];
    struct buf text;
    struct buf scratch;
    struct encoder encoder;
};

/* Allocates `size` zeroed bytes that start with a document_writer. */
struct document_writer *document_writer_new(size_t size,
                                            struct writer_context *context);

void document_writer_free(struct document_writer *writer);

/* The record's key, escaped and padded; `in_map` adds its database. */
struct str document_key(struct document_writer *writer,
                        const struct record *record, bool in_map);

/* Fills `members`, and returns how many there are. */
size_t document_members(struct document_writer *writer,
                        const struct record *record);

/* Puts the record that holds the metadata, if there are any to write. */
int document_put_server(struct document_writer *writer, struct error *err);

/* How the fields of that record start, by kind of extra. */
extern const char *const server_field_prefixes[METADATA_KIND_COUNT];

#endif
