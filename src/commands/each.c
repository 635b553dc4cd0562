#include "config.h"

#include "commands/each.h"

#include "base/glob.h"
#include "base/number.h"
#include "base/quote.h"
#include "commands/handlers.h"
#include "commands/timing.h"
#include "expr/operand_parse.h"

struct each {
    struct selector selector;
    uint64_t seed;
    struct command_args inner; /* the command, with its templates as typed */
    const struct command *command;
    struct text_template *templates; /* one for each word of the command */

    /* Storage for one run of the command. */
    struct str *argv;
    struct buf field_names;
};

static int find_command(struct each *each, struct session *session,
                        struct command_args inner, struct error *err)
{
    const struct command *named = command_named(inner.argv[0]);

    if (!named)
        return error_usage(err, "EACH: unknown command %s%s",
                           quote(inner.argv[0]).text,
                           command_hint(inner.argv[0]).text);
    each->command = session_resolve(session, inner);
    if (!each->command)
        return error_usage(err,
                           "EACH: wrong arguments for %s; write {} for the "
                           "key, and see --help %s",
                           command_title(named->name).text,
                           command_title(named->name).text);
    if (command_has(each->command, COMMAND_SESSION | COMMAND_BULK))
        return error_usage(err, "%s cannot run under EACH",
                           command_title(named->name).text);
    return 0;
}

static bool uses(const struct each *each, enum operand_kind kind)
{
    return expr_pool_uses(&each->selector.pool, kind);
}

static unsigned find_covered_types(const struct each *each)
{
    const struct command *command = each->command;
    unsigned types = ALL_TYPES;

    if (each->selector.field_glob || uses(each, OPERAND_NAMED_VALUE))
        types &= 1U << TYPE_HASH;
    if (command_get_key_type(command) != TYPE_COUNT &&
        template_is_only(&each->templates[command->keys.first], OPERAND_KEY))
        types &= 1U << command_get_key_type(command);
    if (!each->selector.field_glob && uses(each, OPERAND_VALUE))
        types &= 1U << TYPE_STRING;
    return types;
}

static int compile_templates(struct each *each, struct error *err)
{
    struct selector *selector = &each->selector;

    each->templates = alloc_zeroed(each->inner.argc, sizeof *each->templates);
    each->argv = alloc_zeroed(each->inner.argc, sizeof *each->argv);
    for (size_t i = 0; i < each->inner.argc; i++)
        if (template_compile(&each->templates[i], each->inner.argv[i],
                             selector->scope, &selector->pool, err) < 0)
            return -1;
    selector->covered_types = find_covered_types(each);
    if (selector->covered_types == 0)
        return error_usage(
            err, "EACH would skip every key: %s",
            !each->selector.field_glob && uses(each, OPERAND_VALUE)
                ? "without FIELD, {value} is the value of a string, not a hash"
                : "only a hash has fields, and the command needs another type");
    return 0;
}

/* Finds the field names among the arguments of a COMMAND_EXISTING_FIELDS. */
static struct command_args find_field_arguments(const struct command *command,
                                                struct command_args inner)
{
    size_t first = 2;

    if (command->arity > 0)
        return (struct command_args){inner.argv + first, 1};
    for (size_t i = first; command->arity < -3 && i + 2 < inner.argc; i++) {
        int64_t count = 0;

        if (str_is(inner.argv[i], "fields") &&
            number_parse_int(inner.argv[i + 1], &count) &&
            (uint64_t)count <= inner.argc - i - 2)
            return (struct command_args){inner.argv + i + 2, (size_t)count};
    }
    if (command_has(command, COMMAND_CLOCK))
        first = inner.argc > 4 && timing_condition(inner.argv[3]) ? 4 : 3;
    return (struct command_args){inner.argv + first, inner.argc - first};
}

