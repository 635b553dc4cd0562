/* source.h: buffered input that can look ahead, even on a pipe. */
#ifndef HASHTOOL_IO_SOURCE_H
#define HASHTOOL_IO_SOURCE_H

#include "base/buf.h"
#include "base/error.h"
#include "io/compression.h"
#include "io/pipe_history.h"
#include "io/read_ahead.h"

#include <sys/stat.h>

/*
 * Readers look at the window from `pos` to `end` and consume it by advancing
 * `pos`. The window is padded, and a NUL follows it. Any call that can read
 * may move the window, keeping only the bytes from `pos` on.
 */
struct source {
    const char *pos;
    const char *end;
    const char *name;             /* for messages */
    struct stat status;           /* of the file when it was opened */
    enum compression compression; /* set by source_decompress() */
    bool is_pipe;
    /* Set before anything is consumed, this lets a pipe be rewound. */
    bool keeps_history;
    uint64_t file_bytes_read;
    bool failed; /* nothing can be read beyond the window */

    /* The rest is private to source.c. */
    struct read_ahead ahead;
    struct pipe_history history;
    int fd;
    bool owns_fd;
    off_t first_byte; /* standard input may start in the middle of a file */
    struct buf window;
    uint64_t window_offset;
    struct buf surplus; /* unpacked bytes that follow the window */
    size_t surplus_used;
    bool ended;
    struct error failure;
    struct decompressor *decompressor;
    struct buf packed;
    size_t packed_used;
};

/*
 * Opens `path`, or standard input for "-". `path` must outlive the source.
 * Returns NULL with `err` set on failure.
 */
struct source *source_open(const char *path, struct error *err);

/* Reads `fd` from its current position, and leaves it open. */
struct source *source_from_fd(int fd, const char *name, struct error *err);

/* Reads a copy of `bytes`. */
struct source *source_from_memory(struct str bytes, const char *name);

void source_free(struct source *source);

/* Before the first read: undoes gzip or zstd, if the content is either. */
int source_decompress(struct source *source, struct error *err);

static inline struct str source_window(const struct source *source)
{
    return str_between(source->pos, source->end);
}

/* The offset of `pos` in the unpacked input. */
static inline uint64_t source_offset(const struct source *source)
{
    return source->window_offset +
           (uint64_t)(source->pos - source->window.data);
}

/*
 * Reads until the window holds `size` bytes. It grows as they arrive, so a
 * false length cannot exhaust memory. Returns 1, 0 if the input ends first,
 * or -1. Bytes that came before a failure are delivered before the failure.
 */
int source_need(struct source *source, size_t size, struct error *err);

/*
 * Doubles the window, for a reader that parses an item again from its start.
 * Returns 1 if anything was added, 0 at the end of the input, or -1.
 */
int source_extend(struct source *source, struct error *err);

/*
 * Makes the consumed bytes of the window valid for as long as `owner` is left
 * alone, by exchanging storage with it. A NUL still follows them somewhere.
 */
void source_detach_window(struct source *source, struct buf *owner);

/* Puts back `bytes`, which are the last that were consumed. */
void source_unread(struct source *source, struct str bytes);

/* Reads ahead on `pool` until this is called with null, as it must be. */
void source_set_pool(struct source *source, struct thread_pool *pool);

/* Whether the window holds all that is left of the input. */
bool source_exhausted(const struct source *source);

/* Whether source_need() could add a byte, or end, within `timeout_ms`. */
bool source_ready(const struct source *source, int timeout_ms);

/* Consumes a byte order mark at the start of the input. */
int source_skip_bom(struct source *source, struct error *err);

/* Whether the source is a regular file that is not compressed. */
bool source_is_plain_file(const struct source *source);

/* True of files, and of pipes that keep a history or are wholly in the window.
 */
bool source_can_rewind(const struct source *source);

/* Moves to `offset`. Only a plain file can move to any but 0. */
int source_seek(struct source *source, uint64_t offset, struct error *err);

/*
 * These two are for plain files. Any thread may peek, at any time; the result
 * is that of fd_read_at().
 */
uint64_t source_file_size(const struct source *source);
int source_peek_at(const struct source *source, uint64_t offset, char *bytes,
                   size_t size);

/*
 * Copies the last `size` bytes. Returns 1, 0 if it would have to read on, or
 * -1.
 */
int source_peek_tail(const struct source *source, char *tail, size_t size,
                     struct error *err);

/* Fails if the file has been written to or cut since it was opened. */
int source_check_unchanged(const struct source *source, struct error *err);

/* Waits until no other process holds the file's lock, and takes it. */
int source_lock(const struct source *source, struct error *err);

#endif
