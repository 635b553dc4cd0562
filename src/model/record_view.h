/* record_view.h: read access to one key, whether a record or a store entry. */
#ifndef HASHTOOL_MODEL_RECORD_VIEW_H
#define HASHTOOL_MODEL_RECORD_VIEW_H

#include <stdint.h>

#include "base/str.h"
#include "model/record.h"

/* Storage for a short value that its holder keeps packed. */
struct value_room {
    char bytes[64 + STR_PADDING];
};

struct record_view {
    uint32_t db;
    enum value_type type;
    struct str key;
    int64_t expire_at_ms;
    size_t field_count;
    struct str string; /* valid for TYPE_STRING */
    /* Called only for hashes. */
    bool (*find)(const struct record_view *view, struct str name,
                 struct str *value, struct value_room *room);
    const void *holder; /* for `find` */
    const void *item;
};

/* `record` must be decoded and whole. */
struct record_view record_get_view(const struct record *record);

#endif