/* Requires some key to have each field that the command edits. */
static void require_edited_fields(struct each *each)
{
    const struct command_args inner = each->inner;

    if (!each->selector.match.requires_key ||
        !command_has(each->command, COMMAND_EXISTING_FIELDS) ||
        !template_is_only(&each->templates[1], OPERAND_KEY))
        return;

    const struct command_args names =
        find_field_arguments(each->command, inner);
    const struct text_template *templates =
        each->templates + (names.argv - inner.argv);
    for (size_t i = 0; i < names.argc; i++)
        if (template_is_only(&templates[i], OPERAND_LITERAL))
            field_match_expect(&each->selector.match, templates[i].parts->text,
                               LOOKUP_EXACT, true);
}

static int compile_arguments(struct each *each, struct session *session,
                             struct command_args args, struct error *err)
{
    size_t index = 2;
    int rc = 0;

    while ((rc = selector_accept_clause(&each->selector, args, &index, err)) >
           0)
        continue;
    if (rc < 0)
        return -1;
    if (index == args.argc || str_list_has("where field", args.argv[index]))
        return error_usage(err, "EACH lacks a command: EACH %s",
                           command_named(args.argv[0])->syntax);
    each->inner = (struct command_args){args.argv + index, args.argc - index};
    if (find_command(each, session, each->inner, err) < 0 ||
        selector_compile(&each->selector, err) < 0 ||
        compile_templates(each, err) < 0)
        return -1;
    selector_finish(&each->selector,
                    command_has(each->command, COMMAND_WRITES));
    require_edited_fields(each);
    return 0;
}

struct each *each_compile(struct session *session, struct command_args args,
                          struct error *err)
{
    struct each *each = alloc_zeroed(1, sizeof *each);
    const struct selector_config config = session_get_selector_config(session);

    selector_init(&each->selector, "EACH", args.argv[1], &config);
    each->seed = session_draw_each_seed(session);
    if (compile_arguments(each, session, args, err) == 0)
        return each;
    each_free(each);
    return nullptr;
}

void each_free(struct each *each)
{
    if (!each)
        return;
    selector_release(&each->selector);
    free(each->templates);
    free(each->argv);
    buf_release(&each->field_names);
    free(each);
}

struct selector *each_get_selector(struct each *each)
{
    return &each->selector;
}

const struct command *each_command(const struct each *each)
{
    return each->command;
}

bool each_keeps_to_own_key(const struct each *each)
{
    const struct command *command = each->command;

    FOR_EACH_KEY (i, command, each->inner)
        if (!template_is_only(&each->templates[i], OPERAND_KEY) &&
            !(command_has(command, COMMAND_RENAMES) && i == 2 &&
              !each->selector.field_glob))
            return false;
    return !command_has(command, COMMAND_ANY_KEY | COMMAND_OTHER_DB);
}

bool each_needs_value(const struct each *each)
{
    return !command_has(each->command, COMMAND_KEY_ONLY) ||
           each->selector.field_glob || uses(each, OPERAND_NAMED_VALUE) ||
           uses(each, OPERAND_VALUE);
}

/* The template of the one field that the command uses, or null. */
static const struct text_template *find_only_field(const struct each *each)
{
    const struct command *command = each->command;

    if (!command_has(command, COMMAND_FIELD_LOCAL))
        return nullptr;
    /* HSET and HMSET take pairs. */
    if (command->run == cmd_hset || command->run == cmd_hmset)
        return each->inner.argc == 4 ? &each->templates[2] : nullptr;

    const struct command_args names =
        find_field_arguments(command, each->inner);
    return names.argc == 1 ? each->templates + (names.argv - each->inner.argv)
                           : nullptr;
}

enum each_part_mode each_get_part_mode(const struct each *each,
                                       struct str *field)
{
    const struct text_template *name = find_only_field(each);

    if (uses(each, OPERAND_NAMED_VALUE) ||
        condition_reads_fields(&each->selector.condition))
        return EACH_PARTS_UNSUPPORTED;
    if (each->selector.field_glob)
        return each->command->keys.first == 0 ||
                       (name && template_is_only(name, OPERAND_FIELD))
                   ? EACH_PARTS_MERGED
                   : EACH_PARTS_UNSUPPORTED;
    if (command_has(each->command, COMMAND_KEY_ONLY))
        return EACH_PARTS_KEY;
    if (command_has(each->command, COMMAND_ADDITIVE))
        return EACH_PARTS_MERGED;
    if (!name || !template_is_only(name, OPERAND_LITERAL))
        return EACH_PARTS_UNSUPPORTED;
    *field = name->parts->text;
    return EACH_PARTS_FIELD;
}

