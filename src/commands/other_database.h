/* other_database.h: the notice for a query that may be in the wrong database.
 */
#ifndef HASHTOOL_COMMANDS_OTHER_DATABASE_H
#define HASHTOOL_COMMANDS_OTHER_DATABASE_H

#include "commands/session.h"

/*
 * Call after a command. Returns true, with `notice` filled in, if no database
 * was chosen and another one holds keys that the command did not see.
 */
bool other_database_find_keys(const struct session *session,
                              const struct command *command,
                              struct command_args args, struct buf *notice);

/* That notice, for `*key` in database `db`, or for any keys if `key` is null.
 */
void other_database_describe(const struct command *command,
                             const struct str *key, uint32_t db,
                             struct buf *notice);

#endif
