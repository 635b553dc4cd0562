#include "config.h"

#include "query/columns.h"

#include "expr/operand_parse.h"

/* clang-format off */
const struct aggregate_spec aggregate_table[AGGREGATE_KIND_COUNT] = {
    [AGGREGATE_COUNT] = {"count", "([operand])", "Count the rows, or the values that are present"},
    {"count_distinct", "(operand)", "Count the distinct values"},
    {"sum", "(operand)", "Add the numbers, exactly"},
    {"avg", "(operand)", "Compute the mean, to 17 significant digits"},
    {"min", "(operand)", "Find the least number or, if there is none, text"},
    {"max", "(operand)", "Find the greatest number or, if there is none, text"},
    {"median", "(operand)", "Compute the quantile 0.5"},
    {"quantile", "(operand,q)", "Interpolate the quantile q, from 0 to 1"},
};
/* clang-format on */

/* Consumes the name and the parenthesis, if they are an aggregate's. */
static enum aggregate_kind accept_aggregate(struct scanner *scanner)
{
    const struct str name = scanner_peek_identifier(scanner);

    for (enum aggregate_kind kind = AGGREGATE_COUNT;
         kind < AGGREGATE_KIND_COUNT; kind++) {
        if (str_is(name, aggregate_table[kind].name) && *str_end(name) == '(') {
            scanner->pos += name.len + 1;
            return kind;
        }
    }
    return AGGREGATE_NONE;
}

static int parse_quantile(struct scanner *scanner, struct column *column)
{
    struct token token;

    if (!scanner_accept_byte(scanner, ','))
        return scanner_fail(scanner, scanner->pos,
                            "expected quantile(operand,q)");
    if (token_parse(scanner, TOKEN_ARGUMENT_NAME, &token) < 0)
        return -1;
    if (!decimal_parse(token.source, &column->quantile) ||
        decimal_has_overflowed(column->quantile) ||
        column->quantile.coefficient < 0 ||
        decimal_compare(column->quantile, (struct decimal){1}) > 0)
        return scanner_fail(scanner, token.source.ptr,
                            "expected a quantile from 0 to 1");
    return 0;
}

static int parse_aggregate(struct scanner *scanner, struct column *column)
{
    const struct aggregate_spec *spec = &aggregate_table[column->aggregate];
    struct token name = {STR("")};

    scanner_skip_space(scanner);
    column->operand.text = STR("");
    column->quantile = (struct decimal){5, 1};

    const bool counts_rows =
        column->aggregate == AGGREGATE_COUNT &&
        (*scanner->pos == ')' || scanner_accept_byte(scanner, '*'));
    if ((!counts_rows && operand_parse(scanner, TOKEN_COLUMN_NAME,
                                       &column->operand, &name) < 0) ||
        (column->aggregate == AGGREGATE_QUANTILE &&
         parse_quantile(scanner, column) < 0))
        return -1;
    if (str_is(str_head(column->operand.text, strlen("distinct ")),
               "distinct "))
        return scanner_fail(scanner, name.source.ptr,
                            "expected count_distinct(operand)");
    if (!scanner_accept_byte(scanner, ')'))
        return scanner_fail(scanner, scanner->pos, "expected %s%s", spec->name,
                            spec->syntax);
    column->head.len = (size_t)(scanner->pos - column->head.ptr);
    return calls_parse(scanner, &column->calls);
}

static int parse_column(struct scanner *scanner, struct column *column,
                        bool is_sorted)
{
    struct token name = {STR("")};

    scanner_skip_space(scanner);
    *column = (struct column){.head.ptr = scanner->pos,
                              .first_use = scanner->pool->fields.count};
    column->aggregate = accept_aggregate(scanner);
    if (column->aggregate != AGGREGATE_NONE
            ? parse_aggregate(scanner, column) < 0
            : operand_parse(scanner, TOKEN_COLUMN_NAME, &column->operand,
                            &name) < 0)
        return -1;
    if (column->aggregate == AGGREGATE_NONE)
        column->head = name.source;
    if (str_equal(column->head, STR("*")))
        return scanner_fail(
            scanner, column->head.ptr,
            "expected a field name; omit RETURN to get all fields");
    column->source = str_between(column->head.ptr, scanner->pos);

    /* A quoted field is named without its quotes. */
    const bool is_plain_field = column->aggregate == AGGREGATE_NONE &&
                                name.is_quoted && !column->operand.calls;
    column->name = is_plain_field ? column->operand.text : column->source;
    if (scanner_accept_keyword_nocase(scanner, STR("as"))) {
        if (token_parse(scanner, TOKEN_COLUMN_NAME, &name) < 0)
            return -1;
        if (name.source.len == 0)
            return scanner_fail(scanner, scanner->pos,
                                "expected a name after AS");
        column->name = name.text.parts->text;
    }
    column->is_descending =
        is_sorted && scanner_accept_keyword_nocase(scanner, STR("desc"));
    column->has_direction =
        column->is_descending ||
        (is_sorted && scanner_accept_keyword_nocase(scanner, STR("asc")));
    return 0;
}

int columns_parse(struct column_list *list, struct str text,
                  struct expr_scope scope, struct expr_pool *pool,
                  struct error *err)
{
    struct scanner *scanner = &list->scanner;
    const bool is_sorted = strcmp(list->clause, "SORTBY") == 0;

    *scanner = scanner_create(list->clause, text, scope, pool, err);
    do {
        if (parse_column(scanner, VECTOR_PUSH(list->columns), is_sorted) < 0)
            return -1;
    } while (scanner_accept_byte(scanner, ','));
    return scanner_skip_space(scanner)
               ? 0
               : scanner_fail(scanner, scanner->pos, "expected a comma, |, %s",
                              is_sorted ? "AS or DESC" : "or AS");
}
