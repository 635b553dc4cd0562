/* outfile.h: saves a file so that it is wholly old or wholly new. */
#ifndef HASHTOOL_IO_OUTFILE_H
#define HASHTOOL_IO_OUTFILE_H

#include "base/thread_pool.h"
#include "io/access.h"
#include "io/sink.h"

#include <sys/stat.h>

struct outfile;

/*
 * Starts writing aside from `path`, or from where its symbolic links lead.
 * Devices, FIFOs, /dev/stdout and /dev/fd/N are written directly. The file is
 * no more readable than `inputs`. `path` must outlive the outfile. Returns NULL
 * with `err` set on failure.
 */
struct outfile *outfile_open(const char *path, const struct input_files *inputs,
                             struct thread_pool *pool, struct error *err);

/* A sink for the contents, which the caller finishes and frees. */
struct sink *outfile_sink_new(struct outfile *file);

/* Whether it is a device or FIFO, where nothing can be taken back. */
bool outfile_is_direct(const struct outfile *file);

/* Fsyncs and renames. Fails if it would replace an input that has changed. */
int outfile_commit(struct outfile *file, struct error *err);

/* Discards whatever has not been committed. `file` may be NULL. */
void outfile_free(struct outfile *file);

#endif
