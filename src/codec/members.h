/* members.h: the RDB encodings of lists, sets and sorted sets. */
#ifndef HASHTOOL_CODEC_MEMBERS_H
#define HASHTOOL_CODEC_MEMBERS_H

#include "codec/cursor.h"
#include "codec/encoder.h"

/* Appends the members of a whole value or of a part to `members`. */
[[nodiscard]] int members_decode(const struct record *record,
                                 struct cursor *cursor, struct arena *arena,
                                 struct fields *members);

/* The code of a value that is not packed into one string. */
unsigned members_get_series_code(const struct encoder *encoder,
                                 enum value_type type);

/* Appends the items of that code without their count, and returns the count. */
size_t members_encode_items(struct encoder *encoder,
                            const struct record *record, struct buf *out);

/* If the whole value fits one listpack or ziplist, appends it and its code. */
bool members_encode_packed(struct encoder *encoder, const struct record *record,
                           struct buf *out, unsigned *code);

#endif
