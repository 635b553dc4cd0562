/* buf.h: a growable byte buffer. Its storage is padded (see STR_PADDING). */
#ifndef HASHTOOL_BASE_BUF_H
#define HASHTOOL_BASE_BUF_H

#include "base/str.h"

/* Zeroed storage is an empty buffer. Growth moves `data`. */
struct buf {
    char *data;
    size_t len;
    size_t capacity;
};

void buf_release(struct buf *buf);

/* The slow half of buf_reserve(). */
char *buf_grow(struct buf *buf, size_t extra) __attribute__((returns_nonnull));

/* Returns room for `extra` bytes, and padding, at the end of the contents. */
ALWAYS_INLINE char *buf_reserve(struct buf *buf, size_t extra)
{
    if (buf->capacity - buf->len <= extra)
        return buf_grow(buf, extra);
    return buf->data + buf->len;
}

/* Takes in the reserved room that has been filled, up to `end`. */
static inline void buf_commit(struct buf *buf, const char *end)
{
    buf->len = (size_t)(end - buf->data);
}

/* `bytes` must not lie in `buf`. */
static inline void buf_put(struct buf *buf, struct str bytes)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): by contract */
    memcpy(buf_reserve(buf, bytes.len), bytes.ptr, bytes.len);
    buf->len += bytes.len;
}

static inline void buf_put_byte(struct buf *buf, int byte)
{
    *buf_reserve(buf, 1) = (char)byte;
    buf->len++;
}

static inline void buf_put_text(struct buf *buf, const char *text)
{
    buf_put(buf, str_from(text));
}

/* Appends `from` and empties it. An empty `buf` swaps storage with it. */
void buf_move(struct buf *buf, struct buf *from);
void buf_put_repeated(struct buf *buf, char byte, size_t count);

void buf_printf(struct buf *buf, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The contents, valid until the buffer next changes. */
static inline struct str buf_str(const struct buf *buf)
{
    static const char nothing[STR_PADDING];

    return (struct str){buf->data ? buf->data : nothing, buf->len};
}

/* The contents with a NUL after them, valid until the buffer next changes. */
const char *buf_text(struct buf *buf);

#endif
