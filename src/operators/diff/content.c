#include "config.h"

#include "operators/diff/content.h"

#include "base/strset.h"

#include <stdlib.h>

static struct str get_owner(const struct group_cursor *cursor,
                            const struct stream_pending *pending)
{
    return pending->release_order > 0
               ? STR("")
               : cursor->consumers[pending->consumer].name;
}

static bool is_same_group(const struct group_cursor *a,
                          const struct group_cursor *b)
{
    bool is_equal =
        stream_id_compare(a->group->last_id, b->group->last_id) == 0 &&
        a->group->consumer_count == b->group->consumer_count &&
        a->group->pending_count == b->group->pending_count;
    struct strset names = {};

    for (size_t i = 0; is_equal && i < a->group->pending_count; i++)
        is_equal =
            stream_id_compare(a->pending[i].id, b->pending[i].id) == 0 &&
            a->pending[i].delivered_ms == b->pending[i].delivered_ms &&
            a->pending[i].delivery_count == b->pending[i].delivery_count &&
            str_equal(get_owner(a, &a->pending[i]),
                      get_owner(b, &b->pending[i]));
    for (size_t i = 0; is_equal && i < a->group->consumer_count; i++) {
        strset_add(&names, a->consumers[i].name);
        strset_add(&names, b->consumers[i].name);
    }
    is_equal = is_equal && names.members.count == a->group->consumer_count;
    strset_release(&names);
    return is_equal;
}

/* The order of groups, like that of consumers, does not count. */
static bool has_same_groups(const struct stream *a, const struct stream *b)
{
    VECTOR(struct group_cursor) groups = {};
    struct strset names = {};
    bool is_equal = a->groups.count == b->groups.count;
    size_t number = 0;

    for (struct group_cursor cursor = {}; stream_next_group(a, &cursor);
         strset_add(&names, cursor.group->name))
        *VECTOR_PUSH(groups) = cursor;
    for (struct group_cursor cursor = {};
         is_equal && stream_next_group(b, &cursor);)
        is_equal = strset_find(&names, cursor.group->name, &number) &&
                   number < groups.count &&
                   is_same_group(&groups.items[number], &cursor);
    free(groups.items);
    strset_release(&names);
    return is_equal;
}

static bool is_same_stream(const struct stream *a, const struct stream *b)
{
    return a->entries.count == b->entries.count &&
           stream_id_compare(a->counters.last_id, b->counters.last_id) == 0 &&
           (a->entries.count == 0 ||
            memcmp(a->entries.items, b->entries.items,
                   a->entries.count * sizeof *a->entries.items) == 0) &&
           has_same_groups(a, b);
}

bool content_is_equal(const struct record *a, const struct record *b)
{
    if (a->type == TYPE_STRING)
        return str_equal(a->string, b->string);
    if (type_is_opaque(a->type))
        return a->encoded.code == b->encoded.code &&
               str_equal(a->encoded.bytes, b->encoded.bytes);
    if (a->field_count != b->field_count)
        return false;
    for (size_t i = 0; i < a->field_count; i++)
        if (!str_equal(a->fields[i].name, b->fields[i].name) ||
            !str_equal(a->fields[i].value, b->fields[i].value))
            return false;
    return !a->stream || is_same_stream(a->stream, b->stream);
}
