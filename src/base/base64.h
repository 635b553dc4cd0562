/* base64.h: the standard alphabet of RFC 4648, with padding. */
#ifndef HASHTOOL_BASE_BASE64_H
#define HASHTOOL_BASE_BASE64_H

#include "base/buf.h"

void base64_encode(struct buf *out, struct str bytes);

/* Appends the decoded bytes; false if `text` is not padded base64. */
bool base64_decode(struct buf *out, struct str text);

#endif
