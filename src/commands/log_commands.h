/* log_commands.h: the commands that only a log may hold. */
#ifndef HASHTOOL_COMMANDS_LOG_COMMANDS_H
#define HASHTOOL_COMMANDS_LOG_COMMANDS_H

#include "commands/session.h"

/* Whether `name` is one of them, apart from a module's. */
bool log_command_is_known(struct str name);

/* Its row, a module's included, or null. */
const struct command *log_command_find(struct command_args args);

/* Notes that a command has failed on an unknown value, so that its result is
 * unknown. */
void log_command_mark_result(struct session *session,
                             const struct command *command,
                             struct command_args args);

#endif
