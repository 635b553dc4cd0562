#include "config.h"

#include "model/members.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/double.h"
#include "base/number.h"

struct str member_format_score(double score, struct arena *arena)
{
    char *text = arena_alloc(arena, DOUBLE_TEXT_SIZE);

    return (struct str){text, double_format(score, text)};
}

double member_get_score(const struct field *member)
{
    double score = 0;

    double_parse(member->value, &score);
    return score;
}

enum member_encoding members_choose_encoding(enum value_type type,
                                             const struct field *members,
                                             size_t count)
{
    size_t integer_count = 0;
    int64_t unused = 0;

    while (type == TYPE_SET && count <= MAX_INTSET_COUNT &&
           integer_count < count &&
           number_parse_int(members[integer_count].name, &unused))
        integer_count++;
    if (type == TYPE_SET && integer_count == count)
        return MEMBERS_INTSET;
    for (size_t i = 0; i < count; i++)
        if (count > MAX_PACKED_MEMBER_COUNT ||
            members[i].name.len > MAX_PACKED_MEMBER_SIZE)
            return MEMBERS_TABLE;
    return MEMBERS_LISTPACK;
}

struct sort_item {
    long double key; /* holds any score or 64-bit integer exactly */
    struct field member;
};

static int compare_items(const void *left, const void *right)
{
    const struct sort_item *a = left;
    const struct sort_item *b = right;

    if (a->key < b->key || a->key > b->key)
        return a->key < b->key ? -1 : 1;
    return str_compare(a->member.name, b->member.name);
}

void members_sort(enum value_type type, struct field *members, size_t count)
{
    if (count < 2 ||
        (type != TYPE_ZSET &&
         members_choose_encoding(type, members, count) != MEMBERS_INTSET))
        return;

    struct sort_item *items = alloc_resize(nullptr, count, sizeof *items);
    size_t ascent_count = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t integer = 0;

        items[i] = (struct sort_item){
            type == TYPE_SET && number_parse_int(members[i].name, &integer)
                ? (long double)integer
                : member_get_score(&members[i]),
            members[i]};
        ascent_count += i > 0 && compare_items(&items[i - 1], &items[i]) < 0;
    }
    if (ascent_count > 0 && ascent_count < count - 1)
        qsort(items, count, sizeof *items, compare_items);

    const bool reverses = (ascent_count == 0) != (count > MAX_ASCENDING_COUNT);
    for (size_t i = 0; i < count; i++)
        members[i] = items[reverses ? count - 1 - i : i].member;
    free(items);
}
