/* lists.c: the commands on lists, apart from those in pop.c. */
#include "config.h"

#include "base/chunk.h"
#include "commands/collection.h"
#include "commands/handlers.h"

static void push_member(struct sequence *list, struct str member,
                        bool is_at_end)
{
    sequence_insert(
        list,
        sequence_seek_rank(list, is_at_end ? sequence_get_count(list) : 0),
        (struct sequence_item){.text = member});
}

void cmd_push(struct call *call)
{
    struct sequence list;

    if (!call_members(call, 1, TYPE_LIST, &list))
        return;
    if (list.entry || !call_has_option(call, OPTION_IF_EXISTS)) {
        call_create_members(call, 1, TYPE_LIST, &list);
        for (size_t i = 2; i < call->argc; i++)
            push_member(&list, call->argv[i],
                        call_has_option(call, OPTION_AT_END));
        call_commit_members(call, &list);
    }
    reply_count(call->reply, sequence_get_count(&list));
}

/* The span is empty if the index is out of range. */
static bool parse_index(struct call *call, const struct sequence *list,
                        struct span *span)
{
    int64_t index = 0;

    if (!call_integer(call, 2, &index))
        return false;
    *span = span_from_indexes(index, index, sequence_get_count(list));
    return true;
}

void cmd_lindex(struct call *call)
{
    struct sequence list;
    struct span span = {};

    if (!call_members(call, 1, TYPE_LIST, &list) ||
        (list.entry && !parse_index(call, &list, &span)))
        return;
    if (span.count > 0)
        reply_string(
            call->reply,
            sequence_get_item(&list, sequence_seek_rank(&list, span.start))
                .text);
    else
        reply_nil(call->reply);
}

void cmd_lset(struct call *call)
{
    struct sequence list;
    struct span span = {};

    if (!call_members(call, 1, TYPE_LIST, &list) ||
        (!list.entry && !call_conflict(call, "ERR no such key")) ||
        !parse_index(call, &list, &span) ||
        (span.count == 0 && !call_conflict(call, "ERR index out of range")))
        return;

    struct sequence_cursor cursor = sequence_seek_rank(&list, span.start);
    sequence_remove(&list, &cursor, 1);
    sequence_insert(&list, cursor,
                    (struct sequence_item){.text = call->argv[3]});
    call_commit_members(call, &list);
    call_ok(call);
}

static bool parse_span(struct call *call, struct sequence *list,
                       struct span *span)
{
    int64_t first = 0;
    int64_t last = 0;

    if (!call_integer(call, 2, &first) || !call_integer(call, 3, &last) ||
        !call_members(call, 1, TYPE_LIST, list))
        return false;
    *span = span_from_indexes(first, last, sequence_get_count(list));
    return true;
}

void cmd_lrange(struct call *call)
{
    struct sequence list;
    struct span span;

    if (parse_span(call, &list, &span))
        call_reply_span(call, &list, span, false, LAYOUT_NAMES);
}

void cmd_ltrim(struct call *call)
{
    struct sequence list;
    struct span kept;

    if (!parse_span(call, &list, &kept))
        return;
    call_remove_span(
        call, &list,
        (struct span){kept.start + kept.count,
                      sequence_get_count(&list) - kept.start - kept.count});
    call_remove_span(call, &list, (struct span){0, kept.start});
    call_ok(call);
}

/* Looks for a member from either end. */
struct search {
    struct sequence *list;
    struct str member;
    bool is_reversed;
    size_t remaining; /* members that may yet be compared */
    struct sequence_cursor cursor;
    bool is_at_match;
};

static struct search start_search(struct sequence *list, struct str member,
                                  bool is_reversed)
{
    const size_t count = sequence_get_count(list);

    return (struct search){list, member, is_reversed, count,
                           sequence_seek_rank(list, is_reversed ? count : 0)};
}

/* Leaves the cursor at the next match. */
static bool find_match(struct search *search)
{
    if (search->is_at_match && !search->is_reversed)
        sequence_next_item(search->list, &search->cursor);
    for (search->is_at_match = false;
         search->remaining > 0 && !search->is_at_match; search->remaining--) {
        search->is_at_match = chunk_equal(
            search->member,
            (search->is_reversed
                 ? sequence_previous_item(search->list, &search->cursor)
                 : sequence_get_item(search->list, search->cursor))
                .text);
        if (!search->is_at_match && !search->is_reversed)
            sequence_next_item(search->list, &search->cursor);
    }
    return search->is_at_match;
}

