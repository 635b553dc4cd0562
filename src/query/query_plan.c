#include "config.h"

#include "query/query_plan.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/quote.h"
#include "base/suggest.h"
#include "base/varint.h"
#include "expr/operand_parse.h"

/* The arguments of the clauses that occur once; `ptr` is null if one is absent.
 */
struct clauses {
    struct str grouped;
    struct str returned;
    struct str sorted;
    struct str limit;
    bool is_descending;
};

static int refuse_word(struct command_args args, size_t index,
                       struct error *err)
{
    static const char *const keywords[] = {
        "WHERE", "FIELD", "JOIN", "GROUPBY", "RETURN", "SORTBY", "LIMIT"};
    struct suggestion suggestion = {.typed = args.argv[index]};

    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (str_is(suggestion.typed, keywords[i]))
            return error_usage(err, "QUERY: %s needs an argument", keywords[i]);
        suggestion_offer(&suggestion, keywords[i]);
    }
    return error_usage(
        err,
        "QUERY: expected WHERE, FIELD, JOIN, GROUPBY, RETURN, SORTBY or LIMIT, "
        "not %s%s",
        quote(suggestion.typed).text,
        suggestion.best
            ? suggestion_text(&suggestion, "")
            : "; quote a condition or a list of columns as one argument");
}

static int add_join(struct query_plan *plan, struct command_args args,
                    size_t index, struct error *err)
{
    if (index + 3 >= args.argc || !str_is(args.argv[index + 2], "as") ||
        args.argv[index + 3].len == 0 ||
        str_contains(args.argv[index + 3], '.'))
        return error_usage(err, "QUERY: expected JOIN keytemplate AS alias, "
                                "with no dot in the alias");
    for (size_t i = 0; i < plan->aliases.count; i++)
        if (str_equal(plan->aliases.items[i], args.argv[index + 3]))
            return error_usage(err, "QUERY: two joins have the alias %s",
                               quote(args.argv[index + 3]).text);
    *VECTOR_PUSH(plan->joins) = (struct join){args.argv[index + 1]};
    *VECTOR_PUSH(plan->aliases) = args.argv[index + 3];
    return 0;
}

static struct str *find_clause(struct clauses *clauses, struct str keyword)
{
    if (str_is(keyword, "groupby"))
        return &clauses->grouped;
    if (str_is(keyword, "return"))
        return &clauses->returned;
    if (str_is(keyword, "sortby"))
        return &clauses->sorted;
    return str_is(keyword, "limit") ? &clauses->limit : nullptr;
}

static int split_clauses(struct query_plan *plan, struct command_args args,
                         struct clauses *clauses, struct error *err)
{
    for (size_t index = 2; index < args.argc;) {
        const int rc =
            selector_accept_clause(&plan->selector, args, &index, err);

        if (rc < 0)
            return -1;
        if (rc > 0)
            continue;
        if (str_is(args.argv[index], "join")) {
            if (add_join(plan, args, index, err) < 0)
                return -1;
            index += 4;
            continue;
        }

        struct str *clause = find_clause(clauses, args.argv[index]);
        if (!clause || index + 1 == args.argc)
            return refuse_word(args, index, err);
        if (clause->ptr)
            return error_usage(
                err, "QUERY: %s occurs twice; separate columns with commas",
                quote(args.argv[index]).text);
        *clause = args.argv[index + 1];
        index += 2;
        if (clause == &clauses->sorted && index < args.argc &&
            str_list_has("asc desc", args.argv[index]))
            clauses->is_descending = str_is(args.argv[index++], "desc");
    }
    return 0;
}

/* A join's template can use the joins before it. */
static int compile_joins(struct query_plan *plan, struct error *err)
{
    struct expr_scope scope = plan->selector.scope;

    for (scope.alias_count = 0; scope.alias_count < plan->joins.count;
         scope.alias_count++) {
        struct join *join = &plan->joins.items[scope.alias_count];

        if (template_compile(&join->key, join->key_source, scope,
                             &plan->selector.pool, err) < 0)
            return error_context(err, "JOIN");
    }
    return 0;
}

/* The column of `list` that has the same text as `column`, or whose name is its
 * head. */
static const struct column *find_referent(const struct column_list *list,
                                          const struct column *column,
                                          bool *is_whole)
{
    const struct column *found = nullptr;

    for (size_t i = 0; i < list->columns.count; i++) {
        const struct column *other = &list->columns.items[i];
        const bool has_name = column->aggregate == AGGREGATE_NONE &&
                              (str_equal(other->name, column->head) ||
                               (column->operand.kind == OPERAND_NAMED_VALUE &&
                                column->operand.join_number == 0 &&
                                str_equal(other->name, column->operand.text)));

        if (has_name || (!found && str_equal(other->source, column->source)))
            found = other;
        if (has_name)
            break;
    }
    *is_whole = found && str_equal(found->source, column->source);
    return found;
}

