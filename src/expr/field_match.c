#include "config.h"

#include "expr/field_match.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/glob.h"
#include "base/quote.h"
#include "base/suggest.h"

void field_match_release(struct field_match *match)
{
    for (size_t i = 0; i < match->fields.count; i++)
        buf_release(&match->fields.items[i].nearest_name);
    free(match->fields.items);
    evaluator_release(&match->evaluator);
}

void field_match_expect(struct field_match *match, struct str name,
                        enum field_lookup lookup, bool is_required)
{
    if (lookup == LOOKUP_PATH && !str_contains(name, '.'))
        lookup = LOOKUP_EXACT;
    for (size_t i = 0; i < match->fields.count; i++) {
        struct expected_field *field = &match->fields.items[i];

        if (field->lookup == lookup && str_equal(field->name, name)) {
            field->is_required |= is_required;
            return;
        }
    }
    *VECTOR_PUSH(match->fields) = (struct expected_field){
        name, lookup, is_required, .nearest_distance = SIZE_MAX};
    match->missing_count++;
}

void field_match_expect_uses(struct field_match *match,
                             const struct expr_pool *pool, size_t join_number,
                             bool is_required)
{
    for (size_t i = 0; i < pool->fields.count; i++) {
        const struct field_use *use = &pool->fields.items[i];

        if (use->join_number == join_number && !use->is_alias)
            field_match_expect(match, use->name, LOOKUP_PATH,
                               is_required && !use->has_default);
    }
}

bool field_match_is_satisfied(const struct field_match *match)
{
    for (size_t i = 0; i < match->fields.count; i++)
        if (match->fields.items[i].is_required &&
            !match->fields.items[i].is_found)
            return false;
    return match->has_key || !match->requires_key;
}

static void offer_name(struct expected_field *field, struct str name)
{
    const size_t distance = suggestion_get_distance(field->name, name);

    if (distance < field->nearest_distance ||
        (distance == field->nearest_distance && distance != SIZE_MAX &&
         str_compare(name, buf_str(&field->nearest_name)) < 0)) {
        field->nearest_distance = distance;
        field->nearest_name.len = 0;
        buf_put(&field->nearest_name, name);
    }
}

void field_match_reset(struct field_match *match)
{
    match->has_key = match->has_hash = false;
    match->missing_count = 0;
    for (size_t i = 0; i < match->fields.count; i++) {
        struct expected_field *field = &match->fields.items[i];

        field->is_found = field->is_committed;
        field->nearest_distance = SIZE_MAX;
        match->missing_count += !field->is_found;
    }
}

void field_match_merge(struct field_match *match, struct field_match *worker)
{
    match->has_key |= worker->has_key;
    match->has_hash |= worker->has_hash;
    for (size_t i = 0; i < match->fields.count; i++) {
        struct expected_field *field = &match->fields.items[i];
        struct expected_field *found = &worker->fields.items[i];

        if (!field->is_found && found->nearest_distance != SIZE_MAX)
            offer_name(field, buf_str(&found->nearest_name));
        match->missing_count -= !field->is_found && found->is_found;
        found->is_committed = field->is_found |= found->is_found;
    }
}

static bool find_field(struct field_match *match, struct expected_field *field,
                       const struct record *record)
{
    const struct record_view view = record_get_view(record);
    struct str unused;

    evaluator_reset(&match->evaluator);
    if (field->lookup == LOOKUP_PATH &&
        evaluator_find_field(&match->evaluator, &view, field->name, &unused))
        return true;
    FOR_EACH_ELEMENT (element, record) {
        if (field->lookup == LOOKUP_GLOB
                ? glob_match(field->name, element->name)
                : str_equal(field->name, element->name))
            return true;
        if (field->lookup != LOOKUP_GLOB &&
            !str_equal(element->name, buf_str(&field->nearest_name)))
            offer_name(field, element->name);
    }
    return false;
}

int field_match_search_hash(struct field_match *match, struct record *record,
                            struct error *err)
{
    if (record_decode(record, err) < 0)
        return -1;
    match->has_hash = true;
    for (size_t i = 0; i < match->fields.count; i++) {
        struct expected_field *field = &match->fields.items[i];

        if (!field->is_found && find_field(match, field, record)) {
            field->is_found = true;
            match->missing_count--;
        }
    }
    return 0;
}

struct field_text {
    char text[2 * sizeof(struct quoted) + 64];
};

static struct field_text describe_field(const struct expected_field *field)
{
    const bool has_nearest = field->nearest_distance != SIZE_MAX;
    struct field_text result;

    snprintf(result.text, sizeof result.text, "%s %s%s%s%s",
             field->lookup == LOOKUP_GLOB ? "a field matching" : "the field",
             quote(field->name).text, has_nearest ? " (did you mean " : "",
             has_nearest ? quote(buf_str(&field->nearest_name)).text : "",
             has_nearest ? "?)" : "");
    return result;
}

int field_match_check(const struct field_match *match, const char *title,
                      struct str key_glob, const char *noun, struct error *err)
{
    if (match->requires_key && !match->has_key)
        return error_set(err, ERROR_COMMAND,
                         "%s: no %s matches %s; --ignore-unmatched allows that",
                         title, noun, quote(key_glob).text);
    for (size_t i = 0; i < match->fields.count; i++)
        if (match->fields.items[i].is_required &&
            !match->fields.items[i].is_found)
            return error_set(err, ERROR_COMMAND,
                             "%s: no %s that matches %s has %s; "
                             "--ignore-unmatched allows that",
                             title, noun, quote(key_glob).text,
                             describe_field(&match->fields.items[i]).text);
    return 0;
}

void field_match_report(const struct field_match *match, const char *subject,
                        notice_fn *notice)
{
    for (size_t i = 0; match->has_hash && i < match->fields.count; i++)
        if (!match->fields.items[i].is_found)
            notice("%s has %s", subject,
                   describe_field(&match->fields.items[i]).text);
}
