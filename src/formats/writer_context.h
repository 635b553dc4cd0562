/* writer_context.h: what a writer of dumps is given, and what its output can
 * hold. */
#ifndef HASHTOOL_FORMATS_WRITER_CONTEXT_H
#define HASHTOOL_FORMATS_WRITER_CONTEXT_H

#include "expr/filter.h"
#include "formats/loss_report.h"
#include "formats/reader_context.h"
#include "io/sink.h"
#include "model/dump_metadata.h"

/* What a dump of commands does to a key that the server already has. */
enum existing_policy {
    EXISTING_MERGE,
    EXISTING_REPLACE,
    EXISTING_KEEP
};

struct dump_writer;

struct writer_context {
    struct sink *sink;
    /* Set for a worker's writer, which writes only a fragment of that output.
     */
    const struct dump_writer *main_writer;
    /* Read when a record has a TTL, and by RDB before the first record. */
    const int64_t *clock_ms;
    /* Only the main writer reads these: the inputs', and that of the keys
     * written. */
    const struct dump_metadata *dump_metadata;
    const struct dump_metadata *key_metadata;
    bool filtered; /* only RDB takes the metadata then */
    const struct filter
        *filter; /* its --fields orders the columns of a table; may be null */
    bool is_patch;
    unsigned target_version; /* or 0 */
    unsigned input_version;  /* of the first input, or 0 */
    bool inputs_are_rdb;     /* so extras come before the keys that need them */
    /* The input's layout, when it is being replaced; else NULL. */
    const struct input_info *like;
    enum existing_policy existing;
    bool is_for_cluster;
    bool lossy;
    bool drops_modules;

    /* The writer sets what its format can hold. */
    unsigned version; /* 0 for a text format, which holds everything */
    int64_t max_field_expire_at_ms;
    bool is_commands;
    int64_t stale_ms; /* a live server is past this time; or NO_TIME */

    bool is_inside_edited_key; /* a command may yet fail on a later part */
    struct loss_report losses;
    bool has_checked_metadata;
    struct fields fitted;
};

/*
 * Takes records in which nothing has expired. Only the main writer is given
 * parts of a value. Of a hash, none but the last is empty.
 */
struct dump_writer {
    struct writer_context *context;
    struct record_consumer records;
    enum record_parts parts;
    /* Sees every record first, in a pass of its own. `push_record` may be null.
     */
    struct record_consumer schema_pass;
    bool needs_schema; /* otherwise that pass only brings a refusal forward */

    /* For a worker's writer, round each batch. Both may be null. */
    void (*begin_fragment)(struct dump_writer *writer);
    void (*end_fragment)(struct dump_writer *writer);

    /* For the main writer. Returns false, with no effect, if past a limit. */
    bool (*merge_schema)(struct dump_writer *writer,
                         const struct dump_writer *fragment);
    int (*end_schema)(struct dump_writer *writer,
                      struct error *err); /* may be null */
    /* Takes the bytes of a fragment that has some, and joins them to the
     * output. */
    int (*append_fragment)(struct dump_writer *writer,
                           const struct dump_writer *fragment,
                           struct error *err);
    int (*finish)(struct dump_writer *writer, struct error *err);
    void (*free)(struct dump_writer *writer);
};

void writer_context_release(struct writer_context *context);

/* Records a loss, which blocks the output unless --lossy allows it. */
void writer_context_add_loss(struct writer_context *context,
                             enum loss_kind kind, const struct record *record);

/* The slow half of writer_context_admit_record(). */
int writer_context_admit_any_record(struct writer_context *context,
                                    struct record *record, struct error *err);

/*
 * Adapts a record to the output. Returns 1 if it is to be written, 0 if not, or
 * -1. A blocked output admits nothing more, but still collects the causes.
 */
static inline int writer_context_admit_record(struct writer_context *context,
                                              struct record *record,
                                              struct error *err)
{
    if (record->type < TYPE_STREAM && !record_has_ttl(record))
        return !context->losses.is_blocked;
    return writer_context_admit_any_record(context, record, err);
}

bool writer_context_holds_metadata(const struct writer_context *context,
                                   const struct metadata_item *item);

/* The key's metadata, if it has any that the output holds. */
struct str writer_context_admit_key_metadata(struct writer_context *context,
                                             const struct record *record);

/* After the last record: refuses if anything, extras included, blocks. */
[[nodiscard]] int writer_context_check_losses(struct writer_context *context,
                                              struct error *err);

/* The first Redis version that holds extras of that kind. */
unsigned metadata_get_required_version(enum metadata_kind kind);

#endif
