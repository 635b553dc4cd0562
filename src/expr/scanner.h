/* scanner.h: the position in an expression's source, and where its tokens end.
 */
#ifndef HASHTOOL_EXPR_SCANNER_H
#define HASHTOOL_EXPR_SCANNER_H

#include "expr/context.h"
#include "expr/operand.h"

#define OPERATOR_BYTES "=!~<>"

struct scanner {
    const char *noun;  /* what the source is, for messages */
    struct str source; /* a NUL-terminated copy in the pool */
    const char *pos;
    struct expr_scope scope;
    struct expr_pool *pool;
    struct error *err;
    unsigned depth;
};

enum token_role : unsigned char {
    /* In a condition. */
    TOKEN_NAME,
    TOKEN_TEXT,
    TOKEN_GLOB,
    TOKEN_REGEX,
    /* Elsewhere. */
    TOKEN_COLUMN_NAME,
    TOKEN_PLACEHOLDER_NAME,
    TOKEN_ARGUMENT_NAME,
    TOKEN_ARGUMENT_TEXT,
    TOKEN_ARGUMENT_REGEX,
};

struct scanner scanner_create(const char *noun, struct str source,
                              struct expr_scope scope, struct expr_pool *pool,
                              struct error *err);

static inline struct str scanner_get_rest(const struct scanner *scanner)
{
    return str_between(scanner->pos, str_end(scanner->source));
}

/* Sets an ERROR_USAGE with the column of `position`, and returns -1. */
[[gnu::format(printf, 3, 4)]] int scanner_fail(const struct scanner *scanner,
                                               const char *position,
                                               const char *format, ...);

/* Increments `depth`, which the caller decrements, and fails past the limit. */
[[nodiscard]] int scanner_descend(struct scanner *scanner);

/* Skips white space, and returns whether the source ends there. */
bool scanner_skip_space(struct scanner *scanner);

/* These consume the next token if it is the given one. */
bool scanner_accept_byte(struct scanner *scanner, char byte);
bool scanner_accept_keyword(struct scanner *scanner, struct str keyword);
bool scanner_accept_keyword_nocase(struct scanner *scanner, struct str keyword);

/* The letters, digits and underscores at the position. */
struct str scanner_peek_identifier(const struct scanner *scanner);

/* Whether an unquoted token ends here. `depth` counts its open parentheses. */
bool scanner_is_at_bare_end(const struct scanner *scanner, enum token_role role,
                            size_t depth);

/* Fails if the next bytes of the unquoted token at `start` are likely a
 * mistake. */
[[nodiscard]] int scanner_check_bare_syntax(const struct scanner *scanner,
                                            enum token_role role,
                                            const char *start);

#endif
