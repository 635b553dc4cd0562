/*
 * stream.h: the RDB encodings of a stream: a count, nodes, then a trailer with
 * the counters and groups. A node is an ID and a listpack:
 *
 *     live count, deleted count, name count, names, 0, then for each entry:
 *     flags, ms and sequence less the node's, [pair count], fields, item count
 */
#ifndef HASHTOOL_CODEC_STREAM_H
#define HASHTOOL_CODEC_STREAM_H

#include "codec/cursor.h"
#include "codec/encoder.h"

/* Whether the record's bytes end with the trailer, which is a part of its own.
 */
static inline bool stream_record_has_trailer(const struct record *record)
{
    return record->type == TYPE_STREAM && !record->has_more_parts;
}

/* Fills `stream`, and appends the fields of its entries to `fields`. */
[[nodiscard]] int stream_decode(const struct record *record,
                                struct cursor *cursor, struct arena *arena,
                                struct stream *stream, struct fields *fields);

/* The newest code that `version` holds. */
unsigned stream_get_code(unsigned version);

/* The oldest code that holds all of the stream's bookkeeping. */
unsigned stream_get_required_code(const struct stream *stream);

/* Appends the entries as nodes without their count, and returns the count. */
size_t stream_encode_nodes(struct encoder *encoder, const struct record *record,
                           struct buf *out);

/* Where `code` has no released entries, a consumer named "" owns them. */
void stream_encode_trailer(const struct stream *stream, unsigned code,
                           struct buf *out);

enum stream_entry_flag {
    STREAM_ENTRY_DELETED = 1,
    STREAM_ENTRY_SAME_NAMES = 2,
};

#endif
