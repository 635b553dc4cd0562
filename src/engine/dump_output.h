/* dump_output.h: one dump being written, to a file or to standard output. */
#ifndef HASHTOOL_ENGINE_DUMP_OUTPUT_H
#define HASHTOOL_ENGINE_DUMP_OUTPUT_H

#include <stdint.h>

#include "base/error.h"
#include "engine/inputs.h"
#include "formats/format.h"
#include "formats/writer_context.h"
#include "io/sink.h"

/* What a run has established so far. Output waits for what it depends on. */
struct run_checks {
    bool is_matched; /* every EACH write */
    bool is_input_verified;
};

/* Zeroed storage is one that is not open. */
struct dump_output {
    const struct format *format;
    /* Set these two before opening. */
    const struct run_checks *checks;
    const struct dump_metadata *key_metadata;

    const struct run_observer *observer;
    struct writer_context context;
    struct dump_writer *writer;
    struct outfile *file; /* NULL unless it is being saved */
};

/* Starts writing to `sink`, which it takes. */
void dump_output_open(struct dump_output *out, const struct format *format,
                      struct sink *sink, struct inputs *inputs,
                      const int64_t *clock_ms);

/* Starts writing aside from the file that -o or -i names. */
int dump_output_open_file(struct dump_output *out, struct inputs *inputs,
                          const int64_t *clock_ms, struct error *err);

/* A refusal is worth bringing forward only if output is already leaving. */
static inline bool dump_output_has_schema_pass(const struct dump_output *out)
{
    return out->writer && (out->writer->needs_schema ||
                           (out->writer->schema_pass.push_record &&
                            !out->file && !out->context.lossy));
}

/* Forgets what a schema pass has found. */
void dump_output_reset(struct dump_output *out);

/* Writes the end of the dump, and sends on all of it. */
int dump_output_finish(struct dump_output *out, struct error *err);

/* Names what was dropped, and the modules that a --target server needs. */
void dump_output_report_losses(const struct dump_output *out);

/* Discards a file that has not been committed. */
void dump_output_release(struct dump_output *out);

#endif
