/* embedded_json.h: lets a regular expression see through the escapes of stored
 * JSON. */
#ifndef HASHTOOL_MODEL_EMBEDDED_JSON_H
#define HASHTOOL_MODEL_EMBEDDED_JSON_H

#include "base/arena.h"

static inline bool embedded_json_may_have_escapes(struct str text)
{
    return text.len > 0 &&
           (*text.ptr == '{' || *text.ptr == '[' || *text.ptr == '"') &&
           str_contains(text, '\\');
}

/*
 * If `*text` is one JSON value, replaces every escape but \" and \\ with its
 * character, and returns true.
 */
bool embedded_json_unescape(struct str *text, struct arena *arena);

/* Escapes the control characters inside the strings of such text again. */
struct str embedded_json_escape(struct str text, struct arena *arena);

#endif
