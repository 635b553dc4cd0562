#include "config.h"

#include "expr/operand_parse.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/decimal.h"
#include "base/number.h"
#include "base/quote.h"
#include "base/suggest.h"
#include "expr/functions.h"

#define BRACE_HINT "; write {(} for a plain {"

struct template_builder {
    VECTOR(struct operand) parts;
    struct buf literal;
};

static void flush_literal(struct template_builder *builder, struct arena *arena)
{
    *VECTOR_PUSH(builder->parts) = (struct operand){
        OPERAND_LITERAL, .text = arena_copy(arena, buf_str(&builder->literal))};
    builder->literal.len = 0;
}

/* Releases the builder. */
static struct text_template finish_template(struct template_builder *builder,
                                            struct arena *arena)
{
    if (builder->literal.len > 0 || builder->parts.count == 0)
        flush_literal(builder, arena);

    const size_t size = builder->parts.count * sizeof(struct operand);
    const struct operand *parts =
        memcpy(arena_alloc(arena, size), builder->parts.items, size);
    free(builder->parts.items);
    buf_release(&builder->literal);
    return (struct text_template){parts, builder->parts.count};
}

/* Parses the functions that follow an operand, and notes what it uses. */
static int finish_operand(struct scanner *scanner, struct operand *operand)
{
    struct expr_pool *pool = scanner->pool;
    const size_t use_index = pool->fields.count;

    if (operand->join_number == 0)
        pool->used_kinds |= 1U << operand->kind;
    if (operand->kind == OPERAND_NAMED_VALUE)
        *VECTOR_PUSH(pool->fields) =
            (struct field_use){operand->text, operand->join_number};
    if (calls_parse(scanner, &operand->calls) < 0)
        return -1;
    for (const struct function_call *call = operand->calls; call;
         call = call->next)
        if (operand->kind == OPERAND_NAMED_VALUE &&
            call->function->flags & FUNCTION_TAKES_MISSING)
            pool->fields.items[use_index].has_default = true;
    return 0;
}

/* Parses `prefix` or `prefixN`. */
static bool parse_numbered(struct str name, struct str prefix, int64_t *number)
{
    return str_starts_with(name, prefix) &&
           (name.len == prefix.len ||
            number_parse_int(str_after(name, prefix.len), number));
}

/* The result is a literal if `name` is no placeholder. */
static struct operand find_placeholder(struct str name, struct expr_scope scope)
{
    int64_t capture_number = 1;
    int64_t group_number = 0;

    if (parse_numbered(name, STR("*"), &capture_number))
        return (struct operand){OPERAND_CAPTURE,
                                .index = (size_t)capture_number - 1};
    if (scope.group_count > 0 &&
        parse_numbered(name, STR("match"), &group_number))
        return (struct operand){OPERAND_MATCH, .index = (size_t)group_number};
    if (str_equal(name, STR("key")))
        return (struct operand){OPERAND_KEY};
    if (str_equal(name, STR("field")))
        return (struct operand){OPERAND_FIELD};
    if (str_starts_with(name, STR("value.")))
        return (struct operand){OPERAND_VALUE,
                                .text = str_after(name, STR("value.").len)};
    return (struct operand){str_equal(name, STR("value")) ? OPERAND_VALUE
                                                          : OPERAND_LITERAL};
}

/* Returns why `operand` is invalid in `scope`, or null. */
static const char *check_scope(const struct operand *operand,
                               struct expr_scope scope)
{
    if (operand->kind == OPERAND_MATCH)
        return operand->index >= scope.group_count ||
                       operand->index >= REGEX_GROUP_COUNT
                   ? "the regular expression has no such group; the limit is 9"
                   : nullptr;
    if (!scope.has_key && operand->kind != OPERAND_NAMED_VALUE)
        return "only {.name} has a meaning here" BRACE_HINT;
    if ((operand->kind == OPERAND_FIELD ||
         operand->kind == OPERAND_FIELD_TTL) &&
        !scope.has_field)
        return "{field}, _field and _field_ttl need a FIELD clause";
    return operand->kind == OPERAND_CAPTURE &&
                   operand->index >= scope.capture_count
               ? "the patterns have no such *"
               : nullptr;
}

/* At a brace. Leaves `operand` a literal, with the text that it stands for, if
 * it is one. */
