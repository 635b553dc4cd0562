/* scan.c: the commands that list keys or fields by pattern. */
#include "config.h"

#include "base/double.h"
#include "base/glob.h"
#include "base/number.h"
#include "commands/collection.h"
#include "commands/handlers.h"
#include "commands/keys.h"

#include <errno.h>
#include <stdio.h>

struct scan_options {
    struct str glob;
    int64_t count;
    const struct str *type;
    bool with_values;
};

void cmd_keys(struct call *call)
{
    const struct database *database = call->database;

    reply_open(call->reply, REPLY_ARRAY);
    for (size_t i = 0; i < database->entries.count; i++) {
        const struct entry *entry = &database->entries.items[i];

        if (!entry_is_tombstone(entry) &&
            glob_match_name(call->argv[1], entry_key(entry)))
            reply_string(call->reply, entry_key(entry));
    }
    reply_close(call->reply);
}

/* Redis takes what strtoull() does, except for a plain negative integer. */
static bool parse_cursor(struct call *call, size_t at, uint64_t *cursor)
{
    struct buf *text = &call->session->scratch;
    int64_t plain = 0;
    char *end = NULL;

    text->len = 0;
    buf_put(text, call->argv[at]);
    errno = 0;
    *cursor = strtoull(buf_text(text), &end, 10);
    if (errno != 0 || end == text->data || *end != '\0' ||
        (number_parse_int(str_from(text->data), &plain) && plain < 0))
        return call_fail(call, "ERR invalid cursor");
    return true;
}

static bool parse_options(struct call *call, size_t at,
                          struct scan_options *options)
{
    const bool of_hash = command_has(call->command, COMMAND_HASH);
    const bool of_keys = command_has(call->command, COMMAND_ANY_KEY);

    *options = (struct scan_options){STR("*"), 10, NULL, true};
    for (; at < call->argc; at++) {
        const struct str word = call->argv[at];
        const bool has_value = at + 1 < call->argc;

        if (str_is(word, "novalues")) {
            if (!of_hash)
                return call_fail(
                    call, "ERR NOVALUES option can only be used in HSCAN");
            options->with_values = false;
        } else if (has_value && str_is(word, "match")) {
            options->glob = call->argv[++at];
        } else if (has_value && of_keys && str_is(word, "type")) {
            options->type = &call->argv[++at];
        } else if (has_value && str_is(word, "count")) {
            if (!call_integer(call, ++at, &options->count))
                return false;
            if (options->count < 1)
                return call_fail_syntax(call);
        } else {
            return call_fail_syntax(call);
        }
    }
    return true;
}

/* Opens the reply and, after the cursor, its list. */
static void open_batch(struct reply *reply, uint64_t cursor)
{
    char digits[NUMBER_INT_SIZE];

    reply_open(reply, REPLY_ARRAY);
    reply_string(reply, (struct str){digits, number_format_int((int64_t)cursor,
                                                               digits)});
    reply_open(reply, REPLY_ARRAY);
}

static void close_batch(struct reply *reply)
{
    reply_close(reply);
    reply_close(reply);
}

/* A cursor is the serial of the next key, which later changes leave alone. */
void cmd_scan(struct call *call)
{
    struct database *database = call->database;
    const struct entry *entries = database->entries.items;
    struct scan_options options;
    uint64_t cursor = 0;

    if (!parse_cursor(call, 1, &cursor) || !parse_options(call, 2, &options))
        return;

    const size_t first =
        database_skip_tombstones(database, database_seek(database, cursor));
    size_t end = first;
    for (; end < database->entries.count && options.count > 0; options.count--)
        end = database_skip_tombstones(database, end + 1);
    open_batch(call->reply,
               end < database->entries.count ? entries[end].serial : 0);
    for (size_t i = first; i < end;
         i = database_skip_tombstones(database, i + 1))
        if (glob_match_name(options.glob, entry_key(&entries[i])) &&
            (!options.type ||
             str_is(*options.type, entry_type_name(&entries[i]).text)))
            reply_string(call->reply, entry_key(&entries[i]));
    close_batch(call->reply);
}

/* Counts the fields of a batch, and finds the cursor that follows them. */
static size_t measure_batch(struct hash_walk walk, uint64_t wanted,
                            uint64_t *cursor)
{
    struct field field;
    size_t count = 0;

    *cursor = 0;
    while (hash_walk_next(&walk, &field))
        if (++count >= wanted && hash_walk_cursor(&walk, cursor))
            break;
    return count;
}

void cmd_hscan(struct call *call)
{
    struct scan_options options = {0};
    uint64_t cursor = 0;
    struct hash hash;
    struct field field;

    if (!parse_cursor(call, 2, &cursor) || !call_hash(call, &hash) ||
        (hash.entry && !parse_options(call, 3, &options)))
        return;

    /* Like Redis, give a listpack in one piece, whatever the cursor. */
    const bool whole =
        !hash.entry || hash.entry->encoding != ENCODING_HASHTABLE;
    struct hash_walk walk = hash_walk(hash, whole ? 0 : cursor);
    size_t count = measure_batch(
        walk, whole ? UINT64_MAX : (uint64_t)options.count, &cursor);

    open_batch(call->reply, cursor);
    for (; count > 0 && hash_walk_next(&walk, &field); count--) {
        if (!glob_match_name(options.glob, field.name))
            continue;
        reply_string(call->reply, field.name);
        if (options.with_values)
            reply_string(call->reply, field.value);
    }
    close_batch(call->reply);
}

/* Redis 8.8 gives 17 digits here, for a skiplist only. */
static void reply_scanned_score(struct reply *reply, const struct field *member,
                                enum member_encoding encoding)
{
    char text[DOUBLE_TEXT_SIZE];

    snprintf(text, sizeof text, "%.17g", member_get_score(member));
    reply_string(reply,
                 encoding == MEMBERS_TABLE ? str_from(text) : member->value);
}

/* SSCAN and ZSCAN give every member at once, as COUNT is only a hint. */
void cmd_scan_members(struct call *call)
{
    struct scan_options options = {};
    struct fields list = {};
    struct arena scores = {};
    struct sequence members;

    if (!parse_cursor(call, 2, &(uint64_t){}) ||
        !call_members(call, 1, command_get_key_type(call->command), &members) ||
        (members.entry && !parse_options(call, 3, &options)))
        return;
    members_list(&members, &list, &scores);
    open_batch(call->reply, 0);
    for (size_t i = 0; i < list.count; i++) {
        if (!glob_match_name(options.glob, list.items[i].name))
            continue;
        reply_string(call->reply, list.items[i].name);
        /* NOLINTBEGIN(*NullDereference): members imply an entry */
        if (command_has(call->command, COMMAND_ZSET))
            reply_scanned_score(call->reply, &list.items[i],
                                members.entry->encoding);
        /* NOLINTEND(*NullDereference) */
    }
    close_batch(call->reply);
    free(list.items);
    arena_release(&scores);
}
