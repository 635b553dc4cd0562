#include "config.h"

#include "codec/encode.h"

#include "codec/members.h"
#include "codec/nodes.h"
#include "codec/packed.h"
#include "codec/packing.h"
#include "codec/stream.h"
#include "codec/version.h"

int64_t encoder_latest_field_expiry(unsigned version)
{
    if (version == RDB_VALKEY)
        return INT64_MAX;
    return version >= RDB_SINCE_FIELD_TTLS ? REDIS_LATEST_LOADED_EXPIRY
                                           : NO_EXPIRY;
}

unsigned encoder_version_needed(const struct record *record)
{
    if (record->stream && !record_is_part(record))
        return value_kind(stream_get_required_code(record->stream))->since;
    if (record->type >= TYPE_STREAM)
        return value_kind(record->encoded.code)->since;
    return record->has_field_ttl ? RDB_SINCE_FIELD_TTLS : 1;
}

unsigned encoder_get_required_version(unsigned version,
                                      const struct record *record,
                                      bool has_metadata)
{
    unsigned required = encoder_version_needed(record);

    for (size_t i = 0; record->has_field_ttl && i < record->field_count; i++)
        if (record->fields[i].expire_at_ms > REDIS_LATEST_LOADED_EXPIRY)
            return RDB_VALKEY;
    if (has_metadata && required < RDB_SINCE_KEY_METADATA)
        required = RDB_SINCE_KEY_METADATA;
    else if (record->has_field_ttl && version == RDB_VALKEY)
        return version;
    return rdb_version_holds(version, required) ? version : required;
}

size_t encoded_packed_size(const struct encoded *encoded)
{
    const size_t base_size = encoded->code == CODE_HASH_TIMED_LISTPACK ? 8 : 0;
    struct error unused; /* the value has been stepped over before */
    struct cursor cursor =
        cursor_over(str_after(encoded->bytes, base_size), &unused);
    struct stored_string string;

    return cursor_stored_string(&cursor, &string) < 0
               ? 0
               : stored_string_get_size(&string);
}

bool encoder_copies_parts(const struct encoder *encoder,
                          const struct record *part)
{
    return part->encoded.bytes.ptr &&
           (part->type == TYPE_STREAM ||
            value_code_is_held(part->encoded.code, encoder->version));
}

/* Returns 1 if the encoded form can be written as it is, 0 if not, or -1. */
static int can_copy(const struct encoder *encoder, struct record *record,
                    struct error *err)
{
    const struct value_kind *kind = value_kind(record->encoded.code);

    if (!record->encoded.bytes.ptr)
        return 0;
    if (record->type == TYPE_STRING || record->type >= TYPE_STREAM)
        return 1;
    if (kind->rewritten || !rdb_version_holds(encoder->version, kind->since))
        return 0;
    if (kind->packing != PACKING_LISTPACK || record->type == TYPE_LIST ||
        encoded_packed_size(&record->encoded) < MIN_DISPUTED_LISTPACK_SIZE)
        return 1;
    if (record_decode(record, err) < 0)
        return -1;
    for (size_t i = 0; i < record->field_count; i++)
        if (listpack_length_is_disputed(record->fields[i].name.len) ||
            listpack_length_is_disputed(record->fields[i].value.len))
            return 0;
    return 1;
}

/*
 * A listpack with TTLs must be sorted by them, those without one last.
 * Sorting would lose the order of the fields, so only a sorted hash is packed.
 */
static bool can_pack(const struct encoder *encoder, const struct record *record)
{
    const struct hash_thresholds thresholds = DEFAULT_THRESHOLDS;
    uint64_t previous_expiry = 0;

    if (encoder->never_pack || record->field_count > thresholds.entries ||
        (record->has_field_ttl && encoder->version == RDB_VALKEY))
        return false;
    for (size_t i = 0; i < record->field_count; i++) {
        const struct field *field = &record->fields[i];

        if (field->name.len > thresholds.value ||
            field->value.len > thresholds.value ||
            (uint64_t)field->expire_at_ms < previous_expiry)
            return false;
        previous_expiry = (uint64_t)field->expire_at_ms;
    }
    return true;
}

static unsigned put_packed_hash(struct encoder *encoder,
                                const struct record *record, struct buf *out)
{
    unsigned code = CODE_HASH_LISTPACK;

    if (record->has_field_ttl) {
        code = CODE_HASH_TIMED_LISTPACK;
        emit_fixed(out, (uint64_t)record->fields[0].expire_at_ms, 8);
    }
    return encoder_put_pairs(encoder, record, out) ? code : CODE_HASH_ZIPLIST;
}

