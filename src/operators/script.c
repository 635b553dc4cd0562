#include "config.h"

#include "operators/script.h"

#include "base/glob.h"
#include "operators/each_parts.h"
#include "store/database.h"
#include "store/expiry.h"
#include "store/hash.h"

#include <stdlib.h>

struct script_operator {
    struct record_operator base;
    struct script_steps *steps;
    size_t first;
    size_t end;
    int64_t elapsed_ms; /* before the first step's move of the clock */
    bool needs_values;  /* otherwise an entry has only a type and a TTL */
};

/* A worker's counterpart of a key step. */
struct step_state {
    struct bulk_command bulk;
    struct reply reply;
    struct key_text failed_key;
    uint64_t key_count;
    bool has_other_database;
};

struct script_state {
    struct operator_state base;
    struct dump_metadata metadata;
    struct keyspace keyspace;
    struct session session;
    struct step_state *steps;
    size_t initial_live_count;
    size_t live_count;
    bool has_changed;
    struct exporter exporter;
    struct each_parts parts;
    bool has_pushed_part;

    /* The current record, which enters the store only if it must. */
    struct record *record;
    int64_t clock_ms;
    struct database *database; /* null until then */
    struct entry *entry;       /* null if the key is gone */
};

static const struct script_operator *get_owner(const struct script_state *state)
{
    return (const struct script_operator *)state->base.owner;
}

static void init_state(struct script_state *state,
                       const struct script_steps *steps)
{

    keyspace_init(&state->keyspace, &state->metadata);
    session_init(&state->session, &state->keyspace, &steps->session_config);
    state->steps = alloc_zeroed(steps->key_steps.count, sizeof *state->steps);
    for (size_t i = get_owner(state)->first; i < get_owner(state)->end; i++)
        if (steps->key_steps.items[i]->kind == STEP_BULK)
            script_step_compile(steps, steps->key_steps.items[i],
                                &state->steps[i].bulk);
}

static void begin_batch(struct operator_state *base)
{
    struct script_state *state = (struct script_state *)base;
    const struct script_steps *steps = get_owner(state)->steps;

    if (!state->steps)
        init_state(state, steps);
    state->initial_live_count = state->live_count = steps->live_count;
    state->has_changed = false;
    state->session.stale_ttl.expire_at_ms = 0;
    dump_metadata_release(&state->metadata);
    for (size_t i = get_owner(state)->first; i < get_owner(state)->end; i++) {
        struct step_state *step = &state->steps[i];

        reply_clear(&step->reply);
        step->failed_key.text[0] = '\0';
        step->key_count = 0;
        step->has_other_database = false;
        if (step->bulk.selector)
            field_match_reset(&step->bulk.selector->match);
    }
}

static int enter_store(struct script_state *state, struct error *err)
{
    struct record *record = state->record;
    const bool needs_value =
        get_owner(state)->needs_values || type_is_opaque(record->type);
    bool added = false;

    if (!state->database) {
        if (needs_value && record_decode(record, err) < 0)
            return -1;
        keyspace_reset(&state->keyspace, state->clock_ms);
        state->database = keyspace_database(&state->keyspace, record->db);
        state->entry = database_claim(state->database, record->key, &added);
        if (needs_value) {
            transfer_lend(state->database, state->entry, record);
        } else {
            state->entry->type = (uint8_t)record->type;
            database_set_expiry(state->database, state->entry,
                                record->expire_at_ms);
        }
        transfer_in_metadata(state->database, record);
        state->entry->flags |= ENTRY_PRISTINE;
    }
    state->keyspace.clock_ms = state->clock_ms;
    state->keyspace.change_count = 0;
    return 0;
}

/* The keyspace holds this key or none, so there is no need to look it up. */
static void find_entry(struct script_state *state)
{
    const struct database *database = state->database;

    state->has_changed |= state->keyspace.change_count > 0;
    state->entry = database->key_count == 0
                       ? nullptr
                       : &database->entries.items[database->entries.count - 1];
}

static bool is_deleted(const struct script_state *state)
{
    return state->database && !state->entry;
}

