/* replies.h: the formats that hold replies but no dumps of their own. */
#ifndef HASHTOOL_FORMATS_REPLIES_H
#define HASHTOOL_FORMATS_REPLIES_H

#include "formats/reply_writer.h"

struct reply_writer *resp_reply_writer_new(struct sink *sink);
struct reply_writer *resp3_reply_writer_new(struct sink *sink);

/* As redis-cli shows them. */
struct reply_writer *text_reply_writer_new(struct sink *sink);

/* Bare values, each followed by a line end or by NUL. */
struct reply_writer *raw_reply_writer_new(struct sink *sink);
struct reply_writer *raw0_reply_writer_new(struct sink *sink);

#endif
