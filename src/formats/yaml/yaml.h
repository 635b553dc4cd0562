/* yaml.h: YAML, through libyaml. */
#ifndef HASHTOOL_FORMATS_YAML_YAML_H
#define HASHTOOL_FORMATS_YAML_YAML_H

#include "formats/reader.h"
#include "formats/reader_context.h"
#include "formats/reply_writer.h"
#include "formats/writer_context.h"
#include "io/sink.h"

/* Certain that the text is YAML, and merely willing to try it. */
bool yaml_recognizes(struct str head, const struct reader_context *context);
bool yaml_is_plausible(struct str head);

struct reader *yaml_reader_new(struct reader_context *context);

struct dump_writer *yaml_writer_new(struct writer_context *context);
struct reply_writer *yaml_reply_writer_new(struct sink *sink);

#endif
