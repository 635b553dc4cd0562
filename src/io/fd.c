#include "config.h"

#include "io/fd.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

/* After a failed call: whether to try again, having waited if need be. */
static bool may_retry(int fd, short event)
{
    struct pollfd watched = {.fd = fd, .events = event};

    if (errno == EAGAIN)
        return poll(&watched, 1, -1) >= 0 || errno == EINTR;
    return errno == EINTR;
}

ssize_t fd_read(int fd, char *bytes, size_t size)
{
    for (;;) {
        const ssize_t count = read(fd, bytes, size);

        if (count >= 0 || !may_retry(fd, POLLIN))
            return count;
    }
}

int fd_read_at(int fd, char *bytes, size_t size, off_t offset)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count =
            pread(fd, bytes + done, size - done, offset + (off_t)done);

        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || !may_retry(fd, POLLIN))
            return (int)count;
    }
    return 1;
}

int fd_write(int fd, struct str bytes)
{
    while (bytes.len > 0) {
        const ssize_t count = write(fd, bytes.ptr, bytes.len);

        if (count >= 0)
            bytes = str_after(bytes, (size_t)count);
        else if (!may_retry(fd, POLLOUT))
            return -1;
    }
    return 0;
}

bool fd_readable(int fd, int timeout_ms)
{
    struct pollfd watched = {.fd = fd, .events = POLLIN};

    return poll(&watched, 1, timeout_ms) > 0;
}

bool file_is_same_version(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino &&
           a->st_size == b->st_size && a->st_mtim.tv_sec == b->st_mtim.tv_sec &&
           a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

void fd_enlarge_pipe(int fd)
{
    fcntl(fd, F_SETPIPE_SZ, 256 << 10);
}
