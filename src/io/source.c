#include "config.h"

#include "io/source.h"

#include "base/alloc.h"
#include "base/utf8.h"
#include "io/decompress.h"
#include "io/fd.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

/* Small enough for the bytes to be parsed while they are still in cache. */
#define READ_SIZE ((size_t)128 << 10)
/* Detecting a format reads less than this, so a pipe can be rewound after it.
 */
constexpr uint64_t MAX_HEAD_SIZE = 512 << 10;

/* Of the unread bytes that move to a new window. */
constexpr size_t MAX_COPIED_SIZE = 1 << 20;

static void expose_window(struct source *source, size_t consumed)
{
    const char *text = buf_text(&source->window);

    source->pos = text + consumed;
    source->end = text + source->window.len;
}

struct source *source_from_memory(struct str bytes, const char *name)
{
    struct source *source = alloc_zeroed(1, sizeof *source);

    source->name = name;
    source->fd = -1;
    source->ended = true;
    buf_put(&source->window, bytes);
    expose_window(source, 0);
    return source;
}

struct source *source_from_fd(int fd, const char *name, struct error *err)
{
    struct stat status;

    if (fstat(fd, &status) < 0) {
        error_system(err, name, "read");
        return NULL;
    }

    struct source *source = source_from_memory(STR(""), name);

    source->fd = fd;
    source->ended = false;
    source->status = status;
    source->is_pipe = !S_ISREG(status.st_mode);
    if (S_ISREG(status.st_mode))
        source->first_byte = lseek(fd, 0, SEEK_CUR);
    else
        fd_enlarge_pipe(fd);
    return source;
}

struct source *source_open(const char *path, struct error *err)
{
    if (strcmp(path, "-") == 0)
        return source_from_fd(STDIN_FILENO, "standard input", err);

    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);

    if (fd < 0) {
        error_system(err, path, "open");
        return NULL;
    }

    struct source *source = source_from_fd(fd, path, err);

    if (source)
        source->owns_fd = true;
    else
        close(fd);
    return source;
}

void source_free(struct source *source)
{
    if (!source)
        return;
    if (source->owns_fd)
        close(source->fd);
    decompressor_free(source->decompressor);
    pipe_history_release(&source->history);
    buf_release(&source->packed);
    buf_release(&source->window);
    buf_release(&source->surplus);
    free(source);
}

int source_check_unchanged(const struct source *source, struct error *err)
{
    struct stat status;

    if (!S_ISREG(source->status.st_mode))
        return 0;
    if (fstat(source->fd, &status) < 0)
        return error_system(err, source->name, "read");
    if (file_is_same_version(&status, &source->status))
        return 0;
    error_describe(err, ERROR_SYSTEM,
                   "the file changed while it was being read; work on a copy");
    return error_at(err, source->name);
}

static ssize_t read_block(struct source *source, char *bytes)
{
    const off_t offset = source->first_byte + (off_t)source->file_bytes_read;

    if (!source->ahead.pool || source->is_pipe ||
        source->file_bytes_read < MAX_HEAD_SIZE)
        return fd_read(source->fd, bytes, READ_SIZE);

    const int rc =
        read_ahead_read(&source->ahead, source->fd, bytes, READ_SIZE, offset);
    if (rc != 0)
        return rc < 0 ? -1 : (ssize_t)READ_SIZE;
    return lseek(source->fd, offset, SEEK_SET) < 0
               ? -1
               : fd_read(source->fd, bytes, READ_SIZE);
}

