/* pattern.h: folds the ids out of a name, so that user:17 becomes user:*. */
#ifndef HASHTOOL_MODEL_PATTERN_H
#define HASHTOOL_MODEL_PATTERN_H

#include <stdbool.h>
#include <stddef.h>

#include "base/str.h"

#define PATTERN_LIMIT 96

/* Padded (see STR_PADDING). What does not fit is folded too. */
struct pattern {
    char bytes[PATTERN_LIMIT + STR_PADDING];
    size_t len;
};

static inline struct str pattern_text(const struct pattern *pattern)
{
    return (struct str){pattern->bytes, pattern->len};
}

/* Folds each part that looks like an id. Returns whether there was one. */
bool pattern_of_ids(struct pattern *pattern, struct str name);

/* The same, but a key of several parts with no such id loses its last part. */
void pattern_of_key(struct pattern *pattern, struct str key);

/* The first part of `name` that looks like an id; empty if there is none. */
struct str pattern_find_id(struct str name);

/* Folds all but the first part. */
void pattern_of_prefix(struct pattern *pattern, struct str key);

#endif
