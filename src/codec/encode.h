/* encode.h: turns a record's value into RDB bytes for a given version. */
#ifndef HASHTOOL_CODEC_ENCODE_H
#define HASHTOOL_CODEC_ENCODE_H

#include "codec/emit.h"
#include "codec/encoder.h"
#include "model/record.h"

/* The latest field TTL that `version` holds, or NO_EXPIRY if none. */
int64_t encoder_latest_field_expiry(unsigned version);

/* The lowest Redis version that holds all of a record, decoded if it is timed.
 */
unsigned encoder_version_needed(const struct record *record);

/*
 * Appends the value, copied if its encoded form suits the version, and gives
 * its type byte. The version must hold the record's type and TTLs.
 */
int encoder_put_value(struct encoder *encoder, struct record *record,
                      struct buf *out, unsigned *type_byte, struct error *err);

/* Whether encoder_put_value() takes this part, and so the rest of its value. */
bool encoder_copies_parts(const struct encoder *encoder,
                          const struct record *part);

/*
 * For the parts of other values, decoded: appends the items, and adds their
 * number to `*item_count`. The value is that count followed by all the items.
 * Returns its type byte.
 */
unsigned encoder_put_items(struct encoder *encoder, const struct record *part,
                           struct buf *out, uint64_t *item_count);

/* `version` if it holds the decoded record, else the lowest that does. */
unsigned encoder_get_required_version(unsigned version,
                                      const struct record *record,
                                      bool has_metadata);

/* The size of a packed hash once expanded, found without decoding it. */
size_t encoded_packed_size(const struct encoded *encoded);

#endif
