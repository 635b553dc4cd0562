#include "config.h"

#include "base/moment.h"

#include "base/quote.h"

#include <stdio.h>
#include <time.h>

static bool take(struct str *rest, struct str prefix)
{
    if (!str_equal_nocase(str_head(*rest, prefix.len), prefix))
        return false;
    *rest = str_after(*rest, prefix.len);
    return true;
}

static struct str take_digits(struct str *rest)
{
    struct str digits = {rest->ptr, 0};

    while (digits.len < rest->len && byte_is_digit(rest->ptr[digits.len]))
        digits.len++;
    *rest = str_after(*rest, digits.len);
    return digits;
}

/* Saturates above MOMENT_LATEST_MS, so that no caller can overflow. */
static int64_t scale_whole(struct str digits, int64_t unit_ms)
{
    int64_t ms = 0;

    for (size_t i = 0; i < digits.len && ms <= MOMENT_LATEST_MS; i++)
        ms = ms * 10 + (digits.ptr[i] - '0') * unit_ms;
    return ms;
}

/* Rounds down to a whole millisecond. */
static int64_t scale_fraction(struct str digits, int64_t unit_ms)
{
    int64_t ms = 0;

    for (size_t i = digits.len; i-- > 0;)
        ms = (ms + (digits.ptr[i] - '0') * unit_ms) / 10;
    return ms;
}

static int64_t take_unit_ms(struct str *rest)
{
    static const struct {
        struct str name;
        int64_t ms;
    } units[] = {
        {STR_INIT("ms"), 1},       {STR_INIT("s"), 1000},
        {STR_INIT("m"), 60000},    {STR_INIT("h"), 3600000},
        {STR_INIT("d"), 86400000},
    };

    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (take(rest, units[i].name))
            return units[i].ms;
    return 0;
}

bool duration_scan(struct str text, int64_t *duration_ms)
{
    struct str rest = text;
    bool first = true;

    *duration_ms = 0;
    do {
        const struct str whole = take_digits(&rest);
        const bool dotted = take(&rest, STR("."));
        const struct str fraction = take_digits(&rest);
        const int64_t unit_ms =
            first && rest.len == 0 ? 1000 : take_unit_ms(&rest);

        if (whole.len == 0 || (dotted && fraction.len == 0) || unit_ms == 0)
            return false;
        if (*duration_ms <= MOMENT_LATEST_MS)
            *duration_ms +=
                scale_whole(whole, unit_ms) + scale_fraction(fraction, unit_ms);
        first = false;
    } while (rest.len > 0);
    return true;
}

int duration_parse(struct str text, int64_t *duration_ms, struct error *err)
{
    if (!duration_scan(text, duration_ms))
        return error_usage(err,
                           "%s is not a duration; write a number with ms, s, "
                           "m, h or d, as in 1h30m",
                           quote(text).text);
    if (*duration_ms > MOMENT_LATEST_MS)
        return error_usage(err, "the duration %s is too long",
                           quote(text).text);
    return 0;
}

/* Takes exactly `width` digits, whose value is at most `highest`. */
static bool take_number(struct str *rest, size_t width, int highest, int *value)
{
    struct str head = str_head(*rest, width);
    const struct str digits = take_digits(&head);

    *value = (int)scale_whole(digits, 1);
    *rest = str_after(*rest, digits.len);
    return digits.len == width && *value <= highest;
}

static bool take_date(struct str *rest, int64_t *ms)
{
    int year = 0;
    int month = 0;
    int day = 0;

    if (!take_number(rest, 4, 9999, &year))
        return false;

    const struct str dash = take(rest, STR("-")) ? STR("-") : STR("");

    if (!take_number(rest, 2, 12, &month) || !take(rest, dash) ||
        !take_number(rest, 2, 31, &day))
        return false;

    struct tm date = {
        .tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};

    *ms = (int64_t)timegm(&date) * 1000;
    /* timegm() turns 30 February into a day of March. */
    return date.tm_mon == month - 1;
}