/* Appends one read's worth of the file. Returns 1, 0 at its end, or -1. */
static int read_file(struct source *source, struct buf *into)
{

    const size_t start = into->len;

    if (source->file_bytes_read < pipe_history_get_size(&source->history)) {
        if (pipe_history_read(&source->history, source->file_bytes_read,
                              READ_SIZE, into, &source->failure) < 0)
            return -1;
        source->file_bytes_read += into->len - start;
        return 1;
    }

    const ssize_t count = read_block(source, buf_reserve(into, READ_SIZE));
    if (count < 0)
        return error_system(&source->failure, source->name, "read");
    if (!source->is_pipe ||
        (!source->keeps_history && source->file_bytes_read >= MAX_HEAD_SIZE))
        pipe_history_release(&source->history);
    else if (pipe_history_append(
                 &source->history,
                 (struct str){into->data + start, (size_t)count},
                 &source->failure) < 0)
        return -1;
    source->file_bytes_read += (uint64_t)count;
    into->len += (size_t)count;
    return count > 0;
}

static int fail_unpacking(struct source *source)
{
    return error_at_offset(&source->failure, source->name,
                           source->file_bytes_read - source->packed.len +
                               source->packed_used);
}

/* Like read_file(), but appends unpacked bytes to the window. */
static int read_packed(struct source *source)
{
    for (;;) {
        struct str packed =
            str_after(buf_str(&source->packed), source->packed_used);
        size_t size = READ_SIZE;
        const int rc = decompressor_run(source->decompressor, &packed,
                                        buf_reserve(&source->window, size),
                                        &size, &source->failure);

        source->window.len += size;
        source->packed_used = source->packed.len - packed.len;
        if (rc < 0)
            return fail_unpacking(source);
        if (size > 0)
            return 1;
        if (packed.len > 0)
            continue;
        source->packed.len = source->packed_used = 0;

        const int got = read_file(source, &source->packed);

        if (got == 0 && !decompressor_at_boundary(source->decompressor)) {
            error_describe(&source->failure, ERROR_MALFORMED,
                           "unexpected end of the compressed input");
            return fail_unpacking(source);
        }
        if (got <= 0)
            return got;
    }
}

static int read_surplus(struct source *source)
{
    const struct str rest =
        str_after(buf_str(&source->surplus), source->surplus_used);

    buf_put(&source->window, str_head(rest, READ_SIZE));
    source->surplus_used += READ_SIZE;
    if (rest.len <= READ_SIZE)
        buf_release(&source->surplus);
    return 1;
}

static int read_next(struct source *source)
{
    if (source->surplus.len > 0)
        return read_surplus(source);
    return source->decompressor ? read_packed(source)
                                : read_file(source, &source->window);
}

static void read_more(struct source *source)
{
    struct buf *window = &source->window;
    const struct str kept = source_window(source);

    if (kept.len < window->len) {
        memmove(window->data, kept.ptr, kept.len);
        source->window_offset += window->len - kept.len;
        window->len = kept.len;
    }

    const int got = read_next(source);

    source->ended = got == 0;
    source->failed = got < 0;
    expose_window(source, 0);
}

int source_need(struct source *source, size_t size, struct error *err)
{
    while (source_window(source).len < size) {
        if (source->failed) {
            *err = source->failure;
            return -1;
        }
        if (source->ended)
            return 0;
        read_more(source);
    }
    return 1;
}

int source_extend(struct source *source, struct error *err)
{
    const size_t held = source_window(source).len;
    const int rc = source_need(source, 2 * held + 1, err);

    return source_window(source).len > held ? 1 : rc;
}

int source_decompress(struct source *source, struct error *err)
{
    if (source_need(source, COMPRESSION_MAGIC_SIZE, err) < 0)
        return -1;
    source->compression = compression_of_content(source_window(source));
    if (source->compression == COMPRESSION_NONE)
        return 0;
    source->decompressor = decompressor_new(source->compression);
    source->packed = source->window;
    source->window = (struct buf){0};
    expose_window(source, 0);
    return 0;
}

