/*
 * raw_value_cache.h: remembers the bytes that loaded values came as, so that
 * RDB output can copy those that stay unchanged. They are kept out of memory.
 */
#ifndef HASHTOOL_ENGINE_RAW_VALUE_CACHE_H
#define HASHTOOL_ENGINE_RAW_VALUE_CACHE_H

#include <stdint.h>

#include "base/alloc.h"
#include "base/error.h"
#include "io/sink.h"
#include "io/source.h"
#include "model/record.h"
#include "store/entry.h"

/* Where one value lies. */
struct raw_value {
    uint64_t serial; /* of its entry, plus one */
    uint64_t offset;
    uint64_t size;
    unsigned code;
};

/* Set `file` if one plain RDB file is the whole input, and zero the rest. */
struct raw_value_cache {
    struct source *file;
    struct sink *spool; /* otherwise the bytes are copied here */
    struct source *spooled;

    /* In order of age, each as four varints that count on from the last. */
    struct buf list;
    size_t list_read;
    struct raw_value last_kept;
    struct raw_value last_read;
};

void raw_value_cache_release(struct raw_value_cache *raw_values);

/* Call when `entry` has just been filled from `record`. */
int raw_value_cache_keep(struct raw_value_cache *raw_values,
                         struct entry *entry, const struct record *record,
                         struct error *err);

/*
 * Sets `*encoded`, until the next call, if the entry's value is unchanged.
 * Entries must come in order of age.
 */
int raw_value_cache_find(struct raw_value_cache *raw_values,
                         const struct entry *entry, struct encoded *encoded,
                         struct error *err);

#endif
