#include "config.h"

#include "base/quote.h"

#include "base/utf8.h"

#include <stdio.h>

/* Each byte may grow to four, and all must fit struct quoted. */
#define SHOWN_BYTES 64

static void put_escape(struct buf *out, char byte)
{
    static const char named[] = "\n\r\t\a\b\"\\";
    static const char hex[] = "0123456789abcdef";

    buf_put_byte(out, '\\');
    if (byte_in(byte, named)) {
        buf_put_byte(out, "nrtab\"\\"[strchr(named, byte) - named]);
    } else {
        buf_put_byte(out, 'x');
        buf_put_byte(out, hex[(unsigned char)byte >> 4]);
        buf_put_byte(out, hex[byte & 0xF]);
    }
}

/* The length of the printable character that starts `data`, or 0. */
static inline size_t printable_len(struct str data)
{
    if (*data.ptr >= ' ' && *data.ptr <= '~')
        return 1;

    const size_t len = utf8_char_len(data);

    return len > 0 && !utf8_is_control(data) ? len : 0;
}

void quote_put_visible(struct buf *out, struct str data, const char *spared)
{
    while (data.len > 0) {
        size_t len = printable_len(data);

        if (len == 0 && byte_in(data.ptr[0], spared))
            len = 1;
        if (len > 0)
            buf_put(out, str_head(data, len));
        else
            put_escape(out, data.ptr[len++]);
        data = str_after(data, len);
    }
}

void quote_put_escaped(struct buf *out, struct str data, bool ascii_only)
{
    const char *unwritten = data.ptr;

    while (data.len > 0) {
        size_t len = printable_len(data);

        if (len == 0 || (ascii_only && len > 1) || data.ptr[0] == '"' ||
            data.ptr[0] == '\\') {
            buf_put(out, str_between(unwritten, data.ptr));
            put_escape(out, data.ptr[0]);
            unwritten = data.ptr + 1;
            len = 1;
        }
        data = str_after(data, len);
    }
    buf_put(out, str_between(unwritten, data.ptr));
}

void quote_put_string(struct buf *out, struct str data, bool ascii_only)
{
    buf_put_byte(out, '"');
    quote_put_escaped(out, data, ascii_only);
    buf_put_byte(out, '"');
}

struct quoted quote(struct str data)
{
    struct quoted quoted;
    struct buf shown = {0};

    quote_put_visible(&shown, str_head(data, SHOWN_BYTES), "");
    snprintf(quoted.text, sizeof quoted.text, "'%s%s'", buf_text(&shown),
             data.len > SHOWN_BYTES ? "..." : "");
    buf_release(&shown);
    return quoted;
}