void source_detach_window(struct source *source, struct buf *owner)
{
    const struct buf old = source->window;

    /* Nothing more will be read, so the window stays where it is. */
    if (source->ended || source->failed)
        return;
    source->window_offset = source_offset(source);
    owner->len = 0;
    /* What source_extend() read beyond a huge item is copied only once. */
    if (source_window(source).len > MAX_COPIED_SIZE) {
        struct buf surplus = {};

        buf_put(&surplus, source_window(source));
        if (source->surplus.len > 0)
            buf_put(&surplus,
                    str_after(buf_str(&source->surplus), source->surplus_used));
        buf_release(&source->surplus);
        source->surplus = surplus;
        source->surplus_used = 0;
    } else {
        buf_put(owner, source_window(source));
    }
    source->window = *owner;
    *owner = old;
    expose_window(source, 0);
}

void source_unread(struct source *source, struct str bytes)
{
    struct buf window = {};

    if (source_offset(source) - source->window_offset >= bytes.len) {
        source->pos -= bytes.len;
        return;
    }

    source->window_offset = source_offset(source) - bytes.len;
    buf_put(&window, bytes);
    buf_put(&window, source_window(source));
    buf_release(&source->window);
    source->window = window;
    expose_window(source, 0);
}

void source_set_pool(struct source *source, struct thread_pool *pool)
{
    if (source->ahead.pool && !source->is_pipe)
        lseek(source->fd, source->first_byte + (off_t)source->file_bytes_read,
              SEEK_SET);
    read_ahead_release(&source->ahead);
    source->ahead.pool = pool;
}

bool source_exhausted(const struct source *source)
{
    return source->ended;
}

bool source_ready(const struct source *source, int timeout_ms)
{
    return source->ended || source->failed || source->surplus.len > 0 ||
           fd_readable(source->fd, timeout_ms);
}

int source_skip_bom(struct source *source, struct error *err)
{
    const struct str bom = STR(UTF8_BOM);

    /* One byte first, so that a short line on a pipe is not kept waiting. */
    if (source_need(source, 1, err) < 0 ||
        (*source->pos == *bom.ptr && source_need(source, bom.len, err) < 0))
        return -1;
    if (str_starts_with(source_window(source), bom))
        source->pos += bom.len;
    return 0;
}

bool source_is_plain_file(const struct source *source)
{
    return S_ISREG(source->status.st_mode) && !source->decompressor;
}

bool source_can_rewind(const struct source *source)
{
    return S_ISREG(source->status.st_mode) || source->keeps_history ||
           (source->ended && source->window_offset == 0);
}

int source_seek(struct source *source, uint64_t offset, struct error *err)
{
    if (offset >= source->window_offset &&
        offset - source->window_offset <= source->window.len) {
        expose_window(source, offset - source->window_offset);
        return 0;
    }
    if (!source->is_pipe &&
        lseek(source->fd, source->first_byte + (off_t)offset, SEEK_SET) < 0)
        return error_system(err, source->name, "seek");
    if (source->decompressor) {
        decompressor_free(source->decompressor);
        source->decompressor = decompressor_new(source->compression);
        source->packed.len = source->packed_used = 0;
    }
    source->file_bytes_read = source->window_offset = offset;
    source->window.len = 0;
    buf_release(&source->surplus);
    source->ended = source->failed = false;
    expose_window(source, 0);
    return 0;
}

uint64_t source_file_size(const struct source *source)
{
    return (uint64_t)(source->status.st_size - source->first_byte);
}

int source_peek_at(const struct source *source, uint64_t offset, char *bytes,
                   size_t size)
{
    return fd_read_at(source->fd, bytes, size,
                      source->first_byte + (off_t)offset);
}

int source_peek_tail(const struct source *source, char *tail, size_t size,
                     struct error *err)
{
    if (source->ended && source->window.len >= size) {
        memcpy(tail, source->end - size, size);
        return 1;
    }
    if (!source_is_plain_file(source) || source_file_size(source) < size)
        return 0;

    const int got =
        source_peek_at(source, source_file_size(source) - size, tail, size);

    return got < 0 ? error_system(err, source->name, "read") : got;
}

int source_lock(const struct source *source, struct error *err)
{
    while (flock(source->fd, LOCK_EX) < 0)
        if (errno != EINTR)
            return error_system(err, source->name, "lock");
    return 0;
}
