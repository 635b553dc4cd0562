#include "config.h"

#include "io/read_ahead.h"

#include "io/fd.h"

#include <errno.h>

static void read_block(struct task *task)
{
    struct read_ahead *ahead = (struct read_ahead *)task;

    const int rc =
        fd_read_at(ahead->fd, buf_reserve(&ahead->block, ahead->size),
                   ahead->size, ahead->offset);

    ahead->block.len = rc > 0 ? ahead->size : 0;
    ahead->read_errno = rc < 0 ? errno : 0;
}

static void end_task(struct read_ahead *ahead)
{
    if (ahead->is_submitted && !thread_pool_cancel(ahead->pool, &ahead->task))
        thread_pool_join(ahead->pool, &ahead->task);
    ahead->is_submitted = false;
}

void read_ahead_release(struct read_ahead *ahead)
{
    end_task(ahead);
    buf_release(&ahead->block);
}

int read_ahead_read(struct read_ahead *ahead, int fd, char *bytes, size_t size,
                    off_t offset)
{
    int rc = 1;

    end_task(ahead);
    errno = ahead->read_errno;
    if (errno != 0)
        return -1;
    if (ahead->block.len == size && ahead->offset == offset)
        memcpy(bytes, ahead->block.data, size);
    else
        rc = fd_read_at(fd, bytes, size, offset);
    if (rc <= 0)
        return rc;
    ahead->block.len = 0;
    ahead->task.run = read_block;
    ahead->fd = fd;
    ahead->offset = offset + (off_t)size;
    ahead->size = size;
    ahead->is_submitted = true;
    thread_pool_submit(ahead->pool, &ahead->task);
    return 1;
}
