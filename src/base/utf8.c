#include "config.h"

#include "base/utf8.h"

#include "base/chunk.h"

#include <utf8proc.h>

bool utf8_valid(struct str text)
{
    for (size_t at = 0; at < text.len;) {
        const struct str rest = str_after(text, at);
        const size_t plain =
            chunk_first(utf8_doubtful_mask(chunk_load(rest.ptr), rest.len));

        if (plain >= rest.len)
            break;
        if (plain == CHUNK_SIZE) {
            at += CHUNK_SIZE;
            continue;
        }

        const size_t len = utf8_char_len(str_after(rest, plain));

        if (len == 0)
            return false;
        at += plain + len;
    }
    return true;
}

void utf8_put(struct buf *out, uint32_t code_point)
{
    char *bytes = buf_reserve(out, 4);

    buf_commit(out, bytes + utf8proc_encode_char((int32_t)code_point,
                                                 (uint8_t *)bytes));
}

size_t utf8_get_width(struct str text)
{
    size_t total = 0;

    for (size_t size = 0; text.len > 0; text = str_after(text, size)) {
        int32_t code_point = 0;
        const utf8proc_ssize_t length = utf8proc_iterate(
            (const uint8_t *)text.ptr, (utf8proc_ssize_t)text.len, &code_point);

        size = length > 0 ? (size_t)length : 1;
        total += size > 1 ? (size_t)utf8proc_charwidth(code_point) : 1;
    }
    return total;
}
