/* nodes.h: copies the nodes of a list or stream without decoding them. */
#ifndef HASHTOOL_CODEC_NODES_H
#define HASHTOOL_CODEC_NODES_H

#include "codec/encoder.h"

/* No shorter listpack can hold an entry of a disputed length. */
constexpr size_t MIN_DISPUTED_LISTPACK_SIZE = 16383;

/*
 * Appends the count and nodes in the record's encoded form, and gives the bytes
 * that follow them. A node with an entry of a disputed length is rebuilt for
 * the encoder's version.
 */
[[nodiscard]] int nodes_copy(struct encoder *encoder,
                             const struct record *record, struct buf *out,
                             struct str *rest, struct error *err);

#endif
