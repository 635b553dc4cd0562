#include "config.h"

#include "io/access.h"

#include <errno.h>
#include <linux/limits.h>
#include <sys/xattr.h>
#include <unistd.h>

static const char acl_name[] = "system.posix_acl_access";

constexpr mode_t PUBLIC_READ = S_IRGRP | S_IROTH;

void input_files_add_path(struct input_files *files, enum file_role role,
                          const char *path)
{
    struct input_file file = {
        role, .has_acl = getxattr(path, acl_name, nullptr, 0) > 0};

    if (stat(path, &file.status) == 0)
        *VECTOR_PUSH(*files) = file;
}

void input_files_add_fd(struct input_files *files, enum file_role role, int fd)
{
    struct input_file file = {
        role, .has_acl = fgetxattr(fd, acl_name, nullptr, 0) > 0};

    if (fstat(fd, &file.status) == 0)
        *VECTOR_PUSH(*files) = file;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return S_ISREG(a->st_mode) && a->st_dev == b->st_dev &&
           a->st_ino == b->st_ino;
}

const struct input_file *input_files_find(const struct input_files *files,
                                          const struct stat *status)
{
    for (size_t i = 0; i < files->count; i++)
        if (is_same_file(&files->items[i].status, status))
            return &files->items[i];
    return nullptr;
}

/* The mode bits that a file of `group` may have without exposing `input`. */
static mode_t get_allowed_mode(const struct input_file *input, gid_t group)
{
    const mode_t mode = input->status.st_mode;
    /* In another group, any user may be in either class of the input. */
    const mode_t common = mode & mode >> 3 & S_IRWXO;

    /* An ACL can deny any user what the mode appears to grant. */
    if (input->has_acl)
        return S_IRWXU;
    return S_IRWXU |
           (input->status.st_gid == group ? mode : common | common << 3);
}

static int remove_acl(int fd)
{
    return fremovexattr(fd, acl_name) < 0 && errno != ENODATA &&
                   errno != ENOTSUP
               ? -1
               : 0;
}

int access_inherit(int fd, const char *old_path, const struct stat *old,
                   const struct input_files *inputs)
{
    char acl[XATTR_SIZE_MAX];
    const ssize_t acl_size = getxattr(old_path, acl_name, acl, sizeof acl);
    mode_t readers = PUBLIC_READ;
    mode_t mode = old->st_mode & ALLPERMS;
    struct stat created;

    if ((acl_size < 0 && errno != ENODATA && errno != ENOTSUP) ||
        fstat(fd, &created) < 0)
        return -1;
    if ((created.st_uid != old->st_uid || created.st_gid != old->st_gid) &&
        fchown(fd, old->st_uid, old->st_gid) < 0)
        return -1;
    for (size_t i = 0; i < inputs->count; i++) {
        const struct input_file *input = &inputs->items[i];

        if (input->role != FILE_SCRIPT && S_ISREG(input->status.st_mode) &&
            !is_same_file(&input->status, old))
            readers &= get_allowed_mode(input, old->st_gid);
    }
    if (readers == PUBLIC_READ && acl_size >= 0)
        return fsetxattr(fd, acl_name, acl, (size_t)acl_size, 0) < 0
                   ? -1
                   : fchmod(fd, mode);
    /* With an ACL, the group bits were only its mask. */
    if (acl_size >= 0 || !(readers & S_IRGRP))
        mode &= ~(mode_t)S_IRWXG;
    if (acl_size >= 0 || !(readers & S_IROTH))
        mode &= ~(mode_t)S_IRWXO;
    return remove_acl(fd) < 0 ? -1 : fchmod(fd, mode);
}

int access_derive(int fd, const struct input_files *inputs)
{
    const mode_t denied = umask(S_IRWXG | S_IRWXO);
    mode_t allowed = ACCESSPERMS;
    struct stat created;

    umask(denied);
    if (fstat(fd, &created) < 0)
        return -1;
    for (size_t i = 0; i < inputs->count; i++)
        if (inputs->items[i].role != FILE_SCRIPT ||
            S_ISREG(inputs->items[i].status.st_mode))
            allowed &= get_allowed_mode(&inputs->items[i], created.st_gid);
    /* The directory's default ACL may name users whom an input excludes. */
    if ((allowed & PUBLIC_READ) != PUBLIC_READ && remove_acl(fd) < 0)
        return -1;
    return fchmod(fd, DEFFILEMODE & ~denied & allowed);
}
