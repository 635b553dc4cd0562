#include "config.h"

#include "model/stream.h"

#include <endian.h>
#include <inttypes.h>
#include <stdckdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/quote.h"
#include "base/strset.h"

bool stream_next_group(const struct stream *stream, struct group_cursor *cursor)
{
    const struct stream_group *previous = cursor->group;

    if (cursor->index == stream->groups.count)
        return false;
    cursor->group = &stream->groups.items[cursor->index++];
    if (!previous) {
        cursor->consumers = stream->consumers.items;
        cursor->pending = stream->pending.items;
    }
    if (previous && previous->consumer_count > 0)
        cursor->consumers += previous->consumer_count;
    if (previous && previous->pending_count > 0)
        cursor->pending += previous->pending_count;
    return true;
}

static int compare_release_order(const void *left, const void *right)
{
    const struct stream_pending *a = left;
    const struct stream_pending *b = right;

    if (a->release_order == b->release_order)
        return stream_id_compare(a->id, b->id);
    return a->release_order < b->release_order ? -1 : 1;
}

struct stream_pending *stream_list_released(const struct group_cursor *cursor,
                                            size_t *count)
{
    VECTOR(struct stream_pending) released = {};

    for (size_t i = 0; i < cursor->group->pending_count; i++)
        if (cursor->pending[i].release_order > 0)
            *VECTOR_PUSH(released) = cursor->pending[i];
    if (released.count > 0)
        qsort(released.items, released.count, sizeof *released.items,
              compare_release_order);
    *count = released.count;
    return released.items;
}

void stream_release(struct stream *stream)
{
    free(stream->entries.items);
    free(stream->groups.items);
    free(stream->consumers.items);
    free(stream->pending.items);
    free(stream->requests.items);
    *stream = (struct stream){};
}

void stream_clear(struct stream *stream)
{
    stream->entries.count = stream->groups.count = stream->consumers.count = 0;
    stream->pending.count = stream->requests.count = stream->length = 0;
    stream->first_id = (struct stream_id){};
    stream->counters =
        (struct stream_counters){.idmp_duration = DEFAULT_IDMP_SETTING,
                                 .idmp_maxsize = DEFAULT_IDMP_SETTING};
}

static void *copy_array(struct arena *arena, const void *items, size_t size)
{
    return size > 0 ? memcpy(arena_alloc(arena, size), items, size) : nullptr;
}

#define COPY_VECTOR(arena, vector)                                             \
    ((vector).items = copy_array(arena, (vector).items,                        \
                                 (vector).count * sizeof *(vector).items))

struct stream *stream_copy(const struct stream *stream, struct arena *arena)
{
    struct stream *copy = arena_alloc(arena, sizeof *copy);

    *copy = *stream;
    COPY_VECTOR(arena, copy->entries);
    COPY_VECTOR(arena, copy->groups);
    COPY_VECTOR(arena, copy->consumers);
    COPY_VECTOR(arena, copy->pending);
    COPY_VECTOR(arena, copy->requests);
    for (size_t i = 0; i < copy->groups.count; i++)
        copy->groups.items[i].name =
            arena_copy(arena, stream->groups.items[i].name);
    for (size_t i = 0; i < copy->consumers.count; i++)
        copy->consumers.items[i].name =
            arena_copy(arena, stream->consumers.items[i].name);
    for (size_t i = 0; i < copy->requests.count; i++) {
        struct stream_request *request = &copy->requests.items[i];

        request->producer = arena_copy(arena, request->producer);
        request->request_id = arena_copy(arena, request->request_id);
    }
    return copy;
}

static int refuse_id(const char *noun, struct stream_id id, struct error *err)
{
    return error_malformed(
        err, "the %s %s is out of order", noun,
        stream_id_format(id, &(struct stream_id_text){}).ptr);
}

static int check_group(const struct group_cursor *cursor, struct error *err)
{
    struct strset names = {};
    int rc = 0;

    if (cursor->group->entries_read < -1)
        return error_malformed(err, "entries_read is less than -1");
    for (size_t i = 0; rc == 0 && i < cursor->group->consumer_count; i++)
        if (!strset_insert(&names, cursor->consumers[i].name))
            rc = error_malformed(err, "consumer %s occurs twice",
                                 quote(cursor->consumers[i].name).text);
    strset_release(&names);
    for (size_t i = 1; rc == 0 && i < cursor->group->pending_count; i++)
        if (stream_id_compare(cursor->pending[i - 1].id,
                              cursor->pending[i].id) >= 0)
            rc = refuse_id("pending ID", cursor->pending[i].id, err);
    return rc;
}

