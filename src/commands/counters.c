/* counters.c: the commands that add to a string. */
#include "config.h"

#include <float.h>
#include <math.h>

#include "base/number.h"
#include "commands/handlers.h"
#include "commands/string_options.h"
#include "commands/timing.h"

static struct entry *store_number(struct call *call, struct entry *entry,
                                  struct str text)
{
    entry = entry ? entry : call_replace(call, call->database, 1);
    database_set_string(call->database, entry, text);
    return entry;
}

static bool read_integer(struct call *call, struct entry **entry,
                         int64_t *value)
{
    struct str text;

    return call_string(call, 1, entry, &text) &&
           (!*entry || number_parse_int(text, value) ||
            call_conflict(call, "ERR value is not an integer or out of range"));
}

static bool read_float(struct call *call, struct entry **entry,
                       long double *value)
{
    struct str text;

    return call_string(call, 1, entry, &text) &&
           (!*entry || number_parse_float(text, value) ||
            call_conflict(call, "ERR value is not a valid float"));
}

static void add_integer(struct call *call, int64_t increment)
{
    struct entry *entry = nullptr;
    int64_t value = 0;

    if (!read_integer(call, &entry, &value) ||
        !call_add(call, value, increment, &value))
        return;
    store_number(call, entry, number_to_str(value, (char[NUMBER_INT_SIZE]){}));
    reply_integer(call->reply, value);
}

void cmd_incrby(struct call *call)
{
    int64_t increment = 1;

    if (call->argc == 2 || call_integer(call, 2, &increment))
        add_integer(call, increment);
}

void cmd_decrby(struct call *call)
{
    int64_t decrement = 1;

    if (call->argc > 2 && !call_integer(call, 2, &decrement))
        return;
    if (decrement == INT64_MIN)
        call_fail(call, "ERR decrement would overflow");
    else
        add_integer(call, -decrement);
}

/* The text lasts until the next call. */
static struct str format_float(const struct call *call, long double value)
{
    call->session->scratch.len = 0;
    number_put_float(&call->session->scratch, value);
    return buf_str(&call->session->scratch);
}

void cmd_incrbyfloat(struct call *call)
{
    struct entry *entry = nullptr;
    long double increment = 0;
    long double value = 0;

    if (!read_float(call, &entry, &value) ||
        (!number_parse_float(call->argv[2], &increment) &&
         !call_fail(call, "ERR value is not a valid float")) ||
        (!isfinite(value + increment) &&
         !call_conflict(call, "ERR increment would produce NaN or Infinity")))
        return;

    const struct str text = format_float(call, value + increment);
    store_number(call, entry, text)->encoding = STRING_BY_LENGTH;
    reply_string(call->reply, text);
}

/* The options of INCREX. A long double holds any 64-bit integer exactly. */
struct bounded_increment {
    size_t increment_index;
    size_t bound_indexes[2];
    bool is_float;
    bool saturates;
    bool only_without_ttl;
    struct string_options time;

    long double increment;
    long double bounds[2];
};

static bool parse_bounded_option(struct call *call, size_t *at,
                                 struct bounded_increment *options)
{
    const bool has_time =
        options->time.time_index != 0 || options->time.given != 0;
    const struct str word = call->argv[*at];
    const bool has_value = *at + 1 < call->argc;
    size_t *index = nullptr;

    if (str_is(word, "saturate") || str_is(word, "enx")) {
        bool *flag = str_is(word, "enx") ? &options->only_without_ttl
                                         : &options->saturates;
        const bool is_new = !*flag;

        *flag = true;
        return is_new;
    }
    if (str_is(word, "persist")) {
        options->time.given = PERSIST;
        return !has_time;
    }
    if (str_is(word, "byint") || str_is(word, "byfloat")) {
        options->is_float = str_is(word, "byfloat");
        index = &options->increment_index;
    } else if (str_is(word, "lbound") || str_is(word, "ubound")) {
        index = &options->bound_indexes[str_is(word, "ubound")];
    } else if (!has_time && timing_unit(word, &options->time.unit)) {
        index = &options->time.time_index;
    }
    if (!index || *index != 0 || !has_value)
        return false;
    *index = ++*at;
    return true;
}

