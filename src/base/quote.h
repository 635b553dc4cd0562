/* quote.h: data made safe to show, in the notation of redis-cli. */
#ifndef HASHTOOL_BASE_QUOTE_H
#define HASHTOOL_BASE_QUOTE_H

#include "base/buf.h"

struct quoted {
    char text[280];
};

/* For messages: in single quotes, readable UTF-8 kept, cut short if long. */
struct quoted quote(struct str data);

/*
 * Appends `data` with control characters and invalid UTF-8 as escapes.
 * The control characters in `spared` go through.
 */
void quote_put_visible(struct buf *out, struct str data, const char *spared);

/*
 * Appends `data` in double quotes, so that a script reads it back exactly.
 * With `ascii_only`, every other byte is escaped, as redis-cli shows them.
 */
void quote_put_string(struct buf *out, struct str data, bool ascii_only);

/* The same without the quotes. */
void quote_put_escaped(struct buf *out, struct str data, bool ascii_only);

#endif
