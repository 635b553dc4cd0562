/* bulk_command.h: a compiled command that selects its keys by pattern. */
#ifndef HASHTOOL_COMMANDS_BULK_COMMAND_H
#define HASHTOOL_COMMANDS_BULK_COMMAND_H

#include "commands/each.h"
#include "expr/replacer.h"
#include "query/query.h"

/* One of the last three is set. Zeroed storage is no command. */
struct bulk_command {
    struct selector *selector;
    struct each *each;
    struct query *query;
    struct replacer *replacer;
};

/* For a row with COMMAND_BULK. `args` must outlive the result. Fails with
 * ERROR_USAGE. */
[[nodiscard]] int bulk_command_compile(struct bulk_command *bulk,
                                       struct session *session,
                                       struct command_args args,
                                       struct error *err);
void bulk_command_release(const struct bulk_command *bulk);

/* Whether a write has matched what it must, so far. */
bool bulk_command_is_satisfied(const struct bulk_command *bulk);

/* After the last key: fails with ERROR_COMMAND unless satisfied, or gives
 * notices. */
[[nodiscard]] int bulk_command_check_matched(const struct bulk_command *bulk,
                                             notice_fn *notice,
                                             struct error *err);

#endif
