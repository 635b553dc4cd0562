#include "config.h"

#include "commands/log_commands.h"

#include "commands/handlers.h"
#include "model/slot.h"

/* What an unsupported write does to its key. Its row's options are this and a
 * type. */
enum effect : unsigned char {
    FILLS,  /* the key exists afterwards */
    EDITS,  /* it changes, if it exists */
    DRAINS, /* it may go */
    FILLS_OR_DRAINS,
    STORES, /* it is replaced by a value that may be empty */
    EFFECT_COUNT,
};

/* A write of one type to a key of another fails, unless it stores. */
static void mark_unknown(struct database *database, struct str key,
                         enum value_type type, enum effect effect)
{
    bool is_new = false;

    if ((effect == EDITS || effect == DRAINS) && !database_find(database, key))
        return;

    struct entry *entry = database_claim(database, key, &is_new);
    const bool was_doubtful = entry_has(entry, ENTRY_DOUBTFUL);
    const bool is_kept = !is_new && effect != STORES && entry->type == type;
    /* A key that may have gone and come back may have lost its TTL. */
    const int64_t expire_at_ms =
        is_kept && !was_doubtful ? entry_get_expiry(entry) : NO_EXPIRY;
    if (!is_new && !is_kept && effect != STORES && !was_doubtful)
        return;
    database_wipe(database, entry);
    database_set_expiry(database, entry, expire_at_ms);
    entry->type = (uint8_t)type;
    entry->flags = effect > EDITS || (effect == EDITS && was_doubtful)
                       ? ENTRY_UNKNOWN | ENTRY_DOUBTFUL
                       : ENTRY_UNKNOWN;
    database->keyspace->has_unknown = true;
}

/* The destination after STORE, if the command takes one; else its first key. */
static size_t find_written_key(const struct command *command,
                               struct command_args args)
{
    return command->keys.has_store ? command_next_key(command, args, 1)
                                   : command->keys.first;
}

static void run_unsupported(struct call *call)
{
    const size_t index = find_written_key(
        call->command, (struct command_args){call->argv, call->argc});

    if (index != 0)
        mark_unknown(call->database, call->argv[index],
                     call->command->options / EFFECT_COUNT,
                     call->command->options % EFFECT_COUNT);
}

void log_command_mark_result(struct session *session,
                             const struct command *command,
                             struct command_args args)
{
    struct database *database =
        keyspace_database(session->keyspace, session->db);
    const enum value_type type = command_get_key_type(command);
    const size_t index = find_written_key(command, args);

    if (index == 0 || !command_has(command, COMMAND_WRITES))
        return;
    if (type != TYPE_COUNT)
        mark_unknown(database, args.argv[index], type,
                     command->run == cmd_zadd || command->run == cmd_xadd
                         ? FILLS
                         : DRAINS);
    else
        mark_unknown(database, args.argv[index],
                     command->keys.has_store ? TYPE_LIST : TYPE_ZSET, STORES);
}

static bool is_in_slots(const struct database *, const struct entry *entry,
                        const void *context)
{
    const int64_t *range = context;
    const int64_t slot = slot_of_key(entry_key(entry));

    return slot >= range[0] && slot <= range[1];
}

/* TRIMSLOTS RANGES count first last... */
static void run_trimslots(struct call *call)
{
    int64_t range[2];

    for (size_t at = 3;
         at + 1 < call->argc && call_integer(call, at, &range[0]) &&
         call_integer(call, at + 1, &range[1]);
         at += 2)
        database_remove_if(call->database, is_in_slots, range);
}

/* CLUSTER FLUSHSLOT slot, which covers every database. */
static void run_flushslot(struct call *call)
{
    int64_t slot = 0;

    if (!(str_is(call->argv[1], "flushslot") ? call_integer(call, 2, &slot)
                                             : call_fail_syntax(call)))
        return;
    for (size_t i = 0; i < call->keyspace->databases.count; i++)
        database_remove_if(call->keyspace->databases.items[i], is_in_slots,
                           (const int64_t[]){slot, slot});
}

