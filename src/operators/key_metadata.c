#include "config.h"

#include "operators/key_metadata.h"

struct metadata_operator {
    struct record_operator base;
    const struct dump_metadata *source;
    struct dump_metadata *destination;
};

struct gather_state {
    struct operator_state base;
    struct dump_metadata gathered;
};

static int attach_metadata(struct record_consumer *input, struct record *record,
                           struct error *err)
{
    const struct operator_state *state = (struct operator_state *)input;

    if (!record->metadata.ptr)
        record->metadata = dump_metadata_key_metadata(
            ((struct metadata_operator *)state->owner)->source, record->db,
            record->key);
    return operator_push_next(state, record, err);
}

struct record_operator *
attach_metadata_operator_new(const struct dump_metadata *table)
{
    static const struct operator_type type = {"attach metadata",
                                              sizeof(struct operator_state),
                                              .push_record = attach_metadata};

    return OPERATOR_NEW(struct metadata_operator, {&type}, .source = table);
}

static int gather_metadata(struct record_consumer *input, struct record *record,
                           struct error *err)
{
    struct gather_state *state = (struct gather_state *)input;

    if (record->metadata.ptr)
        dump_metadata_set_key_metadata(&state->gathered, record->db,
                                       record->key, record->metadata);
    return operator_push_next(&state->base, record, err);
}

static int commit_gathered(struct operator_state *base, struct error *err)
{
    return dump_metadata_add_all(
        ((struct metadata_operator *)base->owner)->destination,
        &((struct gather_state *)base)->gathered, err);
}

static void clear_gathered(struct operator_state *base)
{
    dump_metadata_release(&((struct gather_state *)base)->gathered);
}

struct record_operator *
gather_metadata_operator_new(struct dump_metadata *table)
{
    static const struct operator_type type = {"gather metadata",
                                              sizeof(struct gather_state),
                                              clear_gathered,
                                              gather_metadata,
                                              .commit = commit_gathered,
                                              .release_state = clear_gathered};

    return OPERATOR_NEW(struct metadata_operator, {&type},
                        .destination = table);
}
