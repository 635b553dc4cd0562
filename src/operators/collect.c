#include "config.h"

#include "operators/collect.h"

#include "codec/decode.h"
#include "model/record_batch.h"

struct collect_operator {
    struct record_operator base;
    struct record_consumer *consumer;
    bool decodes;
};

struct collect_state {
    struct operator_state base;
    struct record_batch collected;
    struct decoder decoder;
};

static void begin_batch(struct operator_state *base)
{
    record_batch_clear(&((struct collect_state *)base)->collected);
}

static int push_record(struct record_consumer *input, struct record *record,
                       struct error *err)
{
    struct collect_state *state = (struct collect_state *)input;
    const struct collect_operator *self =
        (struct collect_operator *)state->base.owner;

    if ((self->decodes || !decoder_can_adopt(record)) &&
        record_decode(record, err) < 0)
        return -1;
    if (state->base.batch->is_exclusive) {
        struct record copy = *record;

        if (consumer_push(self->consumer, &copy, err) < 0)
            return -1;
    } else {
        record_batch_add_copy(&state->collected, record,
                              state->base.batch->stable);
    }
    return operator_push_next(&state->base, record, err);
}

static int commit(struct operator_state *base, struct error *err)
{
    struct collect_state *state = (struct collect_state *)base;
    struct record_consumer *consumer =
        ((struct collect_operator *)base->owner)->consumer;
    const size_t count = state->collected.records.count;

    for (size_t i = 0; i < count; i++) {
        struct record *record = &state->collected.records.items[i];

        if (i % PREFETCHED_RECORDS == 0 && consumer->prefetch)
            consumer->prefetch(consumer, record,
                               count - i < PREFETCHED_RECORDS
                                   ? count - i
                                   : PREFETCHED_RECORDS);
        if (record->decoder) {
            decoder_reset(&state->decoder);
            decoder_adopt(&state->decoder, record);
        }
        base->batch->error_position = record->position;
        if (consumer_push(consumer, record, err) < 0)
            return -1;
    }
    return 0;
}

static void release_state(struct operator_state *base)
{
    record_batch_release(&((struct collect_state *)base)->collected);
    decoder_release(&((struct collect_state *)base)->decoder);
}

struct record_operator *collect_operator_new(const char *name,
                                             struct record_consumer *consumer,
                                             bool decodes)
{
    static const struct operator_type type = {
        nullptr,          sizeof(struct collect_state),
        begin_batch,      push_record,
        .commit = commit, .release_state = release_state};

    return OPERATOR_NEW(struct collect_operator, {&type, name}, consumer,
                        decodes);
}
