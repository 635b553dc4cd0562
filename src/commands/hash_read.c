/* hash_read.c: the commands that look at a hash. */
#include "config.h"

#include "commands/handlers.h"

enum {
    NAMES = 1,
    VALUES = 2
};

static bool find_named_field(struct call *call, struct spot *spot)
{
    struct hash hash;

    if (!call_hash(call, &hash))
        return false;
    hash_find(hash, call->argv[2], spot);
    return true;
}

void cmd_hget(struct call *call)
{
    struct spot spot;

    if (find_named_field(call, &spot))
        call_reply_value(call, &spot);
}

void cmd_hexists(struct call *call)
{
    struct spot spot;

    if (find_named_field(call, &spot))
        reply_integer(call->reply, spot.found);
}

void cmd_hstrlen(struct call *call)
{
    struct spot spot;

    if (find_named_field(call, &spot))
        reply_count(call->reply, spot.field.value.len);
}

void cmd_hmget(struct call *call)
{
    struct hash hash;
    struct spot spot;

    if (!call_hash(call, &hash))
        return;
    reply_open(call->reply, REPLY_ARRAY);
    for (size_t i = 2; i < call->argc; i++) {
        hash_find(hash, call->argv[i], &spot);
        call_reply_value(call, &spot);
    }
    reply_close(call->reply);
}

void cmd_hlen(struct call *call)
{
    struct hash hash;

    if (call_hash(call, &hash))
        reply_count(call->reply, hash_len(hash));
}

static void reply_field(struct reply *reply, struct field field, unsigned parts)
{
    if (parts & NAMES)
        reply_string(reply, field.name);
    if (parts & VALUES)
        reply_string(reply, field.value);
}

static void list_fields(struct call *call, enum reply_type container,
                        unsigned parts)
{
    struct hash hash;
    struct field field;

    if (!call_hash(call, &hash))
        return;
    reply_open(call->reply, container);
    for (struct hash_walk walk = hash_walk(hash, 0);
         hash_walk_next(&walk, &field);)
        reply_field(call->reply, field, parts);
    reply_close(call->reply);
}

void cmd_hgetall(struct call *call)
{
    list_fields(call, REPLY_MAP, NAMES | VALUES);
}

void cmd_hkeys(struct call *call)
{
    list_fields(call, REPLY_ARRAY, NAMES);
}

void cmd_hvals(struct call *call)
{
    list_fields(call, REPLY_ARRAY, VALUES);
}

/* One pass, taking each field with the chance that leaves `wanted` in all. */
static void pick_many(struct call *call, struct hash hash, uint64_t wanted,
                      unsigned parts)
{
    struct hash_walk walk = hash_walk(hash, 0);
    struct field field;

    for (size_t left = hash_len(hash); hash_walk_next(&walk, &field); left--) {
        if (random_below(&call->session->random, left) < wanted) {
            reply_field(call->reply, field, parts);
            wanted--;
        }
    }
}

/* Draws until enough are distinct, which is quick if few are wanted. */
static void pick_few(struct call *call, struct hash hash, uint64_t wanted,
                     unsigned parts)
{
    struct strset picked = {.seed = call->keyspace->seed};

    while (picked.members.count < wanted) {
        struct value_room room;
        const struct field field =
            hash_random(hash, &call->session->random, &room);

        if (strset_insert(&picked, field.name))
            reply_field(call->reply, field, parts);
    }
    strset_release(&picked);
}

void cmd_hrandfield(struct call *call)
{
    const unsigned parts = call->argc == 4 ? NAMES | VALUES : NAMES;
    struct random *random = &call->session->random;
    struct value_room room;
    struct hash hash;
    int64_t count = 0;

    if ((call->argc > 2 && !call_pick_count(call, "withvalues", &count)) ||
        !call_hash(call, &hash))
        return;
    if (call->argc == 2) {
        if (hash.entry)
            reply_string(call->reply, hash_random(hash, random, &room).name);
        else
            reply_nil(call->reply);
        return;
    }
    if (hash.entry && !call_check_pick_limit(call, count))
        return;
    const enum reply_type container =
        parts & VALUES ? REPLY_PAIRS : REPLY_ARRAY;
    if (hash.entry && count < 0)
        call_open_counted(call, container,
                          (size_t)(parts & VALUES ? -2 * count : -count));
    else
        reply_open(call->reply, container);
    for (; hash.entry && count < 0 &&
           session_send_early(call->session, call->reply);
         count++)
        reply_field(call->reply, hash_random(hash, random, &room), parts);
    if (count > 0)
        ((uint64_t)count > hash_len(hash) / 8 ? pick_many : pick_few)(
            call, hash, (uint64_t)count, parts);
    reply_close(call->reply);
}
