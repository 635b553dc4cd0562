#include "config.h"

#include "expr/comparison_parse.h"

#include "expr/operand_parse.h"

#define OPERATOR_LIST "the operators are = != ~ !~ =~ < <= > >="

static const struct operator_spec {
    struct str spelling;
    enum comparison_kind kind; /* COMPARE_EXPANSION if the text decides */
    unsigned char accepted;
} operators[] = {
    {STR_INIT("=~"), COMPARE_REGEX, ORDER_EQUAL},
    {STR_INIT("!="), COMPARE_BYTES, ORDER_UNEQUAL},
    {STR_INIT("!~"), COMPARE_GLOB, ORDER_UNEQUAL},
    {STR_INIT("<="), COMPARE_EXPANSION, ORDER_LESS | ORDER_EQUAL},
    {STR_INIT(">="), COMPARE_EXPANSION, ORDER_GREATER | ORDER_EQUAL},
    {STR_INIT("="), COMPARE_BYTES, ORDER_EQUAL},
    {STR_INIT("~"), COMPARE_GLOB, ORDER_EQUAL},
    {STR_INIT("<"), COMPARE_EXPANSION, ORDER_LESS},
    {STR_INIT(">"), COMPARE_EXPANSION, ORDER_GREATER},
};

/* Without an operator, `city IN (a, b)` would pass for one field name. */
static int check_not_sql(const struct scanner *scanner, struct str name)
{
    static const char *const keywords[] = {"in", "is", "like", "between"};

    for (str_cut(&name, ' '); name.len > 0;) {
        const struct str word = str_cut(&name, ' ');

        for (size_t i = 0; name.len > 0 && i < COUNT_OF(keywords); i++)
            if (str_is(word, keywords[i]))
                return scanner_fail(scanner, word.ptr,
                                    OPERATOR_LIST
                                    "; if "
                                    "this is a field name, quote it");
    }
    return 0;
}

static int parse_operand(struct scanner *scanner, struct comparison *comparison)
{
    struct token token;
    if (operand_parse(scanner, TOKEN_NAME, &comparison->operand, &token) < 0)
        return -1;
    scanner_skip_space(scanner);
    return token.is_quoted || byte_in(*scanner->pos, OPERATOR_BYTES)
               ? 0
               : check_not_sql(scanner, token.source);
}

static int parse_operator(struct scanner *scanner,
                          struct comparison *comparison)
{
    const struct str rest = str_between(scanner->pos, str_end(scanner->source));

    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (!str_starts_with(rest, operators[i].spelling))
            continue;
        comparison->kind = operators[i].kind;
        comparison->accepted = operators[i].accepted;
        scanner->pos += operators[i].spelling.len;
        if (!byte_in(*scanner->pos, OPERATOR_BYTES))
            return 0;
        return scanner_fail(scanner, rest.ptr,
                            OPERATOR_LIST
                            "; if the "
                            "value starts with one of these signs, quote it");
    }
    return scanner_fail(scanner, rest.ptr,
                        "expected != or !~; write \\! for a ! in a name");
}

static bool is_type_name(struct str text)
{
    for (enum value_type type = TYPE_HASH; type < TYPE_COUNT; type++)
        if (str_equal(text, str_from(type_name(type))))
            return true;
    return false;
}

/* Sets `kind` and `quantity`. Returns why `text` is invalid, or null. */
static const char *resolve_literal(struct comparison *comparison,
                                   struct str text)
{
    const enum operand_kind operand = comparison->operand.calls
                                          ? OPERAND_NAMED_VALUE
                                          : comparison->operand.kind;

    if (comparison->kind != COMPARE_EXPANSION)
        return operand == OPERAND_TYPE && comparison->kind == COMPARE_BYTES &&
                       !is_type_name(text)
                   ? "expected hash, string, list, set, zset, stream, array or "
                     "module"
                   : nullptr;
    if (text.len == 0)
        return "expected a value to compare with";

    const bool is_quantity = comparison_parse_quantity(text, &comparison->kind,
                                                       &comparison->quantity);

    if (operand >= OPERAND_FIELD_TTL)
        return is_quantity && comparison->kind != COMPARE_TIMES &&
                       comparison->quantity >= 0
                   ? nullptr
                   : "expected a number of seconds or a duration such as 1h; "
                     "!_ttl selects keys without a TTL";
    if (operand >= OPERAND_DB)
        return comparison->kind == COMPARE_NUMBERS ? nullptr
                                                   : "expected a number";
    return is_quantity ? nullptr
                       : "expected a number, a duration or a date such as "
                         "2026-01-31; to compare bytes, quote the text";
}

int comparison_parse(struct scanner *scanner, struct comparison *comparison)
{
    struct token token;

    if (parse_operand(scanner, comparison) < 0)
        return -1;
    if (!byte_in(*scanner->pos, OPERATOR_BYTES))
        return 0;
    if (parse_operator(scanner, comparison) < 0)
        return -1;

    if (comparison->kind == COMPARE_REGEX) {
        if (token_parse(scanner, TOKEN_REGEX, &token) == 0)
            comparison->regex = token_compile_regex(scanner, &token);
        return comparison->regex ? 0 : -1;
    }

    const bool is_glob = comparison->kind == COMPARE_GLOB;
    if (token_parse(scanner, is_glob ? TOKEN_GLOB : TOKEN_TEXT, &token) < 0)
        return -1;
    comparison->text = token.text;
    if (!is_glob && operand_is_number(&comparison->operand))
        comparison->kind = COMPARE_EXPANSION;
    else if (!is_glob && token.is_quoted)
        comparison->kind = COMPARE_BYTES;

    const char *cause =
        template_is_only(&token.text, OPERAND_LITERAL)
            ? resolve_literal(comparison, token.text.parts->text)
            : nullptr;
    return cause ? scanner_fail(scanner, token.source.ptr, "%s", cause) : 0;
}
