#include "config.h"

#include "commands/replay.h"

#include "base/quote.h"
#include "codec/payload.h"
#include "commands/handlers.h"
#include "commands/log_commands.h"
#include "store/database.h"

void replay_init(struct replay *replay, struct keyspace *keyspace,
                 int64_t system_ms)
{
    *replay = (struct replay){0};
    session_init(&replay->session, keyspace,
                 &(struct session_config){.system_ms = system_ms});
    keyspace->replaying = true;
}

void replay_release(struct replay *replay)
{
    replay->session.keyspace->replaying = false;
    replay->session.keyspace->suspends_expiry = false;
    session_release(&replay->session);
    reply_release(&replay->reply);
    buf_release(&replay->first_conflict);
    strset_release(&replay->skipped_names);
}

static bool is_script(struct str name)
{
    return str_is(name, "eval") || str_is(name, "evalsha") ||
           str_is(name, "fcall");
}

/* Old servers log these, though they change no data. */
static bool is_idle(struct str name)
{
    return str_is(name, "script") || str_is(name, "publish");
}

/* Commands for the connection, the server or a search index, and the reads of
 * modules. */
static bool stores_no_data(struct str name)
{
    struct str verb = name;
    const struct str module = str_cut(&verb, '.');

    if (verb.len > 0)
        return str_list_has("ft _ft", module)
                   ? !str_list_has("add sugadd sugdel del drop", verb)
                   : str_list_has("get mget info type exists mexists range "
                                  "revrange mrange query list count",
                                  verb);
    return str_list_has("acl asking auth bgrewriteaof bgsave client command "
                        "config hello info lastsave latency "
                        "module quit readonly readwrite role save shutdown "
                        "slowlog touch unwatch wait waitaof watch "
                        "geodist geohash geopos geosearch xinfo xpending xread",
                        name);
}

bool replay_knows(struct str name)
{
    struct str verb = name;
    const struct str module = str_cut(&verb, '.');

    return (verb.len > 0 &&
            str_list_has("ft json ts bf cf cms topk tdigest graph", module) &&
            !str_contains(verb, ':')) ||
           (verb.len == 0 && stores_no_data(name)) || command_named(name) ||
           log_command_is_known(name) || is_script(name) || is_idle(name) ||
           str_is(name, "function");
}

bool replay_accepts_arguments(struct command_args args)
{
    struct dump_metadata dump_metadata = {};
    struct keyspace keyspace;
    struct replay replay;

    if (!command_named(args.argv[0]))
        return true;
    keyspace_init(&keyspace, &dump_metadata);
    replay_init(&replay, &keyspace, 0);
    session_execute(&replay.session, args, &replay.reply);

    const bool is_valid = !replay.reply.failed || replay.session.conflicted;
    replay_release(&replay);
    keyspace_release(&keyspace);
    dump_metadata_release(&dump_metadata);
    return is_valid;
}

/* The payload is a series of libraries, each after its RDB opcode. */
static int restore_functions(struct dump_metadata *dump_metadata,
                             struct str payload, struct error *err)
{
    struct arena arena = {};
    unsigned number = 0;
    struct str bytes = STR("");
    int rc = payload_unseal(payload, &bytes, &number, err);

    for (struct cursor cursor = cursor_over(bytes, err);
         rc == 0 && cursor.pos < cursor.end;) {
        if (cursor_byte(&cursor, &number) == 0 && number != OPCODE_FUNCTION)
            rc = error_malformed(
                err, "the payload of FUNCTION RESTORE holds no library");
        else
            rc = cursor_string(&cursor, &arena, &bytes) < 0
                     ? -1
                     : dump_metadata_add_function(dump_metadata, bytes, err);
    }
    arena_release(&arena);
    return rc;
}

static int apply_function(struct dump_metadata *dump_metadata,
                          struct command_args args, struct error *err)
{
    const struct str verb = args.argc > 1 ? args.argv[1] : STR("");
    const enum merge_policy policy = dump_metadata->merge;
    int rc = 0;

