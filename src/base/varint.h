/* varint.h: numbers and strings in as few bytes as they need. */
#ifndef HASHTOOL_BASE_VARINT_H
#define HASHTOOL_BASE_VARINT_H

#include "base/buf.h"
#include "base/str.h"

#define VARINT_ROOM 10

/* A number takes 7 bits to a byte, lowest first. */
static inline size_t varint_size(size_t value)
{
    size_t size = 1;

    for (; value >= 0x80; value >>= 7)
        size++;
    return size;
}

static inline char *varint_write(char *out, size_t value)
{
    for (; value >= 0x80; value >>= 7)
        *out++ = (char)(value | 0x80);
    *out++ = (char)value;
    return out;
}

static inline size_t varint_read(const char **pos)
{
    /* NOLINTNEXTLINE(*ArrayBound): by contract */
    size_t byte = (unsigned char)*(*pos)++;
    size_t value = byte & 0x7F;

    for (unsigned shift = 7; byte >= 0x80; shift += 7) {
        /* NOLINTNEXTLINE(*ArrayBound): by contract */
        byte = (unsigned char)*(*pos)++;
        value |= (byte & 0x7F) << shift;
    }
    return value;
}

/* A counted string is its length, then its bytes. */
static inline size_t counted_size(struct str text)
{
    return varint_size(text.len) + text.len;
}

static inline char *counted_write(char *out, struct str text)
{
    out = varint_write(out, text.len);
    /* NOLINTNEXTLINE(*NonNullParamChecker): by contract */
    memcpy(out, text.ptr, text.len);
    return out + text.len;
}

static inline void counted_put(struct buf *out, struct str text)
{
    buf_commit(out,
               counted_write(buf_reserve(out, VARINT_ROOM + text.len), text));
}

static inline struct str counted_read(const char **pos)
{
    const size_t len = varint_read(pos);

    *pos += len;
    return (struct str){*pos - len, len};
}

#endif
