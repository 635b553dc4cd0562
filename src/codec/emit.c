#include "config.h"

#include "codec/emit.h"

#include "base/number.h"
#include "codec/cursor.h"

#include <lzf.h>

/* As in Redis: shorter strings stay plain, and so do smaller savings. */
#define SHORTEST_COMPRESSED 21
#define LEAST_SAVING 4

/* Strings this long are always tried. */
#define LONG_STRING 1024

/* A sample that saves under an eighth buys a rest of 63 times its size. */
#define SAMPLE_BYTES ((size_t)16 << 10)
#define WORTHWHILE_FRACTION 8
#define REST_FACTOR 63

/* The marker and two lengths that precede LZF data. */
#define LZF_HEADER_ROOM 11

void emit_length(struct buf *out, uint64_t length)
{
    if (length < MARK_14_BIT) {
        buf_put_byte(out, (int)length);
    } else if (length < 1 << 14) {
        emit_fixed(out,
                   __builtin_bswap16((uint16_t)(length | MARK_14_BIT << 8)), 2);
    } else if (length <= UINT32_MAX) {
        buf_put_byte(out, MARK_32_BIT);
        emit_fixed(out, __builtin_bswap32((uint32_t)length), 4);
    } else {
        buf_put_byte(out, MARK_64_BIT);
        emit_fixed(out, __builtin_bswap64(length), 8);
    }
}

void emit_plain_string(struct buf *out, struct str text)
{
    emit_length(out, text.len);
    buf_put(out, text);
}

static bool emit_as_integer(struct buf *out, struct str text)
{
    int64_t value = 0;

    if (!number_parse_int(text, &value) || value != (int32_t)value)
        return false;

    const int wider = (value != (int8_t)value) + (value != (int16_t)value);

    buf_put_byte(out, MARK_INT_8 + wider);
    emit_fixed(out, (uint64_t)value, (size_t)1 << wider);
    return true;
}

/* Returns the bytes saved; if none, it has written nothing. */
static size_t emit_compressed(struct buf *out, struct str text)
{
    char *data = buf_reserve(out, LZF_HEADER_ROOM + text.len) + LZF_HEADER_ROOM;
    const size_t size = lzf_compress(text.ptr, (unsigned)text.len, data,
                                     (unsigned)text.len - LEAST_SAVING);

    if (size == 0)
        return 0;
    buf_put_byte(out, MARK_LZF);
    emit_length(out, size);
    emit_length(out, text.len);
    memmove(out->data + out->len, data, size);
    out->len += size;
    return text.len - size;
}

static bool compress_if_it_pays(struct buf *out, struct str text,
                                struct lzf_gauge *gauge)
{
    if (text.len >= LONG_STRING)
        return emit_compressed(out, text) > 0;
    if (gauge->bytes_to_skip >= text.len) {
        gauge->bytes_to_skip -= text.len;
        return false;
    }

    const size_t saved = emit_compressed(out, text);

    gauge->tried_bytes += text.len;
    gauge->saved_bytes += saved;
    if (gauge->tried_bytes >= SAMPLE_BYTES) {
        const bool paid =
            gauge->saved_bytes >= gauge->tried_bytes / WORTHWHILE_FRACTION;

        *gauge = (struct lzf_gauge){.bytes_to_skip =
                                        paid ? 0 : SAMPLE_BYTES * REST_FACTOR};
    }
    return saved > 0;
}

void emit_string(struct buf *out, struct str text, struct lzf_gauge *gauge)
{
    const bool done = text.len < SHORTEST_COMPRESSED
                          ? emit_as_integer(out, text)
                          : compress_if_it_pays(out, text, gauge);

    if (!done)
        emit_plain_string(out, text);
}
