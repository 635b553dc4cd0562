/* session.h: runs commands against a keyspace, as one client of a server. */
#ifndef HASHTOOL_COMMANDS_SESSION_H
#define HASHTOOL_COMMANDS_SESSION_H

#include "base/random.h"
#include "codec/decode.h"
#include "commands/table.h"
#include "expr/selector.h"
#include "model/command_args.h"
#include "model/reply.h"
#include "model/stale_ttl.h"
#include "store/transfer.h"

/* Redis has databases 0 to 15 unless it is told otherwise. */
#define USUAL_HIGHEST_DB 15

constexpr size_t COMMAND_CACHE_SIZE = 512; /* more than there are commands */

/* How a session starts. Only `system_ms` need be set. */
struct session_config {
    int64_t system_ms;
    uint32_t db;
    bool db_chosen;
    uint64_t seed;
    bool keep_going;
    bool requires_matches;
    unsigned payload_version;
    bool has_target;
    const struct hmac_key *secret;
    notice_fn *inform;
};

struct session {
    struct keyspace *keyspace;
    uint32_t db;
    bool db_chosen; /* until then EACH covers every database */
    uint32_t highest_db;
    int64_t system_ms;
    struct random random;
    uint64_t next_each_seed;
    bool keep_going;          /* EACH goes on after a failure */
    bool requires_matches;    /* an EACH write that matches nothing aborts */
    unsigned payload_version; /* RDB version of DUMP replies */
    bool has_target;          /* so that version is never raised */
    bool is_before_redis_7;   /* the server whose log is being replayed */
    struct stale_ttl stale_ttl;
    const struct hmac_key *secret; /* may be null */
    notice_fn *inform;

    /* Takes the start of a long reply before it is complete; may be NULL. */
    struct reply_consumer *early;
    /* A failure that is no reply, and that -k does not ignore. */
    bool is_aborted;
    struct error abort_error;

    /* Of the latest command. */
    bool conflicted; /* its arguments were fine, but the data was in the way */
    bool has_met_unknown; /* a value that a log has left unknown, for one */
    struct key_text failed_key; /* where EACH first failed, or "" */

    bool in_transaction;
    bool transaction_spoiled;
    VECTOR(struct command_args) queue;
    struct arena queue_storage;

    struct strset fieldset_names;
    VECTOR(struct fieldset *) fieldsets; /* numbered alike; NULL if discarded */

    /* Storage that handlers reuse. */
    uint16_t command_cache[COMMAND_CACHE_SIZE]; /* a hash table of row numbers,
                                                   from 1 */
    struct decoder decoder;
    struct exporter exporter;
    struct buf scratch;
};

void session_init(struct session *session, struct keyspace *keyspace,
                  const struct session_config *config);
void session_release(struct session *session);

static inline struct selector_config
session_get_selector_config(const struct session *session)
{
    return (struct selector_config){session->db_chosen, session->db,
                                    session->requires_matches, session->secret};
}

/* Each EACH draws one, so that its random picks differ from those of the
 * others. */
static inline uint64_t session_draw_each_seed(struct session *session)
{
    return session->next_each_seed =
               str_hash(STR("each"), session->next_each_seed);
}

/* The row that these words would run, or NULL if they would be refused. */
const struct command *session_resolve(struct session *session,
                                      struct command_args args);

/* Starts fetching from memory the keys of commands that are about to run. */
void session_expect(struct session *session,
                    const struct command_args *commands, size_t count);

/*
 * Runs or queues a command, and appends one reply, which may be an error.
 * Returns what session_resolve() would.
 */
const struct command *session_execute(struct session *session,
                                      struct command_args args,
                                      struct reply *reply);

/* Runs a command that has been resolved, even inside MULTI. */
void session_run_command(struct session *session, const struct command *command,
                         struct command_args args, struct reply *reply);

/* Within a long reply. Returns false if that aborts the session. */
bool session_send_early(struct session *session, struct reply *reply);

/* The queue of MULTI, which the replay of a log uses too. */
void session_begin_transaction(struct session *session);
void session_queue_command(struct session *session, struct command_args args);

/* Runs a command that has been resolved, in `database`, on behalf of EACH. */
void session_execute_for_each(struct session *session,
                              const struct command *command,
                              struct command_args args,
                              struct database *database, struct reply *reply);

#endif