/* Takes hh[:mm[:ss[.fraction]]], with or without the colons. */
static bool take_time_of_day(struct str *rest, int64_t *ms)
{
    int part = 0;

    if (!take_number(rest, 2, 23, &part))
        return false;
    *ms = part * INT64_C(3600000);
    for (int64_t unit_ms = 60000; unit_ms >= 1000; unit_ms /= 60) {
        if (!take(rest, STR(":")) &&
            !(rest->len > 0 && byte_is_digit(rest->ptr[0])))
            return true;
        if (!take_number(rest, 2, 59, &part))
            return false;
        *ms += part * unit_ms;
    }
    if (!take(rest, STR(".")) && !take(rest, STR(",")))
        return true;

    const struct str fraction = take_digits(rest);

    *ms += scale_fraction(fraction, 1000);
    return fraction.len > 0;
}

bool iso_8601_scan(struct str text, int64_t *time_ms)
{
    struct str rest = text;
    int64_t time_of_day_ms = 0;
    int64_t zone_ms = 0;

    if (!take_date(&rest, time_ms))
        return false;
    if ((take(&rest, STR("T")) || take(&rest, STR(" "))) &&
        !take_time_of_day(&rest, &time_of_day_ms))
        return false;
    rest = str_trim(rest);

    const bool east = take(&rest, STR("+"));

    if (east || take(&rest, STR("-"))) {
        if (!take_time_of_day(&rest, &zone_ms))
            return false;
    } else if (!take(&rest, STR("Z"))) {
        take(&rest, STR("UTC"));
    }
    *time_ms += time_of_day_ms + (east ? -zone_ms : zone_ms);
    return rest.len == 0;
}

/* A Unix time is a duration in one unit: bare seconds, or milliseconds. */
static bool read_unix_time(struct str text, int64_t *ms)
{
    take(&text, STR("@"));

    struct str unit = text;

    take_digits(&unit);
    take(&unit, STR("."));
    take_digits(&unit);
    return (unit.len == 0 || str_is(unit, "ms")) && duration_scan(text, ms);
}

int moment_parse(struct str text, struct moment *moment, struct error *err)
{
    struct str rest = text;
    const bool forward = take(&rest, STR("+"));

    *moment = (struct moment){MOMENT_ABSOLUTE, 0};
    if (forward || take(&rest, STR("-"))) {
        if (duration_parse(rest, &moment->ms, err) < 0)
            return -1;
        *moment = (struct moment){MOMENT_RELATIVE,
                                  forward ? moment->ms : -moment->ms};
    } else if (str_is(text, "system")) {
        moment->kind = MOMENT_SYSTEM;
    } else if (read_unix_time(text, &moment->ms)) {
        if (moment->ms > MOMENT_LATEST_MS)
            return error_usage(err, "%s is after the year 9999%s",
                               quote(text).text,
                               byte_is_digit(text.ptr[text.len - 1])
                                   ? "; if it counts milliseconds, add ms"
                                   : "");
    } else if (!iso_8601_scan(text, &moment->ms)) {
        return error_usage(err,
                           "%s is not a time; write 2024-05-01T12:00:00Z, "
                           "1714564800, 1714564800000ms, +1h or system",
                           quote(text).text);
    }
    return 0;
}

int moment_resolve(struct moment moment, int64_t base_ms, int64_t system_ms,
                   int64_t *time_ms, struct error *err)
{
    int64_t ms = moment.kind == MOMENT_SYSTEM ? system_ms : moment.ms;

    if (moment.kind == MOMENT_RELATIVE)
        ms += base_ms;
    if (ms < 0 || ms > MOMENT_LATEST_MS)
        return error_usage(err,
                           "the clock must stay within the years 1970 to 9999");
    *time_ms = ms;
    return 0;
}

int64_t moment_system_ms(void)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

struct moment_text moment_show(int64_t time_ms)
{
    const int64_t fraction_ms = (time_ms % 1000 + 1000) % 1000;
    const time_t seconds = (time_t)((time_ms - fraction_ms) / 1000);
    struct moment_text shown;
    struct tm date;

    const size_t len =
        strftime(shown.text, sizeof shown.text, "%Y-%m-%dT%H:%M:%SZ",
                 gmtime_r(&seconds, &date));

    if (fraction_ms != 0)
        snprintf(shown.text + len - 1, sizeof shown.text - len, ".%03dZ",
                 (int)fraction_ms);
    return shown;
}
