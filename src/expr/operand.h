/* operand.h: compiled operands, function calls and templates. They are
 * immutable. */
#ifndef HASHTOOL_EXPR_OPERAND_H
#define HASHTOOL_EXPR_OPERAND_H

#include "base/alloc.h"
#include "base/arena.h"
#include "base/digest.h"
#include "base/regex.h"

enum operand_kind : unsigned char {
    OPERAND_LITERAL,
    OPERAND_NAMED_VALUE, /* name or {.name} */
    OPERAND_CAPTURE,     /* {*} or {*2} */
    OPERAND_MATCH,       /* {match} or {match1} */
    OPERAND_KEY,
    OPERAND_TYPE,
    OPERAND_VALUE,
    OPERAND_FIELD,
    /* The rest are always numbers. */
    OPERAND_DB,
    OPERAND_LENGTH,
    OPERAND_FIELD_TTL,
    OPERAND_TTL,
};

struct operand {
    enum operand_kind kind;
    size_t join_number; /* from 1; 0 for the selected key itself */
    struct str text; /* padded: the literal, the field name, or a JSON path in
                        _value */
    size_t index;    /* of a capture or group, from 0 */
    const struct function_call *calls;
};

/* Text with placeholders. Zeroed storage is an empty one. */
struct text_template {
    const struct operand *parts;
    size_t count;
};

constexpr size_t MAX_ARGUMENT_COUNT = 2;

struct function_call {
    const struct function *function;
    struct text_template arguments[MAX_ARGUMENT_COUNT];
    size_t argument_count;
    const struct regex *regex;
    const struct hmac_key *secret;
    const struct function_call *next;
};

struct field_use {
    struct str name;
    size_t join_number;
    bool has_default;
    bool is_alias; /* it has turned out to name a column */
};

/* Owns some compiled expressions, and lists what they refer to. Starts zeroed.
 */
struct expr_pool {
    struct arena arena;
    VECTOR(struct regex *) regexes;
    VECTOR(struct field_use) fields;
    unsigned used_kinds; /* of the selected key: a bit for each operand_kind */
};

void expr_pool_release(struct expr_pool *pool);

bool expr_pool_uses(const struct expr_pool *pool, enum operand_kind kind);

/* Whether the template is one operand of `kind`, without functions. */
static inline bool template_is_only(const struct text_template *compiled,
                                    enum operand_kind kind)
{
    return compiled->count == 1 && compiled->parts->kind == kind &&
           !compiled->parts->calls;
}

/* Whether a value that goes through `calls`, or else `is_number`, is always a
 * number. */
bool calls_return_number(const struct function_call *calls, bool is_number);

static inline bool operand_is_number(const struct operand *operand)
{
    return calls_return_number(operand->calls, operand->kind >= OPERAND_DB);
}

#endif
