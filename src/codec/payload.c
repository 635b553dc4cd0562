#include "config.h"

#include "codec/payload.h"

#include "codec/checksum.h"
#include "codec/layout.h"
#include "codec/version.h"

#define VERSION_SIZE 2

void payload_seal(struct buf *out, size_t start, unsigned version)
{
    emit_fixed(out, version, VERSION_SIZE);
    emit_fixed(out, checksum_extend(0, str_after(buf_str(out), start)),
               CHECKSUM_SIZE);
}

static unsigned lowest_that_fits(unsigned code, bool with_metadata)
{
    const unsigned floor =
        with_metadata ? RDB_SINCE_KEY_METADATA : RDB_OLDEST_PAYLOAD;
    const unsigned since = value_kind(code)->since;

    return since > floor ? since : floor;
}

int payload_write(struct encoder *encoder, struct record *record,
                  struct str metadata, bool lowest_version, struct buf *out,
                  struct error *err)
{
    const size_t start = out->len;
    unsigned version = encoder->version;
    unsigned type_byte = 0;
    unsigned code = 0;

    if (metadata.ptr) {
        buf_put_byte(out, OPCODE_KEY_METADATA);
        buf_put(out, metadata);
    }

    const size_t type_at = out->len;

    buf_put_byte(out, 0);
    if (encoder_put_value(encoder, record, out, &type_byte, err) < 0 ||
        value_code(type_byte, version, &code, err) < 0)
        return -1;
    out->data[type_at] = (char)type_byte;
    if (lowest_version)
        version = lowest_that_fits(code, metadata.ptr != NULL);
    payload_seal(out, start, version);
    return 0;
}

int payload_unseal(struct str payload, struct str *body, unsigned *version,
                   struct error *err)
{
    if (payload.len < VERSION_SIZE + CHECKSUM_SIZE)
        return error_malformed(err, "unexpected end of the payload");

    const struct str summed = str_head(payload, payload.len - CHECKSUM_SIZE);
    const uint64_t sum = little_endian(str_after(payload, summed.len));

    *body = str_head(summed, summed.len - VERSION_SIZE);
    *version = (unsigned)little_endian(str_after(summed, body->len));
    /* Redis 8.8 takes version 0, and a checksum of 0 as "not computed". */
    if (*version != 0 && !rdb_version_known(*version))
        return error_malformed(err, "unknown payload version %u", *version);
    if (sum != 0 && sum != checksum_extend(0, summed))
        return error_malformed(err, "the payload's checksum does not match");
    return 0;
}

int payload_read(struct decoder *decoder, struct str body, unsigned version,
                 struct record *record, struct str *metadata, struct error *err)
{
    struct cursor cursor = cursor_over(body, err);
    unsigned type_byte = 0;
    unsigned code = 0;

    *metadata = (struct str){0};
    decoder_reset(decoder);
    if (cursor_byte(&cursor, &type_byte) < 0)
        return -1;
    if (type_byte == OPCODE_KEY_METADATA) {
        if (layout_skip(&cursor, KEY_METADATA_LAYOUT) < 0)
            return -1;
        *metadata = str_between(body.ptr + 1, cursor.pos);
        if (cursor_byte(&cursor, &type_byte) < 0)
            return -1;
    }
    if (value_code(type_byte, version, &code, err) < 0 ||
        decoder_read(decoder, &cursor, code, record) < 0 ||
        record_decode(record, err) < 0)
        return -1;
    if (cursor.pos != cursor.end)
        return error_malformed(err,
                               "the payload has extra bytes after its value");
    if (record_is_empty(record))
        return error_malformed(err, "the payload is an empty %s",
                               type_name(record->type));
    return 0;
}
