/*
 * payload.h: the form of one value in DUMP and RESTORE.
 *
 *     [243, key metadata] type, value, u16 version, u64 checksum
 */
#ifndef HASHTOOL_CODEC_PAYLOAD_H
#define HASHTOOL_CODEC_PAYLOAD_H

#include "codec/decode.h"
#include "codec/encode.h"

/* The opcode that introduces key metadata, and the layout of what follows. */
#define OPCODE_KEY_METADATA 243
#define KEY_METADATA_LAYOUT "(4M)"

/* The opcode that introduces a function library. */
#define OPCODE_FUNCTION 245

/* A module's own data: its id, a tag, whether it precedes the keys, values. */
#define MODULE_DATA_LAYOUT "LLLM"

/*
 * Appends the payload of a whole record, declaring the encoder's version, or
 * with `lowest_version` the lowest that fits. `metadata.ptr` may be NULL.
 */
int payload_write(struct encoder *encoder, struct record *record,
                  struct str metadata, bool lowest_version, struct buf *out,
                  struct error *err);

/* Ends the payload that starts at `start` in `out`. */
void payload_seal(struct buf *out, size_t start, unsigned version);

/* Checks the version and checksum, and gives what precedes them. */
int payload_unseal(struct str payload, struct str *body, unsigned *version,
                   struct error *err);

/*
 * Decodes the padded `body` into `record`, whose key must be set, and gives
 * any key metadata.
 */
int payload_read(struct decoder *decoder, struct str body, unsigned version,
                 struct record *record, struct str *metadata,
                 struct error *err);

#endif
