#include "config.h"

#include "engine/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "formats/json/json.h"
#include "io/visible.h"

bool terminal_has_color(const struct run_config *config)
{
    const char *no_color = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");

    if (config->color != WHEN_AUTO)
        return config->color == WHEN_ALWAYS;
    return isatty(STDOUT_FILENO) && !(no_color && *no_color) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}

/* Output to the terminal ends the progress bar. */
struct progress_guard {
    struct sink sink;
    const struct run_observer *observer;
};

static int write_guarded(struct sink *sink, bool, struct error *)
{
    if (sink->buf.len > 0)
        CONTAINER_OF(sink, struct progress_guard, sink)
            ->observer->stop_progress();
    buf_move(&sink->next->buf, &sink->buf);
    return 0;
}

struct sink *terminal_page_sink_new(const struct run_config *config)
{
    struct sink *sink = fd_sink_new(STDOUT_FILENO, "standard output");

    if (!isatty(STDOUT_FILENO))
        return sink;

    struct progress_guard *guard = alloc_zeroed(1, sizeof *guard);
    *guard = (struct progress_guard){{.write = write_guarded, .next = sink},
                                     config->observer};
    return &guard->sink;
}

struct sink *terminal_sink_new(const struct run_config *config,
                               const struct format *format, struct error *err)
{
    const bool is_terminal = isatty(STDOUT_FILENO);

    if (is_terminal && format && format_has(format, FORMAT_BINARY)) {
        error_describe(
            err, ERROR_USAGE,
            "%s is binary and cannot be printed to a terminal; use -o "
            "FILE, or redirect the output",
            format->name);
        return NULL;
    }

    struct sink *sink = terminal_page_sink_new(config);

    if (format && format_has(format, FORMAT_JSON)) {
        const bool indent = is_terminal && format_has(format, FORMAT_INDENTED);
        const bool color = terminal_has_color(config);

        return indent || color ? json_style_sink_new(indent, color, sink)
                               : sink;
    }
    return is_terminal ? visible_sink_new(sink) : sink;
}
