#include "config.h"

#include "expr/scanner.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/quote.h"

constexpr unsigned MAX_DEPTH = 256;

struct scanner scanner_create(const char *noun, struct str source,
                              struct expr_scope scope, struct expr_pool *pool,
                              struct error *err)
{
    const struct str copy = arena_copy(&pool->arena, source);

    return (struct scanner){noun, copy, copy.ptr, scope, pool, err};
}

int scanner_fail(const struct scanner *scanner, const char *position,
                 const char *format, ...)
{
    char cause[512];
    size_t column = 1;
    va_list args;

    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    for (const char *pos = scanner->source.ptr; pos < position; pos++)
        column += (*pos & 0xC0) != 0x80;
    return error_usage(scanner->err, "%s %s, column %zu: %s", scanner->noun,
                       quote(scanner->source).text, column, cause);
}

int scanner_descend(struct scanner *scanner)
{
    return ++scanner->depth > MAX_DEPTH
               ? scanner_fail(scanner, scanner->pos,
                              "nesting exceeds the limit of %u", MAX_DEPTH)
               : 0;
}

static const char *skip_space(const char *pos)
{
    return pos + strspn(pos, " \t\r\n");
}

bool scanner_skip_space(struct scanner *scanner)
{
    scanner->pos = skip_space(scanner->pos);
    return scanner->pos == str_end(scanner->source);
}

bool scanner_accept_byte(struct scanner *scanner, char byte)
{
    const char *next = skip_space(scanner->pos);

    if (*next == byte)
        scanner->pos = next + 1;
    return *next == byte;
}

/* Whether `text` starts with `word` in any case, and then a delimiter. */
static bool starts_with_word(struct str text, struct str word)
{
    return str_equal_nocase(str_head(text, word.len), word) &&
           (text.len == word.len || byte_in(text.ptr[word.len], " \t\r\n(),"));
}

static bool starts_with_keyword(struct str text, struct str keyword)
{
    return str_starts_with(text, keyword) && starts_with_word(text, keyword) &&
           !str_starts_with(str_after(text, keyword.len), STR(","));
}

bool scanner_accept_keyword_nocase(struct scanner *scanner, struct str keyword)
{
    scanner_skip_space(scanner);
    if (!starts_with_word(scanner_get_rest(scanner), keyword))
        return false;
    scanner->pos += keyword.len;
    return true;
}

bool scanner_accept_keyword(struct scanner *scanner, struct str keyword)
{
    scanner_skip_space(scanner);
    return starts_with_keyword(scanner_get_rest(scanner), keyword) &&
           scanner_accept_keyword_nocase(scanner, keyword);
}

struct str scanner_peek_identifier(const struct scanner *scanner)
{
    const char *end = scanner->pos;

    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    return str_between(scanner->pos, end);
}

bool scanner_is_at_bare_end(const struct scanner *scanner, enum token_role role,
                            size_t depth)
{
    const char *next = skip_space(scanner->pos);
    const struct str rest = str_between(next, str_end(scanner->source));
    const bool is_after_space = next > scanner->pos;
    const bool is_at_function = *next == '|' && next[1] != '|';

    if (role == TOKEN_PLACEHOLDER_NAME)
        return rest.len == 0 || *scanner->pos == '}' || *next == '|';
    if (rest.len == 0 || (*next == ')' && depth == 0))
        return true;
    if (role == TOKEN_COLUMN_NAME)
        return byte_in(*next, ",|" OPERATOR_BYTES) ||
               (is_after_space && (starts_with_word(rest, STR("as")) ||
                                   starts_with_word(rest, STR("asc")) ||
                                   starts_with_word(rest, STR("desc"))));
    if (role >= TOKEN_ARGUMENT_NAME)
        return (*next == ',' && depth == 0) ||
               (role == TOKEN_ARGUMENT_NAME && is_at_function);
    return (role == TOKEN_NAME &&
            (is_at_function || byte_in(*next, OPERATOR_BYTES))) ||
           (is_after_space && (starts_with_keyword(rest, STR("AND")) ||
                               starts_with_keyword(rest, STR("OR"))));
}

int scanner_check_bare_syntax(const struct scanner *scanner,
                              enum token_role role, const char *start)
{
    const char *pos = scanner->pos;
    const struct str rest = scanner_get_rest(scanner);
    const bool is_after_space = pos > start && isspace((unsigned char)pos[-1]);

    if ((role == TOKEN_NAME || role == TOKEN_COLUMN_NAME ||
         role == TOKEN_ARGUMENT_NAME) &&
        *pos == '(' && !is_after_space)
        return scanner_fail(
            scanner, pos,
            "a function follows its operand, as in email|lower; if this is "
            "part of a field name, quote the name");
    if (role > TOKEN_REGEX)
        return 0;
    if (str_starts_with(rest, STR("&&")) || str_starts_with(rest, STR("||")) ||
        (is_after_space &&
         ((rest.len > 3 && starts_with_word(rest, STR("and"))) ||
          (rest.len > 2 && starts_with_word(rest, STR("or"))))))
        return scanner_fail(
            scanner, pos,
            "join comparisons with AND or OR in upper case, or quote the text");
    if (role == TOKEN_NAME)
        return pos == start && rest.len > 3 &&
                       starts_with_word(rest, STR("not"))
                   ? scanner_fail(scanner, pos,
                                  "write NOT in upper case, or quote the name")
                   : 0;

    /* A comma before name=value is common in data, as in cn=a,dc=b. */
    const bool is_after_comma = pos > start && pos[-1] == ',';
    const struct str word = is_after_space || is_after_comma
                                ? scanner_peek_identifier(scanner)
                                : STR("");
    return word.len > 0 &&
                   byte_in(*str_end(word), is_after_space ? "=<>~" : "<>")
               ? scanner_fail(scanner, pos,
                              "expected AND or OR before this comparison, or "
                              "quote the text")
               : 0;
}
