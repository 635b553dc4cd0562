/* str.h: borrowed byte strings, which may hold any byte. */
#ifndef HASHTOOL_BASE_STR_H
#define HASHTOOL_BASE_STR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* `ptr` may be NULL only where a contract gives that a meaning. */
struct str {
    const char *ptr;
    size_t len;
};

/* The longest key, field name or value, as in Redis. */
#define STR_LIMIT ((size_t)512 << 20)
#define STR_LIMIT_TEXT "the limit of 512 MiB"

/* Readable bytes that follow "padded" storage, so scans can overshoot. */
#define STR_PADDING 32

#define STR_INIT(literal) {"" literal, sizeof(literal) - 1}
#define STR(literal) ((struct str)STR_INIT(literal))
/* For what runs once a field, where a call would cost as much as the work. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline struct str str_from(const char *text)
{
    return (struct str){text, strlen(text)};
}

static inline struct str str_between(const char *start, const char *end)
{
    return (struct str){start, (size_t)(end - start)};
}

static inline const char *str_end(struct str text)
{
    return text.ptr + text.len;
}

/* `text` without its first `count` bytes, which it must have. */
static inline struct str str_after(struct str text, size_t count)
{
    return (struct str){text.ptr + count, text.len - count};
}

/* At most the first `count` bytes of `text`. */
static inline struct str str_head(struct str text, size_t count)
{
    return (struct str){text.ptr, count < text.len ? count : text.len};
}

static inline bool str_equal(struct str a, struct str b)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): by contract */
    return a.len == b.len && memcmp(a.ptr, b.ptr, a.len) == 0;
}

static inline bool str_starts_with(struct str text, struct str prefix)
{
    return str_equal(str_head(text, prefix.len), prefix);
}

static inline bool str_ends_with(struct str text, struct str suffix)
{
    return text.len >= suffix.len &&
           str_equal(str_after(text, text.len - suffix.len), suffix);
}

static inline bool str_contains(struct str text, char byte)
{
    return memchr(text.ptr, byte, text.len) != NULL;
}

static inline bool byte_is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/* Whether `byte` is one of `set`. NUL is in no set. */
ALWAYS_INLINE bool byte_in(char byte, const char *set)
{
    for (; *set != '\0'; set++)
        if (*set == byte)
            return true;
    return false;
}

/* Orders bytewise, as memcmp() does; a prefix comes first. */
int str_compare(struct str a, struct str b);

/* Equality that ignores the case of ASCII letters. */
bool str_equal_nocase(struct str a, struct str b);

/* Whether `text` is the keyword `word`, in any letter case. */
static inline bool str_is(struct str text, const char *word)
{
    return text.len == strlen(word) && str_equal_nocase(text, str_from(word));
}

/* `text` without spaces, tabs and line ends on either side. */
struct str str_trim(struct str text);

/* Removes and returns what precedes `separator`, or all of `*rest`. */
struct str str_cut(struct str *rest, char separator);

/* Removes a line and its CR, LF or CRLF, and returns the line. */
struct str str_cut_line(struct str *rest);

/* Whether `word` is one of the space-separated words of `list`, in any case. */
bool str_list_has(const char *list, struct str word);

uint64_t str_hash(struct str text, uint64_t seed);

#endif
