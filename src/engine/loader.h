/* loader.h: the store as the sink of a pipeline. */
#ifndef HASHTOOL_ENGINE_LOADER_H
#define HASHTOOL_ENGINE_LOADER_H

#include "engine/raw_value_cache.h"
#include "operators/operator.h"
#include "store/keyspace.h"

/* Set `keyspace` and any options, and zero the rest. It needs whole records. */
struct loader {
    struct record_consumer records;
    struct keyspace *keyspace;
    enum merge_policy merge;
    struct raw_value_cache *raw_values; /* remembers encoded forms, if set */
    bool keeps_encoded; /* --diff finds most values equal without decoding */
    VECTOR(struct entry *) listed;
};

struct record_operator *loader_operator_new(struct loader *loader);

/*
 * For a pipeline whose source is the store: lists the keys that reach it, and
 * loader_remove_unlisted() then removes the others.
 */
struct record_operator *key_list_operator_new(struct loader *loader);
void loader_remove_unlisted(struct loader *loader);

/* Raises `*highest_db` to the database of each record. */
struct record_operator *highest_db_operator_new(uint32_t *highest_db);

#endif