static int move_clock(struct script_state *state, struct clock_move move,
                      struct error *err)
{
    if (move.advance_ms == 0 && move.shift_ms == 0)
        return 0;
    if (state->database || record_has_ttl(state->record)) {
        if (enter_store(state, err) < 0)
            return -1;
        expiry_advance(&state->keyspace, state->clock_ms + move.advance_ms);
        expiry_shift(&state->keyspace,
                     state->keyspace.clock_ms + move.shift_ms);
        find_entry(state);
    }
    state->clock_ms += move.advance_ms + move.shift_ms;
    return 0;
}

static int select_key(struct script_state *state, struct selector *selector,
                      struct error *err)
{
    if (!state->database)
        return selector_select(selector, state->record, nullptr,
                               state->clock_ms, err);

    const struct record_view view =
        entry_get_view(state->database, state->entry);
    struct record current;
    transfer_out(&state->exporter, state->database, state->entry, &current);
    return selector_select(selector, &current, &view, state->clock_ms, err);
}

static int run_each(struct script_state *state, size_t index,
                    struct reply *reply, struct error *err)
{
    struct step_state *step = &state->steps[index];
    const bool had_failed = reply->failed;
    const struct record *record = state->record;
    const int is_selected = select_key(state, step->bulk.selector, err);

    if (is_selected < 0)
        return selector_locate_error(step->bulk.selector, record->db,
                                     record->key, err);

    if (is_selected == 0 || enter_store(state, err) < 0)
        return is_selected == 0 ? 0 : -1;
    state->keyspace.thresholds =
        get_owner(state)->steps->key_steps.items[index]->thresholds;
    if (record_is_part(record)
            ? each_parts_run(&state->parts, step->bulk.each, &state->session,
                             state->database, state->entry, record, reply,
                             err) < 0
            : each_run_for(step->bulk.each, &state->session, state->database,
                           state->entry, record->key, reply, err) < 0)
        return -1;
    find_entry(state);
    if (reply->failed && !had_failed)
        step->failed_key = state->session.failed_key;
    if (reply->failed && !state->session.keep_going)
        state->live_count = index;
    return 0;
}

static int send_early(struct script_step *step, bool keep_going,
                      struct error *err)
{
    return step->out && (keep_going || !step->reply.failed)
               ? reply_send_early(&step->reply, step->out, err)
               : 0;
}

static int run_step(struct script_state *state, size_t index, struct error *err)
{
    struct script_step *step = get_owner(state)->steps->key_steps.items[index];
    struct step_state *own = &state->steps[index];
    const struct record *record = state->record;
    const bool is_exclusive = state->base.batch->is_exclusive;
    struct reply *reply = is_exclusive ? &step->reply : &own->reply;

    if (step->kind == STEP_BULK) {
        if (run_each(state, index, reply, err) < 0)
            return -1;
    } else if (record->db != step->db) {
        own->has_other_database = !step->db_chosen;
    } else if (!record->is_continuation) {
        own->key_count++;
        if (step->kind == STEP_LIST_KEYS &&
            glob_match_name(step->args.argv[1], record->key))
            reply_string(reply, record->key);
    }
    return is_exclusive ? send_early(step, state->session.keep_going, err) : 0;
}

/* Passes on what the steps have left of a record that entered the store. */
static int push_result(struct script_state *state, struct error *err)
{
    struct record *record = state->record;
    const struct entry *entry = state->entry;
    const struct script_operator *self = get_owner(state);
    /* The parts of a hash are either all re-encoded, or none. */
    const bool is_edited_part =
        record_is_part(record) && self->needs_values &&
        command_has(each_command(state->steps->bulk.each), COMMAND_WRITES);

    if (!entry && !is_edited_part)
        return 0;
    if (!entry) {
        record_set_fields(record, nullptr, 0);
    } else {
        struct record result;

        transfer_out(&state->exporter, state->database, entry, &result);
        record->is_renamed = !str_equal(record->key, result.key);
        if (record->is_renamed)
            record->key = result.key;
        record->expire_at_ms = result.expire_at_ms;
        if (is_edited_part || !entry_has(entry, ENTRY_PRISTINE)) {
            result.is_renamed = record->is_renamed;
            result.is_continuation = record->is_continuation;
            result.has_more_parts = record->has_more_parts;
            result.position = record->position;
            *record = result;
        }
        transfer_out_metadata(state->database, record);
    }
    if (!is_edited_part)
        return operator_push_next(&state->base, record, err);
    return record_decode(record, err) < 0
               ? -1
               : operator_push_part(&state->base, record,
                                    &state->has_pushed_part, err);
}

