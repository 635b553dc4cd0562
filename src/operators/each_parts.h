/* each_parts.h: runs EACH on the parts of a huge hash, with one reply for all.
 */
#ifndef HASHTOOL_OPERATORS_EACH_PARTS_H
#define HASHTOOL_OPERATORS_EACH_PARTS_H

#include "commands/each.h"

/* Zeroed storage is ready for use. */
struct each_parts {
    struct reply part_reply;
    bool is_done; /* the key has its reply */
    bool is_open; /* so has the container that the parts' replies join in */
    int64_t sum;
};

/* Like each_run_for(), for the part that `entry` holds. */
[[nodiscard]] int each_parts_run(struct each_parts *parts, struct each *each,
                                 struct session *session,
                                 struct database *database,
                                 const struct entry *entry,
                                 const struct record *part, struct reply *reply,
                                 struct error *err);

#endif
