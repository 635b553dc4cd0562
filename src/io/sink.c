#include "config.h"

#include "io/sink.h"

#include "base/alloc.h"
#include "io/fd.h"

struct fd_sink {
    struct sink sink;
    int fd;
    const char *name;
};

static int fd_sink_write(struct sink *sink, bool, struct error *err)
{
    const struct fd_sink *file = CONTAINER_OF(sink, struct fd_sink, sink);

    if (fd_write(file->fd, buf_str(&sink->buf)) < 0)
        return error_system(err, file->name, "write");
    return 0;
}

struct sink *fd_sink_new(int fd, const char *name)
{
    struct fd_sink *file = alloc_zeroed(1, sizeof *file);

    fd_enlarge_pipe(fd);
    *file = (struct fd_sink){{.write = fd_sink_write}, fd, name};
    return &file->sink;
}

void sink_free(struct sink *sink)
{
    while (sink) {
        struct sink *next = sink->next;

        if (sink->release)
            sink->release(sink);
        buf_release(&sink->buf);
        free(sink);
        sink = next;
    }
}

static int write_chain(struct sink *sink, bool last, struct error *err)
{
    for (; sink; sink = sink->next) {
        const int rc = sink->write(sink, last, err);

        sink->buf.len = 0;
        if (rc < 0)
            return -1;
    }
    return 0;
}

int sink_flush(struct sink *sink, struct error *err)
{
    sink->has_flushed = true;
    return write_chain(sink, false, err);
}

int sink_take_buffer(struct sink *sink, struct buf *items, struct error *err)
{
    if (!sink->has_flushed || items->len < SINK_BATCH_SIZE / 8) {
        buf_put(&sink->buf, buf_str(items));
        items->len = 0;
        return sink_pass(sink, err);
    }
    if (sink->buf.len > 0 && sink_flush(sink, err) < 0)
        return -1;
    buf_move(&sink->buf, items);

    const int rc = sink_flush(sink, err);
    /* The caller's cache still holds the storage that it filled. */
    buf_move(items, &sink->buf);
    return rc;
}

int sink_finish(struct sink *sink, struct error *err)
{
    return write_chain(sink, true, err);
}
