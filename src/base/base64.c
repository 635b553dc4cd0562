#include "config.h"

#include "base/base64.h"

#include <nettle/base64.h>

void base64_encode(struct buf *out, struct str bytes)
{
    const size_t size = BASE64_ENCODE_RAW_LENGTH(bytes.len);
    char *text = buf_reserve(out, size);

    base64_encode_raw(text, bytes.len, (const uint8_t *)bytes.ptr);
    buf_commit(out, text + size);
}

bool base64_decode(struct buf *out, struct str text)
{
    size_t size = BASE64_DECODE_LENGTH(text.len);
    char *bytes = buf_reserve(out, size);
    struct base64_decode_ctx decoder;

    base64_decode_init(&decoder);
    /* Nettle skips white space, which the length reveals. */
    if (!base64_decode_update(&decoder, &size, (uint8_t *)bytes, text.len,
                              text.ptr) ||
        !base64_decode_final(&decoder) ||
        BASE64_ENCODE_RAW_LENGTH(size) != text.len)
        return false;
    buf_commit(out, bytes + size);
    return true;
}
