#include "config.h"

#include "codec/decode.h"

#include "base/number.h"
#include "base/quote.h"
#include "base/strset.h"
#include "codec/layout.h"
#include "codec/members.h"
#include "codec/packed.h"
#include "codec/stream.h"
#include "model/members.h"

void decoder_release(struct decoder *decoder)
{
    arena_release(&decoder->arena);
    free(decoder->fields.items);
    stream_release(&decoder->stream);
    templates_release(&decoder->templates);
    *decoder = (struct decoder){0};
}

static void hand_over_fields(const struct decoder *decoder,
                             struct record *record)
{
    record->fields = decoder->fields.items;
    record->field_count = decoder->fields.count;
    record_update_field_ttl_flag(record);
}

/* In Redis's types a stored 0 means no TTL. */
static int set_expiry(struct field *field, uint64_t stored, int64_t offset_ms,
                      struct error *err)
{
    const uint64_t expire_at_ms = stored + (uint64_t)offset_ms;

    field->expire_at_ms = stored == 0 ? NO_EXPIRY : (int64_t)expire_at_ms;
    if (stored != 0 && expire_at_ms > REDIS_LATEST_LOADED_EXPIRY)
        return error_malformed(err, "a field's TTL is out of range");
    return 0;
}

int item_series_open(struct item_series *series, struct cursor *cursor,
                     unsigned code)
{
    *series = (struct item_series){.code = code, .base_ms = 1};
    if (code == CODE_HASH_TIMED &&
        cursor_signed(cursor, 8, &series->base_ms) < 0)
        return -1;
    if (cursor_length(cursor, &series->remaining) < 0)
        return -1;
    series->remaining +=
        value_kind(code)->type == TYPE_STREAM && series->remaining < UINT64_MAX;
    return 0;
}

/* It is a string: -1, or the seconds since 2023-02-01. */
static int read_dragonfly_expiry(struct cursor *cursor, struct arena *arena,
                                 int64_t *expire_at_ms)
{
    constexpr int64_t base_seconds = 1675209600;
    struct str text = STR("-1");
    int64_t seconds = 0;

    if (cursor_string(cursor, arena, arena ? &text : nullptr) < 0)
        return -1;
    if (!number_parse_int(text, &seconds) || seconds < -1 ||
        seconds > UINT32_MAX)
        return error_malformed(cursor->err,
                               "a field's expiration time is out of range");
    *expire_at_ms = seconds == -1 ? NO_EXPIRY : (base_seconds + seconds) * 1000;
    return 0;
}

static inline int read_series_field(const struct item_series *series,
                                    struct cursor *cursor, struct arena *arena,
                                    struct field *field)
{
    uint64_t stored = 0;

    field->expire_at_ms = NO_EXPIRY;
    if ((series->code == CODE_HASH_TIMED ||
         series->code == CODE_HASH_TIMED_DRAFT) &&
        (cursor_length(cursor, &stored) < 0 ||
         set_expiry(field, stored, (int64_t)((uint64_t)series->base_ms - 1),
                    cursor->err) < 0))
        return -1;
    if (cursor_string(cursor, arena, &field->name) < 0 ||
        cursor_string(cursor, arena, &field->value) < 0)
        return -1;
    if (series->code == CODE_HASH_TIMED_DRAGONFLY)
        return read_dragonfly_expiry(cursor, arena, &field->expire_at_ms);
    if (series->code != CODE_HASH_TIMED_VALKEY)
        return 0;
    if (cursor_signed(cursor, 8, &field->expire_at_ms) < 0)
        return -1;
    if (field->expire_at_ms < NO_EXPIRY)
        return error_malformed(cursor->err, "a field's TTL is negative");
    return 0;
}

int item_series_skip(struct item_series *series, struct cursor *cursor)
{
    struct field field;

    const struct value_kind *kind = value_kind(series->code);
    const bool is_trailer = kind->type == TYPE_STREAM && series->remaining == 1;

    if ((kind->type == TYPE_HASH
             ? read_series_field(series, cursor, nullptr, &field)
             : layout_skip(cursor, (is_trailer ? strchr(kind->layout, ')')
                                               : kind->layout) +
                                       1)) < 0)
        return -1;
    series->remaining--;
    return 0;
}

/* A part ends with its bytes, and only the first has the header. */
static int decode_series(struct decoder *decoder, struct cursor *cursor,
                         const struct record *record)
{
    struct item_series series = {record->encoded.code, UINT64_MAX,
                                 record->part_base_ms};

    if (!record->is_continuation &&
        item_series_open(&series, cursor, series.code) < 0)
        return -1;
    for (; series.remaining > 0 && cursor->pos < cursor->end;
         series.remaining--)
        if (read_series_field(&series, cursor, &decoder->arena,
                              VECTOR_PUSH(decoder->fields)) < 0)
            return -1;
    return 0;
}

