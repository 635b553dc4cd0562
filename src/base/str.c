#include "config.h"

#include "base/str.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

int str_compare(struct str a, struct str b)
{
    const int order = memcmp(a.ptr, b.ptr, a.len < b.len ? a.len : b.len);

    return order != 0 ? order : (a.len > b.len) - (a.len < b.len);
}

static int fold_case(char byte)
{
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

bool str_equal_nocase(struct str a, struct str b)
{
    if (a.len != b.len)
        return false;
    for (size_t i = 0; i < a.len; i++)
        if (a.ptr[i] != b.ptr[i] && fold_case(a.ptr[i]) != fold_case(b.ptr[i]))
            return false;
    return true;
}

static bool is_space(char byte)
{
    return byte <= ' ' && byte_in(byte, " \t\r\n");
}

struct str str_trim(struct str text)
{
    while (text.len > 0 && is_space(text.ptr[0]))
        text = str_after(text, 1);
    while (text.len > 0 && is_space(text.ptr[text.len - 1]))
        text.len--;
    return text;
}

struct str str_cut(struct str *rest, char separator)
{
    const char *found = memchr(rest->ptr, separator, rest->len);
    const struct str piece = found ? str_between(rest->ptr, found) : *rest;

    *rest = str_after(*rest, found ? piece.len + 1 : piece.len);
    return piece;
}

struct str str_cut_line(struct str *rest)
{
    struct str line = {rest->ptr, 0};

    while (line.len < rest->len && !byte_in(line.ptr[line.len], "\r\n"))
        line.len++;
    *rest = str_after(*rest, line.len);
    *rest = str_after(*rest,
                      str_starts_with(*rest, STR("\r\n")) ? 2 : rest->len > 0);
    return line;
}

uint64_t str_hash(struct str text, uint64_t seed)
{
    return XXH3_64bits_withSeed(text.ptr, text.len, seed);
}

bool str_list_has(const char *list, struct str word)
{
    for (struct str rest = str_from(list); rest.len > 0;)
        if (str_equal_nocase(str_cut(&rest, ' '), word))
            return true;
    return false;
}
