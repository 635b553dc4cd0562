/* stream_call.h: what the commands on streams share. */
#ifndef HASHTOOL_COMMANDS_STREAM_CALL_H
#define HASHTOOL_COMMANDS_STREAM_CALL_H

#include "commands/call.h"
#include "store/stream.h"

/* Finds a key as call_entry() does. `*stream` is null if it is absent. */
bool call_stream(struct call *call, size_t at, struct entry **entry,
                 struct stored_stream **stream);

/* Adds the key if it is absent. */
void call_create_stream(struct call *call, size_t at, struct entry **entry,
                        struct stored_stream **stream);

bool call_fail_stream_id(struct call *call);

/* Reads an ID, whose sequence number is 0 if it is left out. */
bool call_stream_id(struct call *call, size_t at, struct stream_id *id);

/* Checks the `count` IDs from `at` on, so that call_get_stream_id() can read
 * them. */
bool call_check_stream_ids(struct call *call, size_t at, size_t count);
struct stream_id call_get_stream_id(const struct call *call, size_t at);

void reply_stream_id(struct reply *reply, struct stream_id id);
void call_reply_stream_entry(struct call *call,
                             const struct stored_stream *stream,
                             struct sequence_item item);

/* What removing an entry does about the groups. */
enum reference_policy : unsigned char {
    REFERENCES_UNSET,
    REFERENCES_KEEP,
    REFERENCES_DELETE,
    REFERENCES_REQUIRE_NONE,
};

/* Takes KEEPREF, DELREF or ACKED, if `word` is one and none has been given. */
bool reference_policy_parse(struct str word, enum reference_policy *policy);

/* Whether the entry may go, after doing what the policy says. */
bool reference_policy_apply(enum reference_policy policy,
                            const struct stored_stream *stream,
                            struct stream_id id);

#endif
