#include "config.h"

#include "store/members.h"

#include <endian.h>
#include <stdlib.h>

#include "base/number.h"

constexpr uint64_t SIGN_BIT = UINT64_C(1) << 63;

struct score_key score_key_create(double score)
{
    struct score_key key;
    uint64_t bits = 0;

    memcpy(&bits, &score, sizeof bits);
    bits = htobe64(bits & SIGN_BIT ? ~bits : bits | SIGN_BIT);
    memcpy(key.bytes, &bits, sizeof bits);
    return key;
}

double score_key_get_score(const char *bytes)
{
    uint64_t bits = 0;
    double score = 0;

    memcpy(&bits, bytes, sizeof bits);
    bits = be64toh(bits);
    bits = bits & SIGN_BIT ? bits ^ SIGN_BIT : ~bits;
    memcpy(&score, &bits, sizeof bits);
    return score;
}

struct sequence members_open(struct pool *pool, struct entry *entry,
                             enum value_type type)
{
    return (struct sequence){
        entry && entry_has(entry, ENTRY_INDIRECT) ? entry_get_pointer(entry)
                                                  : nullptr,
        pool, entry, type == TYPE_ZSET ? sizeof(struct score_key) : 0,
        type != TYPE_LIST};
}

void members_export(const struct sequence *members, struct fields *fields,
                    struct arena *arena)
{
    const size_t count = sequence_get_count(members);
    struct sequence_cursor cursor = sequence_seek_rank(members, 0);

    VECTOR_RESERVE(*fields, fields->count + count);
    for (size_t i = 0; i < count; i++) {
        const struct sequence_item item = sequence_next_item(members, &cursor);
        struct field *member = &fields->items[fields->count++];

        *member = member_create(item.text);
        if (members->prefix_size > 0)
            member->value =
                member_format_score(score_key_get_score(item.prefix), arena);
    }
}

/* An intset is sorted only when it is read, and when it becomes a listpack. */
static void sort_intset(struct sequence *members)
{
    struct sequence_cursor cursor = sequence_seek_rank(members, 0);
    struct fields fields = {};
    struct arena copies = {};

    members_export(members, &fields, &copies);
    members_sort(TYPE_SET, fields.items, fields.count);
    for (size_t i = 0; i < fields.count; i++)
        fields.items[i].name = arena_copy(&copies, fields.items[i].name);
    sequence_remove(members, &cursor, fields.count);
    for (size_t i = 0; i < fields.count; i++)
        sequence_append(members,
                        (struct sequence_item){.text = fields.items[i].name});
    free(fields.items);
    arena_release(&copies);
}

static void update_encoding(struct sequence *members, struct str member)
{
    const size_t count = sequence_get_count(members) + 1;
    struct entry *entry = members->entry;

    if (entry->encoding == MEMBERS_INTSET && entry->type == TYPE_SET &&
        count <= MAX_INTSET_COUNT && number_parse_int(member, &(int64_t){}))
        return;
    if (count > MAX_PACKED_MEMBER_COUNT ||
        member.len > MAX_PACKED_MEMBER_SIZE) {
        entry->encoding = MEMBERS_TABLE;
    } else if (entry->encoding == MEMBERS_INTSET) {
        entry->encoding = MEMBERS_LISTPACK;
        if (count > 2)
            sort_intset(members);
    }
}

void members_insert(struct sequence *members, struct str member, double score)
{
    const struct score_key key = score_key_create(score);
    const struct sequence_item item = {key.bytes, member};

    if (members->prefix_size > 0)
        sequence_insert(members, sequence_seek_key(members, item), item);
    else
        sequence_append(members, item);
}

void members_add(struct sequence *members, struct str member, double score)
{
    if (members->entry->encoding != MEMBERS_TABLE)
        update_encoding(members, member);
    /* A listpack holds -0 as the integer 0. */
    members_insert(members, member,
                   members->entry->encoding == MEMBERS_TABLE ? score
                                                             : score + 0.0);
}

void members_import(struct pool *pool, struct entry *entry,
                    const struct record *record)
{
    struct sequence members = members_open(pool, entry, record->type);

    entry->encoding =
        record->type == TYPE_LIST
            ? 0
            : members_choose_encoding(record->type, record->fields,
                                      record->field_count);
    FOR_EACH_ELEMENT (member, record)
        members_insert(&members, member->name,
                       record->type == TYPE_ZSET ? member_get_score(member)
                                                 : 0);
}
