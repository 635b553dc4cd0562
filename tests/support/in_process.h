/* in_process.h: runs hashtool as a function, thousands of times a second. */
#ifndef HASHTOOL_SUPPORT_IN_PROCESS_H
#define HASHTOOL_SUPPORT_IN_PROCESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#include "base/buf.h"
#include "base/str.h"

/* Like assert(), but NDEBUG does not remove it. */
static inline void require(bool holds)
{
    if (!holds)
        abort();
}

/* A file in memory, with a path that hashtool can open. */
struct memory_file {
    int fd;
    char path[32];
};

struct memory_file memory_file_new(void);
void memory_file_set(const struct memory_file *file, struct str contents);

/* Replaces what `contents` holds. */
void memory_file_get(const struct memory_file *file, struct buf *contents);

/* Empties the file, and makes it the standard stream `fd`. */
void memory_file_capture(const struct memory_file *file, int fd);

/*
 * Takes the arguments after the program's name, then NULL. Returns its status.
 */
int hashtool_in_process(const char *const *args);

#define HASHTOOL(...)                                                          \
    hashtool_in_process((const char *const[]){__VA_ARGS__, NULL})

#endif
