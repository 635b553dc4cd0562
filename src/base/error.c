#include "config.h"

#include "base/error.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void ignore_notice(const char *, ...)
{
}

int error_status(enum error_kind kind)
{
    static const int statuses[] = {
        [ERROR_USAGE] = 2,   [ERROR_COMMAND] = 3, [ERROR_MALFORMED] = 4,
        [ERROR_REFUSED] = 4, [ERROR_SYSTEM] = 5,
    };

    return statuses[kind];
}

void error_describe(struct error *err, enum error_kind kind, const char *format,
                    ...)
{
    va_list args;

    err->kind = kind;
    err->placed = false;
    va_start(args, format);
    vsnprintf(err->text, sizeof err->text, format, args);
    va_end(args);
}

static int mark_placed(struct error *err)
{
    err->placed = true;
    return -1;
}

int error_system(struct error *err, const char *name, const char *verb)
{
    error_describe(err, ERROR_SYSTEM, "%s: cannot %s: %s", name, verb,
                   strerror(errno));
    return mark_placed(err);
}

int error_context(struct error *err, const char *format, ...)
{
    const struct error cause = *err;
    char context[sizeof err->text / 2];
    va_list args;

    if (err->placed)
        return -1;
    va_start(args, format);
    vsnprintf(context, sizeof context, format, args);
    va_end(args);
    return error_set(err, cause.kind, "%s: %s", context, cause.text);
}

int error_at(struct error *err, const char *name)
{
    error_context(err, "%s", name);
    return mark_placed(err);
}

int error_at_line(struct error *err, const char *name, uint64_t line)
{
    error_context(err, "%s:%" PRIu64, name, line);
    return mark_placed(err);
}

int error_at_offset(struct error *err, const char *name, uint64_t offset)
{
    error_context(err, "%s: byte offset %" PRIu64, name, offset);
    return mark_placed(err);
}
