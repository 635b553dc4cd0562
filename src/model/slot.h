/* slot.h: the hash slots of Redis Cluster. */
#ifndef HASHTOOL_MODEL_SLOT_H
#define HASHTOOL_MODEL_SLOT_H

#include "base/str.h"

#define SLOT_COUNT 16384

/* What lies between the first { and the next }; empty if the key has no hash
 * tag. */
struct str slot_find_hash_tag(struct str key);

/* The slot of the key's hash tag or, if it has none, of the whole key. */
unsigned slot_of_key(struct str key);

#endif
