/*
 * csv.h: comma-separated values for spreadsheets, and tab-separated for tools.
 */
#ifndef HASHTOOL_FORMATS_CSV_CSV_H
#define HASHTOOL_FORMATS_CSV_CSV_H

#include "formats/reader.h"
#include "formats/reply_writer.h"
#include "formats/writer_context.h"

bool csv_recognizes(struct str head, const struct reader_context *context);
bool tsv_recognizes(struct str head, const struct reader_context *context);

struct reader *csv_reader_new(struct reader_context *context);
struct reader *tsv_reader_new(struct reader_context *context);

struct dump_writer *csv_writer_new(struct writer_context *context);
struct dump_writer *tsv_writer_new(struct writer_context *context);

struct reply_writer *csv_reply_writer_new(struct sink *sink);
struct reply_writer *tsv_reply_writer_new(struct sink *sink);

#endif
