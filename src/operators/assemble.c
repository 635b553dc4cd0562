#include "config.h"

#include "operators/assemble.h"

#include "base/buf.h"
#include "codec/decode.h"

struct assemble_operator {
    struct record_operator base;
    enum record_parts allowed;
};

struct assemble_state {
    struct operator_state base;
    struct buf bytes;
    uint64_t position;
    uint64_t encoded_offset;
};

static int push_record(struct record_consumer *input, struct record *record,
                       struct error *err)
{
    struct assemble_state *state = (struct assemble_state *)input;
    const enum record_parts allowed =
        ((struct assemble_operator *)state->base.owner)->allowed;

    if (!record_is_part(record) ||
        (allowed >= PARTS_COLLECTIONS && record->type != TYPE_HASH) ||
        (allowed >= PARTS_UNTIMED && record->encoded.code == CODE_HASH))
        return operator_push_next(&state->base, record, err);
    if (!record->is_continuation) {
        state->bytes.len = 0;
        state->position = record->position;
        state->encoded_offset = record->encoded_offset;
    }
    buf_put(&state->bytes, record->encoded.bytes);
    if (record->has_more_parts)
        return 0;
    record->is_continuation = false;
    record->position = state->position;
    record->encoded_offset = state->encoded_offset;
    record->encoded.bytes = buf_str(&state->bytes);

    const int rc = operator_push_next(&state->base, record, err);
    buf_release(&state->bytes);
    return rc;
}

static void release_state(struct operator_state *base)
{
    buf_release(&((struct assemble_state *)base)->bytes);
}

struct record_operator *assemble_operator_new(enum record_parts allowed)
{
    static const struct operator_type type = {
        "assemble", sizeof(struct assemble_state), .push_record = push_record,
        .release_state = release_state};

    return OPERATOR_NEW(struct assemble_operator, {&type}, allowed);
}
