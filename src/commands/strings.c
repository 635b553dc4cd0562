/* strings.c: the commands that get, set and remove whole strings. */
#include "config.h"

#include <inttypes.h>
#include <stdio.h>

#include "commands/handlers.h"
#include "commands/string_options.h"
#include "store/expiry.h"

constexpr size_t DIGEST_SIZE = 16;

/* A digest is the value's XXH3 in hexadecimal. */
struct digest {
    char text[DIGEST_SIZE + 1];
};

static struct digest compute_digest(struct str value)
{
    struct digest digest;

    snprintf(digest.text, sizeof digest.text, "%016" PRIx64,
             str_hash(value, 0));
    return digest;
}

/* Tests a string against one of the COMPARISONS. Returns false if that fails.
 */
static bool compare_string(struct call *call,
                           const struct string_options *options,
                           struct str value, bool *is_met)
{
    const bool by_digest =
        options->given & (IF_DIGEST_EQUAL | IF_DIGEST_UNEQUAL);
    const bool needs_match = options->given & (IF_EQUAL | IF_DIGEST_EQUAL);

    if (by_digest && options->compared.len != DIGEST_SIZE)
        return call_fail(call, "ERR must be exactly 16 hexadecimal characters");
    *is_met = needs_match ==
              (by_digest ? str_is(options->compared, compute_digest(value).text)
                         : str_equal(value, options->compared));
    return true;
}

/* Decides whether SET goes ahead. Returns false if it has failed. */
static bool test_conditions(struct call *call,
                            const struct string_options *options,
                            struct entry *old, bool *is_met)
{
    const unsigned given = options->given;
    struct str value;

    *is_met = old ? !(given & IF_ABSENT)
                  : !(given & (IF_PRESENT | IF_EQUAL | IF_DIGEST_EQUAL));
    if (!*is_met || !old || !(given & COMPARISONS))
        return true;
    return call_string(call, 1, &old, &value) &&
           compare_string(call, options, value, is_met);
}

static void reply_string_or_nil(struct call *call, const struct entry *entry)
{
    if (entry && entry->type == TYPE_STRING)
        reply_string(call->reply, entry_body(entry));
    else
        reply_nil(call->reply);
}

static void store_string(struct call *call, size_t key_index, struct str value,
                         const struct string_options *options)
{
    const struct entry *old =
        options->given & KEEP_TTL
            ? database_find(call->database, call->argv[key_index])
            : nullptr;
    const int64_t expire_at_ms =
        old ? entry_get_expiry(old) : options->expire_at_ms;
    struct entry *entry = call_replace(call, call->database, key_index);

    database_set_string(call->database, entry, value);
    if (expire_at_ms != NO_EXPIRY)
        expiry_set_or_remove(call->database, entry, expire_at_ms);
}

static void set_string(struct call *call, struct str value,
                       struct string_options *options)
{
    struct entry *entry = database_find(call->database, call->argv[1]);
    bool is_met = false;

    /* A log holds only the SETs that went ahead, whatever was there before. */
    if (call->keyspace->replaying && entry && entry_has(entry, ENTRY_UNKNOWN))
        options->given &= KEEP_TTL;
    if ((options->given & GET_OLD &&
         !call_entry(call, 1, TYPE_STRING, &entry)) ||
        !test_conditions(call, options, entry, &is_met))
        return;
    if (options->given & GET_OLD || !is_met)
        reply_string_or_nil(call, options->given & GET_OLD ? entry : nullptr);
    else
        call_ok(call);
    if (is_met)
        store_string(call, 1, value, options);
}

void cmd_set(struct call *call)
{
    struct string_options options;

    if (string_options_parse(call, 3, CONDITIONS | GET_OLD | KEEP_TTL,
                             &options) &&
        string_options_resolve_time(call, &options))
        set_string(call, call->argv[2], &options);
}

void cmd_setex(struct call *call)
{
    struct string_options options = {.time_index = 2,
                                     .unit = call->command->flags};

    if (string_options_resolve_time(call, &options))
        set_string(call, call->argv[3], &options);
}

void cmd_getset(struct call *call)
{
    set_string(call, call->argv[2],
               &(struct string_options){GET_OLD, .expire_at_ms = NO_EXPIRY});
}

