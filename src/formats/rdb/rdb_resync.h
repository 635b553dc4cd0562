/* rdb_resync.h: finds a record boundary after damage, in a format that marks
 * none. */
#ifndef HASHTOOL_FORMATS_RDB_RDB_RESYNC_H
#define HASHTOOL_FORMATS_RDB_RDB_RESYNC_H

#include "codec/decode.h"
#include "io/source.h"

/*
 * Moves the source at least one byte forward, to a boundary that the items
 * around it confirm. Returns false if the input ends first.
 */
bool rdb_find_boundary(struct source *source, unsigned version);

/* Whether `item`, which `rest` follows, is likely to have lost its end to a run
 * of zeros. */
bool rdb_ends_in_zero_run(struct str item, struct str rest, unsigned version);

#endif
