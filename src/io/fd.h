/* fd.h: reads and writes that cope with signals and non-blocking files. */
#ifndef HASHTOOL_IO_FD_H
#define HASHTOOL_IO_FD_H

#include "base/str.h"

#include <sys/stat.h>
#include <sys/types.h>

/* Like read(), but waits for at least one byte or the end of the file. */
ssize_t fd_read(int fd, char *bytes, size_t size);

/* Reads all `size` bytes at `offset`. Returns 1, 0 if the file ends, or -1. */
int fd_read_at(int fd, char *bytes, size_t size, off_t offset);

/* Writes all of `bytes`. Returns 0, or -1 with errno set. */
int fd_write(int fd, struct str bytes);

/* Whether a read would return within `timeout_ms`. */
bool fd_readable(int fd, int timeout_ms);

/* Whether two statuses are of one file, with one size and modification time. */
bool file_is_same_version(const struct stat *a, const struct stat *b);

/* If `fd` is a pipe, lets it hold several batches. */
void fd_enlarge_pipe(int fd);

#endif
