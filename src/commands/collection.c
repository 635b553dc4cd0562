/* collection.c: also the commands that differ only in the type of their key. */
#include "config.h"

#include "commands/collection.h"

#include <stdlib.h>

#include "commands/handlers.h"
#include "store/value.h"

bool call_collection(struct call *call, size_t at, enum value_type type,
                     struct entry **entry)
{
    if (!call_entry(call, at, type, entry))
        return false;
    if (*entry && entry_has(*entry, ENTRY_ENCODED))
        transfer_expand(&call->session->exporter, call->database, *entry);
    return !*entry || !entry_has(*entry, ENTRY_UNKNOWN) ||
           call_check_known(call, *entry);
}

bool call_members(struct call *call, size_t at, enum value_type type,
                  struct sequence *members)
{
    struct entry *entry = nullptr;

    if (!call_collection(call, at, type, &entry))
        return false;
    *members = members_open(database_pool(call->database), entry, type);
    return true;
}

void call_create_members(struct call *call, size_t at, enum value_type type,
                         struct sequence *members)
{
    if (members->entry)
        return;
    members->entry = call_replace(call, call->database, at);
    members->entry->type = (uint8_t)type;
}

void call_commit_members(struct call *call, const struct sequence *members)
{
    database_touch(call->database, members->entry);
    if (sequence_get_count(members) == 0)
        database_remove(call->database, members->entry);
}

struct sequence call_replace_members(struct call *call, size_t at,
                                     enum value_type type, size_t count)
{
    struct sequence members =
        members_open(database_pool(call->database), nullptr, type);

    reply_count(call->reply, count);
    if (count == 0) {
        database_remove_key(call->database, call->argv[at]);
    } else {
        call_create_members(call, at, type, &members);
        database_touch(call->database, members.entry);
    }
    return members;
}

void call_store_members(struct call *call, enum value_type type,
                        const struct sequence *result)
{
    struct sequence members =
        call_replace_members(call, 1, type, sequence_get_count(result));

    for (struct sequence_cursor cursor = sequence_seek_rank(result, 0);
         !sequence_is_at_end(result, cursor);) {
        const struct sequence_item item = sequence_next_item(result, &cursor);

        members_add(&members, item.text,
                    type == TYPE_ZSET ? score_key_get_score(item.prefix) : 0);
    }
}

struct span span_from_indexes(int64_t first, int64_t last, size_t length)
{
    const int64_t count = (int64_t)length;

    first += first < 0 ? count : 0;
    last += last < 0 ? count : 0;
    first = first < 0 ? 0 : first;
    last = last < count ? last : count - 1;
    return first > last
               ? (struct span){}
               : (struct span){(size_t)first, (size_t)(last - first + 1)};
}

void reply_member(struct reply *reply, struct sequence_item item,
                  enum member_layout layout)
{
    if (layout == LAYOUT_NESTED)
        reply_open(reply, REPLY_ARRAY);
    reply_string(reply, item.text);
    if (layout != LAYOUT_NAMES)
        reply_double(reply, score_key_get_score(item.prefix));
    if (layout == LAYOUT_NESTED)
        reply_close(reply);
}

void call_reply_span(struct call *call, const struct sequence *members,
                     struct span span, bool is_reversed,
                     enum member_layout layout)
{
    struct sequence_cursor cursor = sequence_seek_rank(
        members, span.start + (is_reversed ? span.count : 0));

    call_open_counted(
        call, layout == LAYOUT_PAIRS ? REPLY_PAIRS : REPLY_ARRAY,
        span.count * (layout == LAYOUT_PAIRS || layout == LAYOUT_FLAT ? 2 : 1));
    for (size_t i = 0;
         i < span.count && session_send_early(call->session, call->reply); i++)
        reply_member(call->reply,
                     (is_reversed ? sequence_previous_item
                                  : sequence_next_item)(members, &cursor),
                     layout);
    reply_close(call->reply);
}

void call_remove_span(struct call *call, struct sequence *members,
                      struct span span)
{
    if (span.count == 0)
        return;

    struct sequence_cursor cursor = sequence_seek_rank(members, span.start);
    sequence_remove(members, &cursor, span.count);
    call_commit_members(call, members);
}

void members_list(const struct sequence *members, struct fields *fields,
                  struct arena *arena)
{
    members_export(members, fields, arena);
    if (members->entry && members->entry->type == TYPE_SET &&
        members->entry->encoding == MEMBERS_INTSET)
        members_sort(TYPE_SET, fields->items, fields->count);
}

void reply_member_set(struct reply *reply, const struct fields *members)
{
    reply_open(reply, REPLY_ARRAY);
    reply_set_variant(reply, VARIANT_SET);
    for (size_t i = 0; i < members->count; i++)
        reply_string(reply, members->items[i].name);
    reply_close(reply);
}

void cmd_count_members(struct call *call)
{
    struct entry *entry = nullptr;

    if (call_entry(call, 1, command_get_key_type(call->command), &entry) &&
        call_check_known(call, entry))
        reply_count(call->reply, entry ? value_get_length(entry) : 0);
}

void cmd_remove_members(struct call *call)
{
    struct sequence members;
    struct sequence_cursor cursor;
    size_t count = 0;

    if (!call_members(call, 1, command_get_key_type(call->command), &members))
        return;
    for (size_t i = 2; i < call->argc; i++) {
        if (sequence_find_text(&members, call->argv[i], &cursor)) {
            sequence_remove(&members, &cursor, 1);
            count++;
        }
    }
    if (count > 0)
        call_commit_members(call, &members);
    reply_count(call->reply, count);
}

/* SISMEMBER and ZSCORE, and their forms for several members. */
void cmd_find_members(struct call *call)
{
    const bool is_single = call->command->arity > 0;
    struct sequence members;
    struct sequence_cursor cursor;

    if (!call_members(call, 1, command_get_key_type(call->command), &members))
        return;
    if (!is_single)
        reply_open(call->reply, REPLY_ARRAY);
    for (size_t i = 2; i < call->argc; i++) {
        const bool is_found =
            sequence_find_text(&members, call->argv[i], &cursor);

        if (command_has(call->command, COMMAND_SET))
            reply_integer(call->reply, is_found);
        else if (is_found)
            reply_double(call->reply,
                         score_key_get_score(
                             sequence_get_item(&members, cursor).prefix));
        else
            reply_nil(call->reply);
    }
    if (!is_single)
        reply_close(call->reply);
}
