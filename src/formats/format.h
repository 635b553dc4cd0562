/* format.h: the one table of formats, and the detection of an input's. */
#ifndef HASHTOOL_FORMATS_FORMAT_H
#define HASHTOOL_FORMATS_FORMAT_H

#include "formats/export/dialect.h"
#include "formats/reader.h"
#include "formats/reply_writer.h"
#include "formats/writer_context.h"

enum format_flag {
    FORMAT_BINARY = 1 << 0,   /* not for a terminal */
    FORMAT_TEXT = 1 << 1,     /* UTF-8, perhaps after a byte order mark */
    FORMAT_ROWS = 1 << 2,     /* it can hold plain rows */
    FORMAT_LINES = 1 << 3,    /* an empty file is an empty dump */
    FORMAT_COMMANDS = 1 << 4, /* a live server may be fed with it */
    FORMAT_TREES = 1 << 5,    /* it can hold the nested maps of a report */
    FORMAT_JSON = 1 << 6,
    FORMAT_INDENTED = 1 << 7, /* on a terminal */
    FORMAT_PAGE = 1 << 8,     /* it shows a report as a page of text */
};

/* A function is NULL where the format cannot do that, or has no need to. */
struct format {
    const char *name;
    const char *extensions; /* separated by spaces */
    unsigned flags;
    /* `head` is a source's window. Formats are asked in the table's order. */
    bool (*recognizes)(struct str head, const struct reader_context *context);
    int (*probe)(struct reader_context *context, struct error *err);
    /* For FORMAT_COMMANDS, it reads only an RDB preamble. */
    struct reader *(*new_reader)(struct reader_context *context);
    struct dump_writer *(*new_dump_writer)(struct writer_context *context);
    struct reply_writer *(*new_reply_writer)(struct sink *sink);
};

extern const struct format format_table[];
extern const size_t format_count;

static inline bool format_has(const struct format *format,
                              enum format_flag flag)
{
    return (format->flags & flag) != 0;
}

/* NULL if there is none. */
const struct format *format_named(struct str name);
const struct format *format_of_extension(struct str extension);
const struct format *format_of_path(const char *path);

/* The format that holds a dialect's exports. Saved, they become JSON. */
const struct format *format_of_dialect(const struct export_dialect *dialect);

/* Fails with ERROR_USAGE if the extension is that of an unsupported format. */
[[nodiscard]] int format_check_output_path(const char *path, struct error *err);

/*
 * Finds the format of the source, unless `*format` is set, and probes it. The
 * source's name helps only where its content leaves a doubt.
 */
int format_prepare(struct reader_context *context, const struct format **format,
                   struct error *err);

/* Moves a source that has been read back to where format_prepare() left it. */
int format_rewind(struct reader_context *context, const struct format *format,
                  struct error *err);

#endif
