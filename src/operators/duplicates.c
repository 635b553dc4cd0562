#include "config.h"

#include "operators/duplicates.h"

#include <stdlib.h>

#include "expr/replacer.h"

constexpr size_t PREFETCH_DISTANCE = 12;

struct duplicates_operator {
    struct record_operator base;
    struct key_set *keys;
    notice_fn *on_duplicate;
    bool *has_dropped;
    bool decodes;
    bool checks_only_renamed;
    bool follows_replace;
    size_t inserted_count; /* of the batch being committed */
};

struct duplicates_state {
    struct operator_state base;
    VECTOR(uint64_t) hashes;
};

int duplicates_refuse(const struct record *record, struct error *err)
{
    return error_refused(err,
                         "%s occurs twice; choose which to keep with --merge "
                         "fields, first or last",
                         key_describe(record->db, record->key).text);
}

static void begin_batch(struct operator_state *base)
{
    ((struct duplicates_state *)base)->hashes.count = 0;
}

static int push_record(struct record_consumer *input, struct record *record,
                       struct error *err)
{
    struct duplicates_state *state = (struct duplicates_state *)input;
    const struct duplicates_operator *self =
        (struct duplicates_operator *)state->base.owner;

    if (record->is_continuation || record->is_expired ||
        (self->checks_only_renamed && !record->is_renamed))
        return operator_push_next(&state->base, record, err);
    if (self->decodes && record_decode(record, err) < 0)
        return -1;

    const uint64_t hash = key_set_hash(self->keys, record->db, record->key);
    *VECTOR_PUSH(state->hashes) = hash;
    if (!state->base.batch->is_exclusive ||
        state->hashes.count <= self->inserted_count ||
        fingerprints_insert(&self->keys->fingerprints, hash))
        return operator_push_next(&state->base, record, err);
    if (self->follows_replace)
        return replacer_refuse_collision(record, err);
    if (!self->on_duplicate)
        return duplicates_refuse(record, err);
    self->on_duplicate("%s occurs twice; keeping the first",
                       key_describe(record->db, record->key).text);
    *self->has_dropped = true;
    return 0;
}

static bool validate(struct operator_state *base)
{
    const struct duplicates_state *state = (struct duplicates_state *)base;
    struct duplicates_operator *self =
        (struct duplicates_operator *)base->owner;
    struct fingerprints *set = &self->keys->fingerprints;
    size_t count = 0;

    for (; count < state->hashes.count; count++) {
        if (count + PREFETCH_DISTANCE < state->hashes.count)
            fingerprints_prefetch(
                set, state->hashes.items[count + PREFETCH_DISTANCE]);
        if (!fingerprints_insert(set, state->hashes.items[count]))
            break;
    }
    self->inserted_count = count;
    return count == state->hashes.count;
}

static int commit(struct operator_state *base, struct error *)
{
    ((struct duplicates_operator *)base->owner)->inserted_count = 0;
    return 0;
}

static void release_state(struct operator_state *base)
{
    free(((struct duplicates_state *)base)->hashes.items);
}

static const struct operator_type type = {"check duplicates",
                                          sizeof(struct duplicates_state),
                                          begin_batch,
                                          push_record,
                                          .validate = validate,
                                          .commit = commit,
                                          .release_state = release_state};

struct record_operator *duplicates_operator_new(struct key_set *keys,
                                                bool decodes,
                                                notice_fn *on_duplicate,
                                                bool *has_dropped)
{
    return OPERATOR_NEW(struct duplicates_operator, {&type}, keys, on_duplicate,
                        .has_dropped = has_dropped, .decodes = decodes);
}

struct record_operator *rename_check_operator_new(struct key_set *keys)
{
    return OPERATOR_NEW(struct duplicates_operator, {&type, "check new names"},
                        keys, .checks_only_renamed = true);
}

struct record_operator *collision_check_operator_new(struct key_set *keys)
{
    return OPERATOR_NEW(struct duplicates_operator, {&type, "check collisions"},
                        keys, .follows_replace = true);
}
