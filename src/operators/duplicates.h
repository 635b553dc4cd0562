/* duplicates.h: detects a key that occurs twice, from a hash of each key. */
#ifndef HASHTOOL_OPERATORS_DUPLICATES_H
#define HASHTOOL_OPERATORS_DUPLICATES_H

#include "base/fingerprints.h"
#include "operators/operator.h"

/* Set `seed`, and zero the rest. Two operators may share it. */
struct key_set {
    struct fingerprints fingerprints;
    uint64_t seed;
};

static inline uint64_t key_set_hash(const struct key_set *keys, uint32_t db,
                                    struct str key)
{
    /* The database stays out of the seed: short keys collide under near seeds.
     */
    return str_hash(key, keys->seed) + db * (keys->seed | 1);
}

/*
 * With `decodes`, damage is found even in a record that no command uses. With
 * `on_duplicate`, the first key is kept and `*has_dropped` set; otherwise a
 * duplicate is refused.
 */
struct record_operator *duplicates_operator_new(struct key_set *keys,
                                                bool decodes,
                                                notice_fn *on_duplicate,
                                                bool *has_dropped);

/* Refuses a renamed key whose new name is in `keys`, or comes later. */
struct record_operator *rename_check_operator_new(struct key_set *keys);

/* Refuses two keys that REPLACE has given one name. */
struct record_operator *collision_check_operator_new(struct key_set *keys);

[[nodiscard]] int duplicates_refuse(const struct record *record,
                                    struct error *err);

#endif
