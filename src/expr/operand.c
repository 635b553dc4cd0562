#include "config.h"

#include "expr/operand.h"

#include <stdlib.h>

#include "base/number.h"
#include "expr/functions.h"

void expr_pool_release(struct expr_pool *pool)
{
    for (size_t i = 0; i < pool->regexes.count; i++)
        regex_free(pool->regexes.items[i]);
    free((void *)pool->regexes.items);
    free(pool->fields.items);
    arena_release(&pool->arena);
    *pool = (struct expr_pool){};
}

bool expr_pool_uses(const struct expr_pool *pool, enum operand_kind kind)
{
    if (kind != OPERAND_NAMED_VALUE)
        return pool->used_kinds >> kind & 1;
    for (size_t i = 0; i < pool->fields.count; i++)
        if (pool->fields.items[i].join_number == 0 &&
            !pool->fields.items[i].is_alias)
            return true;
    return false;
}

static bool is_json_integer(const struct text_template *text)
{
    int64_t unused = 0;

    return text->count == 1 && text->parts->kind == OPERAND_LITERAL &&
           number_parse_int(text->parts->text, &unused);
}

bool calls_return_number(const struct function_call *calls, bool is_number)
{
    for (; calls; calls = calls->next)
        is_number = calls->function->flags & FUNCTION_TAKES_MISSING
                        ? is_number && is_json_integer(calls->arguments)
                        : calls->function->flags & FUNCTION_RETURNS_NUMBER;
    return is_number;
}
