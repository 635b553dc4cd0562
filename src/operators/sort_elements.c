#include "config.h"

#include "operators/sort_elements.h"

#include <stdlib.h>

struct sort_state {
    struct operator_state base;
    struct fields fields;
};

static int compare_names(const void *a, const void *b)
{
    return str_compare(((const struct field *)a)->name,
                       ((const struct field *)b)->name);
}

static int push_record(struct record_consumer *input, struct record *record,
                       struct error *err)
{
    struct sort_state *state = (struct sort_state *)input;

    if (record->type != TYPE_HASH && record->type != TYPE_SET)
        return operator_push_next(&state->base, record, err);
    if (record_decode(record, err) < 0)
        return -1;
    VECTOR_RESERVE(state->fields, record->field_count);
    memcpy(state->fields.items, record->fields,
           record->field_count * sizeof *record->fields);
    qsort(state->fields.items, record->field_count, sizeof *record->fields,
          compare_names);
    record_set_fields(record, state->fields.items, record->field_count);
    return operator_push_next(&state->base, record, err);
}

static void release_state(struct operator_state *base)
{
    free(((struct sort_state *)base)->fields.items);
}

struct record_operator *sort_elements_operator_new(void)
{
    static const struct operator_type type = {
        "sort elements", sizeof(struct sort_state), .push_record = push_record,
        .release_state = release_state};

    return OPERATOR_NEW(struct record_operator, &type);
}
