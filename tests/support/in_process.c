#include "config.h"

#include "in_process.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/run.h"

struct memory_file memory_file_new(void)
{
    struct memory_file file = {.fd = memfd_create("test", 0)};

    require(file.fd >= 0);
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.fd);
    return file;
}

void memory_file_set(const struct memory_file *file, struct str contents)
{
    require(ftruncate(file->fd, 0) == 0 && lseek(file->fd, 0, SEEK_SET) == 0 &&
            write(file->fd, contents.ptr, contents.len) ==
                (ssize_t)contents.len);
}

void memory_file_get(const struct memory_file *file, struct buf *contents)
{
    const off_t size = lseek(file->fd, 0, SEEK_END);

    contents->len = 0;
    require(pread(file->fd, buf_reserve(contents, (size_t)size), (size_t)size,
                  0) == size);
    contents->len = (size_t)size;
}

void memory_file_capture(const struct memory_file *file, int fd)
{
    memory_file_set(file, STR(""));
    require(dup2(file->fd, fd) == fd);
}

int hashtool_in_process(const char *const *args)
{
    VECTOR(char *) argv = {0};
    struct job job = {0};

    *VECTOR_PUSH(argv) = strdup(PACKAGE_NAME);
    for (; *args; args++)
        *VECTOR_PUSH(argv) = strdup(*args);
    *VECTOR_PUSH(argv) = NULL;

    const int status = run(&job, (int)argv.count - 1, argv.items);

    keyspace_release(&job.keyspace);
    for (size_t i = 0; i < argv.count; i++)
        free(argv.items[i]);
    free(argv.items);
    return status;
}
