/* profile.h: what the commands of a script can do, going by their table rows.
 */
#ifndef HASHTOOL_ENGINE_PROFILE_H
#define HASHTOOL_ENGINE_PROFILE_H

#include "commands/bulk_command.h"
#include "engine/script.h"

/* Zeroed storage describes no commands. */
struct script_profile {
    size_t count;
    size_t key_step_count;
    unsigned flags; /* of them all, and of those under EACH */
    const struct script_line *unstreamable; /* the first that cannot stream */
    bool renames;       /* it streams only if no new name is in use */
    bool replaces_keys; /* a REPLACE may rename them */
    bool
        reads_all_keys; /* or may, beyond `keys` and those that `bulks` cover */
    struct strset keys;
    VECTOR(struct bulk_command) bulks;
};

/* Compiles each bulk command that was read ahead; a bad one fails with
 * ERROR_USAGE. */
[[nodiscard]] int script_profile_build(struct script_profile *profile,
                                       const struct script *script,
                                       const struct hmac_key *secret,
                                       struct error *err);
void script_profile_release(struct script_profile *profile);

/* For a command past those that were read ahead. `command` may be null. */
void script_profile_add_command(struct script_profile *profile,
                                const struct command *command);

/* A key_predicate's test: whether a command names or covers the key. */
bool script_profile_uses_key(const void *context, const struct record *record);

#endif
