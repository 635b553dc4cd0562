#include "config.h"

#include "model/pattern.h"

#include <limits.h>
#include <string.h>

#include "base/number.h"

/* A part that is longer is a token of some kind, whatever it holds. */
#define LONGEST_WORD 31

enum {
    SEPARATES = 1,
    MARKS_ID = 2
};

static const unsigned char byte_roles[UCHAR_MAX + 1] = {
    [':'] = SEPARATES, ['/'] = SEPARATES, ['|'] = SEPARATES, ['#'] = SEPARATES,
    ['{'] = SEPARATES, ['}'] = SEPARATES, ['@'] = MARKS_ID,  ['0'] = MARKS_ID,
    ['1'] = MARKS_ID,  ['2'] = MARKS_ID,  ['3'] = MARKS_ID,  ['4'] = MARKS_ID,
    ['5'] = MARKS_ID,  ['6'] = MARKS_ID,  ['7'] = MARKS_ID,  ['8'] = MARKS_ID,
    ['9'] = MARKS_ID,
};

static unsigned role_of(char byte)
{
    return byte_roles[(unsigned char)byte];
}

/* The first part of `name`, without the separator after it. */
static struct str first_part(struct str name, bool *is_id)
{
    unsigned roles = 0;
    size_t len = 0;

    for (; len < name.len && role_of(name.ptr[len]) != SEPARATES; len++)
        roles |= role_of(name.ptr[len]);
    *is_id = roles != 0 || len > LONGEST_WORD;
    return str_head(name, len);
}

struct str pattern_find_id(struct str name)
{
    for (bool is_id = false;;) {
        const struct str part = first_part(name, &is_id);

        if (is_id || part.len == name.len)
            return is_id ? part : STR("");
        name = str_after(name, part.len + 1);
    }
}

/* What an id keeps: "user" of user17, "img_" of img_3f9a, nothing of a UUID. */
static struct str stem_of(struct str id)
{
    size_t letters = 0;
    size_t stem = 0;
    bool is_hex = true;

    for (; letters < id.len && letters < LONGEST_WORD &&
           !role_of(id.ptr[letters]);
         letters++) {
        const bool joins = byte_in(id.ptr[letters], "_-.");

        if (joins && !is_hex)
            stem = letters + 1;
        is_hex &= joins || number_hex_digit(id.ptr[letters]) >= 0;
    }

    size_t end = letters;

    while (end < id.len && byte_is_digit(id.ptr[end]))
        end++;
    if (end == id.len && end > letters && (!is_hex || letters == 1))
        return str_head(id, letters);
    return str_head(id, str_contains(id, '@') ? 0 : stem);
}

static void append(struct pattern *pattern, struct str text)
{
    memcpy(pattern->bytes + pattern->len, text.ptr, text.len);
    pattern->len += text.len;
}

bool pattern_of_ids(struct pattern *pattern, struct str name)
{
    bool has_id = false;

    for (pattern->len = 0; name.len > 0;) {
        bool is_id = false;
        const struct str part = first_part(name, &is_id);

        if (pattern->len + LONGEST_WORD + 3 > PATTERN_LIMIT) {
            pattern->bytes[pattern->len++] = '*';
            return true;
        }
        if (!is_id) {
            append(pattern, part);
        } else {
            if (pattern->len == 0)
                append(pattern, stem_of(part));
            pattern->bytes[pattern->len++] = '*';
        }
        has_id |= is_id;
        if (part.len == name.len)
            break;
        pattern->bytes[pattern->len++] = name.ptr[part.len];
        name = str_after(name, part.len + 1);
    }
    return has_id;
}

static void fold_from(struct pattern *pattern, size_t position)
{
    pattern->bytes[position] = '*';
    pattern->len = position + 1;
}

void pattern_of_key(struct pattern *pattern, struct str key)
{
    if (pattern_of_ids(pattern, key))
        return;
    for (size_t i = pattern->len; i-- > 1;) {
        if (role_of(pattern->bytes[i - 1]) == SEPARATES) {
            fold_from(pattern, i);
            return;
        }
    }
}

void pattern_of_prefix(struct pattern *pattern, struct str key)
{
    bool is_id = false;

    pattern_of_ids(pattern, key);

    const size_t len = first_part(pattern_text(pattern), &is_id).len;

    fold_from(pattern, len < pattern->len ? len + 1 : 0);
}