/* Sets all of the pairs, or none if a key fails the condition. */
static bool set_pairs(struct call *call, size_t first, size_t end,
                      const struct string_options *options)
{
    for (size_t at = first; options->given & CONDITIONS && at < end; at += 2) {
        const struct entry *entry =
            database_find(call->database, call->argv[at]);

        if (!(entry && entry_has(entry, ENTRY_DOUBTFUL)) &&
            options->given & (entry ? IF_ABSENT : IF_PRESENT))
            return false;
    }
    for (size_t at = first; at < end; at += 2)
        store_string(call, at, call->argv[at + 1], options);
    return true;
}

/* MSET, MSETNX and SETNX. */
void cmd_mset(struct call *call)
{
    const struct string_options options = {
        call_has_option(call, OPTION_IF_ABSENT) ? IF_ABSENT : 0,
        .expire_at_ms = NO_EXPIRY};

    if (call->argc % 2 == 0) {
        call_fail_arity(call);
        return;
    }

    const bool is_set = set_pairs(call, 1, call->argc, &options);
    if (options.given)
        reply_integer(call->reply, is_set);
    else
        call_ok(call);
}

void cmd_msetex(struct call *call)
{
    struct string_options options;
    int64_t count = 0;

    if (!call_integer_from(call, 1, 1, "ERR invalid numkeys value", &count) ||
        (count > INT32_MAX && !call_fail(call, "ERR invalid numkeys value")) ||
        ((uint64_t)count > (call->argc - 2) / 2 &&
         !call_fail(call, "ERR wrong number of key-value pairs")))
        return;

    const size_t end = 2 + 2 * (size_t)count;
    if (string_options_parse(call, end, IF_ABSENT | IF_PRESENT | KEEP_TTL,
                             &options) &&
        string_options_resolve_time(call, &options))
        reply_integer(call->reply, set_pairs(call, 2, end, &options));
}

/* GET, and GETDEL, which also removes the key. */
void cmd_get(struct call *call)
{
    struct entry *entry = nullptr;

    if (!call_entry(call, 1, TYPE_STRING, &entry))
        return;
    reply_string_or_nil(call, entry);
    if (entry && command_has(call->command, COMMAND_WRITES))
        database_remove(call->database, entry);
}

void cmd_mget(struct call *call)
{
    reply_open(call->reply, REPLY_ARRAY);
    for (size_t at = 1; at < call->argc; at++)
        reply_string_or_nil(call,
                            database_find(call->database, call->argv[at]));
    reply_close(call->reply);
}

void cmd_getex(struct call *call)
{
    struct string_options options;
    struct entry *entry = nullptr;

    if (!string_options_parse(call, 2, PERSIST, &options) ||
        !call_entry(call, 1, TYPE_STRING, &entry) ||
        (entry && !string_options_resolve_time(call, &options)))
        return;
    reply_string_or_nil(call, entry);
    if (entry)
        string_options_apply_time(call, &options, entry);
}

void cmd_digest(struct call *call)
{
    struct entry *entry = nullptr;

    if (!call_entry(call, 1, TYPE_STRING, &entry))
        return;
    if (entry)
        reply_text(call->reply, compute_digest(entry_body(entry)).text);
    else
        reply_nil(call->reply);
}

static bool test_removal(struct call *call, const struct entry *entry,
                         bool *is_met)
{
    const struct string_options options = {
        string_option_find(call->argv[2]) & COMPARISONS, call->argv[3]};

    if (entry->type != TYPE_STRING)
        return call_conflict(
            call,
            "ERR Key should be of string type if conditions are specified");
    if (!options.given)
        return call_fail(
            call, "ERR Invalid condition. Use IFEQ, IFNE, IFDEQ, or IFDNE");
    return compare_string(call, &options, entry_body(entry), is_met);
}

void cmd_delex(struct call *call)
{
    struct entry *entry = database_find(call->database, call->argv[1]);
    bool is_met = entry;

    if ((call->argc != 2 && call->argc != 4 && !call_fail_arity(call)) ||
        (entry && call->argc == 4 && !test_removal(call, entry, &is_met)))
        return;
    if (is_met)
        database_remove(call->database, entry);
    reply_integer(call->reply, is_met);
}