void cmd_linsert(struct call *call)
{
    const bool is_after = str_is(call->argv[2], "after");
    struct sequence list;

    if ((!is_after && !str_is(call->argv[2], "before") &&
         !call_fail_syntax(call)) ||
        !call_members(call, 1, TYPE_LIST, &list))
        return;

    struct search search = start_search(&list, call->argv[3], false);
    if (!find_match(&search)) {
        reply_integer(call->reply, list.entry ? -1 : 0);
        return;
    }
    if (is_after)
        sequence_next_item(&list, &search.cursor);
    sequence_insert(&list, search.cursor,
                    (struct sequence_item){.text = call->argv[4]});
    call_commit_members(call, &list);
    reply_count(call->reply, sequence_get_count(&list));
}

void cmd_lrem(struct call *call)
{
    struct sequence list;
    int64_t limit = 0;
    int64_t count = 0;

    if (!call_integer_within(call, 2, -INT64_MAX, INT64_MAX, &limit) ||
        !call_members(call, 1, TYPE_LIST, &list))
        return;
    for (struct search search = start_search(&list, call->argv[3], limit < 0);
         (limit == 0 || count < (limit < 0 ? -limit : limit)) &&
         find_match(&search);
         count++) {
        sequence_remove(&list, &search.cursor, 1);
        search.is_at_match = false;
    }
    if (count > 0)
        call_commit_members(call, &list);
    reply_integer(call->reply, count);
}

struct position_options {
    int64_t rank;
    int64_t count; /* or -1 */
    int64_t max_length;
};

static bool parse_position_option(struct call *call, size_t at,
                                  struct position_options *options)
{
    if (call_is_keyword(call, at, "count", 1))
        return call_integer_from(call, at + 1, 0, "ERR COUNT can't be negative",
                                 &options->count);
    if (call_is_keyword(call, at, "maxlen", 1))
        return call_integer_from(call, at + 1, 0,
                                 "ERR MAXLEN can't be negative",
                                 &options->max_length);
    if (!call_is_keyword(call, at, "rank", 1))
        return call_fail_syntax(call);
    return call_integer_within(call, at + 1, -INT64_MAX, INT64_MAX,
                               &options->rank) &&
           (options->rank != 0 ||
            call_fail(call, "ERR RANK can't be zero: use 1 to start from the "
                            "first match, 2 from the second ... or use "
                            "negative to start from the end of the list"));
}

void cmd_lpos(struct call *call)
{
    struct position_options options = {1, -1, 0};
    struct sequence list;

    for (size_t at = 3; at < call->argc; at += 2)
        if (!parse_position_option(call, at, &options))
            return;
    if (!call_members(call, 1, TYPE_LIST, &list))
        return;

    struct search search = start_search(&list, call->argv[2], options.rank < 0);
    if (options.max_length > 0 &&
        (uint64_t)options.max_length < search.remaining)
        search.remaining = (size_t)options.max_length;
    for (int64_t rank = options.rank < 0 ? -options.rank : options.rank;
         rank > 1 && find_match(&search);)
        rank--;
    if (options.count >= 0) {
        reply_open(call->reply, REPLY_ARRAY);
        for (int64_t i = 0;
             (options.count == 0 || i < options.count) && find_match(&search);
             i++)
            reply_count(call->reply, sequence_get_rank(&list, search.cursor));
        reply_close(call->reply);
    } else if (find_match(&search)) {
        reply_count(call->reply, sequence_get_rank(&list, search.cursor));
    } else {
        reply_nil(call->reply);
    }
}

static bool parse_side(struct call *call, size_t at, bool *is_at_end)
{
    *is_at_end = str_is(call->argv[at], "right");
    return *is_at_end || str_is(call->argv[at], "left") ||
           call_fail_syntax(call);
}

/* LMOVE and RPOPLPUSH. */
void cmd_lmove(struct call *call)
{
    struct buf *member = &call->session->scratch;
    bool takes_last = true;
    bool appends = false;
    struct sequence source;
    struct sequence destination;

    if ((call->argc == 5 && (!parse_side(call, 3, &takes_last) ||
                             !parse_side(call, 4, &appends))) ||
        !call_members(call, 1, TYPE_LIST, &source))
        return;
    if (!source.entry) {
        reply_nil(call->reply);
        return;
    }
    if (!call_members(call, 2, TYPE_LIST, &destination))
        return;

    /* The source may be the destination, so it is removed last if empty. */
    call_members(call, 1, TYPE_LIST, &source);
    struct sequence_cursor cursor = sequence_seek_rank(
        &source, takes_last ? sequence_get_count(&source) - 1 : 0);
    member->len = 0;
    buf_put(member, sequence_get_item(&source, cursor).text);
    sequence_remove(&source, &cursor, 1);
    call_create_members(call, 2, TYPE_LIST, &destination);
    push_member(&destination, buf_str(member), appends);
    call_commit_members(call, &destination);
    call_members(call, 1, TYPE_LIST, &source);
    call_commit_members(call, &source);
    reply_string(call->reply, buf_str(member));
}
