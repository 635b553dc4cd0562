#include "config.h"

#include "formats/document/stream_read.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/quote.h"
#include "base/strset.h"
#include "formats/document/stream_members.h"

struct stream_reader {
    struct json_parser *parser;
    text_reader *read_text;
    struct stream *stream;
    struct fields *fields;
    struct strset owners; /* the names in the current group's pending entries */
};

/* A member that its own function reads. A null name ends a list of them. */
struct nested_member {
    const char *name;
    int (*read)(struct stream_reader *reader);
    bool is_list; /* `read` is called for each item */
};

static int read_member(const struct stream_reader *reader,
                       const struct stream_member *member, void *value)
{
    struct error *err = reader->parser->err;
    struct str text;

    if (reader->read_text(reader->parser, &text) < 0)
        return -1;
    if (member->kind == STREAM_MEMBER_TEXT)
        *(struct str *)value = text;
    else if (member->kind == STREAM_MEMBER_ID ? !stream_id_parse(text, 0, value)
                                              : !number_parse_int(text, value))
        return error_malformed(err, "%s is not a valid %s", quote(text).text,
                               member->name);
    return 0;
}

static int read_nested(struct stream_reader *reader,
                       const struct nested_member *nested, struct str name)
{
    int rc = 0;

    while (nested->name && !str_is(name, nested->name))
        nested++;
    if (!nested->name)
        return error_malformed(reader->parser->err, "unknown member %s",
                               quote(name).text);
    if (!nested->is_list)
        return nested->read(reader);
    for (size_t count = 0;
         (rc = json_next_item(reader->parser, '[', &count)) > 0;)
        if (nested->read(reader) < 0)
            return -1;
    return rc;
}

static int read_object(struct stream_reader *reader,
                       const struct stream_member *members,
                       const struct nested_member *nested, void *item)
{
    unsigned given = 0;
    int rc = 0;

    for (size_t count = 0;
         (rc = json_next_item(reader->parser, '{', &count)) > 0;) {
        const struct stream_member *member = members;
        struct str name;

        if (json_parse_name(reader->parser, &name) < 0)
            return -1;
        while (member->name && !str_is(name, member->name))
            member++;
        given |= 1U << (member - members);
        if ((member->name
                 ? read_member(reader, member, (char *)item + member->offset)
                 : read_nested(reader, nested, name)) < 0)
            return -1;
    }
    /* NOLINTNEXTLINE(*ArrayBound): a null name ends the list */
    for (const struct stream_member *member = members; rc == 0 && member->name;
         member++, given >>= 1) {
        if (!(given & 1) && member->is_required)
            return error_malformed(reader->parser->err, "an object has no %s",
                                   member->name);
        if (!(given & 1) && member->kind == STREAM_MEMBER_NUMBER)
            memcpy((char *)item + member->offset, &member->default_number,
                   sizeof(int64_t));
    }
    return rc;
}

/* An array of names and values, or for convenience an object. */
static int read_fields(struct stream_reader *reader)
{
    struct json_parser *parser = reader->parser;
    const bool is_map = json_peek(parser) == '{';
    int rc = 0;

    for (size_t count = 0;
         (rc = json_next_item(parser, is_map ? '{' : '[', &count)) > 0;) {
        struct field field = {.expire_at_ms = NO_EXPIRY};

        if ((is_map ? json_parse_name : reader->read_text)(parser,
                                                           &field.name) < 0)
            return -1;
        if (!is_map && json_next_item(parser, '[', &count) <= 0)
            return error_malformed(parser->err, "field %s has no value",
                                   quote(field.name).text);
        if (reader->read_text(parser, &field.value) < 0)
            return -1;
        *VECTOR_PUSH(*reader->fields) = field;
    }
    return rc;
}

static int read_entry(struct stream_reader *reader)
{
    static const struct stream_member members[] = {
        {"id", offsetof(struct stream_entry, id), STREAM_MEMBER_ID, true}, {}};
    static const struct nested_member nested[] = {{"fields", read_fields}, {}};
    const size_t first_field = reader->fields->count;
    struct stream_entry entry = {};

    if (read_object(reader, members, nested, &entry) < 0)
        return -1;
    entry.field_count = reader->fields->count - first_field;
    *VECTOR_PUSH(reader->stream->entries) = entry;
    return entry.field_count > 0
               ? 0
               : error_malformed(
                     reader->parser->err, "entry %s has no fields",
                     stream_id_format(entry.id, &(struct stream_id_text){})
                         .ptr);
}