static int parse_placeholder(struct scanner *scanner, struct operand *operand)
{
    const char *brace = scanner->pos++;
    struct str rest = scanner_get_rest(scanner);
    const struct str body = str_cut(&rest, '}');
    const bool is_closed = str_end(body) < str_end(scanner->source);
    const struct str identifier = scanner_peek_identifier(scanner);
    struct str functions = body;
    struct str name = str_cut(&functions, '|');
    struct token token;

    *operand = find_placeholder(name.len < body.len ? str_trim(name) : name,
                                scanner->scope);
    if (*scanner->pos == '.') {
        if (!is_closed || name.len == 1)
            return scanner_fail(
                scanner, brace,
                "expected a field name and } after {." BRACE_HINT);
        scanner->pos++;
        if (operand_parse(scanner, TOKEN_PLACEHOLDER_NAME, operand, &token) < 0)
            return -1;
    } else if (is_closed && identifier.len > 0 && *str_end(identifier) == '(' &&
               str_ends_with(body, STR(")"))) {
        return scanner_fail(
            scanner, brace,
            "a function follows its operand, as in {.email|sha256}" BRACE_HINT);
    } else if (is_closed && operand->kind == OPERAND_LITERAL &&
               str_equal(identifier, name) &&
               function_find(
                   str_head(functions, strcspn(functions.ptr, "(|}")))) {
        return scanner_fail(
            scanner, brace,
            "a field starts with a dot, as in {.%.*s}" BRACE_HINT,
            (int)body.len, body.ptr);
    } else if (!is_closed || operand->kind == OPERAND_LITERAL) {
        *operand = (struct operand){OPERAND_LITERAL, .text = {brace, 1}};
        scanner->pos += is_closed && str_equal(body, STR("(")) ? 2 : 0;
        return 0;
    } else if (check_scope(operand, scanner->scope)) {
        return scanner_fail(scanner, brace, "%s",
                            check_scope(operand, scanner->scope));
    } else {
        scanner->pos += name.len;
        if (finish_operand(scanner, operand) < 0)
            return -1;
    }
    return scanner_accept_byte(scanner, '}')
               ? 0
               : scanner_fail(scanner, scanner->pos, "expected | or }");
}

static int add_placeholder(struct scanner *scanner,
                           struct template_builder *builder)
{
    struct operand operand;

    if (parse_placeholder(scanner, &operand) < 0)
        return -1;
    if (operand.kind == OPERAND_LITERAL) {
        buf_put(&builder->literal, operand.text);
        return 0;
    }
    if (builder->literal.len > 0)
        flush_literal(builder, &scanner->pool->arena);
    *VECTOR_PUSH(builder->parts) = operand;
    return 0;
}

/* Consumes one byte, one escape or one placeholder. */
static int read_element(struct scanner *scanner, enum token_role role,
                        struct template_builder *builder)
{
    const struct str rest = scanner_get_rest(scanner);
    const bool is_escape = *rest.ptr == '\\' && rest.len > 1;
    const bool keeps_backslash = role == TOKEN_GLOB || role == TOKEN_REGEX ||
                                 role == TOKEN_ARGUMENT_REGEX;

    if (*rest.ptr == '{' && (role == TOKEN_TEXT || role == TOKEN_GLOB ||
                             role == TOKEN_ARGUMENT_TEXT))
        return add_placeholder(scanner, builder);
    buf_put(&builder->literal, str_after(str_head(rest, 1 + is_escape),
                                         is_escape && !keeps_backslash));
    scanner->pos += 1 + is_escape;
    return 0;
}

static int read_quoted(struct scanner *scanner, enum token_role role,
                       struct template_builder *builder)
{
    const char *opening = scanner->pos++;

    while (*scanner->pos != *opening) {
        if (scanner->pos == str_end(scanner->source))
            return scanner_fail(scanner, opening, "the quote is not closed");
        if (read_element(scanner, role, builder) < 0)
            return -1;
    }
    scanner->pos++;
    return 0;
}

static int read_bare(struct scanner *scanner, enum token_role role,
                     struct template_builder *builder)
{
    const char *start = scanner->pos;

    for (size_t depth = 0; !scanner_is_at_bare_end(scanner, role, depth);) {
        depth += *scanner->pos == '(';
        depth -= *scanner->pos == ')';
        if (scanner_check_bare_syntax(scanner, role, start) < 0 ||
            read_element(scanner, role, builder) < 0)
            return -1;
    }
    return 0;
}

int token_parse(struct scanner *scanner, enum token_role role,
                struct token *token)
{
    struct template_builder builder = {};

    /* In `name= AND ...` the space ends an empty text. */
    if (role != TOKEN_PLACEHOLDER_NAME &&
        !scanner_is_at_bare_end(scanner, role, 0))
        scanner_skip_space(scanner);

