/* layout.h: finds the end of RDB data from a description of its layout. */
#ifndef HASHTOOL_CODEC_LAYOUT_H
#define HASHTOOL_CODEC_LAYOUT_H

#include "codec/cursor.h"

/*
 * Steps over data laid out as `layout` says, a letter to an item:
 *
 *     S    a string                  L    a length
 *     4 8  that many bytes           D    a score as text
 *     M    a module's values         A    an array (type 28)
 *     (x)  a length, then that many times x
 */
int layout_skip(struct cursor *cursor, const char *layout);

#endif
