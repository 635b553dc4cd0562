/* decompress.h: gzip and zstd decompression, of any number of members. */
#ifndef HASHTOOL_IO_DECOMPRESS_H
#define HASHTOOL_IO_DECOMPRESS_H

#include "base/error.h"
#include "io/compression.h"

struct decompressor;

struct decompressor *decompressor_new(enum compression compression);
void decompressor_free(struct decompressor *decompressor);

/*
 * Unpacks from `*packed`, which it advances, into the `*size` bytes at `out`,
 * and sets `*size` to the number written, even on failure. It may hold output
 * back, so call it until it neither takes nor gives anything.
 */
int decompressor_run(struct decompressor *decompressor, struct str *packed,
                     char *out, size_t *size, struct error *err);

/* Whether the input may end here, that is, not inside a member. */
bool decompressor_at_boundary(const struct decompressor *decompressor);

#endif