static int push_record(struct record_consumer *input, struct record *record,
                       struct error *err)
{
    struct script_state *state = (struct script_state *)input;
    const struct script_operator *self = get_owner(state);
    const struct script_steps *steps = self->steps;

    state->record = record;
    state->clock_ms = state->base.batch->clock_ms + self->elapsed_ms;
    state->database = nullptr;
    for (size_t i = self->first;
         i < self->end && i < state->live_count && !is_deleted(state); i++)
        if (move_clock(state, steps->key_steps.items[i]->move, err) < 0 ||
            (!is_deleted(state) && run_step(state, i, err) < 0))
            return -1;
    if (state->live_count < steps->key_steps.count &&
        state->live_count <= self->end) {
        state->base.batch->is_stopped = state->live_count == 0;
        return state->live_count == 0
                   ? error_set(err, ERROR_COMMAND, "EACH failed")
                   : 0;
    }
    if (!is_deleted(state) &&
        move_clock(state, script_steps_get_move(steps, self->end), err) < 0)
        return -1;
    if (!state->base.next)
        return 0;
    return state->database ? push_result(state, err)
                           : operator_push_next(&state->base, record, err);
}

static bool validate(struct operator_state *base)
{
    const struct script_state *state = (struct script_state *)base;

    return state->initial_live_count == get_owner(state)->steps->live_count;
}

/* Sends early after the same keys as a run on the store does. */
static int append_reply(struct script_step *step, const struct reply *from,
                        bool keep_going, struct error *err)
{
    struct reply *reply = &step->reply;

    for (size_t i = 0; i < from->tokens.count; i++) {
        reply_copy_token(reply, from, &from->tokens.items[i]);
        if (reply->depth > 0 && reply->open[reply->depth - 1].count % 2 == 0 &&
            send_early(step, keep_going, err) < 0)
            return -1;
    }
    return 0;
}

static int commit(struct operator_state *base, struct error *err)
{
    const struct script_state *state = (struct script_state *)base;
    struct script_steps *steps = get_owner(state)->steps;

    for (size_t i = get_owner(state)->first;
         i < get_owner(state)->end && i < state->initial_live_count; i++) {
        struct script_step *step = steps->key_steps.items[i];
        const struct step_state *own = &state->steps[i];

        if (!step->failed_key.text[0])
            step->failed_key = own->failed_key;
        step->key_count += own->key_count;
        step->has_other_database |= own->has_other_database;
        if (step->bulk.selector)
            field_match_merge(&step->bulk.selector->match,
                              &own->bulk.selector->match);
        if (append_reply(step, &own->reply, state->session.keep_going, err) < 0)
            return -1;
    }
    if (state->live_count < steps->live_count)
        steps->live_count = state->live_count;
    steps->has_changed |= state->has_changed;
    stale_ttl_merge(&steps->stale_ttl, &state->session.stale_ttl);
    script_steps_update_matched(steps);
    return 0;
}

static void release_state(struct operator_state *base)
{
    struct script_state *state = (struct script_state *)base;

    for (size_t i = 0;
         state->steps && i < get_owner(state)->steps->key_steps.count; i++) {
        bulk_command_release(&state->steps[i].bulk);
        reply_release(&state->steps[i].reply);
    }
    free(state->steps);
    reply_release(&state->parts.part_reply);
    exporter_release(&state->exporter);
    session_release(&state->session);
    keyspace_release(&state->keyspace);
    dump_metadata_release(&state->metadata);
}

struct record_operator *script_operator_new(struct script_steps *steps,
                                            size_t first, size_t end)
{
    static const struct operator_type type = {"script",
                                              sizeof(struct script_state),
                                              begin_batch,
                                              push_record,
                                              .validate = validate,
                                              .commit = commit,
                                              .release_state = release_state};
    const struct each *only = steps->key_steps.count == 1
                                  ? steps->key_steps.items[0]->bulk.each
                                  : nullptr;

    return OPERATOR_NEW(
        struct script_operator, {&type}, steps, first, end,
        first > 0 ? steps->key_steps.items[first - 1]->elapsed_ms : 0,
        !only || each_needs_value(only) || !script_steps_take_parts(steps));
}
