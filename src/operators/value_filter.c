#include "config.h"

#include "operators/value_filter.h"

#include <stdlib.h>

#include "model/record_text.h"

struct value_filter_operator {
    struct record_operator base;
    const struct filter *filter;
    struct field_match *match; /* the merged one; null for --grep */
    void (*expect_fields)(struct field_match *match,
                          const struct filter *filter);
    bool *has_kept; /* may be null */
};

struct value_filter_state {
    struct operator_state base;
    struct field_match match;
    bool has_kept;
    struct evaluator evaluator;
    struct text_visitor visitor;
    struct fields fields;
};

void filter_results_release(struct filter_results *results)
{
    field_match_release(&results->tested_fields);
    field_match_release(&results->kept_fields);
}

void filter_results_report(const struct filter_results *results,
                           notice_fn *notice)
{
    field_match_report(&results->tested_fields, "--where: no hash", notice);
    field_match_report(&results->kept_fields, "--fields: no hash", notice);
}

static const struct value_filter_operator *
get_owner(const struct value_filter_state *state)
{
    return (const struct value_filter_operator *)state->base.owner;
}

static void begin_batch(struct operator_state *base)
{
    struct value_filter_state *state = (struct value_filter_state *)base;

    if (get_owner(state)->match && state->match.fields.count == 0)
        get_owner(state)->expect_fields(&state->match,
                                        get_owner(state)->filter);
    field_match_reset(&state->match);
    state->has_kept = false;
}

static int commit(struct operator_state *base, struct error *)
{
    struct value_filter_state *state = (struct value_filter_state *)base;

    if (get_owner(state)->match)
        field_match_merge(get_owner(state)->match, &state->match);
    else
        *get_owner(state)->has_kept |= state->has_kept;
    return 0;
}

static void release_state(struct operator_state *base)
{
    struct value_filter_state *state = (struct value_filter_state *)base;

    field_match_release(&state->match);
    evaluator_release(&state->evaluator);
    arena_release(&state->visitor.arena);
    free(state->fields.items);
}

#define VALUE_FILTER_TYPE(name, push_record)                                   \
    {name,                                                                     \
     sizeof(struct value_filter_state),                                        \
     begin_batch,                                                              \
     push_record,                                                              \
     .commit = commit,                                                         \
     .release_state = release_state}

static int test_condition(struct record_consumer *input, struct record *record,
                          struct error *err)
{
    struct value_filter_state *state = (struct value_filter_state *)input;

    if (record->is_expired)
        return operator_push_next(&state->base, record, err);
    if (record_decode(record, err) < 0 ||
        field_match_add_record(&state->match, record, err) < 0)
        return -1;

    const struct record_view view = record_get_view(record);
    const int rc =
        condition_evaluate(&get_owner(state)->filter->condition,
                           &(struct expr_context){&state->evaluator, &view,
                                                  state->base.batch->clock_ms},
                           err);
    if (rc < 0)
        return key_locate_error(err, "--where", record->db, record->key);
    return rc > 0 ? operator_push_next(&state->base, record, err) : 0;
}

static void expect_tested_fields(struct field_match *match,
                                 const struct filter *filter)
{
    field_match_expect_uses(match, &filter->condition.pool, 0, false);
}

struct record_operator *where_operator_new(const struct filter *filter,
                                           struct filter_results *results)
{
    static const struct operator_type type =
        VALUE_FILTER_TYPE("where", test_condition);

    expect_tested_fields(&results->tested_fields, filter);
    return OPERATOR_NEW(struct value_filter_operator, {&type}, filter,
                        &results->tested_fields, expect_tested_fields);
}

static enum text_action search_text(struct text_visitor *visitor,
                                    const struct field *, struct str *text,
                                    struct error *err)
{
    struct value_filter_state *state =
        CONTAINER_OF(visitor, struct value_filter_state, visitor);
    const int rc =
        regex_find(get_owner(state)->filter->grep, &state->evaluator.matcher,
                   *text, 0, nullptr, err);

    return rc > 0 ? TEXT_STOPPED : (enum text_action)rc;
}

static int search_record(struct record_consumer *input, struct record *record,
                         struct error *err)
{
    struct value_filter_state *state = (struct value_filter_state *)input;

    if (record->is_expired)
        return operator_push_next(&state->base, record, err);
    if (record_decode(record, err) < 0)
        return -1;
    state->visitor.visit = search_text;

    const enum text_action action =
        record_visit_text(record, &state->visitor, err);
    if (action == TEXT_STOPPED) {
        state->has_kept = true;
        return operator_push_next(&state->base, record, err);
    }
    return action == TEXT_FAILED ||
                   record_check_inspectable(record, ERROR_REFUSED, err) < 0
               ? key_locate_error(err, "--grep", record->db, record->key)
               : 0;
}

struct record_operator *grep_operator_new(const struct filter *filter,
                                          struct filter_results *results)
{
    static const struct operator_type type =
        VALUE_FILTER_TYPE("grep", search_record);

    return OPERATOR_NEW(struct value_filter_operator, {&type}, filter,
                        .has_kept = &results->has_grep_match);
}

static int project_fields(struct record_consumer *input, struct record *record,
                          struct error *err)
{
    struct value_filter_state *state = (struct value_filter_state *)input;
    const struct filter *filter = get_owner(state)->filter;

    if (record->type != TYPE_HASH || record->is_expired)
        return operator_push_next(&state->base, record, err);
    if (record_decode(record, err) < 0 ||
        field_match_add_record(&state->match, record, err) < 0)
        return -1;
    state->fields.count = 0;
    FOR_EACH_ELEMENT (field, record)
        if (filter_rank_field(filter, field->name) < filter->field_globs.count)
            *VECTOR_PUSH(state->fields) = *field;
    if (state->fields.count < record->field_count)
        record_set_fields(record, state->fields.items, state->fields.count);
    return record->field_count > 0
               ? operator_push_next(&state->base, record, err)
               : 0;
}

static void expect_kept_fields(struct field_match *match,
                               const struct filter *filter)
{
    for (size_t i = 0; i < filter->field_globs.count; i++) {
        const struct str glob = filter->field_globs.items[i];
        bool is_literal = true;

        for (size_t j = 0; j < glob.len; j++)
            is_literal &= !byte_in(glob.ptr[j], "*?[\\");
        field_match_expect(match, glob, is_literal ? LOOKUP_EXACT : LOOKUP_GLOB,
                           false);
    }
}

struct record_operator *fields_operator_new(const struct filter *filter,
                                            struct filter_results *results)
{
    static const struct operator_type type =
        VALUE_FILTER_TYPE("fields", project_fields);

    expect_kept_fields(&results->kept_fields, filter);
    return OPERATOR_NEW(struct value_filter_operator, {&type}, filter,
                        &results->kept_fields, expect_kept_fields);
}
