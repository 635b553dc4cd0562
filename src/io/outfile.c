#include "config.h"

#include "io/outfile.h"

#include "base/alloc.h"
#include "base/number.h"
#include "base/random.h"
#include "io/access.h"
#include "io/fd.h"
#include "io/tempname.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#define MOST_LINKS_FOLLOWED 40
constexpr size_t SYNC_INTERVAL = 8 << 20;

struct outfile {
    const char *name;       /* as the user gave it */
    struct buf destination; /* with symbolic links followed */
    struct buf temp_path;   /* the name that the contents have before that */
    int fd;
    int directory_fd;           /* -1 for a file that is written directly */
    bool named;                 /* `aside` exists */
    struct input_file replaced; /* valid if `replaces_input` */
    bool replaces_input;

    /* Keeps the disk busy, so that little is left for the last fsync(). */
    struct task sync_task;
    struct thread_pool *pool;
    size_t unsynced_size;
    int sync_errno;
};

struct outfile_sink {
    struct sink sink;
    struct outfile *file;
};

/* The length of `path` up to and including its last slash. */
static size_t directory_len(struct buf *path)
{
    const char *slash = strrchr(buf_text(path), '/');

    return slash ? (size_t)(slash + 1 - path->data) : 0;
}

/* The descriptor that `path` names, or -1. /dev/stdout links to such a name. */
static int parse_descriptor_path(struct str path)
{
    static const struct str prefixes[] = {STR_INIT("/dev/fd/"),
                                          STR_INIT("/proc/self/fd/")};
    int64_t fd = 0;

    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (str_starts_with(path, prefixes[i]) &&
            number_parse_int(str_after(path, prefixes[i].len), &fd) &&
            fd >= 0 && fd <= INT_MAX)
            return (int)fd;
    return -1;
}

/* Unlike realpath(), this follows a link whose target is yet to be made. */
static int follow_links(struct buf *path)
{
    for (int i = 0; i < MOST_LINKS_FOLLOWED; i++) {
        char target[PATH_MAX];

        if (parse_descriptor_path(buf_str(path)) >= 0)
            return 0;

        const ssize_t len = readlink(buf_text(path), target, sizeof target);

        if (len < 0)
            return errno == EINVAL || errno == ENOENT ? 0 : -1;
        path->len = target[0] == '/' ? 0 : directory_len(path);
        buf_put(path, (struct str){target, (size_t)len});
    }
    errno = ELOOP;
    return -1;
}

static void set_named(struct outfile *file, bool named)
{
    file->named = named;
    tempname_track(named ? file->temp_path.data : NULL);
}

/* The path by which a nameless file can be given a name. */
struct fd_path {
    char text[32];
};

static struct fd_path path_of_fd(int fd)
{
    struct fd_path path;

    snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", fd);
    return path;
}

/* A nameless file leaves nothing behind even after SIGKILL. */
static int create_temp_file(struct outfile *file)
{
    const mode_t private = S_IRUSR | S_IWUSR;
    sigset_t signals;

    if (access(path_of_fd(file->directory_fd).text, F_OK) == 0)
        file->fd = openat(file->directory_fd, ".",
                          O_TMPFILE | O_WRONLY | O_CLOEXEC, private);
    if (file->fd >= 0)
        return 0;
    tempname_hold_signals(&signals);
    file->fd = open(file->temp_path.data,
                    O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, private);

    const int cause = errno;

    set_named(file, file->fd >= 0);
    tempname_resume_signals(&signals);
    errno = cause;
    return file->fd < 0 ? -1 : 0;
}

