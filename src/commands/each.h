/* each.h: EACH, compiled once and then run for one key after another. */
#ifndef HASHTOOL_COMMANDS_EACH_H
#define HASHTOOL_COMMANDS_EACH_H

#include "commands/session.h"
#include "model/record_view.h"

struct each;

/*
 * Compiles a whole EACH command for the session's database. `args` must outlive
 * the result. Returns NULL with `err` set, of kind ERROR_USAGE, if they are
 * wrong.
 */
struct each *each_compile(struct session *session, struct command_args args,
                          struct error *err);

void each_free(struct each *each);

/* The command that it runs. */
const struct command *each_command(const struct each *each);

/* Whether that command touches only the key it is run for, or renames that. */
bool each_keeps_to_own_key(const struct each *each);

/* Whether the command needs the key's value to be in the store. */
bool each_needs_value(const struct each *each);

/* How it can run on a hash that comes in parts. */
enum each_part_mode : unsigned char {
    EACH_PARTS_UNSUPPORTED,
    EACH_PARTS_KEY,    /* on every part, each of which gives the same reply */
    EACH_PARTS_FIELD,  /* on the part that has `*field`, else on the last */
    EACH_PARTS_MERGED, /* on every part, whose replies add or concatenate */
};
enum each_part_mode each_get_part_mode(const struct each *each,
                                       struct str *field);

struct selector *each_get_selector(struct each *each);

/*
 * Runs the command for an entry that it covers and selects. `key` is a copy
 * from outside the store. Appends the key and its reply, unless it is passed
 * over. The entry may be gone afterwards. Fails if an expression is past a
 * limit.
 */
[[nodiscard]] int each_run_for(struct each *each, struct session *session,
                               struct database *database,
                               const struct entry *entry, struct str key,
                               struct reply *reply, struct error *err);

#endif
