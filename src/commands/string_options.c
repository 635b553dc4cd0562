#include "config.h"

#include "commands/string_options.h"

#include "commands/timing.h"
#include "store/expiry.h"

unsigned string_option_find(struct str word)
{
    static const char *const names[] = {"nx",      "xx",      "get",
                                        "keepttl", "persist", "ifeq",
                                        "ifne",    "ifdeq",   "ifdne"};

    for (unsigned i = 0; i < COUNT_OF(names); i++)
        if (str_is(word, names[i]))
            return 1U << i;
    return 0;
}

/* Redis 8.8 refuses "NX IFEQ x", but takes "IFEQ x NX". */
static unsigned get_excluded(unsigned option)
{
    if (option & COMPARISONS)
        return CONDITIONS & ~option;
    return option & CONDITIONS ? (IF_ABSENT | IF_PRESENT) & ~option : 0;
}

static bool parse_option(const struct call *call, size_t *at, unsigned allowed,
                         struct string_options *options)
{
    unsigned unit = 0;

    if (timing_unit(call->argv[*at], &unit)) {
        const bool clashes = options->time_index != 0 && unit != options->unit;

        options->unit = unit;
        options->time_index = ++*at;
        return !clashes && *at < call->argc;
    }

    const unsigned option = string_option_find(call->argv[*at]) & allowed;
    *at += (option & COMPARISONS) != 0;
    if (!option || options->given & get_excluded(option) || *at == call->argc)
        return false;
    if (option & COMPARISONS)
        options->compared = call->argv[*at];
    options->given |= option;
    return true;
}

bool string_options_parse(struct call *call, size_t at, unsigned allowed,
                          struct string_options *options)
{
    *options = (struct string_options){};
    for (; at < call->argc; at++)
        if (!parse_option(call, &at, allowed, options))
            return call_fail_syntax(call);
    return options->time_index == 0 ||
           !(options->given & (KEEP_TTL | PERSIST)) || call_fail_syntax(call);
}

bool string_options_resolve_time(struct call *call,
                                 struct string_options *options)
{
    int64_t amount = 0;

    options->expire_at_ms = NO_EXPIRY;
    return options->time_index == 0 ||
           (call_integer(call, options->time_index, &amount) &&
            ((amount > 0 && timing_resolve(call, amount, options->unit,
                                           &options->expire_at_ms)) ||
             call_fail_expire_time(call)));
}

void string_options_apply_time(struct call *call,
                               const struct string_options *options,
                               struct entry *entry)
{
    if (options->given & PERSIST)
        database_set_expiry(call->database, entry, NO_EXPIRY);
    else if (options->time_index != 0)
        expiry_set_or_remove(call->database, entry, options->expire_at_ms);
}
