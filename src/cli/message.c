#include "config.h"

#include "cli/message.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/buf.h"
#include "base/error.h"
#include "base/quote.h"
#include "base/str.h"

#define ERASE_LINE "\r\033[K"

static bool quiet;
static bool status_is_shown;

void message_set_quiet(bool is_quiet)
{
    quiet = is_quiet;
}

void message_status(const char *text)
{
    if (status_is_shown || *text)
        fprintf(stderr, ERASE_LINE "%s", text);
    status_is_shown = *text != '\0';
}

__attribute__((format(printf, 1, 0))) static void say(const char *format,
                                                      va_list args)
{
    char *text = nullptr;
    struct buf line = {0};

    if (vasprintf(&text, format, args) < 0)
        out_of_memory();
    quote_put_visible(&line, str_from(text), "");
    message_status("");
    fprintf(stderr, PACKAGE_NAME ": %s\n", buf_text(&line));
    buf_release(&line);
    free(text);
}

void message_say(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    say(format, args);
    va_end(args);
}

void message_notice(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    if (!quiet)
        say(format, args);
    va_end(args);
}

void message_prompt(uint32_t db)
{
    if (db == 0)
        fputs(PACKAGE_NAME "> ", stderr);
    else
        fprintf(stderr, PACKAGE_NAME "[%" PRIu32 "]> ", db);
}

void message_end_prompt(void)
{
    fputc('\n', stderr);
}
