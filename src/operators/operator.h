/*
 * operator.h: one stage that records pass through.
 *
 * An operator has one state for each worker. A worker pushes a batch through
 * its chain of states, which may change nothing else. The commit stage then
 * merges the states into their operators, in input order.
 *
 * A batch may instead run exclusively, that is, inside the commit stage, where
 * states may use their operators directly. That is so for the parts of a huge
 * hash, and for a batch that an operator's `validate` has rejected.
 */
#ifndef HASHTOOL_OPERATORS_OPERATOR_H
#define HASHTOOL_OPERATORS_OPERATOR_H

#include "base/alloc.h"
#include "model/record.h"

/* What the states of one chain share. */
struct batch_context {
    bool is_exclusive;
    bool
        is_stopped; /* set, with a failure, to end the input without an error */
    int64_t clock_ms;
    int64_t output_clock_ms; /* as the script leaves it */
    struct str stable;       /* bytes that last until the commit */
    uint64_t error_position; /* set by a commit that fails on a record */
};

struct record_operator;

/* A kind of state is a struct whose first member is this one. It starts zeroed.
 */
struct operator_state {
    struct record_consumer input;
    struct record_consumer *next; /* null for the last */
    struct record_operator *owner;
    struct batch_context *batch;
};

/* Any function but `push_record` may be null. */
struct operator_type {
    const char *name;
    size_t state_size;
    /* In a worker. `begin_batch` forgets the last batch, committed or not. */
    void (*begin_batch)(struct operator_state *state);
    int (*push_record)(struct record_consumer *input, struct record *record,
                       struct error *err);
    void (*end_batch)(struct operator_state *state);
    /*
     * In the commit stage. Returns false to have the batch run exclusively. It
     * may merge state, if that is harmless when a later operator returns false.
     */
    bool (*validate)(struct operator_state *state);
    /* It covers the records before any failure, and is called even so. */
    int (*commit)(struct operator_state *state, struct error *err);
    void (*release_state)(struct operator_state *state);
};

/* A kind of operator is a heap struct whose first member is this one. */
struct record_operator {
    const struct operator_type *type;
    const char *name; /* for -v, if the type's is not specific enough */
};

/* Allocates a copy of the initializer, which is for a kind of operator. */
#define OPERATOR_NEW(type, ...)                                                \
    ((struct record_operator *)memcpy(alloc_zeroed(1, sizeof(type)),           \
                                      &(type){__VA_ARGS__}, sizeof(type)))

static inline int operator_push_next(const struct operator_state *state,
                                     struct record *record, struct error *err)
{
    return state->next ? consumer_push(state->next, record, err) : 0;
}

/*
 * An edit may empty any part of a hash. This passes on only those with fields,
 * and the last of a hash that had any. `*has_pushed` is the caller's to keep.
 */
static inline int operator_push_part(const struct operator_state *state,
                                     struct record *part, bool *has_pushed,
                                     struct error *err)
{
    part->is_continuation &= *has_pushed;
    *has_pushed = part->is_continuation || part->field_count > 0;
    return part->field_count > 0 ||
                   (part->is_continuation && !part->has_more_parts)
               ? operator_push_next(state, part, err)
               : 0;
}

#endif
