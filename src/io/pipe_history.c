#include "config.h"

#include "io/pipe_history.h"

#include "io/fd.h"
#include "io/tempname.h"

#include <unistd.h>

constexpr size_t MAX_TAIL_SIZE = 1 << 20;

void pipe_history_release(struct pipe_history *history)
{
    if (history->path.len > 0 && history->fd >= 0)
        close(history->fd);
    buf_release(&history->path);
    buf_release(&history->tail);
    history->file_size = 0;
}

int pipe_history_append(struct pipe_history *history, struct str bytes,
                        struct error *err)
{
    if (history->file_size == 0) {
        buf_put(&history->tail, bytes);
        if (history->tail.len <= MAX_TAIL_SIZE)
            return 0;
        history->fd = tempname_create_file(&history->path, err);
        if (history->fd < 0)
            return -1;
        bytes = buf_str(&history->tail);
    }
    if (fd_write(history->fd, bytes) < 0)
        return error_system(err, history->path.data, "write");
    history->file_size += bytes.len;
    buf_release(&history->tail);
    return 0;
}

int pipe_history_read(const struct pipe_history *history, uint64_t offset,
                      size_t max_size, struct buf *out, struct error *err)
{
    const uint64_t left = pipe_history_get_size(history) - offset;
    const size_t size = left < max_size ? left : max_size;

    if (history->file_size == 0)
        memcpy(buf_reserve(out, size), history->tail.data + offset, size);
    else if (fd_read_at(history->fd, buf_reserve(out, size), size,
                        (off_t)offset) <= 0)
        return error_system(err, history->path.data, "read");
    out->len += size;
    return 0;
}
