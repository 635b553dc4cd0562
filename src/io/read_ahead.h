/*
 * read_ahead.h: reads a file in order, while a thread that would otherwise wait
 * fetches the next block. That shortens the serial stage of a pipeline.
 */
#ifndef HASHTOOL_IO_READ_AHEAD_H
#define HASHTOOL_IO_READ_AHEAD_H

#include "base/buf.h"
#include "base/thread_pool.h"

#include <sys/types.h>

/* Set `pool`, and zero the rest. */
struct read_ahead {
    struct task task;
    struct thread_pool *pool;
    bool is_submitted;
    int fd;
    off_t offset;
    size_t size;
    struct buf block; /* empty unless all of it was read */
    int read_errno;
};

void read_ahead_release(struct read_ahead *ahead);

/* Reads exactly `size` bytes, and returns as fd_read_at() does. */
int read_ahead_read(struct read_ahead *ahead, int fd, char *bytes, size_t size,
                    off_t offset);

#endif
