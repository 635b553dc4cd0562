#include "config.h"

#include "base/buf.h"

#include "base/alloc.h"

#include <stdarg.h>
#include <stdio.h>

void buf_release(struct buf *buf)
{
    free(buf->data);
    *buf = (struct buf){0};
}

char *buf_grow(struct buf *buf, size_t extra)
{
    if (extra > SIZE_MAX / 4 - buf->len)
        out_of_memory();

    const size_t needed = buf->len + extra + 1;
    const size_t doubled = 2 * buf->capacity + 32;

    buf->capacity = needed > doubled ? needed : doubled;
    buf->data = alloc_resize(buf->data, buf->capacity + STR_PADDING, 1);
    return buf->data + buf->len;
}

void buf_move(struct buf *buf, struct buf *from)
{
    const struct buf old = *buf;

    if (old.len > 0) {
        buf_put(buf, buf_str(from));
        from->len = 0;
    } else {
        *buf = *from;
        *from = old;
    }
}

void buf_put_repeated(struct buf *buf, char byte, size_t count)
{
    memset(buf_reserve(buf, count), byte, count);
    buf->len += count;
}

void buf_printf(struct buf *buf, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    const int len = vsnprintf(NULL, 0, format, args);
    va_end(args);
    if (len < 0)
        out_of_memory();

    va_start(args, format);
    vsnprintf(buf_reserve(buf, (size_t)len + 1), (size_t)len + 1, format, args);
    va_end(args);
    buf->len += (size_t)len;
}

const char *buf_text(struct buf *buf)
{
    *buf_reserve(buf, 1) = '\0';
    return buf->data;
}
