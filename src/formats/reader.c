#include "config.h"

#include "formats/reader.h"

#include <inttypes.h>

void reader_describe_skip(struct buf *notice, const struct error *cause,
                          uint64_t start_offset, const struct source *source,
                          bool is_db_uncertain)
{
    buf_printf(notice, "%s%s; skipped bytes %" PRIu64 " to %" PRIu64 "%s",
               notice->len > 0 ? "; " : "", cause->text, start_offset,
               source_offset(source) - 1,
               is_db_uncertain ? "; if a SELECT was lost there, the keys that "
                                 "follow are in the wrong database"
                               : "");
}

bool reader_skip_line(struct reader *reader)
{
    struct source *source = reader->context->source;
    struct error unused;

    while (source_need(source, 1, &unused) > 0) {
        const char *line_end =
            memchr(source->pos, '\n', source_window(source).len);

        source->pos = line_end ? line_end + 1 : source->end;
        if (line_end) {
            reader->line++;
            return true;
        }
    }
    return false;
}
