#include "config.h"

#include "commands/call.h"

#include "base/number.h"
#include "commands/table.h"
#include "store/transfer.h"

#include <inttypes.h>
#include <stdio.h>

bool call_fail_with(struct call *call, const char *format, struct str first,
                    struct str second)
{
    struct buf text = {0};

    for (const char *mark = NULL; (mark = strstr(format, "%s"));) {
        buf_put(&text, str_between(format, mark));
        /* Redis formats with printf, which stops at a NUL. */
        buf_put(&text, str_cut(&first, '\0'));
        first = second;
        format = mark + 2;
    }
    buf_put_text(&text, format);
    /* Redis drops line ends here, and makes spaces of those further in. */
    while (byte_in(text.data[text.len - 1], "\r\n"))
        text.len--;
    reply_error(call->reply, buf_str(&text));
    buf_release(&text);
    return false;
}

bool call_fail(struct call *call, const char *text)
{
    reply_error(call->reply, str_from(text));
    return false;
}

bool call_conflict(struct call *call, const char *text)
{
    call->conflicted = true;
    return call_fail(call, text);
}

bool call_fail_syntax(struct call *call)
{
    return call_fail(call, "ERR syntax error");
}

bool call_fail_arity(struct call *call)
{
    const struct command *command = call->command;

    return call_fail_with(
        call,
        command->sub ? "ERR wrong number of arguments for '%s|%s' command"
                     : "ERR wrong number of arguments for '%s' command",
        str_from(command->name), str_from(command->sub ? command->sub : ""));
}

bool call_fail_expire_time(struct call *call)
{
    return call_fail_with(call, "ERR invalid expire time in '%s' command",
                          str_from(call->command->name), STR(""));
}

bool call_integer(struct call *call, size_t at, int64_t *value)
{
    return number_parse_int(call->argv[at], value) ||
           call_fail(call, "ERR value is not an integer or out of range");
}

bool call_integer_within(struct call *call, size_t at, int64_t lowest,
                         int64_t highest, int64_t *value)
{
    char text[128];

    if (!call_integer(call, at, value))
        return false;
    if (*value >= lowest && *value <= highest)
        return true;
    snprintf(text, sizeof text,
             "ERR value is out of range, value must between %" PRId64
             " and %" PRId64,
             lowest, highest);
    return call_fail(call, text);
}

bool call_integer_from(struct call *call, size_t at, int64_t lowest,
                       const char *message, int64_t *value)
{
    return (number_parse_int(call->argv[at], value) && *value >= lowest) ||
           call_fail(call, message);
}

bool call_pick_count(struct call *call, const char *keyword, int64_t *count)
{
    if (!call_integer_within(call, 2, -INT64_MAX, INT64_MAX, count))
        return false;
    if (call->argc > 4 || (call->argc == 4 && !str_is(call->argv[3], keyword)))
        return call_fail_syntax(call);
    if (call->argc == 4 && (*count < -INT64_MAX / 2 || *count > INT64_MAX / 2))
        return call_fail(call, "ERR value is out of range");
    return true;
}

bool call_check_pick_limit(struct call *call, int64_t count)
{
    return count >= -10000000 ||
           call_fail(call, "ERR the count is below the limit of -10,000,000");
}

void call_open_counted(struct call *call, enum reply_type container,
                       size_t count)
{
    if (call->under_each)
        reply_open(call->reply, container);
    else
        reply_open_counted(call->reply, container, (int64_t)count);
}

bool call_string(struct call *call, size_t at, struct entry **entry,
                 struct str *value)
{
    if (!call_entry(call, at, TYPE_STRING, entry))
        return false;
    *value = *entry ? entry_body(*entry) : buf_str(&(struct buf){});
    return true;
}

bool call_check_string_size(struct call *call, uint64_t size)
{
    return size <= STR_LIMIT ||
           call_fail(
               call,
               "ERR string exceeds maximum allowed size (proto-max-bulk-len)");
}

bool call_check_database(struct call *call, int64_t number)
{
    if (number < 0 ||
        (number > call->session->highest_db && !call->keyspace->replaying))
        return call_fail(call, "ERR DB index is out of range");
    return true;
}

bool call_database(struct call *call, size_t at, struct database **database)
{
    int64_t number = 0;

    if (!call_integer_within(call, at, INT32_MIN, HIGHEST_DB, &number) ||
        !call_check_database(call, number))
        return false;
    *database = keyspace_database(call->keyspace, (uint32_t)number);
    return true;
}

bool call_entry(struct call *call, size_t at, enum value_type type,
                struct entry **entry)
{
    *entry = database_find(call->database, call->argv[at]);
    if (!*entry || (*entry)->type == type)
        return true;
    /* Only commands that worked are logged, so this key must have gone. */
    if (call->keyspace->replaying && entry_has(*entry, ENTRY_DOUBTFUL)) {
        database_remove(call->database, *entry);
        *entry = NULL;
        return true;
    }
    return call_conflict(
        call,
        "WRONGTYPE Operation against a key holding the wrong kind of value");
}

bool call_hash(struct call *call, struct hash *hash)
{
    hash->database = call->database;
    return call_entry(call, 1, TYPE_HASH, &hash->entry);
}

void call_create_hash(struct call *call, struct hash *hash)
{
    bool added = false;

    if (!hash->entry)
        hash->entry = database_claim(call->database, call->argv[1], &added);
}

struct entry *call_replace(struct call *call, struct database *database,
                           size_t at)
{
    bool added = false;
    struct entry *entry = database_claim(database, call->argv[at], &added);

    if (!added)
        database_wipe(database, entry);
    return entry;
}

bool call_check_known(struct call *call, const struct entry *entry)
{
    struct error err;

    if (!entry || transfer_check_known(call->database, entry, &err) == 0)
        return true;
    call->conflicted = call->has_met_unknown = true;
    return call_fail_with(call, "ERR %s", str_from(err.text), STR(""));
}

void call_reply_value(struct call *call, const struct spot *spot)
{
    if (spot->found)
        reply_string(call->reply, spot->field.value);
    else
        reply_nil(call->reply);
}

bool call_add(struct call *call, int64_t value, int64_t increment, int64_t *sum)
{
    return !__builtin_add_overflow(value, increment, sum) ||
           call_conflict(call, "ERR increment or decrement would overflow");
}
