/* decode.h: turns an RDB value into a record's fields or string. */
#ifndef HASHTOOL_CODEC_DECODE_H
#define HASHTOOL_CODEC_DECODE_H

#include "codec/kinds.h"
#include "codec/templates.h"
#include "model/dump_metadata.h"

/* Storage for one record at a time. Zeroed storage is ready for use. */
struct decoder {
    struct record_decoder lazy;
    struct arena arena;
    struct fields fields;
    struct stream stream;
    struct templates templates;
    enum merge_policy merge; /* for a field or member that occurs twice */
};

void decoder_release(struct decoder *decoder);

/* Frees what the last record used. */
static inline void decoder_reset(struct decoder *decoder)
{
    arena_reset(&decoder->arena);
}

/*
 * Steps over a value of `code` and describes it in `record`, whose key must be
 * set. record_decode() does the rest, if anyone asks.
 */
int decoder_read(struct decoder *decoder, struct cursor *cursor, unsigned code,
                 struct record *record);

/* Whether any decoder can decode the record from its encoded form alone. */
static inline bool decoder_can_adopt(const struct record *record)
{
    return record->encoded.bytes.ptr &&
           record->encoded.code != CODE_HASH_TEMPLATE_LISTPACK &&
           record->encoded.code != CODE_HASH_TEMPLATE_ARRAY;
}

/* Makes this the decoder that record_decode() will use. */
void decoder_adopt(struct decoder *decoder, struct record *record);

/*
 * A value whose items lie one after another, and so can be read in parts. An
 * item is a field, a member or a node. A stream's trailer counts as one.
 */
struct item_series {
    unsigned code;
    uint64_t remaining;
    int64_t base_ms;
};

static inline bool code_is_series(unsigned code)
{
    const char *layout = value_kind(code)->layout;

    return code == CODE_HASH_TIMED || (layout && *layout == '(');
}

[[nodiscard]] int item_series_open(struct item_series *series,
                                   struct cursor *cursor, unsigned code);

/* Steps over one item. After a failure the cursor is at the fault. */
[[nodiscard]] int item_series_skip(struct item_series *series,
                                   struct cursor *cursor);

#endif
