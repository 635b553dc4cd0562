#include "config.h"

#include "io/spool.h"

#include "base/alloc.h"
#include "io/fd.h"
#include "io/tempname.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct spool {
    struct sink sink;
    int fd; /* -1 while everything is still in the buffer */
    struct buf path;
    uint64_t file_size;
};

static int spool_write(struct sink *sink, bool, struct error *err)
{
    struct spool *spool = CONTAINER_OF(sink, struct spool, sink);

    if (spool->fd < 0)
        spool->fd = tempname_create_file(&spool->path, err);
    if (spool->fd < 0)
        return -1;
    if (fd_write(spool->fd, buf_str(&sink->buf)) < 0)
        return error_system(err, spool->path.data, "write");
    spool->file_size += sink->buf.len;
    return 0;
}

static void spool_release(struct sink *sink)
{
    struct spool *spool = CONTAINER_OF(sink, struct spool, sink);

    if (spool->fd >= 0)
        close(spool->fd);
    buf_release(&spool->path);
}

struct sink *spool_new(void)
{
    struct spool *spool = alloc_zeroed(1, sizeof *spool);

    spool->sink.write = spool_write;
    spool->sink.release = spool_release;
    spool->fd = -1;
    return &spool->sink;
}

uint64_t spool_size(struct sink *spool)
{
    return CONTAINER_OF(spool, struct spool, sink)->file_size + spool->buf.len;
}

struct source *spool_read(struct sink *spool, struct error *err)
{
    const struct spool *file = CONTAINER_OF(spool, struct spool, sink);

    if (file->fd < 0)
        return source_from_memory(buf_str(&spool->buf), "spool");
    if (sink_flush(spool, err) < 0)
        return NULL;
    if (lseek(file->fd, 0, SEEK_SET) < 0) {
        error_system(err, file->path.data, "seek");
        return NULL;
    }
    return source_from_fd(file->fd, file->path.data, err);
}

static int copy_source(struct source *source, struct sink *out,
                       struct error *err)
{
    int rc = 0;

    while ((rc = source_need(source, 1, err)) > 0) {
        buf_put(&out->buf, source_window(source));
        source->pos = source->end;
        if (sink_pass(out, err) < 0)
            return -1;
    }
    return rc;
}

int spool_replay(struct sink *spool, struct sink *out, struct error *err)
{
    struct source *source = spool_read(spool, err);
    const int rc = source ? copy_source(source, out, err) : -1;

    source_free(source);
    return rc;
}