static int open_temp_file(struct outfile *file)
{
    buf_put(&file->temp_path, str_head(buf_str(&file->destination),
                                       directory_len(&file->destination)));
    buf_put_byte(&file->temp_path, '.');
    file->directory_fd =
        open(buf_text(&file->temp_path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (file->directory_fd < 0)
        return -1;
    buf_printf(&file->temp_path, "hashtool-%016" PRIx64, random_seed());
    return create_temp_file(file);
}

static int open_directly(struct outfile *file, int descriptor,
                         struct error *err)
{
    if (file->replaces_input)
        return error_usage(
            err, "%s: the output is also an input; to change a file, use -i",
            file->name);
    /* Reopening would lose the descriptor's offset and its append mode. */
    file->fd = descriptor >= 0
                   ? fcntl(descriptor, F_DUPFD_CLOEXEC, 0)
                   : open(file->name, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    return file->fd < 0 ? error_system(err, file->name, "write") : 0;
}

static int prepare(struct outfile *file, const struct input_files *inputs,
                   struct error *err)
{
    struct stat old;
    const bool exists = stat(file->name, &old) == 0;

    buf_put_text(&file->destination, file->name);
    if ((!exists && errno != ENOENT) || follow_links(&file->destination) < 0)
        return error_system(err, file->name, "write");

    const struct input_file *input =
        exists ? input_files_find(inputs, &old) : nullptr;
    const int descriptor = parse_descriptor_path(buf_str(&file->destination));
    if (input && input->role != FILE_DUMP)
        return error_usage(
            err, "%s: the output would overwrite %s; save to another file",
            file->name,
            input->role == FILE_SCRIPT ? "a script of this run"
                                       : "a part of the append-only file");
    if (input) {
        file->replaces_input = true;
        file->replaced = *input;
    }
    if (descriptor >= 0 || (exists && !S_ISREG(old.st_mode)))
        return open_directly(file, descriptor, err);
    /* A rename needs no permission on the file, and root has them all. */
    errno = EACCES;
    if (exists && (!(old.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) ||
                   access(file->name, W_OK) < 0))
        return error_system(err, file->name, "replace a read-only file");
    if (open_temp_file(file) < 0)
        return error_system(err, file->name, "write");
    if (exists && access_inherit(file->fd, file->name, &old, inputs) < 0)
        return error_system(err, file->name, "keep the owner and mode");
    if (!exists && access_derive(file->fd, inputs) < 0)
        return error_system(err, file->name, "set the mode");
    return 0;
}

/* A failure is kept, because the system reports it to only one sync. */
static void sync_contents(struct task *task)
{
    struct outfile *file = CONTAINER_OF(task, struct outfile, sync_task);

    if (fdatasync(file->fd) < 0)
        file->sync_errno = errno;
}

static void stop_syncing(struct outfile *file)
{
    if (!thread_pool_cancel(file->pool, &file->sync_task))
        thread_pool_join(file->pool, &file->sync_task);
}

struct outfile *outfile_open(const char *path, const struct input_files *inputs,
                             struct thread_pool *pool, struct error *err)
{
    struct outfile *file = alloc_zeroed(1, sizeof *file);

    *file = (struct outfile){.name = path,
                             .fd = -1,
                             .directory_fd = -1,
                             .sync_task.run = sync_contents,
                             .pool = thread_pool_get_io_queue(pool)};
    if (prepare(file, inputs, err) == 0)
        return file;
    outfile_free(file);
    return NULL;
}

static int outfile_write(struct sink *sink, bool last, struct error *err)
{
    struct outfile *file = CONTAINER_OF(sink, struct outfile_sink, sink)->file;

    if (fd_write(file->fd, buf_str(&sink->buf)) < 0)
        return error_system(err, file->name, "write");
    file->unsynced_size += sink->buf.len;
    if (!last && !outfile_is_direct(file) &&
        file->unsynced_size >= SYNC_INTERVAL && !file->sync_task.is_pending) {
        file->unsynced_size = 0;
        thread_pool_submit(file->pool, &file->sync_task);
    }
    return 0;
}

struct sink *outfile_sink_new(struct outfile *file)
{
    struct outfile_sink *out = alloc_zeroed(1, sizeof *out);

    out->sink.write = outfile_write;
    out->file = file;
    return &out->sink;
}

bool outfile_is_direct(const struct outfile *file)
{
    return file->directory_fd < 0;
}

static int close_contents(struct outfile *file, struct error *err)
{
    const int fd = file->fd;

    file->fd = -1;
    return close(fd) < 0 ? error_system(err, file->name, "write") : 0;
}

static int outfile_check_unchanged(const struct outfile *file,
                                   struct error *err)
{
    struct stat current;

    if (stat(file->destination.data, &current) == 0 &&
        file_is_same_version(&current, &file->replaced.status))
        return 0;
    return error_set(err, ERROR_SYSTEM,
                     "%s: another process changed or replaced the file during "
                     "this run, so it was not overwritten",
                     file->name);
}

static int move_into_place(struct outfile *file, struct error *err)
{
    if (!file->named) {
        if (linkat(AT_FDCWD, path_of_fd(file->fd).text, AT_FDCWD,
                   file->temp_path.data, AT_SYMLINK_FOLLOW) < 0)
            return error_system(err, file->name, "create");
        set_named(file, true);
    }
    if (close_contents(file, err) < 0)
        return -1;
    if (file->replaces_input && outfile_check_unchanged(file, err) < 0)
        return -1;
    if (rename(file->temp_path.data, file->destination.data) < 0)
        return error_system(err, file->name, "replace");
    set_named(file, false);
    return 0;
}

int outfile_commit(struct outfile *file, struct error *err)
{
    sigset_t signals;

    if (outfile_is_direct(file))
        return close_contents(file, err);
    stop_syncing(file);
    errno = file->sync_errno;
    if (errno != 0 || fsync(file->fd) < 0)
        return error_system(err, file->name, "sync");
    tempname_hold_signals(&signals);

    const int rc = move_into_place(file, err);

    tempname_resume_signals(&signals);
    /* EINVAL comes from file systems that cannot sync a directory. */
    if (rc == 0 && fsync(file->directory_fd) < 0 && errno != EINVAL)
        return error_system(err, file->name,
                            "sync its directory (the new file is in place)");
    return rc;
}

void outfile_free(struct outfile *file)
{
    if (!file)
        return;
    stop_syncing(file);
    if (file->named) {
        unlink(file->temp_path.data);
        set_named(file, false);
    }
    if (file->fd >= 0)
        close(file->fd);
    if (file->directory_fd >= 0)
        close(file->directory_fd);
    buf_release(&file->destination);
    buf_release(&file->temp_path);
    free(file);
}