/* Appends `second` to a copy of `first`. */
static const struct function_call *
chain_calls(struct arena *arena, const struct function_call *first,
            const struct function_call *second)
{
    const struct function_call *result = second;

    for (const struct function_call **link = &result; first;
         first = first->next) {
        struct function_call *copy = arena_alloc(arena, sizeof *copy);

        *copy = *first;
        copy->next = second;
        *link = copy;
        link = &copy->next;
    }
    return result;
}

/* Makes a column that names one of `targets` compute the same. Returns whether
 * it does. */
static bool resolve_alias(struct query_plan *plan, struct column *column,
                          const struct column_list *targets)
{
    struct expr_pool *pool = &plan->selector.pool;
    bool is_whole = false;
    const struct column *target = find_referent(targets, column, &is_whole);

    if (!target)
        return false;

    const struct function_call *extra_calls =
        is_whole ? nullptr : column->operand.calls;
    if (column->operand.kind == OPERAND_NAMED_VALUE &&
        (!is_whole || !str_equal(column->operand.text, target->operand.text)))
        pool->fields.items[column->first_use].is_alias = true;
    column->operand = target->operand;
    column->operand.calls =
        chain_calls(&pool->arena, target->operand.calls, extra_calls);
    column->calls = chain_calls(&pool->arena, target->calls, extra_calls);
    column->slot = target->slot;
    column->aggregate = target->aggregate;
    return true;
}

/* Whether the functions need no value of a single key. */
static bool has_constant_arguments(const struct function_call *calls)
{
    for (; calls; calls = calls->next) {
        for (size_t i = 0; i < calls->argument_count; i++) {
            for (size_t j = 0; j < calls->arguments[i].count; j++) {
                const struct operand *part = &calls->arguments[i].parts[j];

                if ((part->kind != OPERAND_LITERAL &&
                     part->kind != OPERAND_MATCH) ||
                    !has_constant_arguments(part->calls))
                    return false;
            }
        }
    }
    return true;
}

static size_t add_aggregate(struct query_plan *plan,
                            const struct column *column)
{
    size_t index = 0;

    while (index < plan->aggregates.count &&
           !str_equal(plan->aggregates.items[index].head, column->head))
        index++;
    if (index == plan->aggregates.count)
        *VECTOR_PUSH(plan->aggregates) = *column;
    return plan->grouped.columns.count + index;
}

/* For RETURN and SORTBY. `earlier` holds the columns whose names they may use
 * first. */
static int resolve_outputs(struct query_plan *plan, struct column_list *list,
                           const struct column_list *earlier)
{
    for (size_t i = 0; i < list->columns.count; i++) {
        struct column *column = &list->columns.items[i];
        const bool is_alias = resolve_alias(plan, column, earlier) ||
                              resolve_alias(plan, column, &plan->grouped);

        if (!plan->has_groups)
            continue;
        if (!is_alias && column->aggregate == AGGREGATE_NONE)
            return scanner_fail(&list->scanner, column->head.ptr,
                                "expected an aggregate or a column of GROUPBY");
        if (!is_alias)
            column->slot = add_aggregate(plan, column);
        if (!has_constant_arguments(column->calls))
            return scanner_fail(&list->scanner, column->head.ptr,
                                "a function of an aggregate or a group takes "
                                "only constant arguments");
    }
    return 0;
}

static bool has_aggregate(const struct column_list *list)
{
    for (size_t i = 0; i < list->columns.count; i++)
        if (list->columns.items[i].aggregate != AGGREGATE_NONE)
            return true;
    return false;
}

/* GROUPBY may use a name that RETURN defines. */
static int resolve_groups(struct query_plan *plan)
{
    for (size_t i = 0; i < plan->grouped.columns.count; i++) {
        struct column *column = &plan->grouped.columns.items[i];
        bool is_whole = false;
        const struct column *target =
            find_referent(&plan->returned, column, &is_whole);

        if (target && !column->operand.calls &&
            target->aggregate == AGGREGATE_NONE) {
            resolve_alias(plan, column, &plan->returned);
            column->source = target->source;
        }
        if (column->aggregate != AGGREGATE_NONE)
            return scanner_fail(
                &plan->grouped.scanner, column->head.ptr,
                "expected a field; aggregates belong in RETURN");
        for (size_t j = 0; j < i; j++)
            if (str_equal(plan->grouped.columns.items[j].source,
                          column->source))
                return scanner_fail(&plan->grouped.scanner, column->head.ptr,
                                    "two columns group by %s; if a name after "
                                    "AS is also a field, choose another",
                                    quote(column->source).text);
        column->slot = i;
    }
    return 0;
}

