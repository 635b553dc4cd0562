/* stream.h: the decoded value of a stream, in flat arrays. */
#ifndef HASHTOOL_MODEL_STREAM_H
#define HASHTOOL_MODEL_STREAM_H

#include "base/alloc.h"
#include "base/arena.h"
#include "base/error.h"

struct stream_id {
    uint64_t ms;
    uint64_t sequence;
};

constexpr struct stream_id STREAM_MAX_ID = {UINT64_MAX, UINT64_MAX};

/* The two numbers of an ID, big-endian, so that IDs order as bytes. */
constexpr size_t STREAM_ID_SIZE = 16;
constexpr size_t STREAM_ID_TEXT_SIZE = 42;

/* Redis's defaults and limits for idempotent XADD. */
constexpr int64_t DEFAULT_IDMP_SETTING = 100;
constexpr int64_t MAX_IDMP_DURATION = 86400;
constexpr int64_t MAX_IDMP_SIZE = 10000;

/* Redis starts a new node once one has this many entries or bytes. */
constexpr size_t STREAM_NODE_ENTRY_COUNT = 100;
constexpr size_t STREAM_NODE_SIZE = 4096;

struct stream_entry {
    struct stream_id id;
    size_t
        field_count; /* of the record's fields, which the entries share out */
};

struct stream_consumer {
    struct str name;
    int64_t seen_ms;
    int64_t active_ms; /* or -1 */
};

struct stream_pending {
    struct stream_id id;
    int64_t delivered_ms;
    int64_t delivery_count;
    int64_t release_order; /* from 1, if XNACK has released it; else 0 */
    size_t consumer;       /* its index in the group, unless released */
};

struct stream_group {
    struct str name;
    struct stream_id last_id;
    int64_t entries_read; /* or -1 if unknown */
    size_t consumer_count;
    size_t pending_count;
};

/* An idempotent XADD that the server remembers. */
struct stream_request {
    struct str producer;
    struct str request_id;
    struct stream_id id;
};

struct stream_counters {
    struct stream_id last_id;
    struct stream_id max_deleted_id;
    int64_t entries_added;
    int64_t idmp_duration;
    int64_t idmp_maxsize;
    int64_t idmp_added;
    int64_t idmp_duplicates;
};

/* Of a stream in parts, the last part has all but the entries. */
struct stream {
    VECTOR(struct stream_entry) entries;
    uint64_t length;
    struct stream_id first_id;
    struct stream_counters counters;
    VECTOR(struct stream_group) groups;
    VECTOR(struct stream_consumer) consumers; /* group by group */
    VECTOR(struct stream_pending) pending;    /* likewise, in order of ID */
    VECTOR(struct stream_request) requests;   /* producer by producer */
};

/* A group with its share of the consumers and pending entries. */
struct group_cursor {
    const struct stream_group *group;
    const struct stream_consumer *consumers;
    const struct stream_pending *pending;
    size_t index; /* of the next group */
};

/* Start with a zeroed cursor. */
bool stream_next_group(const struct stream *stream,
                       struct group_cursor *cursor);

/* The released entries of a group, in order of release. Free the result. */
struct stream_pending *stream_list_released(const struct group_cursor *cursor,
                                            size_t *count);

void stream_release(struct stream *stream);

/* Empties the stream, and gives its counters their defaults. */
void stream_clear(struct stream *stream);

/* Copies the stream with its names. The copy cannot grow. */
struct stream *stream_copy(const struct stream *stream, struct arena *arena);

/* Refuses IDs out of order and repeated names. */
[[nodiscard]] int stream_check(const struct stream *stream, struct error *err);

static inline int stream_id_compare(struct stream_id a, struct stream_id b)
{
    if (a.ms != b.ms)
        return a.ms < b.ms ? -1 : 1;
    return a.sequence < b.sequence ? -1 : a.sequence > b.sequence;
}

static inline bool stream_id_is_zero(struct stream_id id)
{
    return (id.ms | id.sequence) == 0;
}

/* For qsort() and bsearch() on any struct that starts with an ID. */
int stream_id_compare_items(const void *a, const void *b);

/* Reads MS-SEQUENCE, or MS with `default_sequence`. */
bool stream_id_parse(struct str text, uint64_t default_sequence,
                     struct stream_id *id);

struct stream_id_text {
    char text[STREAM_ID_TEXT_SIZE + STR_PADDING];
};

/* The result is padded, and lies in `storage` with a NUL after it. */
struct str stream_id_format(struct stream_id id,
                            struct stream_id_text *storage);

struct stream_id stream_id_load(const char bytes[STREAM_ID_SIZE]);
struct str stream_id_store(struct stream_id id, char bytes[STREAM_ID_SIZE]);

#endif
