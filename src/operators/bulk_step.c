#include "config.h"

#include "operators/bulk_step.h"

struct bulk_operator {
    struct record_operator base;
    struct script_steps *steps;
    size_t index;
    struct script_step *step;
};

struct bulk_state {
    struct operator_state base;
    struct bulk_command bulk;
    bool
        is_complete; /* the query needed no more records when the batch began */
};

static const struct bulk_operator *get_owner(const struct bulk_state *state)
{
    return (const struct bulk_operator *)state->base.owner;
}

static void begin_batch(struct operator_state *base)
{
    struct bulk_state *state = (struct bulk_state *)base;
    const struct bulk_operator *self = get_owner(state);

    if (!state->bulk.selector)
        script_step_compile(self->steps, self->step, &state->bulk);
    field_match_reset(&state->bulk.selector->match);
    state->is_complete = self->step->is_complete;
    if (state->bulk.query)
        query_begin_batch(state->bulk.query);
    if (state->bulk.replacer) {
        state->bulk.replacer->match_count = 0;
        state->bulk.replacer->has_changed = false;
    }
}

static void release_state(struct operator_state *base)
{
    bulk_command_release(&((struct bulk_state *)base)->bulk);
}

static int64_t get_clock(const struct bulk_state *state)
{
    return state->base.batch->clock_ms + get_owner(state)->step->elapsed_ms;
}

/* Only an exclusive batch knows how many rows have been sent. */
static int push_to_query(struct record_consumer *input, struct record *record,
                         struct error *err)
{
    struct bulk_state *state = (struct bulk_state *)input;
    const struct query *merged_query = get_owner(state)->step->bulk.query;
    struct query *worker = state->bulk.query;
    struct batch_context *batch = state->base.batch;

    if (!state->is_complete &&
        !query_is_complete(batch->is_exclusive ? merged_query : worker,
                           worker) &&
        query_add_record(worker, record, get_clock(state), err) < 0)
        return -1;
    if (batch->is_exclusive && !state->base.next &&
        get_owner(state)->index == 0 &&
        query_is_complete(merged_query, worker)) {
        batch->is_stopped = true;
        return error_set(err, ERROR_COMMAND, "QUERY has reached its LIMIT");
    }
    return operator_push_next(&state->base, record, err);
}

/* What follows the last row must have no effect, so the batch with that row
 * runs again. */
static bool validate_query(struct operator_state *base)
{
    const struct bulk_state *state = (struct bulk_state *)base;

    return state->is_complete ||
           !query_is_complete(get_owner(state)->step->bulk.query,
                              state->bulk.query);
}

static int commit_query(struct operator_state *base, struct error *err)
{
    struct bulk_state *state = (struct bulk_state *)base;
    struct script_step *step = get_owner(state)->step;
    const int rc =
        query_merge(step->bulk.query, state->bulk.query,
                    (struct query_output){&step->reply, step->out}, err);

    step->is_complete = query_is_complete(step->bulk.query, state->bulk.query);
    return rc;
}

struct record_operator *query_operator_new(struct script_steps *steps,
                                           size_t index)
{
    static const struct operator_type type = {"query",
                                              sizeof(struct bulk_state),
                                              begin_batch,
                                              push_to_query,
                                              .validate = validate_query,
                                              .commit = commit_query,
                                              .release_state = release_state};

    return OPERATOR_NEW(struct bulk_operator, {&type}, steps, index,
                        steps->key_steps.items[index]);
}

static int push_to_replacer(struct record_consumer *input,
                            struct record *record, struct error *err)
{
    const struct bulk_state *state = (struct bulk_state *)input;

    return replacer_apply(state->bulk.replacer, record, get_clock(state), err) <
                   0
               ? -1
               : operator_push_next(&state->base, record, err);
}

static int commit_replacer(struct operator_state *base, struct error *)
{
    const struct bulk_state *state = (struct bulk_state *)base;
    const struct bulk_operator *self = get_owner(state);
    struct replacer *replacer = state->bulk.replacer;

    field_match_merge(&self->step->bulk.selector->match,
                      &replacer->selector.match);
    self->step->bulk.replacer->match_count += replacer->match_count;
    self->steps->has_changed |= replacer->has_changed;
    script_steps_update_matched(self->steps);
    return 0;
}

struct record_operator *replace_operator_new(struct script_steps *steps,
                                             size_t index)
{
    static const struct operator_type type = {"replace",
                                              sizeof(struct bulk_state),
                                              begin_batch,
                                              push_to_replacer,
                                              .commit = commit_replacer,
                                              .release_state = release_state};

    return OPERATOR_NEW(struct bulk_operator, {&type}, steps, index,
                        steps->key_steps.items[index]);
}
