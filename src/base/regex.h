/* regex.h: PCRE2 patterns over UTF-8 text, in which invalid bytes match
 * nothing. */
#ifndef HASHTOOL_BASE_REGEX_H
#define HASHTOOL_BASE_REGEX_H

#include "base/error.h"
#include "base/str.h"

/* The whole match, and groups 1 to 9. */
constexpr size_t REGEX_GROUP_COUNT = 10;

/* Immutable, so threads may share it. */
struct regex;

/* One thread's storage for matching. It starts null. */
struct regex_matcher;

/* On failure returns null, with the cause in `err` and its byte `*offset`. */
struct regex *regex_compile(struct str pattern, size_t *offset,
                            struct error *err);
void regex_free(struct regex *regex);
void regex_free_matcher(struct regex_matcher *matcher);

/* The number of capture groups. */
size_t regex_count_groups(const struct regex *regex);

/* A test that costs far less than a match, and that most short fields fail. */
bool regex_may_match(const struct regex *regex, struct str text);

/*
 * Finds the first match at or after `offset`. Returns 1, 0, or -1 past a limit.
 * `groups` may be null; an unset group is empty.
 */
[[nodiscard]] int regex_find(const struct regex *regex,
                             struct regex_matcher **matcher, struct str text,
                             size_t offset,
                             struct str groups[REGEX_GROUP_COUNT],
                             struct error *err);

#endif
