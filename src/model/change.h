/* change.h: how one key differs between an old dump and a new one. */
#ifndef HASHTOOL_MODEL_CHANGE_H
#define HASHTOOL_MODEL_CHANGE_H

#include "model/record.h"

/* On the side that lacks the field, `value.ptr` is NULL. */
struct field_change {
    struct field before;
    struct field after;
};

struct change {
    /* Decoded and whole. One is NULL if the key is on the other side only. */
    const struct record *before;
    struct record *after;
    /* The old value must go: its type or content differs, or it has expired. */
    bool replaced;
    /* For two hashes, sets or sorted sets, the elements that differ. */
    const struct field_change *fields;
    size_t field_count;
};

struct change_consumer {
    int (*put)(struct change_consumer *consumer, const struct change *change,
               struct error *err);
};

#endif
