/* field_match.h: detects a key pattern or field name that matches nothing, as a
 * typo does. */
#ifndef HASHTOOL_EXPR_FIELD_MATCH_H
#define HASHTOOL_EXPR_FIELD_MATCH_H

#include "expr/evaluate.h"

enum field_lookup : unsigned char {
    LOOKUP_EXACT,
    LOOKUP_PATH, /* a dotted name may lead into JSON */
    LOOKUP_GLOB,
};

struct expected_field {
    struct str name;
    enum field_lookup lookup;
    bool is_required; /* otherwise its absence is only a notice */
    bool is_found;
    bool is_committed; /* found in an earlier batch */
    size_t nearest_distance;
    struct buf nearest_name;
};

/* Zeroed storage expects nothing. The result is independent of key order. */
struct field_match {
    bool requires_key;
    bool has_key;
    bool has_hash;
    VECTOR(struct expected_field) fields;
    size_t missing_count;
    struct evaluator evaluator;
};

void field_match_release(struct field_match *match);

/* Expects some key to have this field. `name` is borrowed, and padded for a
 * path. */
void field_match_expect(struct field_match *match, struct str name,
                        enum field_lookup lookup, bool is_required);

/* Expects the fields that `pool` uses of a join, or with 0 of the selected key.
 */
void field_match_expect_uses(struct field_match *match,
                             const struct expr_pool *pool, size_t join_number,
                             bool is_required);

/* Whether everything that is required has been found. */
bool field_match_is_satisfied(const struct field_match *match);

/* Before a worker's batch: forgets the records that were not merged. */
void field_match_reset(struct field_match *match);

/* Adds what `worker`, which expects the same, has found, and tells it what is
 * left. */
void field_match_merge(struct field_match *match, struct field_match *worker);

/* The slow half of field_match_add_record(). */
[[nodiscard]] int field_match_search_hash(struct field_match *match,
                                          struct record *record,
                                          struct error *err);

/* Decodes the record only while a field is missing. */
[[nodiscard]] static inline int
field_match_add_record(struct field_match *match, struct record *record,
                       struct error *err)
{
    match->has_key = true;
    return match->missing_count > 0 && record->type == TYPE_HASH
               ? field_match_search_hash(match, record, err)
               : 0;
}

/* Fails with ERROR_COMMAND unless satisfied. `noun` is "key", "hash" etc. */
[[nodiscard]] int field_match_check(const struct field_match *match,
                                    const char *title, struct str key_glob,
                                    const char *noun, struct error *err);

/* Names each field that no hash had. `subject` is as in "QUERY: no hash that
 * matches 'a*'". */
void field_match_report(const struct field_match *match, const char *subject,
                        notice_fn *notice);

#endif
