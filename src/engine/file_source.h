/* file_source.h: a dump that a format's reader splits, as a pipeline's source.
 */
#ifndef HASHTOOL_ENGINE_FILE_SOURCE_H
#define HASHTOOL_ENGINE_FILE_SOURCE_H

#include "engine/pipeline.h"

/* Where what the input holds besides records goes. Only `clock` must be set. */
struct read_targets {
    struct clock_start *clock;
    struct dump_metadata *metadata;
    struct stale_ttl *stale_ttl;
    notice_fn *notice;
    bool *is_damaged;    /* set if --salvage skips anything */
    bool stops_at_clock; /* reading ends once the clock is resolved */
};

/* Reads from the start. The checksum is verified unless it has been. */
[[nodiscard]] int file_source_read(struct pipeline *pipeline,
                                   const struct format *format,
                                   struct reader_context *context,
                                   const struct read_targets *targets,
                                   struct error *err);

#endif
