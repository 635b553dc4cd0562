#include "config.h"

#include "commands/session.h"

#include "codec/version.h"
#include "commands/call.h"

/* How much of an unknown command Redis repeats in its error. */
#define ECHOED_BYTES 128
/* More fetches than this at once would only wait for each other. */
#define EXPECTED_KEYS 32

void session_init(struct session *session, struct keyspace *keyspace,
                  const struct session_config *config)
{
    *session = (struct session){
        .keyspace = keyspace,
        .db = config->db,
        .db_chosen = config->db_chosen,
        .highest_db =
            config->db > USUAL_HIGHEST_DB ? config->db : USUAL_HIGHEST_DB,
        .system_ms = config->system_ms,
        .random.state = config->seed,
        .next_each_seed = config->seed,
        .keep_going = config->keep_going,
        .requires_matches = config->requires_matches,
        .payload_version =
            config->payload_version ? config->payload_version : RDB_REDIS_8_8,
        .has_target = config->has_target,
        .secret = config->secret,
        .inform = config->inform ? config->inform : ignore_notice,
    };
}

void session_release(struct session *session)
{
    for (size_t i = 0; i < session->fieldsets.count; i++)
        free(session->fieldsets.items[i]);
    free(session->fieldsets.items);
    strset_release(&session->fieldset_names);
    free(session->queue.items);
    arena_release(&session->queue_storage);
    decoder_release(&session->decoder);
    exporter_release(&session->exporter);
    buf_release(&session->scratch);
    *session = (struct session){0};
}

/* str_is() for a name in lower case, as the table's all are. */
static bool is_spelled(struct str text, const char *name)
{
    size_t at = 0;

    while (at < text.len && name[at] != '\0' &&
           (text.ptr[at] | (name[at] & 0x20)) == name[at])
        at++;
    return at == text.len && name[at] == '\0';
}

/* Like command_named(), but faster for a name that has been used before. */
static const struct command *session_command(struct session *session,
                                             struct str name)
{
    if (name.len < 2)
        return nullptr;

    size_t slot = name.len + (size_t)(name.ptr[0] & 0x1F) * 97 +
                  (size_t)(name.ptr[1] & 0x1F) * 13 +
                  (size_t)(name.ptr[name.len - 1] & 0x1F) * 5;
    for (; session->command_cache[slot % COMMAND_CACHE_SIZE] != 0; slot++) {
        const struct command *cached =
            &command_table[session->command_cache[slot % COMMAND_CACHE_SIZE] -
                           1];

        if (is_spelled(name, cached->name))
            return cached;
    }

    const struct command *command = command_named(name);
    if (command)
        session->command_cache[slot % COMMAND_CACHE_SIZE] =
            (uint16_t)(command - command_table + 1);
    return command;
}

const struct command *session_resolve(struct session *session,
                                      struct command_args args)
{
    const struct command *command = session_command(session, args.argv[0]);

    if (command)
        command = command_variant(command, args.argv, args.argc);
    return command && command_fits(command, args) ? command : NULL;
}

static void refuse_unknown(struct call *call)
{
    struct buf echoed = {0};

    for (size_t i = 1; i < call->argc && echoed.len < ECHOED_BYTES; i++) {
        struct str word = str_head(call->argv[i], ECHOED_BYTES - echoed.len);

        buf_put_byte(&echoed, '\'');
        buf_put(&echoed, str_cut(&word, '\0'));
        buf_put_text(&echoed, "' ");
    }
    call_fail_with(
        call,
        call->argc > 1
            ? "ERR unknown command '%s', with args beginning with: %s"
            : "ERR unknown command '%s'",
        str_head(call->argv[0], ECHOED_BYTES), buf_str(&echoed));
    buf_release(&echoed);
}

/* Replies with the reason why session_resolve() found nothing. */
static void refuse(struct call *call)
{
    const struct command *named = command_named(call->argv[0]);

    call->session->transaction_spoiled = true;
    if (!named) {
        if (command_is_unsupported(call->argv[0]))
            call_fail_with(
                call,
                "ERR '%s' is a Redis command that hashtool does not support",
                call->argv[0], STR(""));
        else
            refuse_unknown(call);
        return;
    }
    call->command = command_variant(named, call->argv, call->argc);
    if (!call->command && call->argc > 1) {
        call_fail_with(call, "ERR unknown subcommand '%s'. Try %s HELP.",
                       str_head(call->argv[1], ECHOED_BYTES),
                       str_from(command_title(named->name).text));
    } else if (!call->command) {
        call->command = &(struct command){.name = named->name};
        call_fail_arity(call);
    } else if (str_is(call->argv[0], "exec")) {
        call->session->in_transaction = false;
        call_fail(call, "EXECABORT Transaction discarded because of: wrong "
                        "number of arguments for 'exec' command");
    } else {
        call_fail_arity(call);
    }
}

