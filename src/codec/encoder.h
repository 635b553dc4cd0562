/* encoder.h: the settings and storage that the encodings of all types share. */
#ifndef HASHTOOL_CODEC_ENCODER_H
#define HASHTOOL_CODEC_ENCODER_H

#include "codec/emit.h"
#include "codec/packing.h"
#include "codec/version.h"

/* Set `version` and zero the rest. */
struct encoder {
    unsigned version;
    bool never_pack; /* write even a small value element by element */
    struct lzf_gauge string_gauge;
    struct lzf_gauge packed_gauge;
    struct listpack listpack;
    struct buf items;
};

static inline void encoder_release(struct encoder *encoder)
{
    buf_release(&encoder->listpack.bytes);
    buf_release(&encoder->items);
}

/* Appends a small record's pairs. Returns true for a listpack, or false for a
 * ziplist. */
static inline bool encoder_put_pairs(struct encoder *encoder,
                                     const struct record *record,
                                     struct buf *out)
{
    struct buf *packed = &encoder->listpack.bytes;
    const bool is_listpack = encoder->version >= RDB_SINCE_LISTPACK;

    if (is_listpack)
        listpack_build(packed, record->fields, record->field_count,
                       record->has_field_ttl);
    else
        ziplist_build(packed, record->fields, record->field_count);
    emit_string(out, buf_str(packed), &encoder->packed_gauge);
    return is_listpack;
}

#endif
