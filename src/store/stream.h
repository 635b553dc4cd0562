/* stream.h: a stream in the store. Its entry points to a stored_stream. */
#ifndef HASHTOOL_STORE_STREAM_H
#define HASHTOOL_STORE_STREAM_H

#include "base/buf.h"
#include "store/groups.h"

struct stored_stream {
    struct sequence entries; /* ordered by ID */
    struct stream_counters counters;
    struct groups groups;
    struct strset producers;
    VECTOR(struct sequence)
    requests; /* of each producer: an ID and a request ID */

    /* The rest is private to stream.c. */
    struct buf first_names; /* which entries with the same names leave out */
    struct buf item;
    size_t node_number;
    size_t node_entry_count;
    size_t node_size;
};

/* Makes an empty entry an empty stream. */
struct stored_stream *stored_stream_create(struct pool *pool,
                                           struct entry *entry);
void stored_stream_free(struct stored_stream *stream);

/* Adds an entry after the last. The counters are left to the caller. */
void stored_stream_append(struct stored_stream *stream, struct stream_id id,
                          const struct field *fields, size_t count);

/* Appends the fields of an item, which they borrow. */
void stored_stream_read_fields(const struct stored_stream *stream,
                               struct sequence_item item,
                               struct fields *fields);

/* Which node Redis would have put the item in. Trimming with ~ goes by nodes.
 */
size_t stored_stream_get_node(struct sequence_item item);

bool stored_stream_find_request(const struct stored_stream *stream,
                                struct stream_request *request);

/* Forgets the producer's oldest request if it has too many. */
void stored_stream_add_request(struct stored_stream *stream,
                               const struct stream_request *request);
void stored_stream_clear_requests(struct stored_stream *stream);

void stored_stream_import(struct stored_stream *stream,
                          const struct record *record);
void stored_stream_export(const struct stored_stream *stream,
                          struct stream *exported, struct fields *fields);

#endif
