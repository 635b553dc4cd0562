#include "config.h"

#include "commands/keys.h"

#include "codec/cursor.h"
#include "commands/handlers.h"

#include <stdio.h>

static const char same_object[] =
    "ERR source and destination objects are the same";

struct module_name entry_type_name(const struct entry *entry)
{
    struct module_name name;

    if (entry->type == TYPE_MODULE && !entry_has(entry, ENTRY_UNKNOWN)) {
        struct error unused;
        struct cursor cursor =
            cursor_over(entry_get_encoded(entry, &(size_t){}).bytes, &unused);
        uint64_t id = 0;

        if (cursor_length(&cursor, &id) == 0)
            return module_name(id);
    }
    snprintf(name.text, sizeof name.text, "%s", type_name(entry->type));
    return name;
}

void cmd_type(struct call *call)
{
    const struct entry *entry = database_find(call->database, call->argv[1]);

    if (entry)
        reply_status(call->reply, entry_type_name(entry).text);
    else
        reply_status(call->reply, "none");
}

void cmd_del(struct call *call)
{
    size_t removed = 0;

    for (size_t i = 1; i < call->argc; i++)
        removed += database_remove_key(call->database, call->argv[i]);
    reply_count(call->reply, removed);
}

void cmd_exists(struct call *call)
{
    size_t found = 0;

    for (size_t i = 1; i < call->argc; i++)
        found += database_find(call->database, call->argv[i]) != NULL;
    reply_count(call->reply, found);
}

void cmd_randomkey(struct call *call)
{
    const struct entry *entry =
        database_random(call->database, &call->session->random);

    if (entry)
        reply_string(call->reply, entry_key(entry));
    else
        reply_nil(call->reply);
}

/* Whether the new name is in use. A doubtful key that a log reuses was not. */
static bool is_taken(const struct call *call, struct database *database,
                     struct str key)
{
    struct entry *entry = database_find(database, key);

    if (entry && call->keyspace->replaying &&
        entry_has(entry, ENTRY_DOUBTFUL)) {
        database_remove(database, entry);
        return false;
    }
    return entry != NULL;
}

static bool check_source(struct call *call)
{
    return database_find(call->database, call->argv[1]) ||
           call_conflict(call, "ERR no such key");
}

static void rename_key(struct call *call)
{
    database_remove_key(call->database, call->argv[2]);
    database_rename(call->database,
                    database_find(call->database, call->argv[1]),
                    call->argv[2]);
}

void cmd_rename(struct call *call)
{
    if (!check_source(call))
        return;
    if (!str_equal(call->argv[1], call->argv[2])) {
        if (call->under_each && database_find(call->database, call->argv[2])) {
            call_fail_with(call,
                           "ERR key '%s' already exists, and RENAME under EACH "
                           "does not overwrite",
                           call->argv[2], STR(""));
            return;
        }
        rename_key(call);
    }
    call_ok(call);
}

void cmd_renamenx(struct call *call)
{
    if (!check_source(call))
        return;

    const bool renamed = !str_equal(call->argv[1], call->argv[2]) &&
                         !is_taken(call, call->database, call->argv[2]);

    if (renamed)
        rename_key(call);
    reply_integer(call->reply, renamed);
}

static bool parse_copy_options(struct call *call, struct database **to,
                               bool *replace)
{
    for (size_t at = 3; at < call->argc; at++) {
        if (str_is(call->argv[at], "replace"))
            *replace = true;
        else if (!str_is(call->argv[at], "db") || at + 1 == call->argc)
            return call_fail_syntax(call);
        else if (call_database(call, at + 1, to))
            at++;
        else
            return false;
    }
    if (*to == call->database && str_equal(call->argv[1], call->argv[2]))
        return call_fail(call, same_object);
    return true;
}

void cmd_copy(struct call *call)
{
    struct database *to = call->database;
    bool replace = false;

    if (!parse_copy_options(call, &to, &replace))
        return;

    const bool copied = database_find(call->database, call->argv[1]) &&
                        (replace || !is_taken(call, to, call->argv[2]));

    if (copied) {
        /* The new entry comes first, since adding it may move the other. */
        struct entry *copy = call_replace(call, to, 2);

        transfer_copy(&call->session->exporter, call->database,
                      database_find(call->database, call->argv[1]), to, copy);
    }
    reply_integer(call->reply, copied);
}

void cmd_move(struct call *call)
{
    struct database *to = NULL;

    if (!call_database(call, 2, &to))
        return;
    if (to == call->database) {
        call_fail(call, same_object);
        return;
    }

    struct entry *entry = database_find(call->database, call->argv[1]);
    const bool moved = entry && !is_taken(call, to, call->argv[1]);

    if (moved)
        database_move(call->database, entry, to);
    reply_integer(call->reply, moved);
}
