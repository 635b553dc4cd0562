/* stream_commands.h: a stream as the commands that rebuild it. */
#ifndef HASHTOOL_FORMATS_RESP_STREAM_COMMANDS_H
#define HASHTOOL_FORMATS_RESP_STREAM_COMMANDS_H

#include "formats/resp/command_batcher.h"

/* Set the first three, and zero the rest. */
struct stream_command_writer {
    struct sink *sink;
    enum command_syntax syntax;
    unsigned version;   /* commands and options that came later are left out */
    struct sink *spool; /* the entries of the parts so far */
};

/* Writes a decoded stream, or takes a part of one. The key must not exist. */
[[nodiscard]] int stream_commands_write(struct stream_command_writer *writer,
                                        const struct record *record,
                                        struct error *err);

#endif
