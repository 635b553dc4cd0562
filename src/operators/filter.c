#include "config.h"

#include "operators/filter.h"

#include <stdlib.h>

struct filter_operator {
    struct record_operator base;
    const void *argument;
    struct key_predicate predicate;
    notice_fn *on_drop;
};

static const struct filter_operator *
get_owner(const struct record_consumer *input)
{
    return (const struct filter_operator *)((const struct operator_state *)
                                                input)
        ->owner;
}

static int filter_key(struct record_consumer *input, struct record *record,
                      struct error *err)
{
    const struct key_predicate predicate = get_owner(input)->predicate;

    return predicate.matches(predicate.context, record)
               ? operator_push_next((struct operator_state *)input, record, err)
               : 0;
}

struct record_operator *key_filter_operator_new(const char *name,
                                                struct key_predicate predicate)
{
    static const struct operator_type type = {
        .state_size = sizeof(struct operator_state), .push_record = filter_key};

    return OPERATOR_NEW(struct filter_operator, {&type, name},
                        .predicate = predicate);
}

static bool matches_filter(const void *filter, const struct record *record)
{
    return filter_admits(filter, record->db, record->type, record->key);
}

struct record_operator *name_filter_operator_new(const struct filter *filter)
{
    return key_filter_operator_new(
        "filter", (struct key_predicate){matches_filter, filter});
}

static int check_slot(struct record_consumer *input, struct record *record,
                      struct error *err)
{
    if (!filter_has_slot_of(get_owner(input)->argument, record->key))
        return error_refused(
            err,
            "the commands created %s, whose slot %u is outside --slots; run "
            "the commands first, then filter their output",
            key_describe(record->db, record->key).text,
            slot_of_key(record->key));
    return operator_push_next((struct operator_state *)input, record, err);
}

struct record_operator *slot_check_operator_new(const struct filter *filter)
{
    static const struct operator_type type = {"check slots",
                                              sizeof(struct operator_state),
                                              .push_record = check_slot};

    return OPERATOR_NEW(struct filter_operator, {&type}, .argument = filter);
}

struct known_check_state {
    struct operator_state base;
    VECTOR(struct key_text) dropped;
};

static int check_known(struct record_consumer *input, struct record *record,
                       struct error *err)
{
    struct known_check_state *state = (struct known_check_state *)input;

    if (!record->is_unknown)
        return operator_push_next(&state->base, record, err);
    *VECTOR_PUSH(state->dropped) = key_describe(record->db, record->key);
    return get_owner(input)->on_drop ? 0 : record_check_known(record, err);
}

static void forget_dropped(struct operator_state *base)
{
    struct known_check_state *state = (struct known_check_state *)base;

    free(state->dropped.items);
    *state = (struct known_check_state){*base};
}

static int report_dropped(struct operator_state *base, struct error *)
{
    const struct known_check_state *state = (struct known_check_state *)base;
    notice_fn *on_drop = get_owner(&base->input)->on_drop;

    for (size_t i = 0; on_drop && i < state->dropped.count; i++)
        on_drop("dropped %s, whose value the log leaves unknown",
                state->dropped.items[i].text);
    return 0;
}

struct record_operator *known_check_operator_new(notice_fn *on_drop)
{
    static const struct operator_type type = {
        "check values",           sizeof(struct known_check_state),
        forget_dropped,           check_known,
        .commit = report_dropped, .release_state = forget_dropped};

    return OPERATOR_NEW(struct filter_operator, {&type}, .on_drop = on_drop);
}
