#include "config.h"

#include "codec/packing.h"

#include "base/chunk.h"
#include "base/number.h"
#include "codec/emit.h"
#include "codec/packed.h"
#include "codec/version.h"

#define LISTPACK_HEADER_SIZE 6
#define ZIPLIST_HEADER_SIZE 10

/* A name and a value of 64 bytes, a TTL, and the framing of all three. */
#define LARGEST_FIELD 150

/* The fewest bytes, of 1, 2, 3, 4 or 8, that hold `value`. */
static size_t integer_width(int64_t value)
{
    const size_t width = 8 - (size_t)__builtin_clrsbll(value) / 8;

    return width <= 4 ? width : 8;
}

/* Widths vary from one value to the next, so this chooses without branching. */
ALWAYS_INLINE char *put_listpack_integer(char *out, int64_t value)
{
    const uint64_t bits = (uint64_t)value;
    const size_t width = integer_width(value);
    const size_t is_tiny = bits < LISTPACK_SHORT_STRING;
    const size_t is_wide = bits + 0x1000 >= 0x2000;
    const uint64_t narrow_first =
        is_tiny ? bits : LISTPACK_INT_13 | (bits >> 8 & 0x1F);
    const uint64_t wide_first =
        width == 8 ? LISTPACK_INT_64 : LISTPACK_INT_16 + width - 2;
    const size_t size = 2 - is_tiny + is_wide * (width - 1);

    out[0] = (char)(narrow_first + is_wide * (wide_first - narrow_first));
    memcpy(out + 1, &(uint64_t){htole64(bits)}, sizeof bits);
    out[size] = (char)size;
    return out + size + 1;
}

ALWAYS_INLINE char *put_listpack_text(char *out, struct str text, bool is_name)
{
    char *const start = out;
    int64_t value = 0;

    if (number_parse_field_int(text, is_name, &value))
        return put_listpack_integer(out, value);
    if (text.len < 64) {
        *out++ = (char)(LISTPACK_SHORT_STRING | text.len);
    } else {
        *out++ = (char)LISTPACK_MEDIUM_STRING;
        *out++ = (char)text.len;
    }
    out = chunk_copy(out, text);
    *out = (char)(out - start);
    return out + 1;
}

static char *begin(struct buf *out, size_t header_size, size_t field_count)
{
    out->len = 0;
    return buf_reserve(out, header_size + field_count * LARGEST_FIELD + 1) +
           header_size;
}

/* Both headers start with the total size and end with the count. */
static void finish(struct buf *out, char *end, size_t header_size,
                   size_t entry_count)
{
    *end++ = (char)PACKED_END;
    buf_commit(out, end);
    store_little_endian(out->data, out->len, 4);
    store_little_endian(out->data + header_size - 2, entry_count, 2);
}

void listpack_build(struct buf *out, const struct field *fields, size_t count,
                    bool with_expiries)
{
    char *at = begin(out, LISTPACK_HEADER_SIZE, count);

    for (const struct field *field = fields; field < fields + count; field++) {
        at = put_listpack_text(at, field->name, true);
        at = put_listpack_text(at, field->value, false);
        if (with_expiries)
            at = put_listpack_integer(
                at, field->expire_at_ms == NO_EXPIRY ? 0 : field->expire_at_ms);
    }
    finish(out, at, LISTPACK_HEADER_SIZE, count * (with_expiries ? 3 : 2));
}

void listpack_begin(struct listpack *listpack)
{
    buf_commit(&listpack->bytes,
               begin(&listpack->bytes, LISTPACK_HEADER_SIZE, 0));
    listpack->count = 0;
}

void listpack_put_integer(struct listpack *listpack, int64_t value)
{
    buf_commit(&listpack->bytes,
               put_listpack_integer(
                   buf_reserve(&listpack->bytes, LARGEST_FIELD), value));
    listpack->count++;
}

void listpack_put_text(struct listpack *listpack, struct str text)
{
    struct buf *out = &listpack->bytes;
    const size_t start = out->len;

    listpack->count++;
    if (text.len <= DEFAULT_THRESHOLDS.value) {
        buf_commit(out, put_listpack_text(buf_reserve(out, LARGEST_FIELD), text,
                                          false));
        return;
    }
    if (text.len < 1 << 12) {
        buf_put_byte(out, LISTPACK_MEDIUM_STRING | (int)(text.len >> 8));
        emit_fixed(out, text.len, 1);
    } else {
        buf_put_byte(out, LISTPACK_LONG_STRING);
        emit_fixed(out, text.len, 4);
    }
    buf_put(out, text);

    const size_t size = out->len - start;
    const int first_shift = (63 - __builtin_clzll(size)) / 7 * 7 +
                            (listpack->version < RDB_REDIS_8_8 &&
                                     listpack_length_is_disputed(text.len)
                                 ? 7
                                 : 0);
    for (int shift = first_shift; shift >= 0; shift -= 7)
        buf_put_byte(out, (int)(size >> shift & 0x7F) |
                              (shift < first_shift ? 0x80 : 0));
}

struct str listpack_finish(struct listpack *listpack)
{
    finish(&listpack->bytes, buf_reserve(&listpack->bytes, 1),
           LISTPACK_HEADER_SIZE,
           listpack->count < UINT16_MAX ? listpack->count : UINT16_MAX);
    return buf_str(&listpack->bytes);
}

static inline char *put_ziplist_text(char *out, struct str text)
{
    static const unsigned char forms[] = {
        [1] = ZIPLIST_INT_8,  [2] = ZIPLIST_INT_16, [3] = ZIPLIST_INT_24,
        [4] = ZIPLIST_INT_32, [8] = ZIPLIST_INT_64,
    };
    int64_t value = 0;

    if (!number_parse_field_int(text, false, &value)) {
        if (text.len >= MARK_14_BIT)
            *out++ = MARK_14_BIT;
        *out++ = (char)text.len;
        return chunk_copy(out, text);
    }
    if (value >= 0 && value <= ZIPLIST_TWELVE - ZIPLIST_ZERO) {
        *out++ = (char)(ZIPLIST_ZERO + value);
        return out;
    }

    const size_t width = integer_width(value);

    *out++ = (char)forms[width];
    store_little_endian(out, (uint64_t)value, 8);
    return out + width;
}

void ziplist_build(struct buf *out, const struct field *fields, size_t count)
{
    char *at = begin(out, ZIPLIST_HEADER_SIZE, count);
    const char *last = at;

    for (size_t i = 0; i < 2 * count; i++) {
        *at = (char)(at - last);
        last = at;
        at = put_ziplist_text(at + 1, i % 2 == 0 ? fields[i / 2].name
                                                 : fields[i / 2].value);
    }
    finish(out, at, ZIPLIST_HEADER_SIZE, 2 * count);
    store_little_endian(out->data + 4, (uint64_t)(last - out->data), 4);
}
