#include "config.h"

#include "expr/replacer.h"

#include <stdlib.h>

#include "base/quote.h"
#include "base/utf8.h"
#include "expr/operand_parse.h"

#define COLLISION_HINT                                                         \
    "; use more digits, or a template that keeps them distinct"

static enum text_action replace_text(struct text_visitor *visitor,
                                     const struct field *field,
                                     struct str *text, struct error *err)
{
    struct replacer *replacer = CONTAINER_OF(visitor, struct replacer, visitor);
    struct selector *selector = &replacer->selector;
    struct str result = *text;

    if (!selector->field_glob && !regex_may_match(replacer->regex, result))
        return TEXT_KEPT;
    if (selector->field_glob) {
        const int rc =
            selector_enter_field(selector, &replacer->context, field)
                ? selector_test_deferred(selector, &replacer->context, err)
                : 0;

        if (rc <= 0)
            return rc == 0 ? TEXT_KEPT : TEXT_FAILED;
    }

    const int64_t count = template_replace_matches(
        &replacer->replacement, replacer->regex, &replacer->context, &result);
    if (count == 0)
        return TEXT_KEPT;
    if (evaluator_check(&selector->evaluator, err) < 0)
        return TEXT_FAILED;
    if (count < 0)
        return error_set(
            err, ERROR_COMMAND,
            "a value that the template needs is missing; add |default(text)");
    if (!utf8_valid(*text))
        return error_set(err, ERROR_COMMAND,
                         "a match lies in a value that is not UTF-8, whose "
                         "lengths may be encoded; drop the key with -x");
    replacer->match_count += (uint64_t)count;
    if (str_equal(result, *text))
        return TEXT_KEPT;
    *text = arena_copy(&replacer->results, result);
    evaluator_reset(&selector->evaluator);
    return TEXT_REPLACED;
}

/* Other programs' syntax for a group would be stored as text. */
static bool refers_to_group(struct str text)
{
    for (size_t i = 1; i < text.len; i++)
        if (text.ptr[i] == '1' && byte_in(text.ptr[i - 1], "$\\"))
            return !memmem(text.ptr, text.len, "{match", 6);
    return false;
}

static int compile_arguments(struct replacer *replacer,
                             struct command_args args, struct error *err)
{
    struct selector *selector = &replacer->selector;
    const struct command_args clauses = {args.argv, args.argc - 2};
    size_t index = 2;
    int rc = 0;

    while ((rc = selector_accept_clause(selector, clauses, &index, err)) > 0)
        continue;
    if (rc < 0 || selector_compile(selector, err) < 0)
        return -1;
    if (index != clauses.argc || str_list_has("where field", args.argv[index]))
        return error_usage(err, "expected REPLACE keyglob [WHERE condition]... "
                                "[FIELD fieldglob] regex template");
    replacer->regex =
        regex_compile_argument(args.argv[index], &selector->pool, err);
    if (!replacer->regex)
        return -1;
    selector->scope.group_count = regex_count_groups(replacer->regex) + 1;
    if (selector->scope.group_count > 1 &&
        refers_to_group(args.argv[index + 1]))
        return error_usage(err,
                           "REPLACE: the template %s has $1 or \\1; write "
                           "{match1}, or if it is text, "
                           "write each group as (?:...)",
                           quote(args.argv[index + 1]).text);
    if (template_compile(&replacer->replacement, args.argv[index + 1],
                         selector->scope, &selector->pool, err) < 0)
        return -1;
    selector_finish(selector, true);
    return 0;
}

struct replacer *replacer_compile(struct command_args args,
                                  const struct selector_config *config,
                                  struct error *err)
{
    struct replacer *replacer = alloc_zeroed(1, sizeof *replacer);

    selector_init(&replacer->selector, "REPLACE", args.argv[1], config);
    if (compile_arguments(replacer, args, err) < 0) {
        replacer_free(replacer);
        return nullptr;
    }
    replacer->visitor =
        (struct text_visitor){replace_text, !replacer_can_rename(replacer)};
    return replacer;
}

void replacer_free(struct replacer *replacer)
{
    if (!replacer)
        return;
    selector_release(&replacer->selector);
    arena_release(&replacer->visitor.arena);
    arena_release(&replacer->results);
    free(replacer);
}

/* Names the key with a * for each match, which makes it a glob for -x too. */
static int locate_error(struct replacer *replacer, const struct record *record,
                        struct error *err)
{
    const struct operand star = {OPERAND_LITERAL, .text = STR("*")};
    struct str key = record->key;

    if (template_replace_matches(
            &(struct text_template){&star, 1}, replacer->regex,
            &(struct expr_context){&replacer->selector.evaluator}, &key) < 0)
        key = star.text;
    return key_locate_error(err, "REPLACE", record->db, key);
}

static int check_names_distinct(const struct record *record, struct error *err)
{
    struct error unused;

    if (type_has_named_elements(record->type) &&
        fields_find_repeat(record->fields, record->field_count))
        return error_set(err, ERROR_COMMAND,
                         "two %s would get the same name" COLLISION_HINT,
                         record->type == TYPE_HASH ? "fields" : "members");
    if (record->type == TYPE_STREAM &&
        stream_check(record->stream, &unused) < 0)
        return error_set(err, ERROR_COMMAND,
                         "two groups, consumers or producers would get the "
                         "same name" COLLISION_HINT);
    return 0;
}

int replacer_apply(struct replacer *replacer, struct record *record,
                   int64_t clock_ms, struct error *err)
{
    struct selector *selector = &replacer->selector;
    const int is_selected =
        selector_select(selector, record, nullptr, clock_ms, err);

    if (is_selected < 0 && selector->evaluator.has_failed)
        return locate_error(replacer, record, err);
    if (is_selected <= 0 || record_decode(record, err) < 0)
        return is_selected == 0 ? 0 : -1;

    const struct record original = *record;
    if (replacer_can_rename(replacer) &&
        record_check_inspectable(record, ERROR_COMMAND, err) < 0)
        return locate_error(replacer, record, err);

    const struct record_view view = record_get_view(&original);
    replacer->context = selector_enter_key(selector, &view, clock_ms);
    evaluator_reset(&selector->evaluator);
    arena_reset(&replacer->results);

    const enum text_action action =
        record_visit_text(record, &replacer->visitor, err);
    replacer->context.view = nullptr;
    if (action == TEXT_FAILED || (replacer->visitor.has_replaced_name &&
                                  check_names_distinct(record, err) < 0))
        return locate_error(replacer, &original, err);
    replacer->has_changed |= action == TEXT_REPLACED;
    /* A stream's encoding keeps the text of deleted entries, so it is dropped.
     */
    if (record->type == TYPE_STREAM && replacer_can_rename(replacer)) {
        record_set_fields(record, record->fields, record->field_count);
        return 1;
    }
    return action == TEXT_REPLACED;
}

int replacer_refuse_collision(const struct record *record, struct error *err)
{
    error_describe(err, ERROR_COMMAND,
                   "REPLACE failed: two keys would become %s" COLLISION_HINT,
                   key_describe(record->db, record->key).text);
    err->placed = true;
    return -1;
}

int replacer_check_matched(const struct replacer *replacer, struct error *err)
{
    return replacer_is_satisfied(replacer)
               ? 0
               : error_set(
                     err, ERROR_COMMAND,
                     "REPLACE: the regular expression matches nothing in the "
                     "keys that match %s; check FIELD and the quoting of "
                     "backslashes, or allow that with --ignore-unmatched",
                     quote(replacer->selector.key_glob).text);
}
