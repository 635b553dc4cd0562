#include "config.h"

#include "formats/document/stream_members.h"

#define TEXT(type, member, name)                                               \
    {name, offsetof(struct type, member), STREAM_MEMBER_TEXT, true}
#define ID(type, member, is_required)                                          \
    {#member, offsetof(struct type, member), STREAM_MEMBER_ID, is_required}
#define NUMBER(type, member, default_number)                                   \
    {#member, offsetof(struct type, member), STREAM_MEMBER_NUMBER, false,      \
     default_number}

/* The defaults of last_id and entries_added follow from the entries. */
const struct stream_member stream_counter_members[] = {
    ID(stream_counters, last_id, false),
    ID(stream_counters, max_deleted_id, false),
    NUMBER(stream_counters, entries_added, -1),
    NUMBER(stream_counters, idmp_duration, DEFAULT_IDMP_SETTING),
    NUMBER(stream_counters, idmp_maxsize, DEFAULT_IDMP_SETTING),
    NUMBER(stream_counters, idmp_added, 0),
    NUMBER(stream_counters, idmp_duplicates, 0),
    {},
};

const struct stream_member stream_group_members[] = {
    TEXT(stream_group, name, "name"),
    ID(stream_group, last_id, false),
    NUMBER(stream_group, entries_read, -1),
    {},
};

const struct stream_member stream_consumer_members[] = {
    TEXT(stream_consumer, name, "name"),
    NUMBER(stream_consumer, seen_ms, 0),
    NUMBER(stream_consumer, active_ms, 0),
    {},
};

const struct stream_member stream_pending_members[] = {
    ID(stream_pending, id, true),
    NUMBER(stream_pending, delivered_ms, 0),
    NUMBER(stream_pending, delivery_count, 1),
    NUMBER(stream_pending, release_order, 0),
    {},
};

const struct stream_member stream_request_members[] = {
    TEXT(stream_request, producer, "producer"),
    TEXT(stream_request, request_id, "iid"),
    ID(stream_request, id, true),
    {},
};
