/* config.c: CONFIG GET and SET, for the thresholds of the hash encodings. */
#include "config.h"

#include "base/glob.h"
#include "base/number.h"
#include "commands/handlers.h"

#include <ctype.h>

static const struct setting {
    const char *name;
    bool is_size; /* the longest value, not the number of entries */
    bool hidden;  /* Redis 8.8 has dropped the name, so no pattern finds it */
} settings[] = {
    {"hash-max-listpack-entries", false, false},
    {"hash-max-ziplist-entries", false, false},
    {"hash-max-zipmap-entries", false, true},
    {"hash-max-listpack-value", true, false},
    {"hash-max-ziplist-value", true, false},
    {"hash-max-zipmap-value", true, true},
};

static size_t *threshold(struct hash_thresholds *thresholds,
                         const struct setting *setting)
{
    return setting->is_size ? &thresholds->value : &thresholds->entries;
}

static bool pattern_finds(struct call *call, struct str glob,
                          const struct setting *setting)
{
    struct buf *lowered = &call->session->scratch;

    lowered->len = 0;
    for (size_t i = 0; i < glob.len; i++)
        buf_put_byte(lowered, tolower((unsigned char)glob.ptr[i]));
    return !setting->hidden &&
           glob_match(buf_str(lowered), str_from(setting->name));
}

static void reply_if_asked(struct call *call, const struct setting *setting)
{
    char digits[NUMBER_INT_SIZE];
    const size_t value = *threshold(&call->keyspace->thresholds, setting);

    for (size_t at = 2; at < call->argc; at++) {
        const bool named = str_is(call->argv[at], setting->name);

        if (!named && !pattern_finds(call, call->argv[at], setting))
            continue;
        reply_string(call->reply,
                     named ? call->argv[at] : str_from(setting->name));
        reply_string(
            call->reply,
            (struct str){digits, number_format_int((int64_t)value, digits)});
        return;
    }
}

void cmd_config_get(struct call *call)
{
    reply_open(call->reply, REPLY_MAP);
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        reply_if_asked(call, &settings[i]);
    reply_close(call->reply);
}

/* Reads digits and a unit such as kb. As in Redis, a product may wrap round. */
static bool parse_size(struct str text, uint64_t *size)
{
    static const struct {
        const char *name;
        uint64_t bytes;
    } units[] = {
        {"", 1},        {"b", 1},        {"k", 1000},       {"kb", 1 << 10},
        {"m", 1000000}, {"mb", 1 << 20}, {"g", 1000000000}, {"gb", 1 << 30},
    };

    for (*size = 0; text.len > 0 && byte_is_digit(*text.ptr);
         text = str_after(text, 1))
        if (__builtin_mul_overflow(*size, 10, size) ||
            __builtin_add_overflow(*size, *text.ptr - '0', size))
            *size = UINT64_MAX;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (str_is(text, units[i].name)) {
            *size *= units[i].bytes;
            return true;
        }
    }
    return false;
}

/* Returns why the value will not do, or NULL. */
static const char *parse_value(const struct setting *setting, struct str text,
                               size_t *value)
{
    uint64_t size = 0;
    int64_t count = 0;

    if (setting->is_size && !parse_size(text, &size))
        return "argument must be a memory value";
    if (!setting->is_size && !number_parse_int(text, &count))
        return "argument couldn't be parsed into an integer";
    if (size > INT64_MAX || count < 0)
        return "argument must be between 0 and 9223372036854775807 inclusive";
    *value = setting->is_size ? size : (size_t)count;
    return NULL;
}

static const struct setting *find_setting(struct str name)
{
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (str_is(name, settings[i].name))
            return &settings[i];
    return NULL;
}

static bool fail_setting(struct call *call, struct str name, const char *cause)
{
    return call_fail_with(
        call, "ERR CONFIG SET failed (possibly related to argument '%s') - %s",
        name, str_from(cause));
}

static bool check_names(struct call *call)
{
    unsigned named = 0;

    if (call->argc % 2 != 0)
        return call_fail_syntax(call);
    for (size_t at = 2; at < call->argc; at += 2) {
        const struct setting *setting = find_setting(call->argv[at]);

        if (!setting)
            return call_fail_with(
                call,
                "ERR Unknown option or number of arguments for "
                "CONFIG SET - '%s'",
                call->argv[at], STR(""));
        if (named & 1U << (setting - settings))
            return fail_setting(call, call->argv[at], "duplicate parameter");
        named |= 1U << (setting - settings);
    }
    return true;
}

void cmd_config_set(struct call *call)
{
    struct hash_thresholds thresholds = call->keyspace->thresholds;

    if (!check_names(call))
        return;
    for (size_t at = 2; at < call->argc; at += 2) {
        const struct setting *setting = find_setting(call->argv[at]);
        const char *cause = parse_value(setting, call->argv[at + 1],
                                        threshold(&thresholds, setting));

        if (cause) {
            fail_setting(call, str_from(setting->name), cause);
            return;
        }
    }
    call->keyspace->thresholds = thresholds;
    call_ok(call);
}
