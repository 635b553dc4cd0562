/* spool.h: a sink that keeps output for later, in a file if it grows. */
#ifndef HASHTOOL_IO_SPOOL_H
#define HASHTOOL_IO_SPOOL_H

#include "io/sink.h"
#include "io/source.h"

/* The file is in $TMPDIR or /tmp, readable by the user alone, and nameless. */
struct sink *spool_new(void);

/* How many bytes the spool has been given. */
uint64_t spool_size(struct sink *spool);

/* Ends the writing. The caller frees the source before the spool. */
struct source *spool_read(struct sink *spool, struct error *err);

/* Ends the writing, and appends all that was written to `out`. */
int spool_replay(struct sink *spool, struct sink *out, struct error *err);

#endif
