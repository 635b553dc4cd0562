/* json_member.h: looks up a dotted path in JSON text. */
#ifndef HASHTOOL_EXPR_JSON_MEMBER_H
#define HASHTOOL_EXPR_JSON_MEMBER_H

#include "base/arena.h"

/*
 * Replaces the JSON in `*text` with the member at `path`, such as tags.0, which
 * lies in `arena`. Returns false if that is null or absent, or `*text` is no
 * JSON.
 */
bool json_find_member(struct arena *arena, struct str path, struct str *text);

#endif
