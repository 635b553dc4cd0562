/* lookup.c: finds commands in the table, and keys among their arguments. */
#include "config.h"

#include "commands/table.h"

#include "base/number.h"
#include "base/suggest.h"

#include <ctype.h>
#include <stdio.h>

const struct command *command_named(struct str name)
{
    for (size_t i = 0; i < command_count; i++)
        if (name.len > 0 && (*name.ptr | 0x20) == *command_table[i].name &&
            str_is(name, command_table[i].name))
            return &command_table[i];
    return NULL;
}

const struct command *command_variant(const struct command *named,
                                      const struct str *argv, size_t argc)
{
    if (!named->sub)
        return named;
    for (const struct command *row = named;
         argc > 1 && row < command_table + command_count &&
         strcmp(row->name, named->name) == 0;
         row++)
        if (str_is(argv[1], row->sub))
            return row;
    return NULL;
}

struct phrase command_hint(struct str typed)
{
    struct suggestion suggestion = {.typed = typed};
    struct phrase hint = {""};

    if (command_is_unsupported(typed))
        return (struct phrase){
            "; Redis has it, but hashtool does not support it"};

    for (size_t i = 0; i < command_count; i++)
        suggestion_offer(&suggestion, command_table[i].name);
    if (suggestion.best)
        snprintf(hint.text, sizeof hint.text, "; did you mean %s?",
                 command_title(suggestion.best).text);
    return hint;
}

struct phrase command_title(const char *name)
{
    struct phrase title = {""};

    for (size_t i = 0; name[i] != '\0' && i + 1 < sizeof title.text; i++)
        title.text[i] = (char)toupper((unsigned char)name[i]);
    return title;
}

bool command_is_short_form(const struct command *command,
                           const struct str *argv, size_t argc)
{
    if (!command_has(command, COMMAND_SHORT_FORM) ||
        !command_accepts(command, argc + 2))
        return false;
    for (size_t i = 2; i < argc; i++)
        if (str_is(argv[i], "fields"))
            return false;
    return true;
}

static size_t find_stored_key(struct command_args args, size_t index)
{
    for (size_t i = args.argc - 1; i > 2 && i > index; i--)
        if (str_is(args.argv[i - 1], "store") ||
            str_is(args.argv[i - 1], "storedist"))
            return i;
    return 0;
}

size_t command_next_key(const struct command *command, struct command_args args,
                        size_t index)
{
    const struct key_range keys = command->keys;
    size_t next = index + 1 + keys.has_values;
    int64_t count = INT32_MAX;

    if (index == 0)
        return keys.first;
    if (keys.has_store)
        return find_stored_key(args, index);
    if (keys.count_index == 0)
        return next < args.argc &&
                       (keys.last == KEYS_TO_END || next <= keys.last)
                   ? next
                   : 0;
    /* Under EACH the count may be a template, so any argument may be a key. */
    number_parse_int(args.argv[keys.count_index], &count);
    next += next == keys.count_index;
    return next < args.argc && (int64_t)((next - keys.count_index - 1) >>
                                         keys.has_values) < count
               ? next
               : 0;
}

enum value_type command_get_key_type(const struct command *command)
{
    if (command_has(command, COMMAND_HASH))
        return TYPE_HASH;

    const unsigned types = command->flags / COMMAND_STRING & 0x1F;
    return types ? (enum value_type)(TYPE_STRING + __builtin_ctz(types))
                 : TYPE_COUNT;
}

bool command_is_unsupported(struct str name)
{
    static const char names[] =
        "acl arcount ardel ardelrange arget argetrange argrep arinfo arinsert "
        "arlastitems arlen armget armset arnext arop arring arscan arseek "
        "arset asking auth bgrewriteaof bgsave blmove blmpop blpop brpop "
        "brpoplpush bzmpop bzpopmax bzpopmin client cluster command debug "
        "eval eval_ro evalsha evalsha_ro failover fcall fcall_ro function "
        "geoadd geodist geohash geopos georadius georadius_ro "
        "georadiusbymember georadiusbymember_ro geosearch geosearchstore "
        "hello hotkeys info lastsave latency lolwut migrate module monitor "
        "pfdebug pfselftest psubscribe psync publish pubsub punsubscribe "
        "readonly readwrite replconf replicaof reset restore-asking role save "
        "script shutdown slaveof slowlog spublish ssubscribe subscribe "
        "sunsubscribe sync touch trimslots unsubscribe unwatch vadd vcard "
        "vdim vemb vgetattr vinfo vismember vlinks vrandmember vrange vrem "
        "vsetattr vsim wait waitaof watch xautoclaim xinfo xpending xread "
        "xreadgroup ";

    return str_list_has(names, name);
}
