/*
 * fail_io.c: preloaded, this makes one call that reads, writes, syncs or
 * renames fail. With FAIL_GENTLY it instead keeps reads and writes short, and
 * interrupts every other one.
 */
#include "config.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "countdown.h"

#define SHORT_TRANSFER 7

/* Only pread takes `offset`; the other calls ignore it. */
static ssize_t transfer(long call, int fd, const void *bytes, size_t size,
                        off_t offset)
{
    static _Atomic unsigned turn;

    if (fd == STDERR_FILENO)
        return syscall(call, fd, bytes, size, offset);
    if (!getenv("FAIL_GENTLY"))
        return countdown_strikes(EIO) ? -1
                                      : syscall(call, fd, bytes, size, offset);
    if (turn++ % 2)
        return syscall(call, fd, bytes,
                       size < SHORT_TRANSFER ? size : SHORT_TRANSFER, offset);
    errno = EINTR;
    return -1;
}

ssize_t read(int fd, void *buf, size_t nbytes)
{
    return transfer(SYS_read, fd, buf, nbytes, 0);
}

ssize_t pread(int fd, void *buf, size_t nbytes, off_t offset)
{
    return transfer(SYS_pread64, fd, buf, nbytes, offset);
}

ssize_t write(int fd, const void *buf, size_t n)
{
    return transfer(SYS_write, fd, buf, n, 0);
}

int fsync(int fd)
{
    return countdown_strikes(EIO) ? -1 : (int)syscall(SYS_fsync, fd);
}

int fdatasync(int fildes)
{
    return countdown_strikes(EIO) ? -1 : (int)syscall(SYS_fdatasync, fildes);
}

int fchmod(int fd, mode_t mode)
{
    return countdown_strikes(EIO) ? -1 : (int)syscall(SYS_fchmod, fd, mode);
}

int linkat(int fromfd, const char *from, int tofd, const char *to, int flags)
{
    return countdown_strikes(ENOSPC)
               ? -1
               : (int)syscall(SYS_linkat, fromfd, from, tofd, to, flags);
}

int rename(const char *old, const char *new)
{
    return countdown_strikes(EIO) ? -1 : renameat(AT_FDCWD, old, AT_FDCWD, new);
}

/*
 * With FAIL_NO_PROC a nameless file cannot be linked, so a named one is used.
 */
int access(const char *name, int type)
{
    return getenv("FAIL_NO_PROC") && name[0] == '/' && name[1] == 'p'
               ? -1
               : faccessat(AT_FDCWD, name, type, 0);
}
