/* functions.h: the one list of functions, for parsing, evaluation and help. */
#ifndef HASHTOOL_EXPR_FUNCTIONS_H
#define HASHTOOL_EXPR_FUNCTIONS_H

#include "expr/context.h"
#include "expr/operand.h"

enum : unsigned char {
    FUNCTION_RETURNS_NUMBER = 1,
    FUNCTION_TAKES_MISSING = 2,
    FUNCTION_NEEDS_SECRET = 4,
};

enum parameter_kind : unsigned char {
    PARAMETER_NONE,
    PARAMETER_TEXT,
    PARAMETER_NUMBER,
    PARAMETER_INTEGER,
    PARAMETER_REGEX, /* the other argument is then a template, expanded for each
                        match */
};

struct parameter {
    enum parameter_kind kind;
    int32_t min; /* of an integer */
    int32_t max;
};

struct function_input {
    const struct function_call *call;
    const struct expr_context *context;
    struct evaluator *evaluator;
    struct str arguments[MAX_ARGUMENT_COUNT]; /* `ptr` is null if left out */
};

struct function {
    const char *name;
    const char *syntax; /* of its arguments */
    const char *summary;
    /* Replaces `*value`. Returns false if the result is missing. */
    bool (*apply)(const struct function_input *input, struct str *value);
    unsigned char flags;
    size_t required_count;
    struct parameter parameters[MAX_ARGUMENT_COUNT];
};

extern const struct function function_table[];
extern const size_t function_count;

/* In any letter case; null if there is none. */
const struct function *function_find(struct str name);

/* Whether `text` is an integer in the parameter's range. */
bool parameter_parse_integer(const struct parameter *parameter, struct str text,
                             int64_t *value);

#endif
