/* emit.h: writing RDB's numbers and strings. */
#ifndef HASHTOOL_CODEC_EMIT_H
#define HASHTOOL_CODEC_EMIT_H

#include "base/buf.h"

/*
 * Remembers whether compression has lately paid for short strings of one
 * kind, since trying it costs more than all the rest of writing them. Zeroed
 * storage starts by trying.
 */
struct lzf_gauge {
    size_t tried_bytes;
    size_t saved_bytes;
    size_t bytes_to_skip;
};

/* Stores `size` bytes of `value`, lowest first, and returns their end. */
static inline char *store_little_endian(char *out, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        out[i] = (char)(value >> 8 * i);
    return out + size;
}

static inline void emit_fixed(struct buf *out, uint64_t value, size_t size)
{
    buf_commit(out, store_little_endian(buf_reserve(out, size), value, size));
}

void emit_length(struct buf *out, uint64_t length);

/* Never compresses. */
void emit_plain_string(struct buf *out, struct str text);

/* Takes the shortest form that is worth finding. */
void emit_string(struct buf *out, struct str text, struct lzf_gauge *gauge);

#endif
