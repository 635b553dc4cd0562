/* reader_context.h: what is known of an input, and how it is to be read. */
#ifndef HASHTOOL_FORMATS_READER_CONTEXT_H
#define HASHTOOL_FORMATS_READER_CONTEXT_H

#include "expr/operand.h"
#include "io/source.h"
#include "model/clock.h"
#include "model/command_args.h"
#include "model/dump_metadata.h"

struct input_info {
    unsigned rdb_version; /* or 0 */
    char server[48];      /* that wrote it, or "" */
    int64_t recorded_ms;  /* by an RDB file, or NO_TIME */
    bool is_log;          /* it holds commands, and must be replayed */
    bool is_aof;          /* and a server wrote them */
    bool is_manifest;
    bool has_unique_keys;    /* its writer guarantees that */
    bool declares_log;       /* an aux field says that commands may follow */
    bool starts_with_select; /* as a server's log does */
    bool is_verified;        /* it has been read to its end without an error */

    /* Found by reading it. */
    bool has_commands; /* after the RDB snapshot */
    bool has_comments;
    bool is_list;   /* JSON or YAML that starts with an array of records */
    char separator; /* of cells */
    const struct export_dialect *dialect; /* if another tool wrote it */
};

/* Only the serial stage changes it, and workers read only the options. */
struct reader_context {
    struct source *source;
    struct input_info info;

    const struct text_template *row_key; /* set if the input is plain rows */
    uint32_t row_db;                     /* and where they go */
    bool (*is_command)(struct str name);
    bool rejects_empty;
    bool salvages;           /* reading goes on after damage */
    enum merge_policy merge; /* for a field or member that occurs twice */
    const struct export_dialect *chosen_dialect; /* by --from; may be null */
    size_t batch_size;                           /* in bytes of input */
};

/* Whether text has a run of NUL bytes, as a lost disk block leaves. */
static inline bool text_has_zero_run(struct str text)
{
    return memmem(text.ptr, text.len, (const char[8]){}, 8) != nullptr;
}

#define ZERO_RUN_TEXT "the text has a run of NUL bytes"

/* For detecting formats: removes and trims the next line that is no comment. */
static inline struct str text_cut_statement(struct str *text)
{
    while (text->len > 0) {
        const struct str line = str_trim(str_cut_line(text));

        if (line.len > 0 && line.ptr[0] != '#')
            return line;
    }
    return *text;
}

#endif
