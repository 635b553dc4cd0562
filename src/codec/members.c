#include "config.h"

#include "codec/members.h"

#include <math.h>

#include "base/double.h"
#include "base/quote.h"
#include "codec/packed.h"
#include "codec/version.h"
#include "model/members.h"

/* The "lengths" of a score as text that stand for an infinity. */
enum {
    SCORE_NAN = 253,
    SCORE_HIGHEST = 254,
};

static int set_score(struct field *member, double score, struct arena *arena,
                     struct error *err)
{
    if (isnan(score))
        return error_malformed(err, "the score of member %s is not a number",
                               quote(member->name).text);
    member->value = member_format_score(score, arena);
    return 0;
}

/* Servers before Redis 7.2 stored 17 digits. */
static int normalize_score(struct field *member, struct arena *arena,
                           struct error *err)
{
    double score = 0;

    if (double_is_short_decimal(member->value))
        return 0;
    return set_score(member,
                     double_parse(member->value, &score) ? score : (double)NAN,
                     arena, err);
}

static int read_score(struct cursor *cursor, unsigned code, struct arena *arena,
                      struct field *member)
{
    uint64_t stored = 0;
    double score = NAN;

    if (cursor_unsigned(cursor, code == CODE_ZSET_TEXT ? 1 : 8, &stored) < 0)
        return -1;
    if (code == CODE_ZSET_BINARY)
        memcpy(&score, &stored, sizeof score);
    else if (stored < SCORE_NAN)
        return cursor_take(cursor, stored, &member->value) < 0
                   ? -1
                   : normalize_score(member, arena, cursor->err);
    else if (stored > SCORE_NAN)
        score = stored == SCORE_HIGHEST ? HUGE_VAL : -HUGE_VAL;
    return set_score(member, score, arena, cursor->err);
}

static int read_container(struct cursor *cursor, const struct value_kind *kind,
                          struct arena *arena, struct fields *members)
{
    const bool has_scores = kind->type == TYPE_ZSET;
    struct packed packed;

    if (packed_open_string(&packed, kind->packing, cursor, arena) < 0 ||
        (has_scores ? packed_read_fields(&packed, arena, false, members)
                    : packed_read_members(&packed, arena, members)) < 0)
        return -1;
    for (size_t i = 0; has_scores && i < members->count; i++)
        if (normalize_score(&members->items[i], arena, cursor->err) < 0)
            return -1;
    return packed_close(&packed);
}

static int read_item(struct cursor *cursor, unsigned code, struct arena *arena,
                     struct fields *members)
{
    const struct value_kind *kind = value_kind(code);
    uint64_t node = kind->packing == PACKING_NONE ? NODE_PLAIN : NODE_PACKED;

    if (code == CODE_LIST_NODES && cursor_length(cursor, &node) < 0)
        return -1;
    if (node == NODE_PACKED)
        return read_container(cursor, kind, arena, members);
    if (node != NODE_PLAIN)
        return error_malformed(cursor->err, "unknown kind of list node");

    struct field *member = VECTOR_PUSH(*members);
    *member = member_create((struct str){});
    if (cursor_string(cursor, arena, &member->name) < 0)
        return -1;
    return kind->type == TYPE_ZSET ? read_score(cursor, code, arena, member)
                                   : 0;
}

int members_decode(const struct record *record, struct cursor *cursor,
                   struct arena *arena, struct fields *members)
{
    const struct value_kind *kind = value_kind(record->encoded.code);

    /* The bytes hold whole items, so the count is not needed. */
    if (*kind->layout == '(' && !record->is_continuation &&
        cursor_length(cursor, &(uint64_t){}) < 0)
        return -1;
    while (cursor->pos < cursor->end)
        if (read_item(cursor, record->encoded.code, arena, members) < 0)
            return -1;
    if (kind->packing == PACKING_NONE && record->type != TYPE_LIST &&
        !record_is_part(record))
        members_sort(record->type, members->items, members->count);
    return 0;
}

unsigned members_get_series_code(const struct encoder *encoder,
                                 enum value_type type)
{
    if (type == TYPE_LIST)
        return value_code_is_held(CODE_LIST_NODES, encoder->version)
                   ? CODE_LIST_NODES
                   : CODE_LIST;
    return type == TYPE_SET ? CODE_SET : CODE_ZSET_BINARY;
}

/* Packs members from `*member` on, while they fit a node. */
static void put_listpack(struct encoder *encoder, const struct field **member,
                         const struct field *end, size_t max_size,
                         struct buf *out)
{
    struct listpack *listpack = &encoder->listpack;

    listpack_begin(listpack);
    do
        listpack_put_text(listpack, (*member)++->name);
    while (*member < end &&
           listpack->bytes.len + (*member)->name.len < max_size);
    emit_string(out, listpack_finish(listpack), &encoder->packed_gauge);
}

size_t members_encode_items(struct encoder *encoder,
                            const struct record *record, struct buf *out)
{
    const unsigned code = members_get_series_code(encoder, record->type);
    const struct field *member = record->fields;
    size_t count = 0;

    for (; member != record->fields + record->field_count; count++) {
        const bool is_packed =
            code == CODE_LIST_NODES && member->name.len < LIST_NODE_SIZE;

        if (code == CODE_LIST_NODES)
            emit_length(out, is_packed ? NODE_PACKED : NODE_PLAIN);
        if (is_packed) {
            put_listpack(encoder, &member, record->fields + record->field_count,
                         LIST_NODE_SIZE, out);
            continue;
        }
        emit_string(out, member->name, &encoder->string_gauge);
        if (code == CODE_ZSET_BINARY) {
            uint64_t bits = 0;

            memcpy(&bits, &(double){member_get_score(member)}, sizeof bits);
            emit_fixed(out, bits, sizeof bits);
        }
        member++;
    }
    return count;
}

bool members_encode_packed(struct encoder *encoder, const struct record *record,
                           struct buf *out, unsigned *code)
{
    const struct field *member = record->fields;

    if (record->type == TYPE_LIST || encoder->never_pack ||
        (record->type == TYPE_SET &&
         !value_code_is_held(CODE_SET_LISTPACK, encoder->version)) ||
        members_choose_encoding(record->type, member, record->field_count) !=
            MEMBERS_LISTPACK)
        return false;
    if (record->type == TYPE_SET) {
        put_listpack(encoder, &member, member + record->field_count, SIZE_MAX,
                     out);
        *code = CODE_SET_LISTPACK;
    } else {
        *code = encoder_put_pairs(encoder, record, out) ? CODE_ZSET_LISTPACK
                                                        : CODE_ZSET_ZIPLIST;
    }
    return true;
}