/* A server refuses a producer, or a producer's request, that occurs twice. */
static int check_requests(const struct stream *stream, struct error *err)
{
    struct strset producers = {};
    struct strset request_ids = {};
    bool is_valid = true;

    for (size_t i = 0; is_valid && i < stream->requests.count; i++) {
        const struct stream_request *request = &stream->requests.items[i];

        if (i == 0 || !str_equal(request[-1].producer, request->producer)) {
            strset_release(&request_ids);
            is_valid = strset_insert(&producers, request->producer);
        }
        is_valid = is_valid && strset_insert(&request_ids, request->request_id);
    }
    strset_release(&producers);
    strset_release(&request_ids);
    return is_valid ? 0
                    : error_malformed(err, "idmp must list each producer's "
                                           "requests together, and each once");
}

static int check_counters(const struct stream_counters *counters,
                          struct error *err)
{
    if (counters->idmp_duration < 1 ||
        counters->idmp_duration > MAX_IDMP_DURATION ||
        counters->idmp_maxsize < 1 || counters->idmp_maxsize > MAX_IDMP_SIZE)
        return error_malformed(err,
                               "idmp_duration or idmp_maxsize is out of range");
    return counters->entries_added < 0 || counters->idmp_added < 0 ||
                   counters->idmp_duplicates < 0
               ? error_malformed(
                     err,
                     "entries_added, idmp_added or idmp_duplicates is negative")
               : 0;
}

int stream_check(const struct stream *stream, struct error *err)
{
    struct stream_id previous = {};
    struct strset names = {};
    int rc = 0;

    if (check_counters(&stream->counters, err) < 0 ||
        check_requests(stream, err) < 0)
        return -1;
    for (size_t i = 0; i < stream->entries.count;
         previous = stream->entries.items[i++].id)
        if (stream_id_compare(previous, stream->entries.items[i].id) >= 0)
            return refuse_id("entry ID", stream->entries.items[i].id, err);
    if (stream->length > 0 &&
        stream_id_compare(previous, stream->counters.last_id) > 0)
        return refuse_id("last_id", stream->counters.last_id, err);
    for (struct group_cursor cursor = {};
         rc == 0 && stream_next_group(stream, &cursor);)
        rc = strset_insert(&names, cursor.group->name)
                 ? check_group(&cursor, err)
                 : error_malformed(err, "group %s occurs twice",
                                   quote(cursor.group->name).text);
    strset_release(&names);
    return rc;
}

int stream_id_compare_items(const void *a, const void *b)
{
    return stream_id_compare(*(const struct stream_id *)a,
                             *(const struct stream_id *)b);
}

static bool parse_unsigned(struct str text, uint64_t *value)
{
    text = str_after(text, text.len > 0 && *text.ptr == '+');
    *value = 0;
    for (size_t i = 0; i < text.len; i++)
        if (!byte_is_digit(text.ptr[i]) || ckd_mul(value, *value, 10) ||
            ckd_add(value, *value, text.ptr[i] - '0'))
            return false;
    return text.len > 0;
}

bool stream_id_parse(struct str text, uint64_t default_sequence,
                     struct stream_id *id)
{
    const size_t length = text.len;
    const struct str ms = str_cut(&text, '-');

    id->sequence = default_sequence;
    return parse_unsigned(ms, &id->ms) &&
           (ms.len == length || parse_unsigned(text, &id->sequence));
}

static char *store_unsigned(char *out, uint64_t value)
{
    return out + (value <= INT64_MAX ? number_format_int((int64_t)value, out)
                                     : (size_t)sprintf(out, "%" PRIu64, value));
}

struct str stream_id_format(struct stream_id id, struct stream_id_text *storage)
{
    char *end = store_unsigned(storage->text, id.ms);

    *end++ = '-';
    end = store_unsigned(end, id.sequence);
    *end = '\0';
    return str_between(storage->text, end);
}

struct stream_id stream_id_load(const char bytes[STREAM_ID_SIZE])
{
    struct stream_id id;

    memcpy(&id, bytes, STREAM_ID_SIZE);
    return (struct stream_id){be64toh(id.ms), be64toh(id.sequence)};
}

struct str stream_id_store(struct stream_id id, char bytes[STREAM_ID_SIZE])
{
    memcpy(bytes, &(struct stream_id){htobe64(id.ms), htobe64(id.sequence)},
           STREAM_ID_SIZE);
    return (struct str){bytes, STREAM_ID_SIZE};
}
