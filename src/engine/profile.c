#include "config.h"

#include "engine/profile.h"

#include <stdlib.h>

constexpr unsigned KEY_STEP_FLAGS =
    COMMAND_BULK | COMMAND_COUNTS_KEYS | COMMAND_LISTS_KEYS;

static void mark_unstreamable(struct script_profile *profile,
                              const struct script_line *line)
{
    if (!profile->unstreamable)
        profile->unstreamable = line;
}

static int add_bulk_command(struct script_profile *profile,
                            const struct script_line *line,
                            struct session *session, struct error *err)
{
    struct bulk_command bulk;

    if (bulk_command_compile(&bulk, session, line->args, err) < 0)
        return error_at_location(err, line->location);
    *VECTOR_PUSH(profile->bulks) = bulk;
    if (bulk.each) {
        profile->flags |= each_command(bulk.each)->flags;
        profile->renames |=
            command_has(each_command(bulk.each), COMMAND_RENAMES);
    }
    profile->replaces_keys |=
        bulk.replacer && replacer_can_rename(bulk.replacer);

    const bool uses_other_keys =
        (bulk.each && !each_keeps_to_own_key(bulk.each)) ||
        (bulk.query && bulk.query->plan.joins.count > 0);
    profile->reads_all_keys |=
        uses_other_keys || profile->renames || profile->replaces_keys;
    /* The check for a collision of new names knows only those of the input. */
    if (uses_other_keys || (profile->renames && profile->replaces_keys))
        mark_unstreamable(profile, line);
    return 0;
}

static int add_line(struct script_profile *profile,
                    const struct script_line *line, struct session *session,
                    struct error *err)
{
    const struct command *command = session_resolve(session, line->args);

    profile->count++;
    /* It will fail with its own message, which is better than any here. */
    profile->flags |= command ? command->flags : COMMAND_WRITES;
    if (!command) {
        mark_unstreamable(profile, line);
        return 0;
    }

    const bool is_key_step = command_has(command, KEY_STEP_FLAGS);
    profile->key_step_count += is_key_step;
    profile->reads_all_keys |= command_has(command, COMMAND_ANY_KEY);
    /* A later step could hide a collision of names from the check for one. */
    if (is_key_step
            ? profile->renames
            : command->keys.first != 0 ||
                  command_has(command, COMMAND_ANY_KEY | COMMAND_REMEMBERS))
        mark_unstreamable(profile, line);
    FOR_EACH_KEY (i, command, line->args)
        strset_add(&profile->keys, line->args.argv[i]);
    return command_has(command, COMMAND_BULK)
               ? add_bulk_command(profile, line, session, err)
               : 0;
}

int script_profile_build(struct script_profile *profile,
                         const struct script *script,
                         const struct hmac_key *secret, struct error *err)
{
    struct session session;
    int rc = 0;

    session_init(&session, nullptr, &(struct session_config){.secret = secret});
    profile->reads_all_keys = !script->is_whole;
    for (size_t i = 0; rc == 0 && i < script->ahead.count; i++)
        rc = add_line(profile, &script->ahead.items[i], &session, err);
    session_release(&session);
    return rc;
}

void script_profile_release(struct script_profile *profile)
{
    for (size_t i = 0; i < profile->bulks.count; i++)
        bulk_command_release(&profile->bulks.items[i]);
    free(profile->bulks.items);
    strset_release(&profile->keys);
}

void script_profile_add_command(struct script_profile *profile,
                                const struct command *command)
{
    profile->count++;
    /* An EACH may write, and is not worth compiling once more to find out. */
    profile->flags |= (command ? command->flags : 0) |
                      (!command || (command_has(command, COMMAND_BULK) &&
                                    !command_has(command, COMMAND_RETURNS_ROWS))
                           ? COMMAND_WRITES
                           : 0);
}

bool script_profile_uses_key(const void *context, const struct record *record)
{
    const struct script_profile *profile = context;
    size_t unused = 0;

    for (size_t i = 0; i < profile->bulks.count; i++)
        if (selector_covers(profile->bulks.items[i].selector, record))
            return true;
    return profile->keys.members.count > 0 &&
           strset_find(&profile->keys, record->key, &unused);
}
