/* collection_read.h: a list, set, sorted set or stream from its JSON text. */
#ifndef HASHTOOL_FORMATS_DOCUMENT_COLLECTION_READ_H
#define HASHTOOL_FORMATS_DOCUMENT_COLLECTION_READ_H

#include "codec/decode.h"
#include "model/json_parse.h"

/*
 * Parses one value of the record's type into the storage of `decoder`. The
 * record is left decoded, and its members in order.
 */
[[nodiscard]] int collection_read(struct json_parser *parser,
                                  struct decoder *decoder,
                                  struct record *record);

/* Reads the text of a score into its usual spelling. */
[[nodiscard]] int collection_parse_score(struct field *member,
                                         struct arena *arena,
                                         struct error *err);

#endif