/* Fills in `argv`, copying whatever comes from the store. Returns false if a
 * value is missing. */
static bool expand_arguments(struct each *each,
                             const struct expr_context *context)
{
    for (size_t i = 0; i < each->inner.argc; i++) {
        const struct text_template *argument = &each->templates[i];

        each->argv[i] = template_is_only(argument, OPERAND_KEY)
                            ? context->view->key
                            : template_evaluate(argument, context);
        if (!each->argv[i].ptr)
            return false;
    }
    return true;
}

static void run_expanded(const struct each *each, struct session *session,
                         struct database *database, struct str key,
                         struct reply *reply)
{
    const bool failed_before = reply->failed;

    session_execute_for_each(
        session, each->command,
        (struct command_args){each->argv, each->inner.argc}, database, reply);
    if (reply->failed && !failed_before)
        session->failed_key = key_describe(database->number, key);
}

/* The names are listed first, because the command may change the hash. */
static struct str list_matching_fields(struct each *each, struct hash hash)
{
    struct buf *names = &each->field_names;
    struct field field;

    names->len = 0;
    for (struct hash_walk walk = hash_walk(hash, 0);
         hash_walk_next(&walk, &field);)
        if (glob_match(*each->selector.field_glob, field.name))
            counted_put(names, field.name);
    return buf_str(names);
}

static void run_for_fields(struct each *each, struct session *session,
                           struct database *database,
                           struct expr_context context, struct reply *reply)
{
    struct selector *selector = &each->selector;
    const struct str key = context.view->key;
    struct hash hash = {database, database_find(database, key)};
    const struct str names = list_matching_fields(each, hash);
    bool is_open = false;

    for (const char *pos = names.ptr; pos < str_end(names) &&
                                      (!reply->failed || session->keep_going) &&
                                      !selector->evaluator.has_failed;) {
        const struct str name = counted_read(&pos);
        struct spot spot;

        hash.entry = database_find(database, key);
        if (!hash.entry || hash.entry->type != TYPE_HASH ||
            !hash_find(hash, name, &spot))
            continue;

        struct record_view view = entry_get_view(database, hash.entry);
        view.key = key;
        context.view = &view;
        selector_enter_field(
            selector, &context,
            &(struct field){name, spot.field.value, spot.field.expire_at_ms});
        if (selector_test_deferred(selector, &context,
                                   &selector->evaluator.error) <= 0 ||
            !expand_arguments(each, &context) || selector->evaluator.has_failed)
            continue;
        if (!is_open) {
            reply_key(reply, database->number, key);
            reply_open(reply, REPLY_EACH);
            is_open = true;
        }
        reply_string(reply, name);
        run_expanded(each, session, database, key, reply);
        if (!reply->failed || session->keep_going)
            session_send_early(session, reply);
    }
    if (is_open)
        reply_close(reply);
}

int each_run_for(struct each *each, struct session *session,
                 struct database *database, const struct entry *entry,
                 struct str key, struct reply *reply, struct error *err)
{
    struct selector *selector = &each->selector;
    struct record_view view = entry_get_view(database, entry);

    view.key = key;
    evaluator_reset(&selector->evaluator);

    const struct expr_context context =
        selector_enter_key(selector, &view, database->keyspace->clock_ms);
    /* So that the picks for one key do not depend on those for others. */
    if (command_has(each->command, COMMAND_RANDOM))
        session->random.state = str_hash(key, each->seed) + database->number;
    if (selector->field_glob) {
        run_for_fields(each, session, database, context, reply);
    } else if (expand_arguments(each, &context) &&
               !selector->evaluator.has_failed) {
        reply_key(reply, database->number, key);
        run_expanded(each, session, database, key, reply);
    }
    return selector->evaluator.has_failed
               ? selector_locate_error(selector, database->number, key, err)
               : 0;
}
