/* field_expiry.c: the commands that set and read the TTLs of fields. */
#include "config.h"

#include "commands/field_list.h"
#include "commands/handlers.h"
#include "commands/timing.h"
#include "store/expiry.h"

/* What the commands reply for one field. */
enum {
    NO_SUCH_FIELD = -2,
    HAD_NO_EXPIRY = -1,
    CONDITION_UNMET = 0,
    EXPIRY_CHANGED = 1,
    FIELD_REMOVED = 2,
};

static bool parse_expiry(struct call *call, size_t at, unsigned unit,
                         int64_t *expire_at_ms)
{
    int64_t amount = 0;

    if (!call_integer(call, at, &amount))
        return false;
    if (amount < 0)
        return call_fail(call, "ERR invalid expire time, must be >= 0");
    /* A log may come from Valkey, which takes later TTLs. */
    if (!timing_resolve(call, amount, unit, expire_at_ms) ||
        (*expire_at_ms > REDIS_LATEST_FIELD_EXPIRY &&
         !call->keyspace->replaying))
        return call_fail_expire_time(call);
    return true;
}

static bool fail_unknown_argument(struct call *call, size_t at)
{
    return call_fail_with(call, "ERR unknown argument: %s", call->argv[at],
                          STR(""));
}

/*
 * Sets the TTL of a field that was found, or removes it if that is past.
 */
static int apply_expiry(struct hash hash, const struct spot *spot,
                        int64_t expire_at_ms)
{
    if (expiry_is_past(hash.database->keyspace, expire_at_ms)) {
        hash.database->keyspace->expired_on_write.fields++;
        hash_remove(hash, spot);
        return FIELD_REMOVED;
    }
    hash_set_expiry(hash, spot, expire_at_ms);
    return EXPIRY_CHANGED;
}

static bool parse_expire_options(struct call *call, unsigned *condition,
                                 struct field_list *fields)
{
    if (command_is_short_form(call->command, call->argv, call->argc)) {
        *condition = call->argc > 4 ? timing_condition(call->argv[3]) : 0;

        const size_t first = *condition ? 4 : 3;

        *fields = (struct field_list){call->argv + first, call->argc - first};
        return true;
    }
    for (size_t at = 3; at < call->argc; at++) {
        const unsigned named = timing_condition(call->argv[at]);

        *condition |= named;
        if (named)
            continue;
        if (!str_is(call->argv[at], "fields"))
            return fail_unknown_argument(call, at);
        if (!fields->words && at + 2 >= call->argc)
            return call_fail(call, "ERR FIELDS requires at least numfields and "
                                   "one field argument");
        if (!field_list_parse_at(
                call, &at, 1,
                "ERR Parameter `numFields` should be greater than 0", fields))
            return false;
    }
    /* Valkey accepts and logs XX with GT or LT. */
    if (__builtin_popcount(*condition) > 1 && !call->keyspace->replaying)
        return call_fail(call, "ERR Multiple condition flags specified");
    return true;
}

void cmd_hexpire(struct call *call)
{
    struct field_list fields = {0};
    unsigned condition = 0;
    int64_t expire_at_ms = 0;
    struct hash hash;
    struct spot spot;

    if (!call_hash(call, &hash) ||
        !parse_expiry(call, 2, call->command->flags, &expire_at_ms) ||
        !parse_expire_options(call, &condition, &fields))
        return;
    if (hash.entry)
        hash_raise_encoding(hash, ENCODING_LISTPACKEX);
    reply_open(call->reply, REPLY_ARRAY);
    for (size_t i = 0; i < fields.count; i++) {
        int outcome = NO_SUCH_FIELD;

        if (hash_find(hash, fields.words[i], &spot))
            outcome =
                timing_allows(condition, spot.field.expire_at_ms, expire_at_ms)
                    ? apply_expiry(hash, &spot, expire_at_ms)
                    : CONDITION_UNMET;
        reply_integer(call->reply, outcome);
    }
    reply_close(call->reply);
    hash_drop_if_empty(hash);
}

/* Replies for each field in the list: through `answer` if it exists. */
static void answer_for_fields(struct call *call,
                              void (*answer)(struct call *call,
                                             struct hash hash,
                                             const struct spot *spot))
{
    struct field_list fields;
    struct hash hash;
    struct spot spot;

    if (!call_hash(call, &hash) || !field_list_parse_fixed(call, &fields))
        return;
    reply_open(call->reply, REPLY_ARRAY);
    for (size_t i = 0; i < fields.count; i++) {
        if (hash_find(hash, fields.words[i], &spot))
            answer(call, hash, &spot);
        else
            reply_integer(call->reply, NO_SUCH_FIELD);
    }
    reply_close(call->reply);
}

static void tell_expiry(struct call *call, struct hash, const struct spot *spot)
{
    /* Redis rounds up for fields, but to the nearest second for keys. */
    timing_reply(call, spot->field.expire_at_ms, 999);
}

void cmd_httl(struct call *call)
{
    answer_for_fields(call, tell_expiry);
}

