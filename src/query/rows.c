#include "config.h"

#include "query/rows.h"

#include "base/decimal.h"

/* The first byte of a sort key. */
enum : unsigned char {
    CLASS_NEGATIVE = 1,
    CLASS_ZERO = 2,
    CLASS_POSITIVE = 3,
    CLASS_TEXT = 4,
    CLASS_MISSING = UCHAR_MAX,
};

void row_add_to_reply(struct reply *reply, struct str names, struct str cells)
{
    reply_open(reply, REPLY_MAP);
    for (const char *pos = cells.ptr; pos < str_end(cells);) {
        const struct cell cell = cell_read(&pos);

        reply_string(reply, counted_read(&names.ptr));
        if (!cell.text.ptr)
            reply_nil(reply);
        else
            reply_string(reply, cell.text);
        if (cell.is_number)
            reply_set_variant(reply, VARIANT_NUMBER);
    }
    reply_close(reply);
}

static void invert_from(struct buf *out, size_t start)
{
    for (size_t i = start; i < out->len; i++)
        out->data[i] = (char)~out->data[i];
}

static int get_digit(const struct decimal_parts *parts, size_t index)
{
    if (index < parts->whole.len)
        return parts->whole.ptr[index] - '0';
    index -= parts->whole.len;
    return index < parts->fraction.len ? parts->fraction.ptr[index] - '0' : 0;
}

/* The class, the exponent in two bytes, the digits in pairs from 1, and a zero.
 */
static void put_number_key(struct buf *out, const struct decimal_parts *parts)
{
    size_t first = 0;
    size_t end = parts->whole.len + parts->fraction.len;

    while (first < end && get_digit(parts, first) == 0)
        first++;
    while (end > first && get_digit(parts, end - 1) == 0)
        end--;
    if (first == end) {
        buf_put_byte(out, CLASS_ZERO);
        return;
    }
    buf_put_byte(out, parts->is_negative ? CLASS_NEGATIVE : CLASS_POSITIVE);

    const size_t start = out->len;
    const unsigned exponent = (unsigned)(0x8000 + (int)parts->whole.len -
                                         (int)first + parts->exponent);
    buf_put_byte(out, (int)(exponent >> 8));
    buf_put_byte(out, (int)(exponent & 0xFF));
    for (size_t i = first; i < end; i += 2)
        buf_put_byte(out,
                     1 + 10 * get_digit(parts, i) + get_digit(parts, i + 1));
    buf_put_byte(out, 0);
    if (parts->is_negative)
        invert_from(out, start);
}

/* Bytes 0 and 1 are escaped, so that 0 can end the text. */
void sort_key_put_text(struct buf *out, struct str text)
{
    char *room = buf_reserve(out, 2 * text.len + 2);

    *room++ = CLASS_TEXT;
    for (size_t i = 0; i < text.len; i++) {
        const bool is_escaped = (unsigned char)text.ptr[i] <= 1;

        if (is_escaped)
            *room++ = 1;
        *room++ = (char)(text.ptr[i] + is_escaped);
    }
    *room++ = 0;
    buf_commit(out, room);
}

void sort_key_put(struct buf *out, struct str value, bool is_descending)
{
    const size_t start = out->len;
    struct decimal_parts parts;

    if (!value.ptr) {
        buf_put_byte(out, CLASS_MISSING);
        return;
    }
    if (decimal_scan(value, &parts))
        put_number_key(out, &parts);
    else
        sort_key_put_text(out, value);
    if (is_descending)
        invert_from(out, start);
}
