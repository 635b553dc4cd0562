/* json.h: JSON and JSON Lines. One reader takes both. */
#ifndef HASHTOOL_FORMATS_JSON_JSON_H
#define HASHTOOL_FORMATS_JSON_JSON_H

#include "formats/reader.h"
#include "formats/reader_context.h"
#include "formats/reply_writer.h"
#include "formats/writer_context.h"
#include "io/sink.h"

bool json_recognizes(struct str head, const struct reader_context *context);
bool jsonl_recognizes(struct str head, const struct reader_context *context);
struct reader *json_reader_new(struct reader_context *context);

struct dump_writer *json_writer_new(struct writer_context *context);
struct dump_writer *jsonl_writer_new(struct writer_context *context);
struct reply_writer *json_reply_writer_new(struct sink *sink);
struct reply_writer *jsonl_reply_writer_new(struct sink *sink);

/* A filter for JSON on its way to a person. Takes `next`. */
struct sink *json_style_sink_new(bool indent, bool color, struct sink *next);

#endif
