#include "config.h"

#include "model/slot.h"

#include <string.h>

struct str slot_find_hash_tag(struct str key)
{
    const char *open = memchr(key.ptr, '{', key.len);
    const char *shut =
        open ? memchr(open, '}', (size_t)(str_end(key) - open)) : NULL;

    return shut ? str_between(open + 1, shut) : STR("");
}

/* CRC-16/XMODEM, whose polynomial is x^16 + x^12 + x^5 + 1. */
unsigned slot_of_key(struct str key)
{
    const struct str tag = slot_find_hash_tag(key);
    const struct str part = tag.len > 0 ? tag : key;
    unsigned crc = 0;

    for (size_t i = 0; i < part.len; i++) {
        unsigned top = crc >> 8 ^ (unsigned char)part.ptr[i];

        top ^= top >> 4;
        crc = (crc << 8 ^ top << 12 ^ top << 5 ^ top) & UINT16_MAX;
    }
    return crc % SLOT_COUNT;
}
