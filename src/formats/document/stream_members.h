/* stream_members.h: the names that text dumps give to a stream's bookkeeping.
 */
#ifndef HASHTOOL_FORMATS_DOCUMENT_STREAM_MEMBERS_H
#define HASHTOOL_FORMATS_DOCUMENT_STREAM_MEMBERS_H

#include "model/stream.h"

enum stream_member_kind : unsigned char {
    STREAM_MEMBER_TEXT,
    STREAM_MEMBER_ID,
    STREAM_MEMBER_NUMBER,
};

/* One member of a struct in model/stream.h. A null name ends a list of them. */
struct stream_member {
    const char *name;
    size_t offset;
    enum stream_member_kind kind;
    bool is_required;
    int64_t default_number; /* an optional ID is 0-0 */
};

extern const struct stream_member stream_counter_members[];
extern const struct stream_member stream_group_members[];
extern const struct stream_member stream_consumer_members[];
extern const struct stream_member stream_pending_members[];
extern const struct stream_member stream_request_members[];

#endif
