#include "config.h"

#include "formats/resp/command_batcher.h"

void command_batcher_release(struct command_batcher *batcher)
{
    buf_release(&batcher->arguments);
    buf_release(&batcher->followers);
}

int command_batcher_flush(struct command_batcher *batcher, struct str name,
                          struct str key, struct command_args last,
                          struct error *err)
{
    struct buf *out = &batcher->sink->buf;

    if (batcher->argument_count + last.argc > 0) {
        command_put_start(out, batcher->syntax,
                          2 + batcher->argument_count + last.argc, name);
        command_put_word(out, batcher->syntax, key);
        buf_put(out, buf_str(&batcher->arguments));
        for (size_t i = 0; i < last.argc; i++)
            if (command_write_long_word(batcher->sink, batcher->syntax,
                                        last.argv[i], err) < 0)
                return -1;
        command_put_end(out, batcher->syntax);
    }
    if (batcher->followers.len > 0)
        buf_put(out, buf_str(&batcher->followers));
    batcher->arguments.len = batcher->argument_count = batcher->followers.len =
        0;
    return sink_pass(batcher->sink, err);
}
