#include "config.h"

#include "commands/table.h"

#include "base/suggest.h"
#include "commands/handlers.h"

#include <ctype.h>
#include <stdio.h>

/* Short names, so that a row reads as one. */
enum {
    WRITES = COMMAND_WRITES,
    READS_HASH = COMMAND_HASH,
    WRITES_HASH = COMMAND_HASH | COMMAND_WRITES,
    ANY_KEY = COMMAND_ANY_KEY,
    OTHER_DB = COMMAND_OTHER_DB,
    CLOCK = COMMAND_CLOCK,
    SESSION = COMMAND_SESSION,
    REMEMBERS = COMMAND_SESSION | COMMAND_REMEMBERS,
    KEY_ONLY = COMMAND_KEY_ONLY,
    LOCAL = COMMAND_FIELD_LOCAL,
    ADDITIVE = COMMAND_ADDITIVE,
    MS = COMMAND_MILLISECONDS,
    AT = COMMAND_ABSOLUTE,
    EDITS_FIELDS = WRITES_HASH | COMMAND_EXISTING_FIELDS,
    FIELD_EXPIRE = EDITS_FIELDS | CLOCK | COMMAND_SHORT_FORM,
    FIELD_TTL = READS_HASH | LOCAL | COMMAND_SHORT_FORM,
    MOVES_CLOCK = WRITES | CLOCK | SESSION | COMMAND_MOVES_CLOCK,
    TRANSACTION = REMEMBERS | COMMAND_NOT_QUEUED,
};

#define FIELDS "FIELDS count field..."
#define WHEN "[NX | XX | GT | LT]"
#define TIMES "EX seconds | PX ms | EXAT unix-seconds | PXAT unix-ms"

/* clang-format off */
#define NO_KEY   {0, 0}
#define KEY      {1, 1}
#define TWO_KEYS {1, 2}
#define KEYS     {1, KEYS_TO_END}
#define SUB_KEY  {2, 2}

