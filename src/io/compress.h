/* compress.h: a sink that compresses on the thread pool. */
#ifndef HASHTOOL_IO_COMPRESS_H
#define HASHTOOL_IO_COMPRESS_H

#include "base/thread_pool.h"
#include "io/compression.h"
#include "io/sink.h"

/*
 * Takes `next`; with COMPRESSION_NONE it returns just that. Blocks of a fixed
 * size become separate gzip members or zstd frames, so the output does not
 * depend on the number of threads.
 */
struct sink *compress_sink_new(enum compression compression,
                               struct thread_pool *pool, struct sink *next);

#endif
