#include "config.h"

#include "expr/condition.h"

#include "expr/comparison_parse.h"
#include "expr/scanner.h"

enum node_kind : unsigned char {
    NODE_OR,
    NODE_AND,
    NODE_NOT,
    NODE_COMPARISON,
};

struct condition_node {
    enum node_kind kind;
    size_t comparison_index;
    struct condition_node *children;
    struct condition_node *next;
};

struct parser {
    struct scanner scanner;
    struct condition *condition;
};

void condition_release(struct condition *condition)
{
    free(condition->comparisons.items);
    expr_pool_release(&condition->pool);
    *condition = (struct condition){};
}

static struct condition_node *create_node(const struct parser *parser,
                                          enum node_kind kind,
                                          struct condition_node *children)
{
    struct condition_node *node =
        arena_alloc(&parser->condition->pool.arena, sizeof *node);

    *node = (struct condition_node){.kind = kind, .children = children};
    return node;
}

/* The parse_ functions return null after setting the scanner's error. */
static struct condition_node *parse_list(struct parser *parser,
                                         enum node_kind kind);

static struct condition_node *parse_comparison(struct parser *parser)
{
    struct condition *condition = parser->condition;
    struct condition_node *node = create_node(parser, NODE_COMPARISON, nullptr);

    node->comparison_index = condition->comparisons.count;

    struct comparison *comparison = VECTOR_PUSH(condition->comparisons);

    *comparison = (struct comparison){};
    return comparison_parse(&parser->scanner, comparison) < 0 ? nullptr : node;
}

static struct condition_node *parse_group(struct parser *parser)
{
    struct scanner *scanner = &parser->scanner;
    struct condition_node *node = parse_list(parser, NODE_OR);

    if (node && *scanner->pos != ')') {
        scanner_fail(scanner, scanner->pos, "expected AND, OR or )");
        return nullptr;
    }
    scanner->pos++;
    return node;
}

static struct condition_node *parse_factor(struct parser *parser)
{
    struct scanner *scanner = &parser->scanner;
    struct condition_node *node = nullptr;

    scanner_skip_space(scanner);

    const char *start = scanner->pos;

    if (scanner_descend(scanner) < 0)
        return nullptr;
    scanner->pos += byte_in(*start, "!(");
    if (*start == '(') {
        node = parse_group(parser);
    } else if (*start == '!' || scanner_accept_keyword(scanner, STR("NOT"))) {
        node = parse_factor(parser);
        node = node ? create_node(parser, NODE_NOT, node) : nullptr;
    } else if (scanner_accept_keyword(scanner, STR("AND")) ||
               scanner_accept_keyword(scanner, STR("OR"))) {
        scanner_fail(scanner, start, "expected a field name");
    } else {
        node = parse_comparison(parser);
    }
    scanner->depth--;
    return node;
}

/* Parses operands joined by the keyword of `kind`, and the space after them. */
static struct condition_node *parse_list(struct parser *parser,
                                         enum node_kind kind)
{
    struct condition_node *first = nullptr;
    struct condition_node **link = &first;

    do {
        *link = kind == NODE_OR ? parse_list(parser, NODE_AND)
                                : parse_factor(parser);
        if (!*link)
            return nullptr;
        link = &(*link)->next;
    } while (scanner_accept_keyword(&parser->scanner,
                                    kind == NODE_OR ? STR("OR") : STR("AND")));
    return first->next ? create_node(parser, kind, first) : first;
}

int condition_add_clause(struct condition *condition, struct str text,
                         struct expr_scope scope, struct error *err)
{
    struct parser parser = {
        scanner_create("condition", text, scope, &condition->pool, err),
        condition};

    struct condition_node *clause = parse_list(&parser, NODE_OR);

    if (!clause)
        return -1;
    if (!scanner_skip_space(&parser.scanner))
        return scanner_fail(&parser.scanner, parser.scanner.pos, "%s",
                            *parser.scanner.pos == ')'
                                ? "unmatched ); to make it text, quote the text"
                                : "expected AND or OR");
    clause->next = condition->clauses;
    condition->clauses = clause;
    return 0;
}

bool condition_reads_fields(const struct condition *condition)
{
    return expr_pool_uses(&condition->pool, OPERAND_NAMED_VALUE) ||
           expr_pool_uses(&condition->pool, OPERAND_LENGTH);
}

static enum truth evaluate_node(const struct condition *condition,
                                const struct condition_node *node,
                                const struct expr_context *context)
{
    if (node->kind == NODE_COMPARISON)
        return comparison_evaluate(
            &condition->comparisons.items[node->comparison_index], context);
    if (node->kind == NODE_NOT)
        return (enum truth)(-evaluate_node(condition, node->children, context));

    const enum truth decisive =
        node->kind == NODE_OR ? TRUTH_TRUE : TRUTH_FALSE;
    enum truth result = (enum truth)(-decisive);

    for (const struct condition_node *child = node->children;
         child && result != decisive; child = child->next) {
        const enum truth truth = evaluate_node(condition, child, context);

        if (truth == decisive || truth == TRUTH_INAPPLICABLE)
            result = truth;
    }
    return result;
}

int condition_evaluate(const struct condition *condition,
                       const struct expr_context *context, struct error *err)
{
    const struct condition_node *clause = condition->clauses;

    evaluator_reset(context->evaluator);
    while (clause && evaluate_node(condition, clause, context) == TRUTH_TRUE)
        clause = clause->next;
    return evaluator_check(context->evaluator, err) < 0 ? -1 : !clause;
}