static bool check_not_doubtful(struct call *call, const struct entry *entry)
{
    return !entry || !entry_has(entry, ENTRY_DOUBTFUL) ||
           call_check_known(call, entry);
}

/* An answer must not hang on a key that the log may or may not have removed. */
static bool check_keys_certain(struct call *call)
{
    const struct command *command = call->command;
    const struct database *database = call->database;

    if (call->keyspace->replaying || command_has(command, COMMAND_HASH))
        return true;
    const struct command_args args = {call->argv, call->argc};
    FOR_EACH_KEY (i, command, args)
        if (!check_not_doubtful(call, database_find(database, call->argv[i])))
            return false;
    if (!command_has(command, COMMAND_ANY_KEY) ||
        command_has(command, COMMAND_WRITES))
        return true;
    for (size_t i = 0; i < database->entries.count; i++)
        if (!entry_is_tombstone(&database->entries.items[i]) &&
            !check_not_doubtful(call, &database->entries.items[i]))
            return false;
    return true;
}

static void run(struct call *call)
{
    struct keyspace *keyspace = call->keyspace;
    const uint64_t change_count = keyspace->change_count;

    keyspace_tidy(keyspace);
    if (!keyspace->has_unknown || check_keys_certain(call))
        call->command->run(call);
    if (call->relative_expire_at_ms > keyspace->clock_ms &&
        keyspace->change_count != change_count)
        stale_ttl_note(&call->session->stale_ttl, call->session->system_ms,
                       call->relative_expire_at_ms, call->database->number,
                       call->argv[1]);
}

/* Most commands name their key first; a wrong guess only wastes a fetch. */
void session_expect(struct session *session,
                    const struct command_args *commands, size_t count)
{
    const struct database *database =
        keyspace_database(session->keyspace, session->db);
    uint32_t hashes[EXPECTED_KEYS];
    size_t known = 0;

    for (size_t i = 0; i < count && known < EXPECTED_KEYS; i++)
        if (commands[i].argc > 1)
            hashes[known++] =
                keyspace_hash(session->keyspace, commands[i].argv[1]);
    database_prefetch(database, hashes, known, PREFETCH_VALUE);
}

bool session_send_early(struct session *session, struct reply *reply)
{
    if (session->early && !session->is_aborted)
        session->is_aborted =
            reply_send_early(reply, session->early, &session->abort_error) < 0;
    return !session->is_aborted;
}

void session_begin_transaction(struct session *session)
{
    session->in_transaction = true;
    session->transaction_spoiled = false;
    session->queue.count = 0;
    arena_reset(&session->queue_storage);
}

void session_queue_command(struct session *session, struct command_args args)
{
    *VECTOR_PUSH(session->queue) =
        command_args_copy(args, &session->queue_storage);
}

static struct call create_call(struct session *session,
                               const struct command *command,
                               struct command_args args, struct reply *reply)
{
    return (struct call){session,
                         command,
                         args.argv,
                         args.argc,
                         reply,
                         session->keyspace,
                         keyspace_database(session->keyspace, session->db)};
}

void session_run_command(struct session *session, const struct command *command,
                         struct command_args args, struct reply *reply)
{
    struct call call = create_call(session, command, args, reply);

    (command ? run : refuse)(&call);
    session->conflicted = call.conflicted;
    session->has_met_unknown = call.has_met_unknown;
}

const struct command *session_execute(struct session *session,
                                      struct command_args args,
                                      struct reply *reply)
{
    const struct command *command = session_resolve(session, args);

    if (command && session->in_transaction &&
        !command_has(command, COMMAND_NOT_QUEUED)) {
        session_queue_command(session, args);
        reply_status(reply, "QUEUED");
    } else {
        session_run_command(session, command, args, reply);
    }
    return command;
}

void session_execute_for_each(struct session *session,
                              const struct command *command,
                              struct command_args args,
                              struct database *database, struct reply *reply)
{
    run(&(struct call){
        .session = session,
        .command = command,
        .argv = args.argv,
        .argc = args.argc,
        .reply = reply,
        .keyspace = session->keyspace,
        .database = database,
        .under_each = true,
    });
}