    const char *start = scanner->pos;
    token->is_quoted = role != TOKEN_PLACEHOLDER_NAME && byte_in(*start, "\"'");

    const int rc =
        (token->is_quoted ? read_quoted : read_bare)(scanner, role, &builder);
    token->text = finish_template(&builder, &scanner->pool->arena);
    token->source = str_between(start, scanner->pos);
    return rc;
}

const struct regex *token_compile_regex(const struct scanner *scanner,
                                        const struct token *token)
{
    const struct str pattern = token->text.parts->text;
    struct error cause;
    size_t offset = 0;

    if (pattern.len == 0) {
        scanner_fail(scanner, token->source.ptr,
                     "expected a regular expression");
        return nullptr;
    }

    struct regex *regex = regex_compile(pattern, &offset, &cause);
    if (regex)
        *VECTOR_PUSH(scanner->pool->regexes) = regex;
    else
        scanner_fail(scanner, token->source.ptr + token->is_quoted + offset,
                     "%s", cause.text);
    return regex;
}

const struct regex *regex_compile_argument(struct str text,
                                           struct expr_pool *pool,
                                           struct error *err)
{
    const struct scanner scanner =
        scanner_create("pattern", text, (struct expr_scope){}, pool, err);
    const struct operand pattern = {OPERAND_LITERAL, .text = text};

    return token_compile_regex(
        &scanner, &(struct token){scanner.source, false, {&pattern, 1}});
}

/* `source` is as typed, so a quoted or escaped name is always a field. */
static void resolve_special_name(struct operand *operand, struct str source)
{
    static const char *const names[] = {
        [OPERAND_KEY] = "_key",
        [OPERAND_TYPE] = "_type",
        [OPERAND_VALUE] = "_value",
        [OPERAND_FIELD] = "_field",
        [OPERAND_DB] = "_db",
        [OPERAND_LENGTH] = "_len",
        [OPERAND_FIELD_TTL] = "_field_ttl",
        [OPERAND_TTL] = "_ttl",
    };
    const struct str value_prefix = STR("_value.");

    if (operand->join_number == 0 && str_starts_with(source, value_prefix))
        *operand = (struct operand){
            OPERAND_VALUE, .text = str_after(operand->text, value_prefix.len)};
    for (enum operand_kind kind = OPERAND_KEY; kind <= OPERAND_TTL; kind++)
        if (str_equal(source, str_from(names[kind])))
            *operand = (struct operand){kind, operand->join_number};
}

int operand_parse(struct scanner *scanner, enum token_role role,
                  struct operand *operand, struct token *name)
{
    if (token_parse(scanner, role, name) < 0)
        return -1;
    if (name->source.len == 0)
        return scanner_fail(scanner, name->source.ptr, "expected a field name");

    struct str source = name->source;
    *operand =
        (struct operand){OPERAND_NAMED_VALUE, .text = name->text.parts->text};
    for (size_t i = 0;
         i < scanner->scope.alias_count && operand->join_number == 0; i++) {
        const struct str alias = scanner->scope.aliases[i];

        if (source.len > alias.len && str_starts_with(source, alias) &&
            source.ptr[alias.len] == '.') {
            operand->join_number = i + 1;
            operand->text = str_after(operand->text, alias.len + 1);
            source = str_after(source, alias.len + 1);
        }
    }
    if (role != TOKEN_PLACEHOLDER_NAME || operand->join_number > 0)
        resolve_special_name(operand, source);

    const char *cause = check_scope(operand, scanner->scope);
    return cause ? scanner_fail(scanner, name->source.ptr, "%s", cause)
                 : finish_operand(scanner, operand);
}

static int check_literal_argument(const struct scanner *scanner,
                                  const struct parameter *parameter,
                                  const struct token *token)
{
    const struct str text = token->text.parts->text;
    struct decimal number;
    int64_t integer = 0;

    if (parameter->kind == PARAMETER_NUMBER && !decimal_parse(text, &number))
        return scanner_fail(scanner, token->source.ptr,
                            "expected a number, or a field as .name");
    if (parameter->kind == PARAMETER_INTEGER &&
        !parameter_parse_integer(parameter, text, &integer))
        return scanner_fail(scanner, token->source.ptr,
                            "expected an integer from %" PRId32 " to %" PRId32,
                            parameter->min, parameter->max);
    return 0;
}

