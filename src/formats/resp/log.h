/* log.h: detects dumps that are commands: RESP, append-only files and lines. */
#ifndef HASHTOOL_FORMATS_RESP_LOG_H
#define HASHTOOL_FORMATS_RESP_LOG_H

#include "formats/reader_context.h"

bool resp_recognizes(struct str head, const struct reader_context *context);
bool commands_recognize(struct str head, const struct reader_context *context);

/* Takes commands, a snapshot followed by commands, or a manifest. */
int resp_probe(struct reader_context *context, struct error *err);
int commands_probe(struct reader_context *context, struct error *err);

#endif