static int decode_packed(struct decoder *decoder, struct cursor *cursor,
                         unsigned code)
{
    const struct value_kind *kind = value_kind(code);
    struct packed packed;

    /* The smallest TTL comes first, and may be stale. */
    if ((code == CODE_HASH_TIMED_LISTPACK && cursor_skip(cursor, 8) < 0) ||
        packed_open_string(&packed, kind->packing, cursor, &decoder->arena) < 0)
        return -1;
    if (packed_read_fields(&packed, &decoder->arena, kind->timed,
                           &decoder->fields) < 0)
        return -1;
    for (size_t i = 0; kind->timed && i < decoder->fields.count; i++) {
        struct field *field = &decoder->fields.items[i];

        if (set_expiry(field, (uint64_t)field->expire_at_ms, 0, cursor->err) <
            0)
            return -1;
    }
    return packed_close(&packed);
}

static int decode_templated(struct decoder *decoder, struct cursor *cursor,
                            unsigned code)
{
    const bool in_listpack = value_kind(code)->packing == PACKING_LISTPACK;
    const bool own_names =
        code == CODE_HASH_NAMES_LISTPACK || code == CODE_HASH_NAMES_ARRAY;
    struct arena *arena = &decoder->arena;
    struct name_list list = {0};
    struct packed packed;
    int64_t packed_id = 0;
    uint64_t id = 0;

    if ((own_names && name_list_read(cursor, arena, &list) < 0) ||
        (code == CODE_HASH_TEMPLATE_ARRAY && cursor_length(cursor, &id) < 0))
        return -1;
    if (in_listpack &&
        (packed_open_string(&packed, PACKING_LISTPACK, cursor, arena) < 0 ||
         packed_next_integer(&packed, &packed_id) < 0))
        return -1;
    if (!own_names && templates_find(&decoder->templates,
                                     in_listpack ? (uint64_t)packed_id : id,
                                     &list, cursor->err) < 0)
        return -1;
    for (size_t i = 0; i < list.count; i++) {
        struct field *field = VECTOR_PUSH(decoder->fields);

        *field = (struct field){list.names[i], {0}, NO_EXPIRY};
        if ((in_listpack ? packed_next_text(&packed, arena, &field->value)
                         : cursor_string(cursor, arena, &field->value)) < 0)
            return -1;
    }
    return in_listpack ? packed_close(&packed) : 0;
}

static int read_elements(struct decoder *decoder, struct cursor *cursor,
                         struct record *record)
{
    const unsigned code = record->encoded.code;

    if (record->type == TYPE_STREAM) {
        record->stream = &decoder->stream;
        return stream_decode(record, cursor, &decoder->arena, &decoder->stream,
                             &decoder->fields);
    }
    if (record->type != TYPE_HASH)
        return members_decode(record, cursor, &decoder->arena,
                              &decoder->fields);
    if (code_is_series(code))
        return decode_series(decoder, cursor, record);
    return (code >= CODE_HASH_NAMES_LISTPACK
                ? decode_templated
                : decode_packed)(decoder, cursor, code);
}

static void merge_duplicates(struct decoder *decoder, struct record *record)
{
    struct field *fields = decoder->fields.items;
    struct strset names = {};

    for (size_t i = 0; i < decoder->fields.count; i++) {
        const size_t count = names.members.count;
        const size_t index = strset_add(&names, fields[i].name);

        if (index == count || decoder->merge != MERGE_FIRST)
            fields[index] = fields[i];
    }
    if (record->type != TYPE_HASH)
        members_sort(record->type, fields, names.members.count);
    record_set_fields(record, fields, names.members.count);
    strset_release(&names);
}

static int decode_elements(struct decoder *decoder, struct cursor *cursor,
                           struct record *record)
{
    decoder->fields.count = 0;
    if (read_elements(decoder, cursor, record) < 0)
        return -1;
    hand_over_fields(decoder, record);
    /* Duplicates are sought only within a whole value. */
    if (record_is_part(record) ||
        record_check_distinct(record, cursor->err) == 0)
        return 0;
    if (decoder->merge == MERGE_REFUSE) {
        const struct error cause = *cursor->err;

        return error_malformed(
            cursor->err, "%s; choose which to keep with --merge first or last",
            cause.text);
    }
    merge_duplicates(decoder, record);
    return 0;
}

static int decode_lazily(struct record_decoder *lazy, struct record *record,
                         struct error *err)
{
    struct decoder *decoder = CONTAINER_OF(lazy, struct decoder, lazy);
    struct cursor cursor = cursor_over(record->encoded.bytes, err);

    if ((record->type != TYPE_STRING
             ? decode_elements(decoder, &cursor, record)
             : cursor_string(&cursor, &decoder->arena, &record->string)) < 0)
        return error_context(err, "%s",
                             key_describe(record->db, record->key).text);
    return 0;
}

void decoder_adopt(struct decoder *decoder, struct record *record)
{
    decoder->lazy.decode = decode_lazily;
    record->decoder = &decoder->lazy;
}

int decoder_read(struct decoder *decoder, struct cursor *cursor, unsigned code,
                 struct record *record)
{
    const struct value_kind *kind = value_kind(code);
    const char *start = cursor->pos;

    record->type = kind->type;
    record->has_field_ttl = kind->timed;
    record->packed = kind->packing != PACKING_NONE;
    record->encoded.code = code;
    if ((kind->layout ? layout_skip(cursor, kind->layout)
                      : decode_elements(decoder, cursor, record)) < 0)
        return -1;
    record->encoded.bytes = str_between(start, cursor->pos);
    if (kind->layout && !type_is_opaque(kind->type))
        decoder_adopt(decoder, record);
    return 0;
}
