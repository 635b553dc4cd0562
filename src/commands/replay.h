/* replay.h: rebuilds a keyspace from a log of commands, as a server would. */
#ifndef HASHTOOL_COMMANDS_REPLAY_H
#define HASHTOOL_COMMANDS_REPLAY_H

#include "commands/session.h"

struct replay {
    struct session session;
    struct reply reply;
    uint64_t conflicts; /* commands that the data made fail, as in a server */
    struct buf first_conflict;
    uint64_t skipped_count; /* of commands that store no data */
    struct strset skipped_names;
};

/* Set the keyspace's `suspends_expiry` for a server's log. */
void replay_init(struct replay *replay, struct keyspace *keyspace,
                 int64_t system_ms);
void replay_release(struct replay *replay);

/* Fails on a command that is wrong in itself, or cannot be followed. */
int replay_command(struct replay *replay, struct command_args args,
                   struct error *err);

/* Ends one file of the log. Returns false if that drops an open transaction. */
bool replay_end_file(struct replay *replay);

/* Like session_resolve(), with the commands that only a log may hold. */
const struct command *replay_resolve(struct session *session,
                                     struct command_args args);

/* Whether a log may hold a command of this name. */
bool replay_knows(struct str name);

/* Whether the arguments are valid for the command, whatever the data. */
bool replay_accepts_arguments(struct command_args args);

#endif
