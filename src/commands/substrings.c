/* substrings.c: the commands on a part of a string. */
#include "config.h"

#include <stdlib.h>

#include "commands/collection.h"
#include "commands/handlers.h"

void cmd_strlen(struct call *call)
{
    struct entry *entry = nullptr;
    struct str value;

    if (call_string(call, 1, &entry, &value))
        reply_count(call->reply, value.len);
}

static void write_range(struct call *call, struct entry *entry, uint64_t offset,
                        struct str bytes)
{
    if (!call_check_string_size(call, offset + bytes.len))
        return;
    entry = entry ? entry : call_replace(call, call->database, 1);
    memcpy(database_extend_string(call->database, entry, offset + bytes.len) +
               offset,
           bytes.ptr, bytes.len);
    reply_count(call->reply, entry_body(entry).len);
}

void cmd_append(struct call *call)
{
    struct entry *entry = nullptr;
    struct str value;

    if (!call_string(call, 1, &entry, &value))
        return;
    if (entry) {
        write_range(call, entry, value.len, call->argv[2]);
        return;
    }
    database_set_string(call->database, call_replace(call, call->database, 1),
                        call->argv[2]);
    reply_count(call->reply, call->argv[2].len);
}

void cmd_setrange(struct call *call)
{
    struct entry *entry = nullptr;
    int64_t offset = 0;
    struct str value;

    if (!call_integer(call, 2, &offset) ||
        (offset < 0 && !call_fail(call, "ERR offset is out of range")) ||
        !call_string(call, 1, &entry, &value))
        return;
    if (call->argv[3].len == 0)
        reply_count(call->reply, value.len);
    else
        write_range(call, entry, (uint64_t)offset, call->argv[3]);
}

void cmd_getrange(struct call *call)
{
    struct entry *entry = nullptr;
    int64_t first = 0;
    int64_t last = 0;
    struct str value;

    if (!call_integer(call, 2, &first) || !call_integer(call, 3, &last) ||
        !call_string(call, 1, &entry, &value))
        return;

    const struct span span = first < 0 && first > last
                                 ? (struct span){}
                                 : span_from_offsets(first, last, value.len);
    reply_string(call->reply, (struct str){value.ptr + span.start, span.count});
}

/* The longest common subsequence of two strings. */
struct subsequence {
    struct str texts[2];
    uint32_t *lengths; /* for each pair of prefixes */
    bool replies_length;
    bool replies_matches;
    bool has_match_lengths;
    int64_t min_match_length;
};

static bool parse_subsequence(struct call *call, struct subsequence *lcs)
{
    for (size_t i = 0; i < 2; i++) {
        const struct entry *entry =
            database_find(call->database, call->argv[i + 1]);

        if (entry && entry->type != TYPE_STRING)
            return call_conflict(
                call, "ERR The specified keys must contain string values");
        lcs->texts[i] = entry ? entry_body(entry) : STR("");
    }
    for (size_t at = 3; at < call->argc; at++) {
        if (str_is(call->argv[at], "idx"))
            lcs->replies_matches = true;
        else if (str_is(call->argv[at], "len"))
            lcs->replies_length = true;
        else if (str_is(call->argv[at], "withmatchlen"))
            lcs->has_match_lengths = true;
        else if (!call_is_keyword(call, at, "minmatchlen", 1))
            return call_fail_syntax(call);
        else if (call_integer(call, at + 1, &lcs->min_match_length))
            at++;
        else
            return false;
    }
    if (lcs->replies_length && lcs->replies_matches)
        return call_fail(call, "ERR If you want both the length and indexes, "
                               "please just use IDX.");
    return (lcs->texts[0].len + 1) * (lcs->texts[1].len + 1) <=
               STR_LIMIT / sizeof *lcs->lengths ||
           call_fail(call, "ERR Insufficient memory, transient memory for LCS "
                           "exceeds proto-max-bulk-len");
}

static uint32_t *get_length(const struct subsequence *lcs, size_t i, size_t j)
{
    return &lcs->lengths[i * (lcs->texts[1].len + 1) + j];
}

static void fill_lengths(const struct subsequence *lcs)
{
    for (size_t i = 1; i <= lcs->texts[0].len; i++) {
        for (size_t j = 1; j <= lcs->texts[1].len; j++) {
            const uint32_t above = *get_length(lcs, i - 1, j);
            const uint32_t left = *get_length(lcs, i, j - 1);

            if (lcs->texts[0].ptr[i - 1] == lcs->texts[1].ptr[j - 1])
                *get_length(lcs, i, j) = *get_length(lcs, i - 1, j - 1) + 1;
            else
                *get_length(lcs, i, j) = above > left ? above : left;
        }
    }
}

static void reply_match(struct reply *reply, const struct subsequence *lcs,
                        const size_t starts[2], size_t length)
{
    reply_open(reply, REPLY_ARRAY);
    for (size_t i = 0; i < 2; i++) {
        reply_open(reply, REPLY_ARRAY);
        reply_count(reply, starts[i]);
        reply_count(reply, starts[i] + length - 1);
        reply_close(reply);
    }
    if (lcs->has_match_lengths)
        reply_count(reply, length);
    reply_close(reply);
}

/* Walks back through the runs of matching bytes, and stores them before `end`.
 */
static void trace_matches(struct reply *reply, const struct subsequence *lcs,
                          char *end)
{
    size_t at[2] = {lcs->texts[0].len, lcs->texts[1].len};

    while (at[0] > 0 && at[1] > 0) {
        size_t length = 0;

        for (; at[0] > 0 && at[1] > 0 &&
               lcs->texts[0].ptr[at[0] - 1] == lcs->texts[1].ptr[at[1] - 1];
             at[1]--, length++)
            *--end = lcs->texts[0].ptr[--at[0]];
        if (length == 0)
            at[*get_length(lcs, at[0] - 1, at[1]) <=
               *get_length(lcs, at[0], at[1] - 1)]--;
        else if (lcs->replies_matches &&
                 (int64_t)length >= lcs->min_match_length)
            reply_match(reply, lcs, at, length);
    }
}

void cmd_lcs(struct call *call)
{
    struct subsequence lcs = {};

    if (!parse_subsequence(call, &lcs))
        return;
    lcs.lengths = alloc_zeroed((lcs.texts[0].len + 1) * (lcs.texts[1].len + 1),
                               sizeof *lcs.lengths);
    fill_lengths(&lcs);

    const size_t length = *get_length(&lcs, lcs.texts[0].len, lcs.texts[1].len);
    char *text = buf_reserve(&call->session->scratch, length);
    if (lcs.replies_matches) {
        reply_open(call->reply, REPLY_MAP);
        reply_text(call->reply, "matches");
        reply_open(call->reply, REPLY_ARRAY);
        trace_matches(call->reply, &lcs, text + length);
        reply_close(call->reply);
        reply_text(call->reply, "len");
        reply_count(call->reply, length);
        reply_close(call->reply);
    } else if (lcs.replies_length) {
        reply_count(call->reply, length);
    } else {
        trace_matches(call->reply, &lcs, text + length);
        reply_string(call->reply, (struct str){text, length});
    }
    free(lcs.lengths);
}
