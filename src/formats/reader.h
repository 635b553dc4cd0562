/*
 * reader.h: how a format divides its input into batches.
 *
 * read_batch() is the serial parser, which handles everything. A text format
 * may also guess record boundaries, so that workers parse the chunks between
 * them. A worker gives up on anything but ordinary records that end exactly at
 * the end of its chunk, and read_batch() then reads that text again.
 */
#ifndef HASHTOOL_FORMATS_READER_H
#define HASHTOOL_FORMATS_READER_H

#include "formats/reader_context.h"
#include "model/dump_metadata.h"
#include "model/record_batch.h"
#include "model/stale_ttl.h"

/* What a batch holds besides records. The first three follow its records. */
struct batch_findings {
    struct dump_metadata metadata;
    struct buf notice;
    struct stale_ttl stale_ttl;
    bool has_comments;
    bool has_skipped_damage;
    uint64_t line_count; /* of a chunk */
    /* A chunk with a TTL gives up, with the time that its record gives. */
    bool needs_clock;
    int64_t recorded_ms;
};

struct input_batch {
    struct clock_start clock;    /* only read_batch() may resolve it */
    struct record_batch records; /* undecoded ones get the worker's decoder */
    struct buf storage;
    struct str text;    /* a chunk, or the RDB bytes that the records borrow */
    bool is_sequential; /* it has parts of a hash, and nothing else */
    struct batch_findings findings;

    /* The last batch of an RDB file. */
    uint64_t expected_checksum; /* or 0 */
    uint64_t checksum_offset;
};

/* A kind of reader is a heap struct whose first member is this one. */
struct reader {
    struct reader_context *context;
    uint64_t line; /* of the next byte; 0 if positions are byte offsets */

    /* Returns 1, 0 if this batch is the last, or -1; its records count anyway.
     */
    int (*read_batch)(struct reader *reader, struct input_batch *batch,
                      struct error *err);
    /* May be null. The size of a chunk that starts `text`, or 0. */
    size_t (*find_chunk)(const struct reader *reader, struct str text);
    /* Returns false to give up. Record positions count lines from 0. */
    bool (*parse_chunk)(const struct reader *reader, struct input_batch *batch,
                        struct record_consumer *records, struct error *err);
    void (*release)(struct reader *reader);
    /*
     * May be null. After read_batch() has failed on damage, moves the source
     * past `item_offset`, to a confirmed record boundary. Returns false if
     * there is none.
     */
    bool (*skip_damage)(struct reader *reader, bool *is_db_uncertain);
    uint64_t item_offset; /* where the record that failed starts */
};

/* Says which bytes --salvage has skipped, up to the position of `source`. */
void reader_describe_skip(struct buf *notice, const struct error *cause,
                          uint64_t start_offset, const struct source *source,
                          bool is_db_uncertain);

/* Consumes the rest of a line. Returns false at the end of the input. */
bool reader_skip_line(struct reader *reader);

static inline bool input_batch_is_full(const struct input_batch *batch,
                                       size_t batch_size)
{
    return batch->records.size >= batch_size ||
           batch->findings.notice.len > 0 ||
           batch->findings.metadata.list.count > 0;
}

#endif
