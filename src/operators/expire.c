#include "config.h"

#include "operators/expire.h"

#include <stdlib.h>

#include "codec/kinds.h"

struct expire_operator {
    struct record_operator base;
    struct expired *total;
    struct key_predicate is_counted;
    bool marks_keys;
};

struct expire_state {
    struct operator_state base;
    struct expired expired;
    struct fields fields;
    bool has_pushed_part;
};

static void begin_batch(struct operator_state *base)
{
    ((struct expire_state *)base)->expired = (struct expired){};
}

static int push_record(struct record_consumer *input, struct record *record,
                       struct error *err)
{
    struct expire_state *state = (struct expire_state *)input;
    const struct expire_operator *self =
        (struct expire_operator *)state->base.owner;
    struct expired expired = {};

    if (!record_has_ttl(record))
        return operator_push_next(&state->base, record, err);
    if (record->has_field_ttl && record_decode(record, err) < 0)
        return -1;

    const bool is_alive = record_expire(record, state->base.batch->clock_ms,
                                        &state->fields, &expired);
    const bool is_edited_part = is_alive && record_is_part(record) &&
                                record->type == TYPE_HASH &&
                                record->encoded.code != CODE_HASH;
    if (is_edited_part && !record->has_more_parts && record->field_count == 0 &&
        !state->has_pushed_part)
        expired.keys++;
    if (expired.keys + expired.fields > 0 &&
        (!self->is_counted.matches ||
         self->is_counted.matches(self->is_counted.context, record))) {
        state->expired.keys += expired.keys;
        state->expired.fields += expired.fields;
    }
    if (is_edited_part)
        return operator_push_part(&state->base, record, &state->has_pushed_part,
                                  err);
    record->is_expired = !is_alive;
    return is_alive || self->marks_keys
               ? operator_push_next(&state->base, record, err)
               : 0;
}

static int commit(struct operator_state *base, struct error *)
{
    struct expired *total = ((struct expire_operator *)base->owner)->total;

    total->keys += ((struct expire_state *)base)->expired.keys;
    total->fields += ((struct expire_state *)base)->expired.fields;
    return 0;
}

static void release_state(struct operator_state *base)
{
    free(((struct expire_state *)base)->fields.items);
}

struct record_operator *expire_operator_new(struct expired *total,
                                            struct key_predicate is_counted,
                                            bool marks_keys)
{
    static const struct operator_type type = {
        "expire",         sizeof(struct expire_state),
        begin_batch,      push_record,
        .commit = commit, .release_state = release_state};

    return OPERATOR_NEW(struct expire_operator, {&type}, total, is_counted,
                        marks_keys);
}
