/* pipe_history.h: the bytes read from a pipe, so that it can be read again. */
#ifndef HASHTOOL_IO_PIPE_HISTORY_H
#define HASHTOOL_IO_PIPE_HISTORY_H

#include "base/buf.h"
#include "base/error.h"

/* Zeroed storage is empty. A long history goes to a temporary file. */
struct pipe_history {
    uint64_t file_size;
    int fd; /* valid if `path` is set */
    struct buf path;
    struct buf tail; /* all the bytes, until there is a file */
};

void pipe_history_release(struct pipe_history *history);

static inline uint64_t pipe_history_get_size(const struct pipe_history *history)
{
    return history->file_size + history->tail.len;
}

[[nodiscard]] int pipe_history_append(struct pipe_history *history,
                                      struct str bytes, struct error *err);

/* Appends to `out` up to `max_size` bytes from `offset`, which is within it. */
[[nodiscard]] int pipe_history_read(const struct pipe_history *history,
                                    uint64_t offset, size_t max_size,
                                    struct buf *out, struct error *err);

#endif
