/*
 * command_write.h: the commands that rebuild a dump, or turn one into another.
 */
#ifndef HASHTOOL_FORMATS_RESP_COMMAND_WRITE_H
#define HASHTOOL_FORMATS_RESP_COMMAND_WRITE_H

#include "formats/writer_context.h"
#include "model/change.h"

struct dump_writer *resp_writer_new(struct writer_context *context);
struct dump_writer *commands_writer_new(struct writer_context *context);

/* Writes the commands that make a change, through one of those writers. */
int command_writer_put_change(struct dump_writer *dump,
                              const struct change *change, struct error *err);

#endif
