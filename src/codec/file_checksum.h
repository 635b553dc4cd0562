/* file_checksum.h: checks a whole input against the checksum that ends it. */
#ifndef HASHTOOL_CODEC_FILE_CHECKSUM_H
#define HASHTOOL_CODEC_FILE_CHECKSUM_H

#include "base/thread_pool.h"
#include "io/source.h"

/* Consumes a source that is at its start. Returns 1 if they agree, 0, or -1. */
int file_checksum_verify(struct source *source, struct thread_pool *pool,
                         struct error *err);

#endif
