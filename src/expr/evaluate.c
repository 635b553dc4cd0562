#include "config.h"

#include "expr/evaluate.h"

#include "base/number.h"
#include "base/utf8.h"
#include "expr/functions.h"
#include "expr/json_member.h"

void evaluator_release(struct evaluator *evaluator)
{
    arena_release(&evaluator->arena);
    buf_release(&evaluator->scratch);
    regex_free_matcher(evaluator->matcher);
    evaluator->matcher = nullptr;
}

bool evaluator_fail_limit(struct evaluator *evaluator, const char *limit_text)
{
    error_describe(&evaluator->error, ERROR_MALFORMED,
                   "the result of an expression exceeds %s", limit_text);
    evaluator->has_failed = true;
    return false;
}

int evaluator_check(const struct evaluator *evaluator, struct error *err)
{
    if (!evaluator->has_failed)
        return 0;
    *err = evaluator->error;
    return -1;
}

struct str evaluator_pop_result(struct evaluator *evaluator, size_t start)
{
    const struct str result = arena_copy(
        &evaluator->arena, str_after(buf_str(&evaluator->scratch), start));

    evaluator->scratch.len = start;
    return result;
}

bool evaluator_find_field(struct evaluator *evaluator,
                          const struct record_view *view, struct str name,
                          struct str *value)
{
    struct value_room *room = arena_alloc(&evaluator->arena, sizeof *room);

    if (view->find(view, name, value, room))
        return true;
    for (size_t length = name.len; length-- > 0;)
        if (name.ptr[length] == '.' &&
            view->find(view, str_head(name, length), value, room) &&
            json_find_member(&evaluator->arena, str_after(name, length + 1),
                             value))
            return true;
    return false;
}

static struct str format_integer(struct evaluator *evaluator, int64_t number)
{
    return number_to_str(number,
                         arena_alloc(&evaluator->arena, NUMBER_INT_SIZE));
}

int64_t operand_get_expiry(const struct operand *operand,
                           const struct expr_context *context)
{
    if (operand->kind == OPERAND_FIELD_TTL)
        return context->field_expire_at_ms;
    return operand->join_number > 0
               ? context->joined[operand->join_number - 1].expire_at_ms
               : context->view->expire_at_ms;
}

/* Returns false if the key's type has no such operand. `*value` starts missing.
 */
static bool get_source_value(const struct operand *operand,
                             const struct expr_context *context,
                             const struct record_view *view, struct str *value)
{
    struct evaluator *evaluator = context->evaluator;

    switch (operand->kind) {
    case OPERAND_LITERAL:
        *value = operand->text;
        break;
    case OPERAND_NAMED_VALUE:
        if (view->type == TYPE_HASH &&
            !evaluator_find_field(evaluator, view, operand->text, value))
            *value = (struct str){};
        return view->type == TYPE_HASH;
    case OPERAND_CAPTURE:
        *value = context->captures[operand->index];
        break;
    case OPERAND_MATCH:
        *value = context->groups[operand->index];
        break;
    case OPERAND_KEY:
        *value = view->key;
        break;
    case OPERAND_TYPE:
        *value = str_from(type_name(view->type));
        break;
    case OPERAND_VALUE:
        if (!context->field.ptr && view->type != TYPE_STRING)
            return false;
        *value = context->field.ptr ? context->value : view->string;
        if (operand->text.len > 0 &&
            !json_find_member(&evaluator->arena, operand->text, value))
            *value = (struct str){};
        break;
    case OPERAND_FIELD:
        *value = context->field;
        break;
    case OPERAND_DB:
        *value = format_integer(evaluator, view->db);
        break;
    case OPERAND_LENGTH:
        *value = format_integer(evaluator, (int64_t)view->field_count);
        return view->type == TYPE_HASH || type_is_collection(view->type);
    case OPERAND_FIELD_TTL:
    case OPERAND_TTL:
        /* Whole seconds, rounded as by TTL. */
        if (operand_get_expiry(operand, context) != NO_EXPIRY)
            *value = format_integer(evaluator,
                                    (operand_get_expiry(operand, context) -
                                     context->clock_ms + 500) /
                                        1000);
        break;
    }
    return true;
}