static int parse_argument(struct scanner *scanner, struct function_call *call)
{
    const struct parameter *parameter =
        &call->function->parameters[call->argument_count];
    struct text_template *argument = &call->arguments[call->argument_count++];
    struct token token;

    scanner_skip_space(scanner);
    if (parameter->kind == PARAMETER_REGEX) {
        if (token_parse(scanner, TOKEN_ARGUMENT_REGEX, &token) == 0)
            call->regex = token_compile_regex(scanner, &token);
        if (call->regex)
            scanner->scope.group_count = regex_count_groups(call->regex) + 1;
        return call->regex ? 0 : -1;
    }
    if (*scanner->pos == '.' && !byte_is_digit(scanner->pos[1]) &&
        !byte_in(scanner->pos[1], ".,)")) {
        struct operand *operand =
            arena_alloc(&scanner->pool->arena, sizeof *operand);

        scanner->pos++;
        *argument = (struct text_template){operand, 1};
        return operand_parse(scanner, TOKEN_ARGUMENT_NAME, operand, &token);
    }
    if (token_parse(scanner, TOKEN_ARGUMENT_TEXT, &token) < 0)
        return -1;
    *argument = token.text;
    return template_is_only(argument, OPERAND_LITERAL)
               ? check_literal_argument(scanner, parameter, &token)
               : 0;
}

static int parse_arguments(struct scanner *scanner, struct function_call *call)
{
    const struct function *function = call->function;
    const size_t outer_group_count = scanner->scope.group_count;
    const bool has_list = scanner_accept_byte(scanner, '(');
    bool is_closed = !has_list || (function->required_count == 0 &&
                                   scanner_accept_byte(scanner, ')'));

    while (!is_closed && call->argument_count < MAX_ARGUMENT_COUNT &&
           function->parameters[call->argument_count].kind != PARAMETER_NONE &&
           (call->argument_count == 0 || scanner_accept_byte(scanner, ','))) {
        if (parse_argument(scanner, call) < 0)
            return -1;
        is_closed = scanner_accept_byte(scanner, ')');
    }
    scanner->scope.group_count = outer_group_count;
    if (is_closed && call->argument_count >= function->required_count)
        return 0;
    return scanner_fail(scanner, scanner->pos, "expected %s%s%s",
                        function->name, function->syntax,
                        *scanner->pos == ','
                            ? "; quote an argument that contains a comma"
                            : "");
}

static int parse_call(struct scanner *scanner, struct function_call *call)
{
    scanner_skip_space(scanner);

    const struct str name = scanner_peek_identifier(scanner);
    *call = (struct function_call){function_find(name),
                                   .secret = scanner->scope.secret};
    if (!call->function) {
        struct suggestion suggestion = {.typed = name};

        for (size_t i = 0; i < function_count; i++)
            suggestion_offer(&suggestion, function_table[i].name);
        return scanner_fail(
            scanner, name.ptr, "unknown function %s%s", quote(name).text,
            suggestion.best
                ? suggestion_text(&suggestion, "")
                : "; see --help functions, or write \\| for a | in a name");
    }
    if (call->function->flags & FUNCTION_NEEDS_SECRET && !call->secret)
        return scanner_fail(scanner, name.ptr,
                            "%s needs a secret; give --secret-file FILE, or "
                            "set HASHTOOL_SECRET",
                            call->function->name);
    scanner->pos += name.len;
    return parse_arguments(scanner, call);
}

int calls_parse(struct scanner *scanner, const struct function_call **calls)
{
    int rc = scanner_descend(scanner);

    while (rc == 0 &&
           !str_starts_with(str_trim(scanner_get_rest(scanner)), STR("||")) &&
           scanner_accept_byte(scanner, '|')) {
        struct function_call *call =
            arena_alloc(&scanner->pool->arena, sizeof *call);

        rc = parse_call(scanner, call);
        *calls = call;
        calls = &call->next;
    }
    scanner->depth--;
    return rc;
}

int template_compile(struct text_template *compiled, struct str text,
                     struct expr_scope scope, struct expr_pool *pool,
                     struct error *err)
{
    /* {} stands for the key only as a whole argument, so JSON stays literal. */
    struct scanner scanner = scanner_create(
        "template", str_equal(text, STR("{}")) ? STR("{key}") : text, scope,
        pool, err);
    struct template_builder builder = {};
    int rc = 0;

    while (rc == 0 && scanner.pos < str_end(scanner.source)) {
        if (*scanner.pos == '{')
            rc = add_placeholder(&scanner, &builder);
        else
            buf_put_byte(&builder.literal, *scanner.pos++);
    }
    *compiled = finish_template(&builder, &pool->arena);
    return rc;
}
