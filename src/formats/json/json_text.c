#include "config.h"

#include "formats/json/json_text.h"

#include "base/number.h"
#include "base/utf8.h"

#define LONGEST_ESCAPE 6

static char *store_escape(char *room, unsigned code)
{
    static const char short_forms[] = {
        ['\b'] = 'b', ['\t'] = 't', ['\n'] = 'n',  ['\f'] = 'f',
        ['\r'] = 'r', ['"'] = '"',  ['\\'] = '\\',
    };
    static const char hex[] = "0123456789abcdef";

    *room++ = '\\';
    if (code < sizeof short_forms && short_forms[code]) {
        *room++ = short_forms[code];
        return room;
    }
    *room++ = 'u';
    *room++ = '0';
    *room++ = '0';
    *room++ = hex[code >> 4];
    *room++ = hex[code & 0xF];
    return room;
}

bool json_put_utf8(struct buf *out, struct str text)
{
    const size_t start = out->len;
    const char *pos = text.ptr;
    const char *end = str_end(text);
    char *room = buf_reserve(out, text.len + 2);

    *room++ = '"';
    while (pos < end) {
        const chunk bytes = chunk_load(pos);
        const unsigned special = json_special_mask(bytes);

        chunk_store(room, bytes);
        if (special == 0 && end - pos > CHUNK_SIZE) {
            pos += CHUNK_SIZE;
            room += CHUNK_SIZE;
            continue;
        }

        const size_t plain =
            utf8_first_doubtful(bytes, (size_t)(end - pos), special);

        if (plain >= (size_t)(end - pos)) {
            room += end - pos;
            break;
        }
        pos += plain;
        room += plain;
        if (plain == CHUNK_SIZE)
            continue;

        const struct str rest = str_between(pos, end);
        const size_t len = utf8_char_len(rest);

        if (len == 0) {
            out->len = start;
            return false;
        }
        if (len > 1 && !utf8_is_control(rest)) {
            memcpy(room, pos, 4);
            room += len;
        } else {
            buf_commit(out, room);
            room = store_escape(buf_reserve(out, rest.len + LONGEST_ESCAPE),
                                (unsigned char)pos[len - 1]);
        }
        pos += len;
    }
    *room++ = '"';
    buf_commit(out, room);
    return true;
}

void json_put_any(struct buf *out, enum text_role role, struct str bytes,
                  struct buf *scratch)
{
    if (escape_is_suspect(bytes) || !json_put_utf8(out, bytes))
        json_put_utf8(out, escape_text(role, bytes, scratch));
}

void json_put_expiries(struct buf *out, const struct record *record,
                       struct buf *scratch)
{
    for (size_t i = 0; i < record->field_count; i++) {
        const struct field *field = &record->fields[i];

        if (field->expire_at_ms == NO_EXPIRY)
            continue;

        char *room = buf_reserve(out, JSON_STRING_ROOM + 1 + NUMBER_INT_SIZE);

        *room++ = ',';
        room = json_store(out, room, 1 + NUMBER_INT_SIZE, ROLE_NAME,
                          field->name, scratch);
        *room++ = ':';
        buf_commit(out, room + number_format_int(field->expire_at_ms, room));
    }
}

void json_put_expiry_map(struct buf *out, const struct record *record,
                         struct buf *scratch)
{
    const size_t start = out->len;

    json_put_expiries(out, record, scratch);
    out->data[start] = '{';
    buf_put_byte(out, '}');
}