const struct command command_table[] = {
    /* name, subcommand, arity, keys, flags, handler, syntax, summary */
    {"hset", NULL, -4, KEY, WRITES_HASH | LOCAL, cmd_hset,
     "key field value [field value]...", "Set fields, clearing their deadlines"},
    {"hget", NULL, 3, KEY, READS_HASH | LOCAL, cmd_hget,
     "key field", "Get a field's value"},
    {"hgetall", NULL, 2, KEY, READS_HASH | ADDITIVE, cmd_hgetall,
     "key", "Get every field with its value"},
    {"hmget", NULL, -3, KEY, READS_HASH | LOCAL, cmd_hmget,
     "key field...", "Get the values of several fields"},
    {"hmset", NULL, -4, KEY, WRITES_HASH | LOCAL, cmd_hmset,
     "key field value [field value]...", "Set fields, and reply OK"},
    {"hsetnx", NULL, 4, KEY, WRITES_HASH | LOCAL, cmd_hsetnx,
     "key field value", "Set a field unless it exists"},
    {"hdel", NULL, -3, KEY, EDITS_FIELDS | LOCAL | ADDITIVE, cmd_hdel,
     "key field...", "Remove fields"},
    {"hincrby", NULL, 4, KEY, WRITES_HASH | LOCAL, cmd_hincrby,
     "key field increment", "Add an integer to a field"},
    {"hincrbyfloat", NULL, 4, KEY, WRITES_HASH | LOCAL, cmd_hincrbyfloat,
     "key field increment", "Add a decimal number to a field"},
    {"hkeys", NULL, 2, KEY, READS_HASH | ADDITIVE, cmd_hkeys,
     "key", "List the field names"},
    {"hvals", NULL, 2, KEY, READS_HASH | ADDITIVE, cmd_hvals,
     "key", "List the values"},
    {"hlen", NULL, 2, KEY, READS_HASH | ADDITIVE, cmd_hlen,
     "key", "Count the fields"},
    {"hstrlen", NULL, 3, KEY, READS_HASH | LOCAL, cmd_hstrlen,
     "key field", "Count the bytes in a field's value"},
    {"hexists", NULL, 3, KEY, READS_HASH | LOCAL, cmd_hexists,
     "key field", "Tell whether a field exists"},
    {"hscan", NULL, -3, KEY, READS_HASH, cmd_hscan,
     "key cursor [MATCH glob] [COUNT count] [NOVALUES]",
     "List fields a few at a time"},
    {"hrandfield", NULL, -2, KEY, READS_HASH | COMMAND_RANDOM, cmd_hrandfield,
     "key [count [WITHVALUES]]", "Pick fields at random"},
    {"hgetdel", NULL, -5, KEY, EDITS_FIELDS | LOCAL, cmd_hgetdel,
     "key " FIELDS, "Get fields and remove them"},
    {"hgetex", NULL, -5, KEY, EDITS_FIELDS | CLOCK, cmd_hgetex,
     "key [" TIMES " | PERSIST] " FIELDS, "Get fields and set their deadlines"},
    {"hsetex", NULL, -6, KEY, WRITES_HASH | CLOCK, cmd_hsetex,
     "key [FNX | FXX] [" TIMES " | KEEPTTL] FIELDS count field value...",
     "Set fields together with their deadlines"},
    {"hrename", NULL, 4, KEY, EDITS_FIELDS, cmd_hrename,
     "key old new", "Rename a field, keeping its deadline"},
    {"himport", "prepare", -4, NO_KEY, REMEMBERS, cmd_himport_prepare,
     "fieldset field...", "Name a list of fields for HIMPORT SET"},
    {"himport", "set", -5, SUB_KEY, WRITES_HASH, cmd_himport_set,
     "key fieldset value...", "Replace a hash, given only its values"},
    {"himport", "discard", 3, NO_KEY, REMEMBERS, cmd_himport_discard,
     "fieldset", "Forget a list of fields"},
    {"himport", "discardall", 2, NO_KEY, REMEMBERS, cmd_himport_discardall,
     "", "Forget every list of fields"},

    {"hexpire", NULL, -6, KEY, FIELD_EXPIRE, cmd_hexpire,
     "key seconds " WHEN " " FIELDS, "Make fields expire after some seconds"},
    {"hpexpire", NULL, -6, KEY, FIELD_EXPIRE | MS, cmd_hexpire,
     "key ms " WHEN " " FIELDS, "Make fields expire after some milliseconds"},
    {"hexpireat", NULL, -6, KEY, FIELD_EXPIRE | AT, cmd_hexpire,
     "key unix-seconds " WHEN " " FIELDS, "Make fields expire at a time"},
    {"hpexpireat", NULL, -6, KEY, FIELD_EXPIRE | MS | AT, cmd_hexpire,
     "key unix-ms " WHEN " " FIELDS, "Make fields expire at a time in ms"},
    {"httl", NULL, -5, KEY, FIELD_TTL, cmd_httl,
     "key " FIELDS, "Get the seconds that fields have left"},
    {"hpttl", NULL, -5, KEY, FIELD_TTL | MS, cmd_httl,
     "key " FIELDS, "Get the milliseconds that fields have left"},
    {"hexpiretime", NULL, -5, KEY, FIELD_TTL | AT, cmd_httl,
     "key " FIELDS, "Get the deadlines of fields in Unix seconds"},
    {"hpexpiretime", NULL, -5, KEY, FIELD_TTL | MS | AT, cmd_httl,
     "key " FIELDS, "Get the deadlines of fields in Unix milliseconds"},
    {"hpersist", NULL, -5, KEY, FIELD_TTL | EDITS_FIELDS, cmd_hpersist,
     "key " FIELDS, "Remove the deadlines of fields"},

    {"del", NULL, -2, KEYS, WRITES | KEY_ONLY, cmd_del,
     "key...", "Remove keys"},
    {"unlink", NULL, -2, KEYS, WRITES | KEY_ONLY, cmd_del,
     "key...", "Remove keys, as DEL does"},
    {"exists", NULL, -2, KEYS, KEY_ONLY, cmd_exists,
     "key...", "Count those of the keys that exist"},
    {"type", NULL, 2, KEY, KEY_ONLY, cmd_type,
     "key", "Get a key's type"},
    {"keys", NULL, 2, NO_KEY, ANY_KEY | COMMAND_LISTS_KEYS, cmd_keys,
     "glob", "List the keys that match"},
    {"scan", NULL, -2, NO_KEY, ANY_KEY, cmd_scan,
     "cursor [MATCH glob] [COUNT count] [TYPE type]",
     "List keys a few at a time"},
    {"randomkey", NULL, 1, NO_KEY, ANY_KEY | COMMAND_RANDOM, cmd_randomkey,
     "", "Pick a key at random"},
    {"dbsize", NULL, 1, NO_KEY, ANY_KEY | COMMAND_COUNTS_KEYS, cmd_dbsize,
     "", "Count the keys in the database"},
    {"rename", NULL, 3, TWO_KEYS, WRITES | KEY_ONLY | COMMAND_RENAMES, cmd_rename,
     "key newkey", "Rename a key, replacing any other of that name"},
    {"renamenx", NULL, 3, TWO_KEYS, WRITES, cmd_renamenx,
     "key newkey", "Rename a key unless the name is taken"},
    {"copy", NULL, -3, TWO_KEYS, WRITES | OTHER_DB, cmd_copy,
     "key newkey [DB number] [REPLACE]", "Copy a key with its deadlines"},
    {"move", NULL, 3, KEY, WRITES | OTHER_DB, cmd_move,
     "key number", "Move a key to another database"},
    {"dump", NULL, 2, KEY, 0, cmd_dump,
     "key", "Get a key's value as a payload for RESTORE"},
    {"restore", NULL, -4, KEY, WRITES | CLOCK, cmd_restore,
     "key ms payload [REPLACE] [ABSTTL] [IDLETIME seconds] [FREQ count]",
     "Create a key from a DUMP payload"},
    {"select", NULL, 2, NO_KEY, SESSION, cmd_select,
     "number", "Choose the database for the commands that follow"},
    {"swapdb", NULL, 3, NO_KEY, WRITES | ANY_KEY | SESSION, cmd_swapdb,
     "number number", "Exchange two databases"},
    {"flushdb", NULL, -1, NO_KEY, WRITES | ANY_KEY, cmd_flushdb,
     "[ASYNC | SYNC]", "Remove every key in the database"},
    {"flushall", NULL, -1, NO_KEY, WRITES | ANY_KEY, cmd_flushall,
     "[ASYNC | SYNC]", "Remove every key in every database"},

    {"expire", NULL, -3, KEY, WRITES | CLOCK | KEY_ONLY, cmd_expire,
     "key seconds " WHEN, "Make a key expire after some seconds"},
    {"pexpire", NULL, -3, KEY, WRITES | CLOCK | MS | KEY_ONLY, cmd_expire,
     "key ms " WHEN, "Make a key expire after some milliseconds"},
    {"expireat", NULL, -3, KEY, WRITES | CLOCK | AT | KEY_ONLY, cmd_expire,
     "key unix-seconds " WHEN, "Make a key expire at a time"},
    {"pexpireat", NULL, -3, KEY, WRITES | CLOCK | MS | AT | KEY_ONLY, cmd_expire,
     "key unix-ms " WHEN, "Make a key expire at a time in ms"},
    {"ttl", NULL, 2, KEY, KEY_ONLY, cmd_ttl,
     "key", "Get the seconds that a key has left"},
    {"pttl", NULL, 2, KEY, MS | KEY_ONLY, cmd_ttl,
     "key", "Get the milliseconds that a key has left"},
    {"expiretime", NULL, 2, KEY, AT | KEY_ONLY, cmd_ttl,
     "key", "Get a key's deadline in Unix seconds"},
    {"pexpiretime", NULL, 2, KEY, MS | AT | KEY_ONLY, cmd_ttl,
     "key", "Get a key's deadline in Unix milliseconds"},
    {"persist", NULL, 2, KEY, WRITES | KEY_ONLY, cmd_persist,
     "key", "Remove a key's deadline"},

    {"set", NULL, -3, KEY, WRITES | CLOCK, cmd_set,
     "key value [NX | XX | IFEQ value | IFNE value | IFDEQ digest | "
     "IFDNE digest] [GET] [" TIMES " | KEEPTTL]", "Set a string"},
    {"get", NULL, 2, KEY, 0, cmd_get,
     "key", "Get a string"},
    {"incr", NULL, 2, KEY, WRITES, cmd_incrby,
     "key", "Add 1 to a string"},
    {"incrby", NULL, 3, KEY, WRITES, cmd_incrby,
     "key increment", "Add an integer to a string"},
    {"decr", NULL, 2, KEY, WRITES, cmd_decrby,
     "key", "Subtract 1 from a string"},
    {"decrby", NULL, 3, KEY, WRITES, cmd_decrby,
     "key decrement", "Subtract an integer from a string"},

    {"multi", NULL, 1, NO_KEY, TRANSACTION, cmd_multi,
     "", "Start queueing commands"},
    {"exec", NULL, 1, NO_KEY, TRANSACTION, cmd_exec,
     "", "Run the queued commands"},
    {"discard", NULL, 1, NO_KEY, TRANSACTION, cmd_discard,
     "", "Drop the queued commands"},
    {"ping", NULL, -1, NO_KEY, 0, cmd_ping,
     "[message]", "Reply PONG, or the message"},
    {"echo", NULL, 2, NO_KEY, KEY_ONLY, cmd_echo,
     "message", "Reply with the message"},
    {"time", NULL, 1, NO_KEY, CLOCK, cmd_time,
     "", "Get the clock in seconds and microseconds"},
    {"object", "encoding", 3, SUB_KEY, 0, cmd_object_encoding,
     "key", "Tell how Redis would hold a key"},
    {"memory", "usage", -3, SUB_KEY, 0, cmd_memory_usage,
     "key [SAMPLES count]", "Estimate the bytes that a key takes in Redis"},
    {"config", "get", -3, NO_KEY, 0, cmd_config_get,
     "glob...", "Get the thresholds of the hash encodings"},
    {"config", "set", -4, NO_KEY, SESSION, cmd_config_set,
     "name value [name value]...", "Set the thresholds of the hash encodings"},

    {"clock", "advance", 3, NO_KEY, MOVES_CLOCK, cmd_clock_advance,
     "duration", "Move the clock forward by a duration"},
    {"clock", "set", 3, NO_KEY, MOVES_CLOCK, cmd_clock_set,
     "time", "Move the clock forward to a time"},
    {"clock", "shift", 3, NO_KEY, MOVES_CLOCK | COMMAND_SHIFTS_TTLS, cmd_clock_shift,
     "time", "Move the clock and every deadline together"},
    {"each", NULL, -3, NO_KEY, COMMAND_EACH, cmd_each,
     "keyglob [WHERE condition]... [FIELD fieldglob] command [argument]...",
     "Run a command for each key, or field, that matches"},
};
/* clang-format on */

const size_t command_count = COUNT_OF(command_table);

const struct command *command_named(struct str name)
{
    for (size_t i = 0; i < command_count; i++)
        if (str_is(name, command_table[i].name))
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
