/* store_source.h: the keys in the store as a pipeline's source.
 */
#ifndef HASHTOOL_ENGINE_STORE_SOURCE_H
#define HASHTOOL_ENGINE_STORE_SOURCE_H

#include "engine/pipeline.h"
#include "engine/raw_value_cache.h"
#include "store/keyspace.h"

/*
 * The oldest key comes first or, with `sorts_keys`, the least by database and
 * bytes. No key may come, go or change meanwhile. `raw_values` may be null.
 */
[[nodiscard]] int store_source_read(struct pipeline *pipeline,
                                    const struct keyspace *keyspace,
                                    struct raw_value_cache *raw_values,
                                    bool sorts_keys, struct error *err);

#endif
