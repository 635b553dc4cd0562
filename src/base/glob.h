/* glob.h: Redis's patterns: * ? [a-z] [^a] and backslash, over bytes. */
#ifndef HASHTOOL_BASE_GLOB_H
#define HASHTOOL_BASE_GLOB_H

#include "base/str.h"

/* Takes time at most proportional to pattern length times text length. */
bool glob_match(struct str pattern, struct str text);

/*
 * Also reports what each `*` matched, the earlier ones as little as they can.
 * `captures` has room for glob_count_stars() strings, which borrow `text`.
 */
bool glob_capture(struct str pattern, struct str text, struct str *captures);

size_t glob_count_stars(struct str pattern);

/* As KEYS and SCAN do: the empty name matches a lone star, but not two. */
static inline bool glob_match_name(struct str pattern, struct str name)
{
    return (name.len > 0 || pattern.len <= 1) && glob_match(pattern, name);
}

#endif
