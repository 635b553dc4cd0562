/* line_exports.h: the exports that have one item to a line, and are no JSON. */
#ifndef HASHTOOL_FORMATS_EXPORT_LINE_EXPORTS_H
#define HASHTOOL_FORMATS_EXPORT_LINE_EXPORTS_H

#include "formats/reader.h"

/* Another Redis Desktop Manager's: hex key, hex DUMP payload, PTTL. */
bool payload_lines_recognize(struct str head,
                             const struct reader_context *context);
struct reader *payload_lines_reader_new(struct reader_context *context);

/* The reply to HGETALL as redis-cli numbers it, which is one plain row. */
bool numbered_reply_recognizes(struct str head,
                               const struct reader_context *context);
struct reader *numbered_reply_reader_new(struct reader_context *context);

#endif
