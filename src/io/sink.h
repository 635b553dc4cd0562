/* sink.h: buffered output, through any filters, to a file. */
#ifndef HASHTOOL_IO_SINK_H
#define HASHTOOL_IO_SINK_H

#include "base/buf.h"
#include "base/error.h"

/* Output is passed on once this much has gathered. */
#define SINK_BATCH_SIZE ((size_t)256 << 10)

/*
 * Writers append to `buf`, and call sink_pass() after each whole item. So
 * output that is abandoned ends between items, and short output not at all.
 * A kind of sink is a heap struct whose first member is this one.
 */
struct sink {
    struct buf buf;
    /* Deals with all of `buf`. A filter appends its result to `next->buf`. */
    int (*write)(struct sink *sink, bool last, struct error *err);
    bool has_flushed;
    void (*release)(struct sink *sink); /* may be NULL */
    struct sink *next;                  /* owned; NULL at the end of a chain */
};

/* Writes to `fd`, which stays the caller's. `name` is for messages. */
struct sink *fd_sink_new(int fd, const char *name);

/* Frees the whole chain, and drops what has not been flushed. */
void sink_free(struct sink *sink);

/* Sends on everything that has gathered. */
int sink_flush(struct sink *sink, struct error *err);

/* Flushes for the last time, so that filters end their streams. */
int sink_finish(struct sink *sink, struct error *err);

/* Appends and empties `items`, without a copy if it is long, and passes. */
[[nodiscard]] int sink_take_buffer(struct sink *sink, struct buf *items,
                                   struct error *err);

/* A sink without `write` only gathers, and fails past this size. */
constexpr size_t MAX_GATHERED_SIZE = 16 << 20;

/* Flushes if enough has gathered. */
static inline int sink_pass(struct sink *sink, struct error *err)
{
    if (sink->buf.len < SINK_BATCH_SIZE)
        return 0;
    if (sink->write)
        return sink_flush(sink, err);
    return sink->buf.len > MAX_GATHERED_SIZE
               ? error_set(err, ERROR_SYSTEM, "too much output is buffered")
               : 0;
}

#endif