static int build_header(struct query_plan *plan)
{
    const struct column *columns = plan->returned.columns.items;

    for (size_t i = 0; i < plan->returned.columns.count; i++) {
        for (size_t j = 0; j < i; j++)
            if (str_equal(columns[i].name, columns[j].name))
                return scanner_fail(
                    &plan->returned.scanner, columns[i].head.ptr,
                    "two columns are named %s; rename one with AS",
                    quote(columns[i].name).text);
        counted_put(&plan->header, columns[i].name);
    }
    return 0;
}

static int compile_columns(struct query_plan *plan,
                           const struct clauses *clauses, struct error *err)
{
    struct selector *selector = &plan->selector;
    struct column_list *const lists[] = {&plan->grouped, &plan->returned,
                                         &plan->sorted};
    const struct str texts[] = {clauses->grouped, clauses->returned,
                                clauses->sorted};

    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (texts[i].ptr && columns_parse(lists[i], texts[i], selector->scope,
                                          &selector->pool, err) < 0)
            return -1;
    for (size_t i = 0; i < plan->sorted.columns.count; i++)
        if (!plan->sorted.columns.items[i].has_direction)
            plan->sorted.columns.items[i].is_descending =
                clauses->is_descending;
    plan->has_groups = clauses->grouped.ptr || has_aggregate(&plan->returned) ||
                       has_aggregate(&plan->sorted);
    if (resolve_groups(plan) < 0)
        return -1;
    if (plan->has_groups && !clauses->returned.ptr) {
        for (size_t i = 0; i < plan->grouped.columns.count; i++)
            *VECTOR_PUSH(plan->returned.columns) =
                plan->grouped.columns.items[i];
        if (columns_parse(&plan->returned, STR("count()"), selector->scope,
                          &selector->pool, err) < 0)
            return -1;
    }
    return resolve_outputs(plan, &plan->returned, &plan->grouped) < 0 ||
                   resolve_outputs(plan, &plan->sorted, &plan->returned) < 0
               ? -1
               : build_header(plan);
}

static unsigned find_covered_types(const struct query_plan *plan)
{
    const struct expr_pool *pool = &plan->selector.pool;
    const bool uses_value = expr_pool_uses(pool, OPERAND_VALUE);
    const struct expr_pool *tested = &plan->selector.condition.pool;
    /* Default rows are for hashes, unless the condition asks for other types.
     */
    const bool lists_fields = plan->returned.columns.count == 0 &&
                              !uses_value &&
                              !expr_pool_uses(tested, OPERAND_VALUE) &&
                              !expr_pool_uses(tested, OPERAND_TYPE);
    const bool uses_fields = expr_pool_uses(pool, OPERAND_NAMED_VALUE) ||
                             plan->selector.field_glob || lists_fields;
    const unsigned types = (unsigned)uses_fields << TYPE_HASH |
                           (unsigned)uses_value << TYPE_STRING;

    return types ? types : ALL_TYPES;
}

int query_plan_compile(struct query_plan *plan, struct command_args args,
                       const struct selector_config *config, struct error *err)
{
    struct selector *selector = &plan->selector;
    struct clauses clauses = {};
    int64_t limit = INT64_MAX;

    *plan = (struct query_plan){.grouped.clause = "GROUPBY",
                                .returned.clause = "RETURN",
                                .sorted.clause = "SORTBY"};
    selector_init(selector, "QUERY", args.argv[1], config);
    if (split_clauses(plan, args, &clauses, err) < 0)
        return -1;
    if (clauses.limit.ptr &&
        (!number_parse_int(clauses.limit, &limit) || limit < 0))
        return error_usage(err, "QUERY: LIMIT needs a count of rows, not %s",
                           quote(clauses.limit).text);
    plan->limit = (uint64_t)limit;
    selector->scope.aliases = plan->aliases.items;
    selector->scope.alias_count = plan->aliases.count;
    if (selector_compile(selector, err) < 0 || compile_joins(plan, err) < 0 ||
        compile_columns(plan, &clauses, err) < 0)
        return -1;
    selector->covered_types = find_covered_types(plan);
    selector_finish(selector, false);
    return 0;
}

void query_plan_release(struct query_plan *plan)
{
    selector_release(&plan->selector);
    free(plan->joins.items);
    free(plan->aliases.items);
    free(plan->grouped.columns.items);
    free(plan->returned.columns.items);
    free(plan->sorted.columns.items);
    free(plan->aggregates.items);
    buf_release(&plan->header);
}
