/* script_steps.h: a script, prepared to run on one record at a time. */
#ifndef HASHTOOL_OPERATORS_SCRIPT_STEPS_H
#define HASHTOOL_OPERATORS_SCRIPT_STEPS_H

#include "commands/bulk_command.h"

enum step_kind : unsigned char {
    STEP_KEYLESS, /* it has run, and `reply` is complete */
    STEP_BULK,
    STEP_COUNT_KEYS,
    STEP_LIST_KEYS,
};

/* Consecutive CLOCK commands have the effect of one advance, then one shift. */
struct clock_move {
    int64_t advance_ms;
    int64_t shift_ms;
};

struct script_step {
    enum step_kind kind;
    const struct command *command;
    struct command_args args;

    /* How the step finds the session, which no record can influence. */
    uint32_t db;
    bool db_chosen;
    uint64_t seed;
    struct clock_move move; /* since the previous step that reads keys */
    int64_t elapsed_ms;     /* since the start of the script */
    struct hash_thresholds thresholds;

    /* The results. */
    struct bulk_command bulk;
    _Atomic bool is_complete; /* a QUERY has reached its LIMIT */
    struct reply reply;
    struct reply_consumer
        *out; /* takes the start of a long reply; may be null */
    struct key_text failed_key;
    uint64_t key_count;
    bool has_other_database; /* it holds keys that KEYS or DBSIZE did not see */
};

struct script_steps {
    struct session_config session_config;
    VECTOR(struct script_step) all;
    VECTOR(struct script_step *) key_steps; /* all but the keyless ones */
    struct clock_move last_move;
    int64_t elapsed_ms; /* once all have run */
    struct hash_thresholds thresholds;
    bool has_failed_keyless;

    _Atomic size_t live_count; /* key steps before the first that has failed */
    bool *is_matched; /* kept current: every write has matched what it must */
    bool has_changed;
    struct stale_ttl stale_ttl;
};

/* Runs the keyless commands, from `clock_ms`. `commands` are valid, and
 * borrowed. */
void script_steps_init(struct script_steps *steps,
                       const struct command_args *commands, size_t count,
                       const struct session_config *config, int64_t clock_ms,
                       bool *is_matched);
void script_steps_release(struct script_steps *steps);

/* The move of the clock before key step `index`, or with their count after the
 * last. */
static inline struct clock_move
script_steps_get_move(const struct script_steps *steps, size_t index)
{
    return index < steps->key_steps.count ? steps->key_steps.items[index]->move
                                          : steps->last_move;
}

/* Whether the steps can run on the parts of a huge hash. */
bool script_steps_take_parts(const struct script_steps *steps);

void script_steps_update_matched(const struct script_steps *steps);

/* Compiles a worker's own copy of a STEP_BULK. */
void script_step_compile(const struct script_steps *steps,
                         const struct script_step *step,
                         struct bulk_command *bulk);

/* After the last record. */
[[nodiscard]] int script_step_finish_reply(struct script_step *step,
                                           notice_fn *notice,
                                           struct error *err);

#endif
