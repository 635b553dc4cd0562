/* outputs.h: everywhere that a run's replies and records go. */
#ifndef HASHTOOL_ENGINE_OUTPUTS_H
#define HASHTOOL_ENGINE_OUTPUTS_H

#include "commands/table.h"
#include "engine/dump_output.h"
#include "operators/stats/stats.h"

struct outputs {
    struct inputs *inputs;
    const struct format *format;  /* of replies or the report */
    struct sink *terminal;        /* for those */
    struct reply_writer *replies; /* null if they are not shown */
    struct reply_writer
        *tables;         /* aligns rows at a prompt whose replies are JSON */
    struct stats *stats; /* null unless asked for */
    struct dump_output printed;
    struct dump_output saved;

    /* As the commands leave them. */
    int64_t clock_ms;
    struct hash_thresholds thresholds;
    struct run_checks checks;
    struct dump_metadata
        key_metadata; /* for text formats, which write it last */
    bool has_schema;
};

/* How replies that are rows reach a terminal, unless a format is chosen. */
enum row_display : unsigned char {
    ROWS_NONE,
    ROWS_IN_TEXT,     /* all replies are in the text format */
    ROWS_BESIDE_JSON, /* only the rows are */
};

/* Release the outputs either way. They must stay put. */
[[nodiscard]] int outputs_open(struct outputs *outputs, struct inputs *inputs,
                               enum row_display rows, struct error *err);

/* Where there are `tables`: sends on the replies so far, and picks the writer
 * for the next. */
[[nodiscard]] int outputs_select_writer(struct outputs *outputs,
                                        const struct command *command,
                                        struct reply_consumer **consumer,
                                        struct error *err);
void outputs_release(struct outputs *outputs);

/* Another writer like `replies`, for replies that must wait their turn. */
struct reply_writer *outputs_new_reply_writer(const struct outputs *outputs,
                                              struct sink *sink);

static inline bool outputs_take_records(const struct outputs *outputs)
{
    return outputs->stats || outputs->printed.writer || outputs->saved.writer;
}

static inline bool outputs_have_schema_pass(const struct outputs *outputs)
{
    return dump_output_has_schema_pass(&outputs->printed) ||
           dump_output_has_schema_pass(&outputs->saved);
}

/* Whether no record can be written without that pass. */
bool outputs_need_schema(const struct outputs *outputs);
bool outputs_write_rdb(const struct outputs *outputs);
bool outputs_write_text(const struct outputs *outputs);
enum record_parts outputs_get_allowed_parts(const struct outputs *outputs);

/* Whether something is printed that cannot be taken back. */
bool outputs_print_early(const struct outputs *outputs);

/* Lifts the refusal of TTLs that a live server is past. */
void outputs_allow_stale(struct outputs *outputs);

/* After a first pass: refuses, before any output, what cannot be written. */
[[nodiscard]] int outputs_end_schema(struct outputs *outputs,
                                     struct error *err);
void outputs_reset_schema(struct outputs *outputs);

/* Takes the key metadata that a text dump gave after its keys. */
void outputs_add_late_metadata(struct outputs *outputs);

/* Sends on the replies so far. */
[[nodiscard]] int outputs_flush_replies(struct outputs *outputs,
                                        struct error *err);

/* Ends every output, and last of all renames the saved file. */
[[nodiscard]] int outputs_finish(struct outputs *outputs, struct error *err);

/* After a failure: output that has begun to leave goes on to its last item. */
void outputs_abandon(struct outputs *outputs, bool has_replies);

#endif
