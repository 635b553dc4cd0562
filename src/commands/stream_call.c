#include "config.h"

#include "commands/stream_call.h"

#include "commands/collection.h"

bool call_stream(struct call *call, size_t at, struct entry **entry,
                 struct stored_stream **stream)
{
    if (!call_collection(call, at, TYPE_STREAM, entry))
        return false;
    *stream = *entry ? entry_get_pointer(*entry) : nullptr;
    return true;
}

void call_create_stream(struct call *call, size_t at, struct entry **entry,
                        struct stored_stream **stream)
{
    if (*entry)
        return;
    *entry = call_replace(call, call->database, at);
    *stream = stored_stream_create(database_pool(call->database), *entry);
}

bool call_fail_stream_id(struct call *call)
{
    return call_fail(
        call, "ERR Invalid stream ID specified as stream command argument");
}

bool call_stream_id(struct call *call, size_t at, struct stream_id *id)
{
    return stream_id_parse(call->argv[at], 0, id) || call_fail_stream_id(call);
}

bool call_check_stream_ids(struct call *call, size_t at, size_t count)
{
    for (size_t i = at; i < at + count; i++)
        if (!call_stream_id(call, i, &(struct stream_id){}))
            return false;
    return true;
}

struct stream_id call_get_stream_id(const struct call *call, size_t at)
{
    struct stream_id id = {};

    stream_id_parse(call->argv[at], 0, &id);
    return id;
}

void reply_stream_id(struct reply *reply, struct stream_id id)
{
    struct stream_id_text text;

    reply_string(reply, stream_id_format(id, &text));
}

void call_reply_stream_entry(struct call *call,
                             const struct stored_stream *stream,
                             struct sequence_item item)
{
    struct fields *fields = &call->session->exporter.fields;

    fields->count = 0;
    stored_stream_read_fields(stream, item, fields);
    reply_open(call->reply, REPLY_ARRAY);
    reply_stream_id(call->reply, stream_id_load(item.prefix));
    reply_open(call->reply, REPLY_ARRAY);
    for (size_t i = 0; i < fields->count; i++) {
        reply_string(call->reply, fields->items[i].name);
        reply_string(call->reply, fields->items[i].value);
    }
    reply_close(call->reply);
    reply_close(call->reply);
}

bool reference_policy_parse(struct str word, enum reference_policy *policy)
{
    static const char *const names[] = {"keepref", "delref", "acked"};

    for (unsigned i = 0; *policy == REFERENCES_UNSET && i < COUNT_OF(names);
         i++) {
        if (str_is(word, names[i])) {
            *policy = (enum reference_policy)(REFERENCES_KEEP + i);
            return true;
        }
    }
    return false;
}

bool reference_policy_apply(enum reference_policy policy,
                            const struct stored_stream *stream,
                            struct stream_id id)
{
    if (policy == REFERENCES_DELETE)
        groups_remove_pending(&stream->groups, id);
    return policy != REFERENCES_REQUIRE_NONE ||
           !groups_need_entry(&stream->groups, id);
}
