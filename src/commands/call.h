/* call.h: one command being run, and what every handler needs for that. */
#ifndef HASHTOOL_COMMANDS_CALL_H
#define HASHTOOL_COMMANDS_CALL_H

#include "commands/session.h"
#include "store/hash.h"

struct call {
    struct session *session;
    const struct command *command;
    const struct str *argv; /* the command's name comes first */
    size_t argc;
    struct reply *reply;
    struct keyspace *keyspace;
    struct database *database;
    int64_t relative_expire_at_ms; /* from a relative TTL argument, or 0 */
    bool under_each;
    bool has_met_unknown; /* it failed on a value that a log has left unknown */
    bool conflicted;      /* it failed because of the data, not its arguments */
};

/* The functions that can fail reply with the error and return false. */

/* Each %s in `format` takes a struct str, so user text may hold any byte. */
bool call_fail_with(struct call *call, const char *format, struct str first,
                    struct str second);

bool call_fail(struct call *call, const char *text);

/* Like call_fail(), when the arguments are fine but the data is in the way. */
bool call_conflict(struct call *call, const char *text);

bool call_fail_syntax(struct call *call);
bool call_fail_arity(struct call *call);
bool call_fail_expire_time(struct call *call);

static inline void call_ok(struct call *call)
{
    reply_status(call->reply, "OK");
}

/* Reads argument `at` as an integer. */
bool call_integer(struct call *call, size_t at, int64_t *value);
bool call_integer_within(struct call *call, size_t at, int64_t lowest,
                         int64_t highest, int64_t *value);

/* Fails with `message` unless argument `at` is an integer of at least `lowest`.
 */
bool call_integer_from(struct call *call, size_t at, int64_t lowest,
                       const char *message, int64_t *value);

/* Reads `count [keyword]`, as HRANDFIELD takes them. */
bool call_pick_count(struct call *call, const char *keyword, int64_t *count);

/* Refuses a negative count that would make an endless reply. */
bool call_check_pick_limit(struct call *call, int64_t count);

static inline bool call_has_option(const struct call *call, unsigned options)
{
    return (call->command->options & options) != 0;
}

/* Whether argument `at` is the keyword, with at least `value_count` more after
 * it. */
static inline bool call_is_keyword(const struct call *call, size_t at,
                                   const char *keyword, size_t value_count)
{
    return at + value_count < call->argc && str_is(call->argv[at], keyword);
}

/* Opens an array or the like, whose start may be sent early outside EACH. */
void call_open_counted(struct call *call, enum reply_type container,
                       size_t count);

/* Reads argument `at` as the number of a database that exists. */
bool call_database(struct call *call, size_t at, struct database **database);
bool call_check_database(struct call *call, int64_t number);

/* Finds the key in argument `at`, which must be absent (NULL) or of `type`. */
bool call_entry(struct call *call, size_t at, enum value_type type,
                struct entry **entry);

/* Finds the hash that argument 1 names; its entry is NULL if it is absent. */
bool call_hash(struct call *call, struct hash *hash);

/* Adds the key of an absent hash, which the caller must then give a field. */
void call_create_hash(struct call *call, struct hash *hash);

/* Adds the key in argument `at`, or wipes what is there. */
struct entry *call_replace(struct call *call, struct database *database,
                           size_t at);

/* Finds a string as call_entry() does, and gives its bytes, or none. */
bool call_string(struct call *call, size_t at, struct entry **entry,
                 struct str *value);

/* Refuses a string that would be longer than STR_LIMIT. */
bool call_check_string_size(struct call *call, uint64_t size);

/* Whether the entry's value can be read. */
bool call_check_known(struct call *call, const struct entry *entry);

/* A field's value, or nil. */
void call_reply_value(struct call *call, const struct spot *spot);

/* Adds two integers as the counter commands do. */
bool call_add(struct call *call, int64_t value, int64_t increment,
              int64_t *sum);

#endif
