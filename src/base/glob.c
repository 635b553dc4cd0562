#include "config.h"

#include "base/glob.h"

/* Redis 8.8 on x86 orders the bytes of a range as signed. */
static bool in_range(signed char byte, signed char one, signed char other)
{
    return (byte >= one && byte <= other) || (byte >= other && byte <= one);
}

/* `*at` follows the `[`. A class left open runs to the end, as in Redis. */
static bool match_class(const char **at, const char *end, char byte)
{
    const char *p = *at;
    const bool negated = p < end && *p == '^';
    bool found = false;

    for (p += negated; p < end && *p != ']'; p++) {
        if (*p == '\\' && end - p >= 2) {
            found |= *++p == byte;
        } else if (end - p >= 3 && p[1] == '-') {
            found |= in_range((signed char)byte, (signed char)p[0],
                              (signed char)p[2]);
            p += 2;
        } else {
            found |= *p == byte;
        }
    }
    *at = p < end ? p + 1 : end;
    return found != negated;
}

/* Steps over one element other than `*`, and tells if `byte` fits it. */
static inline bool match_element(const char **at, const char *end, char byte)
{
    const char first = *(*at)++;

    if (first == '[')
        return match_class(at, end, byte);
    if (first == '\\' && *at < end)
        return *(*at)++ == byte;
    return first == '?' || first == byte;
}

/*
 * Only the latest star is ever lengthened: whatever an earlier one could
 * absorb, the latest can too. That is what rules out exponential time.
 */
bool glob_capture(struct str pattern, struct str text, struct str *captures)
{
    const char *const pattern_end = str_end(pattern);
    const char *const text_end = str_end(text);
    const char *p = pattern.ptr;
    const char *t = text.ptr;
    const char *after_star = NULL;
    struct str uncaptured = {text.ptr, 0};
    struct str *star = &uncaptured;

    while (p < pattern_end || t < text_end) {
        if (p < pattern_end && *p == '*') {
            if (captures)
                star = captures++;
            after_star = ++p;
            *star = str_between(t, p == pattern_end ? text_end : t);
        } else if (p < pattern_end && t < text_end &&
                   match_element(&p, pattern_end, *t)) {
            t++;
            continue;
        } else if (after_star && t < text_end) {
            star->len++;
            p = after_star;
        } else {
            return false;
        }
        t = str_end(*star);
    }
    return true;
}

bool glob_match(struct str pattern, struct str text)
{
    /* Most patterns are some letters and a star. */
    while (pattern.len > 0 && text.len > 0 && *pattern.ptr == *text.ptr &&
           *pattern.ptr != '*' && *pattern.ptr != '[' && *pattern.ptr != '\\') {
        pattern = str_after(pattern, 1);
        text = str_after(text, 1);
    }
    if (pattern.len == 0 || !byte_in(*pattern.ptr, "*?[\\"))
        return pattern.len == 0 && text.len == 0;
    return (pattern.len == 1 && *pattern.ptr == '*') ||
           glob_capture(pattern, text, NULL);
}

size_t glob_count_stars(struct str pattern)
{
    size_t count = 0;

    for (const char *p = pattern.ptr; p < str_end(pattern);) {
        count += *p == '*';
        match_element(&p, str_end(pattern), '\0');
    }
    return count;
}
