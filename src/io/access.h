/* access.h: the files that a run reads, and who may read the one it saves. */
#ifndef HASHTOOL_IO_ACCESS_H
#define HASHTOOL_IO_ACCESS_H

#include "base/alloc.h"

#include <sys/stat.h>

enum file_role : unsigned char {
    FILE_DUMP,
    FILE_LOG_PART, /* an append-only directory, or a file that it lists */
    FILE_SCRIPT,
};

struct input_file {
    enum file_role role;
    struct stat status; /* when it was opened */
    bool has_acl;
};

struct input_files {
    struct input_file *items;
    size_t count;
    size_t capacity;
};

/* A file that cannot be found is left for its reader to report. */
void input_files_add_path(struct input_files *files, enum file_role role,
                          const char *path);
void input_files_add_fd(struct input_files *files, enum file_role role, int fd);

/* The regular file with the device and inode of `status`, or null. */
const struct input_file *input_files_find(const struct input_files *files,
                                          const struct stat *status);

/* The following return 0, or -1 with errno set. */

/*
 * Gives the file at `fd` the owner, mode and ACL of the one at `old_path`, less
 * any access that another input dump denies.
 */
[[nodiscard]] int access_inherit(int fd, const char *old_path,
                                 const struct stat *old,
                                 const struct input_files *inputs);

/* Gives a new file the usual mode, less any access that an input denies. */
[[nodiscard]] int access_derive(int fd, const struct input_files *inputs);

#endif
