#include "config.h"

#include "store/groups.h"

#include <stdlib.h>

/* The item of a pending entry has all of it but the ID as its text. */
constexpr size_t PENDING_OFFSET = sizeof(struct stream_id);

bool sequence_seek_id(const struct sequence *sequence, struct stream_id id,
                      struct sequence_cursor *cursor)
{
    char bytes[STREAM_ID_SIZE];

    *cursor = sequence_seek_key(
        sequence,
        (struct sequence_item){stream_id_store(id, bytes).ptr, STR("")});
    return !sequence_is_at_end(sequence, *cursor) &&
           memcmp(sequence_get_item(sequence, *cursor).prefix, bytes,
                  sizeof bytes) == 0;
}

static void free_group(struct stored_group *group)
{
    if (!group)
        return;
    strset_release(&group->consumer_names);
    free(group->consumers.items);
    leaf_tree_free(group->pending.tree);
    free(group);
}

void groups_release(struct groups *groups)
{
    for (size_t i = 0; i < groups->list.count; i++)
        free_group(groups->list.items[i]);
    free((void *)groups->list.items);
    strset_release(&groups->names);
}

struct stored_group *groups_find(const struct groups *groups, struct str name)
{
    size_t number = 0;

    return strset_find(&groups->names, name, &number)
               ? groups->list.items[number]
               : nullptr;
}

struct stored_group *groups_create(struct groups *groups, struct str name,
                                   struct stream_id last_id,
                                   int64_t entries_read)
{
    struct stored_group *group = alloc_zeroed(1, sizeof *group);
    const size_t number = strset_add(&groups->names, name);

    *group = (struct stored_group){
        last_id, entries_read,
        .pending = {leaf_tree_new(), .prefix_size = STREAM_ID_SIZE}};
    VECTOR_RESERVE(groups->list, number + 1);
    groups->list.count = groups->names.members.count;
    return groups->list.items[number] = group;
}

bool groups_destroy(struct groups *groups, struct str name)
{
    size_t number = 0;

    if (!strset_find(&groups->names, name, &number) ||
        !groups->list.items[number])
        return false;
    free_group(groups->list.items[number]);
    groups->list.items[number] = nullptr;
    return true;
}

bool groups_need_entry(const struct groups *groups, struct stream_id id)
{
    for (size_t i = 0; i < groups->list.count; i++) {
        const struct stored_group *group = groups->list.items[i];

        if (group && (stream_id_compare(group->last_id, id) < 0 ||
                      sequence_seek_id(&group->pending, id,
                                       &(struct sequence_cursor){})))
            return true;
    }
    return false;
}

void groups_remove_pending(const struct groups *groups, struct stream_id id)
{
    for (size_t i = 0; i < groups->list.count; i++)
        if (groups->list.items[i])
            group_remove_pending(groups->list.items[i], id);
}

bool group_claim_consumer(struct stored_group *group, struct str name,
                          int64_t clock_ms, size_t *number)
{
    *number = strset_add(&group->consumer_names, name);
    if (*number == group->consumers.count)
        *VECTOR_PUSH(group->consumers) = (struct stored_consumer){};
    if (group->consumers.items[*number].exists)
        return false;
    group->consumers.items[*number] =
        (struct stored_consumer){clock_ms, -1, true};
    return true;
}

static struct stream_pending read_pending(struct sequence_item item)
{
    struct stream_pending pending = {stream_id_load(item.prefix)};

    memcpy((char *)&pending + PENDING_OFFSET, item.text.ptr,
           sizeof pending - PENDING_OFFSET);
    return pending;
}

