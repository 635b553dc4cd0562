/* operand_parse.h: parses operands, function calls and templates, which nest.
 */
#ifndef HASHTOOL_EXPR_OPERAND_PARSE_H
#define HASHTOOL_EXPR_OPERAND_PARSE_H

#include "expr/scanner.h"

/* All of these fail with ERROR_USAGE and the column. Results lie in the pool.
 */

struct token {
    struct str source; /* as typed */
    bool is_quoted;
    struct text_template
        text; /* one literal, unless the role is for text or a glob */
};

[[nodiscard]] int token_parse(struct scanner *scanner, enum token_role role,
                              struct token *token);

/* Compiles a token whose role is for a regular expression. Returns null on
 * failure. */
const struct regex *token_compile_regex(const struct scanner *scanner,
                                        const struct token *token);

/* Parses `name { "|" function }`. `name` receives the name's token. */
[[nodiscard]] int operand_parse(struct scanner *scanner, enum token_role role,
                                struct operand *operand, struct token *name);

/* Parses `{ "|" function }`. */
[[nodiscard]] int calls_parse(struct scanner *scanner,
                              const struct function_call **calls);

/* Compiles a whole argument, in which only placeholders are special. */
[[nodiscard]] int template_compile(struct text_template *compiled,
                                   struct str text, struct expr_scope scope,
                                   struct expr_pool *pool, struct error *err);

/* Compiles a whole argument as a regular expression. Returns null on failure.
 */
const struct regex *regex_compile_argument(struct str text,
                                           struct expr_pool *pool,
                                           struct error *err);

#endif
