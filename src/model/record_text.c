#include "config.h"

#include "model/record_text.h"

#include "model/embedded_json.h"
#include "model/members.h"

struct traversal {
    struct text_visitor *visitor;
    struct error *err;
    enum text_action result;
};

int record_check_inspectable(const struct record *record, enum error_kind kind,
                             struct error *err)
{
    if (type_is_opaque(record->type))
        return error_set(err, kind,
                         "cannot inspect its %s value; drop such keys with "
                         "--where '_type!=%s'",
                         type_name(record->type), type_name(record->type));
    return record->metadata.ptr
               ? error_set(
                     err, kind,
                     "cannot inspect its module metadata; drop the key with -x")
               : 0;
}

static bool is_running(const struct traversal *traversal)
{
    return traversal->result == TEXT_KEPT || traversal->result == TEXT_REPLACED;
}

/* Returns whether the text was replaced. */
static bool visit_text(struct traversal *traversal, const struct field *field,
                       struct str *text)
{
    if (!is_running(traversal))
        return false;

    struct text_visitor *visitor = traversal->visitor;
    struct str visible = *text;
    const bool is_json = embedded_json_may_have_escapes(visible) &&
                         embedded_json_unescape(&visible, &visitor->arena);
    const enum text_action action =
        visitor->visit(visitor, field, &visible, traversal->err);

    if (action == TEXT_REPLACED)
        *text =
            is_json ? embedded_json_escape(visible, &visitor->arena) : visible;
    if (action != TEXT_KEPT)
        traversal->result = action;
    return action == TEXT_REPLACED;
}

static bool visit_name(struct traversal *traversal, struct str *name)
{
    const bool is_replaced = !traversal->visitor->visits_only_values &&
                             visit_text(traversal, nullptr, name);

    traversal->visitor->has_replaced_name |= is_replaced;
    return is_replaced;
}

/* The elements are copied at the first replacement. */
static void visit_elements(struct traversal *traversal, struct record *record)
{
    const bool has_values =
        record->type == TYPE_HASH || record->type == TYPE_STREAM;
    const size_t size = record->field_count * sizeof *record->fields;
    struct field *copy = nullptr;

    for (size_t i = 0; i < record->field_count && is_running(traversal); i++) {
        const struct field *original = &record->fields[i];
        struct field field = *original;
        bool is_replaced = visit_name(traversal, &field.name);

        is_replaced |=
            has_values &&
            visit_text(traversal,
                       record->type == TYPE_HASH ? original : nullptr,
                       &field.value);
        if (is_replaced && !copy)
            copy = memcpy(arena_alloc(&traversal->visitor->arena, size),
                          record->fields, size);
        if (is_replaced)
            copy[i] = field;
    }
    if (!copy)
        return;
    if (record->type == TYPE_SET || record->type == TYPE_ZSET)
        members_sort(record->type, copy, record->field_count);
    record_set_fields(record, copy, record->field_count);
}

static void visit_stream_names(struct traversal *traversal,
                               struct record *record)
{
    struct stream *stream =
        stream_copy(record->stream, &traversal->visitor->arena);
    bool is_replaced = false;

    for (size_t i = 0; i < stream->groups.count; i++)
        is_replaced |= visit_name(traversal, &stream->groups.items[i].name);
    for (size_t i = 0; i < stream->consumers.count; i++)
        is_replaced |= visit_name(traversal, &stream->consumers.items[i].name);
    for (size_t i = 0; i < stream->requests.count; i++) {
        is_replaced |=
            visit_name(traversal, &stream->requests.items[i].producer);
        is_replaced |=
            visit_name(traversal, &stream->requests.items[i].request_id);
    }
    if (is_replaced) {
        record->stream = stream;
        record_set_fields(record, record->fields, record->field_count);
    }
}

enum text_action record_visit_text(struct record *record,
                                   struct text_visitor *visitor,
                                   struct error *err)
{
    struct traversal traversal = {visitor, err};

    arena_reset(&visitor->arena);
    record->is_renamed |= visit_name(&traversal, &record->key);
    visitor->has_replaced_name = false;
    if (record->type != TYPE_STRING)
        visit_elements(&traversal, record);
    else if (visit_text(&traversal, nullptr, &record->string))
        record_set_fields(record, nullptr, 0);
    if (record->type == TYPE_STREAM &&
        record->stream->groups.count + record->stream->requests.count > 0)
        visit_stream_names(&traversal, record);
    return traversal.result;
}