    if (str_is(verb, "flush")) {
        dump_metadata_remove_all(dump_metadata, METADATA_FUNCTION);
    } else if (str_is(verb, "delete") && args.argc == 3) {
        dump_metadata_remove(dump_metadata, METADATA_FUNCTION, 0, args.argv[2]);
    } else if (str_is(verb, "load") && args.argc >= 3) {
        if (str_is(args.argv[2], "replace") && !dump_metadata->adding_late)
            dump_metadata->merge = MERGE_LAST;
        rc = dump_metadata_add_function(dump_metadata, args.argv[args.argc - 1],
                                        err);
        dump_metadata->merge = policy;
    } else if (str_is(verb, "restore") && args.argc >= 3) {
        if (str_is(args.argv[args.argc - 1], "flush"))
            dump_metadata_remove_all(dump_metadata, METADATA_FUNCTION);
        if (str_is(args.argv[args.argc - 1], "replace") &&
            !dump_metadata->adding_late)
            dump_metadata->merge = MERGE_LAST;
        rc = restore_functions(dump_metadata, args.argv[2], err);
        dump_metadata->merge = policy;
    } else {
        rc = error_malformed(err,
                             "cannot replay FUNCTION %s; run BGREWRITEAOF on "
                             "the server to rewrite the log",
                             quote(verb).text);
    }
    return rc;
}

static int execute(struct replay *replay, const struct command *command,
                   struct command_args args, struct error *err)
{
    const struct reply *reply = &replay->reply;

    reply_clear(&replay->reply);
    session_run_command(&replay->session, command, args, &replay->reply);
    if (replay->session.is_aborted) {
        *err = replay->session.abort_error;
        return -1;
    }
    if (!reply->failed)
        return 0;
    if (!replay->session.conflicted)
        return error_malformed(err, "%s failed: %.*s", quote(args.argv[0]).text,
                               (int)reply->first_failure.len,
                               reply->first_failure.data);

    if (replay->session.has_met_unknown)
        log_command_mark_result(&replay->session, command, args);
    else if (replay->conflicts++ == 0)
        buf_printf(&replay->first_conflict, "%s on %s: %.*s",
                   quote(args.argv[0]).text, quote(args.argv[1]).text,
                   (int)reply->first_failure.len, reply->first_failure.data);
    return 0;
}

const struct command *replay_resolve(struct session *session,
                                     struct command_args args)
{
    const struct command *command = session_resolve(session, args);

    return command || stores_no_data(args.argv[0]) ? command
                                                   : log_command_find(args);
}

static int apply(struct replay *replay, struct command_args args,
                 struct error *err)
{
    const struct command *command = replay_resolve(&replay->session, args);
    const struct str name = args.argv[0];

    /* CONFIG can set the encoding thresholds, and nothing else. */
    if (command ? command->run == cmd_config_set &&
                      !str_starts_with(args.argv[2], STR("hash-max-"))
                : stores_no_data(name)) {
        replay->skipped_count++;
        strset_add(&replay->skipped_names, name);
        return 0;
    }
    if (command || command_named(name))
        return execute(replay, command, args, err);
    if (is_script(name))
        return error_malformed(
            err,
            "the log runs a script with %s, and hashtool cannot replay "
            "scripts; run BGREWRITEAOF on the server to rewrite the log",
            quote(name).text);
    if (str_is(name, "function"))
        return apply_function(replay->session.keyspace->dump_metadata, args,
                              err);
    if (is_idle(name))
        return 0;
    if (log_command_is_known(name) || str_contains(name, '.'))
        return error_malformed(err, "wrong arguments for %s", quote(name).text);
    return error_malformed(err, "unknown command %s%s", quote(name).text,
                           command_hint(name).text);
}

/* session_execute() would refuse to queue the writes that it does not run. */
int replay_command(struct replay *replay, struct command_args args,
                   struct error *err)
{
    const struct str name = args.argv[0];

    if (!replay->session.in_transaction && !str_is(name, "multi"))
        return apply(replay, args, err);
    if (str_is(name, "multi")) {
        if (replay->session.in_transaction)
            return error_malformed(err, "MULTI inside a transaction");
        session_begin_transaction(&replay->session);
    } else if (str_is(name, "exec")) {
        replay->session.in_transaction = false;
        for (size_t i = 0; i < replay->session.queue.count; i++)
            if (apply(replay, replay->session.queue.items[i], err) < 0)
                return -1;
    } else if (str_is(name, "discard")) {
        replay->session.in_transaction = false;
    } else {
        session_queue_command(&replay->session, args);
    }
    return 0;
}

bool replay_end_file(struct replay *replay)
{
    const bool is_complete = !replay->session.in_transaction;

    replay->session.in_transaction = false;
    replay->session.db = 0;
    return is_complete;
}
