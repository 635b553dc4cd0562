#include "config.h"

#include "operators/script_steps.h"

#include <stdlib.h>

static enum step_kind get_step_kind(const struct command *command)
{
    if (command_has(command, COMMAND_BULK))
        return STEP_BULK;
    if (command_has(command, COMMAND_COUNTS_KEYS))
        return STEP_COUNT_KEYS;
    return command_has(command, COMMAND_LISTS_KEYS) ? STEP_LIST_KEYS
                                                    : STEP_KEYLESS;
}

static void run_keyless(struct script_steps *steps, struct script_step *step,
                        struct session *session)
{
    const int64_t before_ms = session->keyspace->clock_ms;

    session_execute(session, step->args, &step->reply);
    steps->has_failed_keyless |= step->reply.failed;

    const int64_t moved_ms = session->keyspace->clock_ms - before_ms;
    *(command_has(step->command, COMMAND_SHIFTS_TTLS)
          ? &steps->last_move.shift_ms
          : &steps->last_move.advance_ms) += moved_ms;
    steps->elapsed_ms += moved_ms;
}

void script_step_compile(const struct script_steps *steps,
                         const struct script_step *step,
                         struct bulk_command *bulk)
{
    struct session session;
    struct error unused;

    session_init(&session, nullptr, &steps->session_config);
    session.db = step->db;
    session.db_chosen = step->db_chosen;
    session.next_each_seed = step->seed;
    /* The script has compiled before. */
    if (bulk_command_compile(bulk, &session, step->args, &unused) < 0)
        abort();
    session_release(&session);
}

void script_steps_init(struct script_steps *steps,
                       const struct command_args *commands, size_t count,
                       const struct session_config *config, int64_t clock_ms,
                       bool *is_matched)
{
    struct dump_metadata metadata = {};
    struct keyspace keyspace;
    struct session session;
    *steps = (struct script_steps){.session_config = *config};
    steps->is_matched = is_matched;
    VECTOR_RESERVE(steps->all, count);
    keyspace_init(&keyspace, &metadata);
    keyspace.clock_ms = clock_ms;
    session_init(&session, &keyspace, config);
    for (size_t i = 0; i < count; i++) {
        const struct command *command = session_resolve(&session, commands[i]);
        struct script_step *step = VECTOR_PUSH(steps->all);

        *step = (struct script_step){get_step_kind(command),
                                     command,
                                     commands[i],
                                     session.db,
                                     session.db_chosen,
                                     session.next_each_seed,
                                     steps->last_move,
                                     steps->elapsed_ms,
                                     .thresholds = keyspace.thresholds};
        if (step->kind == STEP_KEYLESS) {
            run_keyless(steps, step, &session);
            continue;
        }
        *VECTOR_PUSH(steps->key_steps) = step;
        steps->last_move = (struct clock_move){};
        if (step->kind == STEP_BULK)
            script_step_compile(steps, step, &step->bulk);
        if (step->bulk.each) {
            session_draw_each_seed(&session);
            reply_open(&step->reply, REPLY_EACH);
        } else if (step->kind == STEP_LIST_KEYS) {
            reply_open_counted(&step->reply, REPLY_ARRAY, REPLY_COUNT_UNKNOWN);
        }
    }
    steps->thresholds = keyspace.thresholds;
    steps->live_count = steps->key_steps.count;
    script_steps_update_matched(steps);
    session_release(&session);
    keyspace_release(&keyspace);
}

void script_steps_release(struct script_steps *steps)
{
    for (size_t i = 0; i < steps->all.count; i++) {
        bulk_command_release(&steps->all.items[i].bulk);
        reply_release(&steps->all.items[i].reply);
    }
    free(steps->all.items);
    free((void *)steps->key_steps.items);
    *steps = (struct script_steps){};
}

bool script_steps_take_parts(const struct script_steps *steps)
{
    struct str field;

    for (size_t i = 0; i < steps->all.count; i++) {
        const struct script_step *step = &steps->all.items[i];

        /* A later step would take an emptied part for a deleted key. */
        if (command_has(step->command, COMMAND_MOVES_CLOCK) ||
            (step->kind == STEP_BULK &&
             (steps->key_steps.count > 1 || !step->bulk.each ||
              each_get_part_mode(step->bulk.each, &field) ==
                  EACH_PARTS_UNSUPPORTED)))
            return false;
    }
    return true;
}

void script_steps_update_matched(const struct script_steps *steps)
{
    *steps->is_matched = true;
    for (size_t i = 0; i < steps->key_steps.count; i++)
        if (steps->key_steps.items[i]->kind == STEP_BULK)
            *steps->is_matched &=
                bulk_command_is_satisfied(&steps->key_steps.items[i]->bulk);
}

int script_step_finish_reply(struct script_step *step, notice_fn *notice,
                             struct error *err)
{
    if (step->bulk.query)
        return query_finish(step->bulk.query,
                            (struct query_output){&step->reply, step->out},
                            notice, err);
    if (step->bulk.replacer)
        reply_count(&step->reply, step->bulk.replacer->match_count);
    if (step->kind == STEP_COUNT_KEYS)
        reply_count(&step->reply, step->key_count);
    while (step->reply.depth > 0)
        reply_close(&step->reply);
    return 0;
}