static void clear_expiry(struct call *call, struct hash hash,
                         const struct spot *spot)
{
    reply_integer(call->reply, spot->field.expire_at_ms == NO_EXPIRY
                                   ? HAD_NO_EXPIRY
                                   : EXPIRY_CHANGED);
    hash_set_expiry(hash, spot, NO_EXPIRY);
}

void cmd_hpersist(struct call *call)
{
    answer_for_fields(call, clear_expiry);
}

/* The options of HGETEX and HSETEX, which may come in any order. */
struct access_options {
    bool setting;
    const char *untimed_word; /* PERSIST or KEEPTTL */
    bool untimed_word_given;
    int64_t expire_at_ms;
    enum {
        ALWAYS,
        IF_NONE_EXIST,
        IF_ALL_EXIST
    } condition;
    struct field_list fields;
};

static bool parse_access_option(struct call *call, size_t *at,
                                struct access_options *options)
{
    const struct str word = call->argv[*at];
    const bool untimed = str_is(word, options->untimed_word);
    unsigned unit = 0;

    if (str_is(word, "fields"))
        return field_list_parse_at(call, at, options->setting ? 2 : 1,
                                   "ERR invalid number of fields",
                                   &options->fields);
    if (options->setting && (str_is(word, "fnx") || str_is(word, "fxx"))) {
        if (options->condition != ALWAYS)
            return call_fail(
                call, "ERR Only one of FXX or FNX arguments can be specified");
        options->condition = str_is(word, "fnx") ? IF_NONE_EXIST : IF_ALL_EXIST;
        return true;
    }
    if (!untimed && !timing_unit(word, &unit))
        return fail_unknown_argument(call, *at);
    if (options->untimed_word_given || options->expire_at_ms != NO_EXPIRY)
        return call_fail_with(call,
                              "ERR Only one of EX, PX, EXAT, PXAT or %s "
                              "arguments can be specified",
                              str_from(options->untimed_word), STR(""));
    options->untimed_word_given = untimed;
    if (untimed)
        return true;
    if (++*at == call->argc)
        return call_fail(call, "ERR missing expire time");
    return parse_expiry(call, *at, unit, &options->expire_at_ms);
}

static bool parse_access_options(struct call *call, bool setting,
                                 struct access_options *options)
{
    *options = (struct access_options){
        .setting = setting,
        .untimed_word = setting ? "KEEPTTL" : "PERSIST",
        .expire_at_ms = NO_EXPIRY,
    };
    for (size_t at = 2; at < call->argc; at++)
        if (!parse_access_option(call, &at, options))
            return false;
    return options->fields.words ||
           call_fail(call, "ERR missing FIELDS argument");
}

void cmd_hgetex(struct call *call)
{
    struct access_options options;
    struct hash hash;
    struct spot spot;

    if (!call_hash(call, &hash) || !parse_access_options(call, false, &options))
        return;
    if (hash.entry &&
        (options.expire_at_ms != NO_EXPIRY || options.untimed_word_given))
        hash_raise_encoding(hash, ENCODING_LISTPACKEX);
    reply_open(call->reply, REPLY_ARRAY);
    for (size_t i = 0; i < options.fields.count; i++) {
        hash_find(hash, options.fields.words[i], &spot);
        call_reply_value(call, &spot);
        if (spot.found && options.expire_at_ms != NO_EXPIRY)
            apply_expiry(hash, &spot, options.expire_at_ms);
        else if (spot.found && options.untimed_word_given)
            hash_set_expiry(hash, &spot, NO_EXPIRY);
    }
    reply_close(call->reply);
    hash_drop_if_empty(hash);
}

static bool condition_holds(struct hash hash,
                            const struct access_options *options)
{
    struct spot spot;

    for (size_t i = 0;
         options->condition != ALWAYS && i < options->fields.count; i += 2)
        if (hash_find(hash, options->fields.words[i], &spot) !=
            (options->condition == IF_ALL_EXIST))
            return false;
    return true;
}

void cmd_hsetex(struct call *call)
{
    struct access_options options;
    struct hash hash;
    struct spot spot;

    if (!parse_access_options(call, true, &options) || !call_hash(call, &hash))
        return;
    if (!condition_holds(hash, &options)) {
        reply_integer(call->reply, 0);
        return;
    }
    call_create_hash(call, &hash);
    field_list_expect(hash, options.fields);
    if (options.expire_at_ms != NO_EXPIRY)
        hash_raise_encoding(hash, ENCODING_LISTPACKEX);
    for (size_t i = 0; i < options.fields.count; i += 2) {
        const struct str name = options.fields.words[i];

        hash_find(hash, name, &spot);
        hash_put(hash, &spot, options.fields.words[i + 1],
                 options.untimed_word_given ? spot.field.expire_at_ms
                                            : NO_EXPIRY);
        if (options.expire_at_ms != NO_EXPIRY && hash_find(hash, name, &spot))
            apply_expiry(hash, &spot, options.expire_at_ms);
    }
    hash_drop_if_empty(hash);
    reply_integer(call->reply, 1);
}
