/* packing.h: builds listpacks and ziplists. */
#ifndef HASHTOOL_CODEC_PACKING_H
#define HASHTOOL_CODEC_PACKING_H

#include "base/buf.h"
#include "model/record.h"

/*
 * Both replace the contents of `out`. The fields must be within
 * DEFAULT_THRESHOLDS, which keeps every count and size in its shortest forms.
 */
void listpack_build(struct buf *out, const struct field *fields, size_t count,
                    bool with_expiries);
void ziplist_build(struct buf *out, const struct field *fields, size_t count);

/* A listpack of entries of any size. Set `version`, and zero the rest. */
struct listpack {
    unsigned version; /* see listpack_length_is_disputed() */
    struct buf bytes;
    size_t count;
};

void listpack_begin(struct listpack *listpack);
void listpack_put_integer(struct listpack *listpack, int64_t value);

/* `text` is padded. */
void listpack_put_text(struct listpack *listpack, struct str text);
struct str listpack_finish(struct listpack *listpack);

#endif
