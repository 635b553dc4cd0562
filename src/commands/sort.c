/* sort.c: SORT and SORT_RO. */
#include "config.h"

#include <stdlib.h>

#include "base/double.h"
#include "commands/collection.h"
#include "commands/handlers.h"

struct sort_item {
    struct str member;
    struct str
        text; /* what ALPHA compares; `ptr` is null if BY finds nothing */
    double score;
    size_t index;
};

struct sort {
    struct call *call;
    bool is_descending;
    bool is_alpha;
    bool is_unsorted;
    const struct str *by;
    VECTOR(struct str) gets;
    size_t store_index; /* or 0 */
    int64_t offset;
    int64_t limit;

    VECTOR(struct sort_item) items;
    struct arena arena;
};

static bool parse_options(struct call *call, struct sort *sort)
{
    for (size_t at = 2; at < call->argc; at++) {
        if (str_is(call->argv[at], "asc") || str_is(call->argv[at], "desc")) {
            sort->is_descending = str_is(call->argv[at], "desc");
        } else if (str_is(call->argv[at], "alpha")) {
            sort->is_alpha = true;
        } else if (call_is_keyword(call, at, "limit", 2)) {
            if (!call_integer(call, at + 1, &sort->offset) ||
                !call_integer(call, at + 2, &sort->limit))
                return false;
            at += 2;
        } else if (command_has(call->command, COMMAND_WRITES) &&
                   call_is_keyword(call, at, "store", 1)) {
            sort->store_index = ++at;
        } else if (call_is_keyword(call, at, "by", 1)) {
            sort->by = &call->argv[++at];
            sort->is_unsorted |= !str_contains(*sort->by, '*');
        } else if (call_is_keyword(call, at, "get", 1)) {
            *VECTOR_PUSH(sort->gets) = call->argv[++at];
        } else {
            return call_fail_syntax(call);
        }
    }
    return true;
}

/* The value that `key*` or `key*->field` names for a member, or a null `ptr`.
 */
static struct str look_up_pattern(struct sort *sort, struct str pattern,
                                  struct str member)
{
    struct buf *key = &sort->call->session->scratch;
    struct spot spot;

    if (str_equal(pattern, STR("#")))
        return member;
    if (!str_contains(pattern, '*'))
        return (struct str){};
    key->len = 0;
    buf_put(key, str_cut(&pattern, '*'));
    buf_put(key, member);

    const char *arrow = memmem(pattern.ptr, pattern.len, "->", 2);
    const bool has_field = arrow && arrow + 2 < str_end(pattern);
    buf_put(key, has_field ? str_between(pattern.ptr, arrow) : pattern);

    struct entry *entry = database_find(sort->call->database, buf_str(key));
    if (!entry || entry->type != (has_field ? TYPE_HASH : TYPE_STRING) ||
        (has_field &&
         !hash_find((struct hash){sort->call->database, entry},
                    str_between(arrow + 2, str_end(pattern)), &spot)))
        return (struct str){};
    return arena_copy(&sort->arena,
                      has_field ? spot.field.value : entry_body(entry));
}

static bool add_item(struct sort *sort, struct str member)
{
    struct sort_item item = {arena_copy(&sort->arena, member),
                             .index = sort->items.count};

    item.text = sort->by && !sort->is_unsorted
                    ? look_up_pattern(sort, *sort->by, item.member)
                    : item.member;
    if (!sort->is_unsorted && !sort->is_alpha && item.text.ptr &&
        !double_parse(item.text, &item.score))
        return call_conflict(
            sort->call,
            "ERR One or more scores can't be converted into double");
    /* Unless it stores, Redis compares with strcoll(), which stops at a NUL. */
    if (item.text.ptr && sort->store_index == 0)
        item.text = str_cut(&item.text, '\0');
    *VECTOR_PUSH(sort->items) = item;
    return true;
}

static int compare_items(const void *left, const void *right, void *context)
{
    const struct sort *sort = context;
    const struct sort_item *a = left;
    const struct sort_item *b = right;
    int order = (a->score > b->score) - (a->score < b->score);

    if (sort->is_alpha)
        order = a->text.ptr && b->text.ptr
                    ? str_compare(a->text, b->text)
                    : (a->text.ptr != nullptr) - (b->text.ptr != nullptr);
    else if (order == 0)
        order = str_compare(a->member, b->member);
    if (order == 0)
        return a->index < b->index ? -1 : 1;
    return (order < 0) == sort->is_descending ? 1 : -1;
}

static bool gather_items(struct sort *sort)
{
    struct call *call = sort->call;
    const struct entry *entry = database_find(call->database, call->argv[1]);
    const enum value_type type =
        entry && (entry->type == TYPE_SET || entry->type == TYPE_ZSET)
            ? entry->type
            : TYPE_LIST;
    struct fields members = {};
    struct sequence source;
    bool is_valid = call_members(call, 1, type, &source);

    /* What is stored must not depend on the order within a set. */
    if (sort->is_unsorted && type == TYPE_SET && sort->store_index != 0) {
        sort->is_unsorted = false;
        sort->is_alpha = true;
        sort->by = nullptr;
    }
    if (is_valid)
        members_list(&source, &members, &sort->arena);

    const bool is_reversed =
        sort->is_unsorted && sort->is_descending && type != TYPE_SET;
    for (size_t i = 0; is_valid && i < members.count; i++)
        is_valid = add_item(
            sort, members.items[is_reversed ? members.count - 1 - i : i].name);
    free(members.items);
    if (is_valid && !sort->is_unsorted && sort->items.count > 0)
        qsort_r(sort->items.items, sort->items.count, sizeof *sort->items.items,
                compare_items, sort);
    return is_valid;
}

static void deliver_items(struct sort *sort)
{
    struct call *call = sort->call;
    VECTOR(struct str) values = {};

    if (sort->gets.count == 0)
        *VECTOR_PUSH(sort->gets) = STR("#");
    for (size_t i = sort->offset < 0 ? 0 : (size_t)sort->offset, taken = 0;
         i < sort->items.count && taken < (uint64_t)sort->limit; i++, taken++)
        for (size_t j = 0; j < sort->gets.count; j++)
            *VECTOR_PUSH(values) = look_up_pattern(sort, sort->gets.items[j],
                                                   sort->items.items[i].member);
    if (sort->store_index != 0) {
        struct sequence list = call_replace_members(call, sort->store_index,
                                                    TYPE_LIST, values.count);

        for (size_t i = 0; i < values.count; i++)
            members_insert(&list,
                           values.items[i].ptr ? values.items[i] : STR(""), 0);
    } else {
        reply_open(call->reply, REPLY_ARRAY);
        for (size_t i = 0; i < values.count; i++) {
            if (values.items[i].ptr)
                reply_string(call->reply, values.items[i]);
            else
                reply_nil(call->reply);
        }
        reply_close(call->reply);
    }
    free(values.items);
}

void cmd_sort(struct call *call)
{
    struct sort sort = {call, .limit = -1};

    if (parse_options(call, &sort) && gather_items(&sort))
        deliver_items(&sort);
    free(sort.gets.items);
    free(sort.items.items);
    arena_release(&sort.arena);
}