static bool parse_number(struct call *call, size_t at, const char *name,
                         bool is_float, long double *value)
{
    int64_t integer = 0;

    if (at == 0 || (is_float && number_parse_float(call->argv[at], value)))
        return true;
    if (is_float || !number_parse_int(call->argv[at], &integer))
        return call_fail_with(call,
                              is_float
                                  ? "ERR %s is not a valid float"
                                  : "ERR %s is not an integer or out of range",
                              str_from(name), STR(""));
    *value = (long double)integer;
    return true;
}

static bool parse_bounded_increment(struct call *call,
                                    struct bounded_increment *options)
{
    for (size_t at = 2; at < call->argc; at++) {
        if (!parse_bounded_option(call, &at, options) ||
            (options->only_without_ttl && options->time.given))
            return call_fail_syntax(call);
        if (!parse_number(call, options->increment_index, "Increment",
                          options->is_float, &options->increment) ||
            (isinf(options->increment) &&
             !call_fail(call, "ERR BYFLOAT increment cannot be Infinity")))
            return false;
    }
    options->bounds[0] = options->is_float ? -LDBL_MAX : (long double)INT64_MIN;
    options->bounds[1] = options->is_float ? LDBL_MAX : (long double)INT64_MAX;
    if (!parse_number(call, options->bound_indexes[0], "LBOUND",
                      options->is_float, &options->bounds[0]) ||
        !parse_number(call, options->bound_indexes[1], "UBOUND",
                      options->is_float, &options->bounds[1]))
        return false;
    if (options->bounds[0] > options->bounds[1])
        return call_fail(call, "ERR LBOUND can't be greater than UBOUND");
    if (options->only_without_ttl && options->time.time_index == 0)
        return call_fail(call, "ERR ENX flag requires an expiration");
    return string_options_resolve_time(call, &options->time);
}

static void reply_number(const struct call *call, long double value,
                         bool is_float)
{
    if (is_float) {
        reply_string(call->reply, format_float(call, value));
        reply_set_variant(call->reply, VARIANT_DOUBLE);
    } else {
        reply_integer(call->reply, (int64_t)value);
    }
}

void cmd_increx(struct call *call)
{
    struct bounded_increment options = {.increment = 1};
    struct entry *entry = nullptr;
    int64_t integer = 0;
    long double old = 0;

    if (!parse_bounded_increment(call, &options) ||
        !(options.is_float ? read_float(call, &entry, &old)
                           : read_integer(call, &entry, &integer)) ||
        (isinf(old) && !call_conflict(call, "ERR value cannot be Infinity")))
        return;
    old += (long double)integer;

    long double value = old + options.increment;
    const bool is_outside =
        value < options.bounds[0] || value > options.bounds[1];
    if (is_outside)
        value =
            options.saturates ? options.bounds[value > options.bounds[1]] : old;

    const long double applied = value - old;
    if (options.is_float ? !isfinite(applied)
                         : applied < (long double)INT64_MIN ||
                               applied > (long double)INT64_MAX) {
        call_conflict(call, options.is_float
                                ? "ERR applied increment would be Infinity"
                                : "ERR applied increment would overflow");
        return;
    }
    reply_open(call->reply, REPLY_ARRAY);
    reply_number(call, value, options.is_float);
    reply_number(call, applied, options.is_float);
    reply_close(call->reply);
    if (is_outside && !options.saturates)
        return;
    entry = store_number(
        call, entry,
        options.is_float
            ? format_float(call, value)
            : number_to_str((int64_t)value, (char[NUMBER_INT_SIZE]){}));
    if (options.is_float)
        entry->encoding = STRING_BY_LENGTH;
    if (!options.only_without_ttl || entry_get_expiry(entry) == NO_EXPIRY)
        string_options_apply_time(call, &options.time, entry);
}
