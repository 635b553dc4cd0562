/* stream_read.h: a stream from its JSON text. */
#ifndef HASHTOOL_FORMATS_DOCUMENT_STREAM_READ_H
#define HASHTOOL_FORMATS_DOCUMENT_STREAM_READ_H

#include "model/json_parse.h"

typedef int text_reader(struct json_parser *parser, struct str *text);

/* Fills `stream`, and appends the fields of its entries to `fields`. */
[[nodiscard]] int stream_read(struct json_parser *parser,
                              text_reader *read_text, struct stream *stream,
                              struct fields *fields);

#endif
