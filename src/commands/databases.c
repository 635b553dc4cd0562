/* databases.c: the commands that treat a database as a whole. */
#include "config.h"

#include "base/number.h"
#include "commands/handlers.h"

void cmd_dbsize(struct call *call)
{
    reply_count(call->reply, call->database->key_count);
}

void cmd_select(struct call *call)
{
    struct database *database = NULL;

    if (!call_database(call, 1, &database))
        return;
    call->session->db = database->number;
    call->session->db_chosen = true;
    call_ok(call);
}

static bool parse_index(struct str text, int64_t *number)
{
    return number_parse_int(text, number) && *number == (int32_t)*number;
}

void cmd_swapdb(struct call *call)
{
    int64_t first = 0;
    int64_t second = 0;

    if (!parse_index(call->argv[1], &first)) {
        call_fail(call, "ERR invalid first DB index");
    } else if (!parse_index(call->argv[2], &second)) {
        call_fail(call, "ERR invalid second DB index");
    } else if (call_check_database(call, first) &&
               call_check_database(call, second)) {
        keyspace_swap(keyspace_database(call->keyspace, (uint32_t)first),
                      keyspace_database(call->keyspace, (uint32_t)second));
        call_ok(call);
    }
}

static bool check_flush_mode(struct call *call)
{
    return call->argc == 1 ||
           (call->argc == 2 && (str_is(call->argv[1], "sync") ||
                                str_is(call->argv[1], "async"))) ||
           call_fail_syntax(call);
}

void cmd_flushdb(struct call *call)
{
    if (!check_flush_mode(call))
        return;
    database_flush(call->database);
    call_ok(call);
}

void cmd_flushall(struct call *call)
{
    if (!check_flush_mode(call))
        return;
    for (size_t i = 0; i < call->keyspace->databases.count; i++)
        database_flush(call->keyspace->databases.items[i]);
    call_ok(call);
}