size_t group_remove_consumer(struct stored_group *group, struct str name)
{
    const size_t initial_count = sequence_get_count(&group->pending);
    size_t number = 0;

    if (!strset_find(&group->consumer_names, name, &number))
        return 0;
    group->consumers.items[number].exists = false;
    for (struct sequence_cursor cursor = sequence_seek_rank(&group->pending, 0);
         !sequence_is_at_end(&group->pending, cursor);) {
        const struct stream_pending pending =
            read_pending(sequence_get_item(&group->pending, cursor));

        if (pending.release_order == 0 && pending.consumer == number)
            sequence_remove(&group->pending, &cursor, 1);
        else
            sequence_next_item(&group->pending, &cursor);
    }
    return initial_count - sequence_get_count(&group->pending);
}

bool group_find_pending(const struct stored_group *group, struct stream_id id,
                        struct stream_pending *pending)
{
    struct sequence_cursor cursor;

    if (!sequence_seek_id(&group->pending, id, &cursor))
        return false;
    *pending = read_pending(sequence_get_item(&group->pending, cursor));
    return true;
}

bool group_remove_pending(struct stored_group *group, struct stream_id id)
{
    struct sequence_cursor cursor;

    if (!sequence_seek_id(&group->pending, id, &cursor))
        return false;
    sequence_remove(&group->pending, &cursor, 1);
    return true;
}

void group_put_pending(struct stored_group *group,
                       const struct stream_pending *pending)
{
    struct sequence_cursor cursor;
    char id[STREAM_ID_SIZE];

    if (sequence_seek_id(&group->pending, pending->id, &cursor))
        sequence_remove(&group->pending, &cursor, 1);
    sequence_insert(
        &group->pending, cursor,
        (struct sequence_item){stream_id_store(pending->id, id).ptr,
                               {(const char *)pending + PENDING_OFFSET,
                                sizeof *pending - PENDING_OFFSET}});
    if (pending->release_order > group->release_count)
        group->release_count = pending->release_order;
}

void groups_import(struct groups *groups, const struct stream *stream)
{
    for (struct group_cursor cursor = {}; stream_next_group(stream, &cursor);) {
        struct stored_group *group =
            groups_create(groups, cursor.group->name, cursor.group->last_id,
                          cursor.group->entries_read);

        for (size_t i = 0, number = 0; i < cursor.group->consumer_count; i++) {
            group_claim_consumer(group, cursor.consumers[i].name,
                                 cursor.consumers[i].seen_ms, &number);
            group->consumers.items[number].active_ms =
                cursor.consumers[i].active_ms;
        }
        for (size_t i = 0; i < cursor.group->pending_count; i++)
            group_put_pending(group, &cursor.pending[i]);
    }
}

static void export_group(const struct stored_group *group, struct str name,
                         struct stream *stream)
{
    struct stream_group exported = {name, group->last_id, group->entries_read,
                                    0, sequence_get_count(&group->pending)};
    size_t *indexes = alloc_zeroed(group->consumers.count, sizeof *indexes);

    for (size_t i = 0; i < group->consumers.count; i++) {
        const struct stored_consumer *consumer = &group->consumers.items[i];

        if (!consumer->exists)
            continue;
        indexes[i] = exported.consumer_count++;
        *VECTOR_PUSH(stream->consumers) =
            (struct stream_consumer){group->consumer_names.members.items[i],
                                     consumer->seen_ms, consumer->active_ms};
    }
    for (struct sequence_cursor cursor = sequence_seek_rank(&group->pending, 0);
         !sequence_is_at_end(&group->pending, cursor);) {
        struct stream_pending pending =
            read_pending(sequence_next_item(&group->pending, &cursor));

        pending.consumer =
            pending.release_order == 0 ? indexes[pending.consumer] : SIZE_MAX;
        *VECTOR_PUSH(stream->pending) = pending;
    }
    *VECTOR_PUSH(stream->groups) = exported;
    free(indexes);
}

void groups_export(const struct groups *groups, struct stream *stream)
{
    for (size_t i = 0; i < groups->list.count; i++)
        if (groups->list.items[i])
            export_group(groups->list.items[i], groups->names.members.items[i],
                         stream);
}
