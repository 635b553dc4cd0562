#include "config.h"

#include "operators/diff/change_list.h"

#include <assert.h>

#include "base/str.h"
#include "model/record.h"
#include "operators/members.h"

/* One side of a change. */
struct side {
    bool exists;
    struct str value;
    int64_t expire_at_ms;
};

static void open_item(struct reply *list, const struct record *record,
                      struct side old, struct side new)
{
    reply_open(list, REPLY_MAP);
    if (old.exists && new.exists)
        member_text(list, "change", "changed");
    else
        member_text(list, "change", new.exists ? "added" : "removed");
    member_count(list, "db", record->db);
    member_string(list, "key", record->key);
}

static void close_item(struct reply *list, struct side old, struct side new)
{
    member_string(list, "old", old.value);
    member_string(list, "new", new.value);
    if (old.expire_at_ms != NO_EXPIRY || new.expire_at_ms != NO_EXPIRY) {
        member_optional(list, "old_expires_at_ms", old.expire_at_ms);
        member_optional(list, "new_expires_at_ms", new.expire_at_ms);
    }
    reply_close(list);
}

static struct side side_of_field(const struct field *field)
{
    if (!field || !field->value.ptr)
        return (struct side){.expire_at_ms = NO_EXPIRY};
    return (struct side){true, field->value, field->expire_at_ms};
}

static void add_field(struct reply *list, const struct record *record,
                      const struct field *before, const struct field *after)
{
    const struct side old = side_of_field(before);
    const struct side new = side_of_field(after);

    open_item(list, record, old, new);
    member_string(list, record->type == TYPE_HASH ? "field" : "member",
                  before && old.exists ? before->name : after->name);
    close_item(list, old, new);
}

static struct side side_of_key(const struct record *record)
{
    if (!record)
        return (struct side){.expire_at_ms = NO_EXPIRY};
    return (struct side){
        true, record->type == TYPE_STRING ? record->string : (struct str){0},
        record->expire_at_ms};
}

static void add_key(struct reply *list, const struct record *either,
                    const struct change *change)
{
    const struct side old = side_of_key(change->before);
    const struct side new = side_of_key(change->after);

    open_item(list, either, old, new);
    member_text(list, "old_type",
                change->before ? type_name(change->before->type) : NULL);
    member_text(list, "new_type",
                change->after ? type_name(change->after->type) : NULL);
    close_item(list, old, new);
}

void change_list_add(struct reply *list, const struct change *change)
{
    const struct record *before = change->before;
    const struct record *after = change->after;
    const bool is_whole = !before || !after || change->replaced;

    assert(before || after);

    if (is_whole || before->expire_at_ms != after->expire_at_ms)
        add_key(list, after ? after : before, change);
    for (size_t i = 0;
         is_whole && before && type_has_named_elements(before->type) &&
         i < before->field_count;
         i++)
        add_field(list, before, &before->fields[i], NULL);
    for (size_t i = 0;
         is_whole && after && type_has_named_elements(after->type) &&
         i < after->field_count;
         i++)
        add_field(list, after, NULL, &after->fields[i]);
    for (size_t i = 0; !is_whole && i < change->field_count; i++)
        add_field(list, after, &change->fields[i].before,
                  &change->fields[i].after);
}