static int read_consumer(struct stream_reader *reader)
{
    return read_object(reader, stream_consumer_members,
                       &(struct nested_member){},
                       VECTOR_PUSH(reader->stream->consumers));
}

static int read_owner(struct stream_reader *reader)
{
    struct str name;

    if (reader->read_text(reader->parser, &name) < 0)
        return -1;
    reader->stream->pending.items[reader->stream->pending.count - 1].consumer =
        strset_add(&reader->owners, name);
    return 0;
}

static int read_pending(struct stream_reader *reader)
{
    static const struct nested_member nested[] = {{"consumer", read_owner}, {}};
    struct stream_pending *pending = VECTOR_PUSH(reader->stream->pending);

    pending->consumer = SIZE_MAX;
    if (read_object(reader, stream_pending_members, nested, pending) < 0)
        return -1;
    return (pending->consumer == SIZE_MAX) == (pending->release_order > 0)
               ? 0
               : error_malformed(reader->parser->err,
                                 "a pending entry needs either a consumer or a "
                                 "release_order");
}

/* Turns indexes into `owners` into those of consumers, which it adds if need
 * be. */
static void resolve_owners(struct stream_reader *reader, size_t first_consumer,
                           size_t first_pending)
{
    struct stream *stream = reader->stream;
    struct strset names = {};

    for (size_t i = first_consumer; i < stream->consumers.count; i++)
        strset_add(&names, stream->consumers.items[i].name);
    for (size_t i = first_pending; i < stream->pending.count; i++) {
        struct stream_pending *pending = &stream->pending.items[i];

        if (pending->release_order > 0)
            continue;

        const struct str name = reader->owners.members.items[pending->consumer];
        pending->consumer = strset_add(&names, name);
        if (first_consumer + pending->consumer == stream->consumers.count)
            *VECTOR_PUSH(stream->consumers) = (struct stream_consumer){
                arena_copy(reader->parser->arena, name), 0, 0};
    }
    strset_release(&names);
    strset_release(&reader->owners);
}

static int read_group(struct stream_reader *reader)
{
    static const struct nested_member nested[] = {
        {"consumers", read_consumer, true},
        {"pending", read_pending, true},
        {}};
    struct stream *stream = reader->stream;
    const size_t first_consumer = stream->consumers.count;
    const size_t first_pending = stream->pending.count;
    struct stream_group group = {};

    if (read_object(reader, stream_group_members, nested, &group) < 0)
        return -1;
    resolve_owners(reader, first_consumer, first_pending);
    group.consumer_count = stream->consumers.count - first_consumer;
    group.pending_count = stream->pending.count - first_pending;
    *VECTOR_PUSH(stream->groups) = group;
    return 0;
}

static int read_request(struct stream_reader *reader)
{
    return read_object(reader, stream_request_members,
                       &(struct nested_member){},
                       VECTOR_PUSH(reader->stream->requests));
}

int stream_read(struct json_parser *parser, text_reader *read_text,
                struct stream *stream, struct fields *fields)
{
    static const struct nested_member nested[] = {{"entries", read_entry, true},
                                                  {"groups", read_group, true},
                                                  {"idmp", read_request, true},
                                                  {}};
    struct stream_reader reader = {parser, read_text, stream, fields};
    struct stream_counters *counters = &stream->counters;

    stream_clear(stream);

    const int rc =
        read_object(&reader, stream_counter_members, nested, counters);
    strset_release(&reader.owners);
    if (rc < 0)
        return -1;
    stream->length = stream->entries.count;
    if (stream->length > 0)
        stream->first_id = stream->entries.items->id;
    if (stream->length > 0 && stream_id_is_zero(counters->last_id))
        counters->last_id = stream->entries.items[stream->length - 1].id;
    if (counters->entries_added < (int64_t)stream->length)
        counters->entries_added = (int64_t)stream->length;
    return stream_check(stream, parser->err);
}