static bool apply_call(const struct function_call *call,
                       const struct expr_context *context, struct str *value)
{
    struct function_input input = {call, context, context->evaluator};

    if (!value->ptr && !(call->function->flags & FUNCTION_TAKES_MISSING))
        return false;
    for (size_t i = 0; i < MAX_ARGUMENT_COUNT && call->arguments[i].parts;
         i++) {
        input.arguments[i] = template_evaluate(&call->arguments[i], context);
        if (!input.arguments[i].ptr &&
            !(call->function->flags & FUNCTION_TAKES_MISSING))
            return false;
    }
    return call->function->apply(&input, value) &&
           (value->len <= STR_LIMIT ||
            evaluator_fail_limit(context->evaluator, STR_LIMIT_TEXT));
}

struct str calls_apply(const struct function_call *calls,
                       const struct expr_context *context, struct str value)
{
    for (; calls; calls = calls->next)
        if (!apply_call(calls, context, &value))
            value = (struct str){};
    return value;
}

enum truth operand_evaluate(const struct operand *operand,
                            const struct expr_context *context,
                            struct str *value)
{
    const struct record_view *view =
        operand->join_number > 0 ? &context->joined[operand->join_number - 1]
                                 : context->view;

    *value = (struct str){};
    if ((operand->join_number == 0 || view->item) &&
        !get_source_value(operand, context, view, value))
        return TRUTH_INAPPLICABLE;
    if (operand->calls)
        *value = calls_apply(operand->calls, context, *value);
    return value->ptr ? TRUTH_TRUE : TRUTH_FALSE;
}

bool template_expand(const struct text_template *compiled,
                     const struct expr_context *context, struct buf *out)
{
    const size_t start = out->len;

    for (size_t i = 0; i < compiled->count; i++) {
        struct str value = compiled->parts[i].text;

        if (compiled->parts[i].kind != OPERAND_LITERAL &&
            operand_evaluate(&compiled->parts[i], context, &value) !=
                TRUTH_TRUE)
            return false;
        if (out->len - start + value.len > STR_LIMIT)
            return evaluator_fail_limit(context->evaluator, STR_LIMIT_TEXT);
        buf_put(out, value);
    }
    return true;
}

struct str template_evaluate(const struct text_template *compiled,
                             const struct expr_context *context)
{
    if (template_is_only(compiled, OPERAND_LITERAL))
        return compiled->parts->text;

    const size_t start = context->evaluator->scratch.len;
    const bool is_present =
        template_expand(compiled, context, &context->evaluator->scratch);
    const struct str result = evaluator_pop_result(context->evaluator, start);
    return is_present ? result : (struct str){};
}

int64_t template_replace_matches(const struct text_template *compiled,
                                 const struct regex *regex,
                                 const struct expr_context *context,
                                 struct str *text)
{
    struct evaluator *evaluator = context->evaluator;
    struct buf *out = &evaluator->scratch;
    const size_t start = out->len;
    const char *copied_end = text->ptr;
    struct str groups[REGEX_GROUP_COUNT];
    int64_t count = 0;

    for (size_t offset = 0; offset <= text->len && count >= 0;) {
        const int rc = regex_find(regex, &evaluator->matcher, *text, offset,
                                  groups, &evaluator->error);

        if (rc <= 0) {
            evaluator->has_failed |= rc < 0;
            count = rc < 0 ? -1 : count;
            break;
        }

        /* As in sed, an empty match right after another does not count. */
        if (groups->len > 0 || count == 0 || groups->ptr > copied_end) {
            struct expr_context inner = *context;

            inner.groups = groups;
            buf_put(out, str_between(copied_end, groups->ptr));
            copied_end = str_end(*groups);
            count = template_expand(compiled, &inner, out) &&
                            (out->len - start <= STR_LIMIT ||
                             evaluator_fail_limit(evaluator, STR_LIMIT_TEXT))
                        ? count + 1
                        : -1;
        }
        offset = (size_t)(str_end(*groups) - text->ptr);
        if (groups->len == 0)
            offset += offset < text->len
                          ? utf8_get_step(str_after(*text, offset))
                          : 1;
    }
    if (count > 0) {
        buf_put(out, str_between(copied_end, str_end(*text)));
        *text = evaluator_pop_result(evaluator, start);
    }
    out->len = start;
    return count;
}
