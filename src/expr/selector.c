#include "config.h"

#include "expr/selector.h"

#include <stdlib.h>

#include "base/quote.h"

void selector_init(struct selector *selector, const char *title,
                   struct str key_glob, const struct selector_config *config)
{
    *selector =
        (struct selector){title,
                          *config,
                          key_glob,
                          .scope = {.has_key = true, .secret = config->secret},
                          .covered_types = ALL_TYPES,
                          .key_star_count = glob_count_stars(key_glob)};
}

void selector_release(struct selector *selector)
{
    free(selector->clauses.items);
    free(selector->captures);
    condition_release(&selector->condition);
    expr_pool_release(&selector->pool);
    evaluator_release(&selector->evaluator);
    field_match_release(&selector->match);
}

int selector_accept_clause(struct selector *selector, struct command_args args,
                           size_t *index, struct error *err)
{
    if (*index + 1 >= args.argc)
        return 0;

    const struct str keyword = args.argv[*index];
    if (str_is(keyword, "and") || str_is(keyword, "or"))
        return error_usage(err,
                           "%s: a condition is one argument; quote all of it, "
                           "as in WHERE 'a=1 AND b=2'",
                           selector->title);
    if (str_is(keyword, "where"))
        *VECTOR_PUSH(selector->clauses) = args.argv[*index + 1];
    else if (!str_is(keyword, "field"))
        return 0;
    else if (selector->field_glob)
        return error_usage(err, "%s takes only one FIELD clause",
                           selector->title);
    else
        selector->field_glob = &args.argv[*index + 1];
    *index += 2;
    return 1;
}

int selector_compile(struct selector *selector, struct error *err)
{
    struct expr_scope *scope = &selector->scope;

    scope->has_field = selector->field_glob != nullptr;
    scope->capture_count =
        selector->key_star_count +
        (scope->has_field ? glob_count_stars(*selector->field_glob) : 0);
    selector->captures =
        alloc_zeroed(scope->capture_count, sizeof *selector->captures);
    for (size_t i = 0; i < selector->clauses.count; i++)
        if (condition_add_clause(&selector->condition,
                                 selector->clauses.items[i], *scope, err) < 0)
            return error_context(err, "WHERE");
    return 0;
}

void selector_finish(struct selector *selector, bool is_write)
{
    const struct expr_pool *tested = &selector->condition.pool;
    const bool is_required = is_write && selector->config.requires_matches;
    const bool tests_captures = expr_pool_uses(tested, OPERAND_CAPTURE);

    selector->uses_captures =
        tests_captures || expr_pool_uses(&selector->pool, OPERAND_CAPTURE);
    selector->defers_condition =
        selector->scope.alias_count > 0 ||
        (selector->field_glob &&
         (tests_captures || expr_pool_uses(tested, OPERAND_FIELD) ||
          expr_pool_uses(tested, OPERAND_FIELD_TTL) ||
          expr_pool_uses(tested, OPERAND_VALUE)));
    selector->match.requires_key = is_required;
    if (selector->field_glob) {
        selector->covered_types &= 1U << TYPE_HASH;
        field_match_expect(&selector->match, *selector->field_glob, LOOKUP_GLOB,
                           is_required);
    }
    field_match_expect_uses(&selector->match, tested, 0, false);
    field_match_expect_uses(&selector->match, &selector->pool, 0, is_required);
}

int selector_locate_error(const struct selector *selector, uint32_t db,
                          struct str key, struct error *err)
{
    if (!selector->evaluator.has_failed)
        return -1;
    *err = selector->evaluator.error;
    return key_locate_error(err, selector->title, db, key);
}

struct expr_context selector_enter_key(struct selector *selector,
                                       const struct record_view *view,
                                       int64_t clock_ms)
{
    if (selector->uses_captures)
        glob_capture(selector->key_glob, view->key, selector->captures);
    return (struct expr_context){&selector->evaluator, view, clock_ms,
                                 selector->captures};
}

int selector_select(struct selector *selector, struct record *record,
                    const struct record_view *view, int64_t clock_ms,
                    struct error *err)
{
    struct record_view record_view;

    if (!selector_covers(selector, record))
        return 0;
    if (field_match_add_record(&selector->match, record, err) < 0)
        return -1;
    if (condition_is_empty(&selector->condition) || selector->defers_condition)
        return 1;
    if (!view) {
        if (record_decode(record, err) < 0)
            return -1;
        record_view = record_get_view(record);
        view = &record_view;
    }

    const struct expr_context context =
        selector_enter_key(selector, view, clock_ms);
    return condition_evaluate(&selector->condition, &context, err);
}

bool selector_enter_field(struct selector *selector,
                          struct expr_context *context,
                          const struct field *field)
{
    context->field = field->name;
    context->value = field->value;
    context->field_expire_at_ms = field->expire_at_ms;
    return selector->uses_captures
               ? glob_capture(*selector->field_glob, field->name,
                              selector->captures + selector->key_star_count)
               : glob_match(*selector->field_glob, field->name);
}

int selector_test_deferred(const struct selector *selector,
                           const struct expr_context *context,
                           struct error *err)
{
    evaluator_reset(context->evaluator);
    return selector->defers_condition
               ? condition_evaluate(&selector->condition, context, err)
               : 1;
}

const char *selector_get_noun(const struct selector *selector)
{
    const unsigned types = selector->covered_types;

    return types & (types - 1)
               ? "key"
               : type_name((enum value_type)__builtin_ctz(types));
}

int selector_check_matched(const struct selector *selector, notice_fn *notice,
                           struct error *err)
{
    struct buf subject = {};

    if (field_match_check(&selector->match, selector->title, selector->key_glob,
                          selector_get_noun(selector), err) < 0)
        return -1;
    buf_printf(&subject, "%s: no hash that matches %s", selector->title,
               quote(selector->key_glob).text);
    field_match_report(&selector->match, buf_text(&subject), notice);
    buf_release(&subject);
    return 0;
}