static int64_t earliest_field_expiry(const struct record *record)
{
    uint64_t earliest = UINT64_MAX;

    for (size_t i = 0; i < record->field_count; i++)
        if ((uint64_t)record->fields[i].expire_at_ms < earliest)
            earliest = (uint64_t)record->fields[i].expire_at_ms;
    return (int64_t)earliest;
}

static unsigned put_field_series(struct encoder *encoder,
                                 const struct record *record, struct buf *out)
{
    unsigned code = CODE_HASH;
    int64_t base_ms = 0;

    if (record->has_field_ttl)
        code = encoder->version == RDB_VALKEY ? CODE_HASH_TIMED_VALKEY
                                              : CODE_HASH_TIMED;
    if (code == CODE_HASH_TIMED) {
        base_ms = earliest_field_expiry(record);
        emit_fixed(out, (uint64_t)base_ms, 8);
    }
    emit_length(out, record->field_count);
    for (size_t i = 0; i < record->field_count; i++) {
        const struct field *field = &record->fields[i];

        if (code == CODE_HASH_TIMED)
            emit_length(out,
                        field->expire_at_ms == NO_EXPIRY
                            ? 0
                            : (uint64_t)(field->expire_at_ms - base_ms) + 1);
        emit_string(out, field->name, &encoder->string_gauge);
        emit_string(out, field->value, &encoder->string_gauge);
        if (code == CODE_HASH_TIMED_VALKEY)
            emit_fixed(out, (uint64_t)field->expire_at_ms, 8);
    }
    return code;
}

unsigned encoder_put_items(struct encoder *encoder, const struct record *part,
                           struct buf *out, uint64_t *item_count)
{
    if (part->type == TYPE_STREAM) {
        *item_count += stream_encode_nodes(encoder, part, out);
        if (stream_record_has_trailer(part))
            stream_encode_trailer(part->stream,
                                  stream_get_code(encoder->version), out);
        return stream_get_code(encoder->version);
    }
    if (part->type != TYPE_HASH) {
        *item_count += members_encode_items(encoder, part, out);
        return members_get_series_code(encoder, part->type);
    }
    FOR_EACH_ELEMENT (field, part) {
        emit_string(out, field->name, &encoder->string_gauge);
        emit_string(out, field->value, &encoder->string_gauge);
    }
    *item_count += part->field_count;
    return CODE_HASH;
}

static unsigned put_decoded(struct encoder *encoder,
                            const struct record *record, struct buf *out)
{
    uint64_t item_count = 0;
    unsigned code = 0;

    if (record->type == TYPE_STRING) {
        emit_string(out, record->string, &encoder->string_gauge);
        return CODE_STRING;
    }
    if (record->type == TYPE_HASH)
        return (can_pack(encoder, record) ? put_packed_hash : put_field_series)(
            encoder, record, out);
    if (record->type != TYPE_STREAM &&
        members_encode_packed(encoder, record, out, &code))
        return code;
    code = encoder_put_items(encoder, record, &encoder->items, &item_count);
    emit_length(out, item_count);
    buf_move(out, &encoder->items);
    return code;
}

/* For an older version, a stream needs only a new trailer. */
static int put_encoded(struct encoder *encoder, struct record *record,
                       struct buf *out, unsigned *code, struct error *err)
{
    const bool is_downgraded = record->type == TYPE_STREAM &&
                               !value_code_is_held(*code, encoder->version);
    struct str rest = record->encoded.bytes;

    if ((record->type == TYPE_STREAM || *code == CODE_LIST_NODES) &&
        nodes_copy(encoder, record, out, &rest, err) < 0)
        return error_context(err, "%s",
                             key_describe(record->db, record->key).text);
    if (is_downgraded)
        *code = stream_get_code(encoder->version);
    if (!is_downgraded || !stream_record_has_trailer(record))
        buf_put(out, rest);
    else if (record_decode(record, err) < 0)
        return -1;
    else
        stream_encode_trailer(record->stream, *code, out);
    return 0;
}

int encoder_put_value(struct encoder *encoder, struct record *record,
                      struct buf *out, unsigned *type_byte, struct error *err)
{
    const int is_copied =
        record_is_part(record) ? 1 : can_copy(encoder, record, err);
    unsigned code = record->encoded.code;

    if (is_copied < 0 ||
        (is_copied ? put_encoded(encoder, record, out, &code, err)
                   : record_decode(record, err)) < 0)
        return -1;
    if (!is_copied)
        code = put_decoded(encoder, record, out);
    *type_byte = code & UINT8_MAX;
    return 0;
}
