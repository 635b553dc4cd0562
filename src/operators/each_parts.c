#include "config.h"

#include "operators/each_parts.h"

static bool has_field(const struct record *part, struct str name)
{
    FOR_EACH_ELEMENT (field, part)
        if (str_equal(field->name, name))
            return true;
    return false;
}

static void copy_tokens(struct reply *reply, const struct reply *from,
                        size_t start, size_t end)
{
    for (size_t i = start; i < end; i++)
        reply_copy_token(reply, from, &from->tokens.items[i]);
}

/* A part's reply is nothing, or the key and one value. */
static void merge_reply(struct each_parts *parts, bool is_last,
                        struct reply *reply)
{
    const struct reply *from = &parts->part_reply;
    const size_t count = from->tokens.count;
    const enum reply_type type =
        count > 0 ? from->tokens.items[1].type : REPLY_NIL;

    if (type == REPLY_INTEGER) {
        parts->sum += from->tokens.items[1].number;
        if (is_last) {
            copy_tokens(reply, from, 0, 1);
            reply_integer(reply, parts->sum);
        }
    } else if (reply_type_opens(type)) {
        copy_tokens(reply, from, parts->is_open ? 2 : 0, count - 1);
        parts->is_open = true;
    }
    if (is_last && parts->is_open)
        reply_close(reply);
}

int each_parts_run(struct each_parts *parts, struct each *each,
                   struct session *session, struct database *database,
                   const struct entry *entry, const struct record *part,
                   struct reply *reply, struct error *err)
{
    struct str field = {};
    const enum each_part_mode mode = each_get_part_mode(each, &field);

    if (!part->is_continuation)
        *parts = (struct each_parts){.part_reply = parts->part_reply};
    /* Parts are not checked for a repeated field, so every copy is edited. */
    if (mode == EACH_PARTS_FIELD && (parts->is_done || part->has_more_parts) &&
        !has_field(part, field))
        return 0;
    reply_clear(&parts->part_reply);
    if (each_run_for(each, session, database, entry, part->key,
                     &parts->part_reply, err) < 0)
        return -1;
    if (mode == EACH_PARTS_MERGED)
        merge_reply(parts, !part->has_more_parts, reply);
    else if (!parts->is_done)
        copy_tokens(reply, &parts->part_reply, 0,
                    parts->part_reply.tokens.count);
    parts->is_done = true;
    return 0;
}