/* Valkey's DELIFEQ is logged only where it has removed the key. */
static void run_delifeq(struct call *call)
{
    database_remove_key(call->database, call->argv[1]);
}

/* KeyDB's PEXPIREMEMBERAT key member unix-ms. */
static void run_pexpirememberat(struct call *call)
{
    const struct entry *entry = database_find(call->database, call->argv[1]);
    const struct str argv[] = {STR("HPEXPIREAT"), call->argv[1], call->argv[3],
                               STR("FIELDS"),     STR("1"),      call->argv[2]};

    if (entry && entry->type != TYPE_HASH)
        call_fail(call,
                  "ERR only the fields of a hash can keep KeyDB's member TTLs");
    else
        session_run_command(call->session, command_named(argv[0]),
                            (struct command_args){argv, COUNT_OF(argv)},
                            call->reply);
}

#define UNSUPPORTED(names, effect, type, ...)                                  \
    {names,                                                                    \
     nullptr,                                                                  \
     -2,                                                                       \
     {1, 1, __VA_ARGS__},                                                      \
     COMMAND_WRITES,                                                           \
     run_unsupported,                                                          \
     .options = (unsigned)(type) * EFFECT_COUNT + (effect)}

/* Here a row's name is a list of names. */
static const struct command rows[] = {
    {"restore-asking", nullptr, -4, {1, 1}, COMMAND_WRITES, cmd_restore},
    {"trimslots",
     nullptr,
     -5,
     {},
     COMMAND_WRITES | COMMAND_ANY_KEY,
     run_trimslots},
    {"cluster",
     nullptr,
     -3,
     {},
     COMMAND_WRITES | COMMAND_ANY_KEY | COMMAND_OTHER_DB,
     run_flushslot},
    {"pfdebug", nullptr, 3, {2, 2}, COMMAND_WRITES, cmd_pfdebug},
    {"keydb.hrename",
     nullptr,
     4,
     {1, 1},
     COMMAND_WRITES | COMMAND_HASH,
     cmd_hrename},
    {"pexpirememberat",
     nullptr,
     4,
     {1, 1},
     COMMAND_WRITES,
     run_pexpirememberat},
    {"delifeq", nullptr, 3, {1, 1}, COMMAND_WRITES, run_delifeq},
    UNSUPPORTED("geoadd", FILLS, TYPE_ZSET),
    UNSUPPORTED("geosearchstore", STORES, TYPE_ZSET),
    UNSUPPORTED("georadius georadiusbymember", STORES, TYPE_ZSET,
                .has_store = true),
    UNSUPPORTED("xautoclaim", EDITS, TYPE_STREAM),
    UNSUPPORTED("arset armset arinsert arring", FILLS, TYPE_ARRAY),
    UNSUPPORTED("arseek", EDITS, TYPE_ARRAY),
    UNSUPPORTED("ardel ardelrange", DRAINS, TYPE_ARRAY),
    UNSUPPORTED("vadd", FILLS, TYPE_MODULE),
    UNSUPPORTED("vrem vsetattr", DRAINS, TYPE_MODULE),
};

/* Modules name their commands MODULE.VERB, and take the key first. */
static const struct command module_row =
    UNSUPPORTED("", FILLS_OR_DRAINS, TYPE_MODULE);

static const struct command *find_row(struct str name)
{
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (str_list_has(rows[i].name, name))
            return &rows[i];
    return nullptr;
}

bool log_command_is_known(struct str name)
{
    return find_row(name);
}

const struct command *log_command_find(struct command_args args)
{
    const struct command *row = find_row(args.argv[0]);

    if (!row && str_contains(args.argv[0], '.'))
        row = &module_row;

    return row && command_accepts(row, args.argc) ? row : nullptr;
}
