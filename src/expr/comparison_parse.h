/* comparison_parse.h: parses `operand [operator text]`. */
#ifndef HASHTOOL_EXPR_COMPARISON_PARSE_H
#define HASHTOOL_EXPR_COMPARISON_PARSE_H

#include "expr/comparison.h"
#include "expr/scanner.h"

/* `comparison` is zeroed. */
[[nodiscard]] int comparison_parse(struct scanner *scanner,
                                   struct comparison *comparison);

#endif
