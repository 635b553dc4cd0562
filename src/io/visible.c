#include "config.h"

#include "io/visible.h"

#include "base/alloc.h"
#include "base/quote.h"

static int write_visible(struct sink *sink, bool, struct error *)
{
    struct str rest = buf_str(&sink->buf);

    while (rest.len > 0) {
        const char *end = str_end(rest);
        struct str line = str_cut(&rest, '\n');
        const bool ended = str_end(line) < end;

        line.len -= ended && str_ends_with(line, STR("\r"));
        quote_put_visible(&sink->next->buf, line, "\t");
        if (ended)
            buf_put_byte(&sink->next->buf, '\n');
    }
    return 0;
}

struct sink *visible_sink_new(struct sink *next)
{
    struct sink *sink = alloc_zeroed(1, sizeof *sink);

    *sink = (struct sink){.write = write_visible, .next = next};
    return sink;
}
