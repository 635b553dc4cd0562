/* sets.c: the commands that only sets have. */
#include "config.h"

#include <stdlib.h>

#include "commands/collection.h"
#include "commands/handlers.h"

static bool add_member(struct sequence *set, struct str member)
{
    if (sequence_find_text(set, member, &(struct sequence_cursor){}))
        return false;
    members_add(set, member, 0);
    return true;
}

void cmd_sadd(struct call *call)
{
    struct sequence set;
    size_t count = 0;

    if (!call_members(call, 1, TYPE_SET, &set))
        return;
    call_create_members(call, 1, TYPE_SET, &set);
    for (size_t i = 2; i < call->argc; i++)
        count += add_member(&set, call->argv[i]);
    if (count > 0)
        call_commit_members(call, &set);
    reply_count(call->reply, count);
}

void cmd_smembers(struct call *call)
{
    struct fields members = {};
    struct sequence set;

    if (!call_members(call, 1, TYPE_SET, &set))
        return;
    members_list(&set, &members, nullptr);
    reply_member_set(call->reply, &members);
    free(members.items);
}

void cmd_smove(struct call *call)
{
    struct sequence source;
    struct sequence destination;
    struct sequence_cursor cursor;

    if (database_find(call->database, call->argv[1]) &&
        !call_members(call, 2, TYPE_SET, &destination))
        return;
    if (!call_members(call, 1, TYPE_SET, &source))
        return;

    const bool is_found = sequence_find_text(&source, call->argv[3], &cursor);
    reply_integer(call->reply, is_found);
    if (!is_found || str_equal(call->argv[1], call->argv[2]))
        return;
    sequence_remove(&source, &cursor, 1);
    call_commit_members(call, &source);
    call_members(call, 2, TYPE_SET, &destination);
    call_create_members(call, 2, TYPE_SET, &destination);
    if (add_member(&destination, call->argv[3]))
        call_commit_members(call, &destination);
}
