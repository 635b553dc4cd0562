/* selector.h: `keyglob [WHERE condition]... [FIELD fieldglob]`, for EACH, QUERY
 * and REPLACE. */
#ifndef HASHTOOL_EXPR_SELECTOR_H
#define HASHTOOL_EXPR_SELECTOR_H

#include "base/glob.h"
#include "expr/condition.h"
#include "expr/field_match.h"
#include "model/command_args.h"

constexpr unsigned ALL_TYPES = (1U << TYPE_COUNT) - 1;

/* What a command takes from its session. */
struct selector_config {
    bool has_db; /* otherwise it covers every database */
    uint32_t db;
    bool requires_matches; /* of a write */
    const struct hmac_key *secret;
};

/* It belongs to one thread, and borrows the command's arguments. */
struct selector {
    const char *title; /* of the command */
    struct selector_config config;
    struct str key_glob;
    const struct str *field_glob; /* null without FIELD */
    VECTOR(struct str) clauses;
    struct condition condition;
    struct expr_scope scope;
    struct expr_pool pool;  /* for the command's own expressions */
    unsigned covered_types; /* one bit for each enum value_type */
    bool defers_condition;  /* it refers to the current field or to a join */
    bool uses_captures;
    size_t key_star_count; /* the field glob's are numbered after these */
    struct str *captures;
    struct evaluator evaluator;
    struct field_match match;
};

void selector_init(struct selector *selector, const char *title,
                   struct str key_glob, const struct selector_config *config);
void selector_release(struct selector *selector);

/*
 * Compilation has three steps. This one takes a WHERE or FIELD clause at
 * `*index` and moves past it. Returns 1, 0 if there is none, or -1.
 */
[[nodiscard]] int selector_accept_clause(struct selector *selector,
                                         struct command_args args,
                                         size_t *index, struct error *err);

/* Completes `scope`, and compiles the conditions. */
[[nodiscard]] int selector_compile(struct selector *selector,
                                   struct error *err);

/* Once `pool` has the command's expressions. */
void selector_finish(struct selector *selector, bool is_write);

/* Going by the database, type and name. */
static inline bool selector_covers(const struct selector *selector,
                                   const struct record *record)
{
    return (!selector->config.has_db || record->db == selector->config.db) &&
           selector->covered_types >> record->type & 1 &&
           glob_match(selector->key_glob, record->key);
}

/*
 * Returns 1 if it covers the record and the condition holds or is deferred, 0,
 * or -1. If the key is in the store, `view` spares decoding the record; else it
 * is null.
 */
[[nodiscard]] int selector_select(struct selector *selector,
                                  struct record *record,
                                  const struct record_view *view,
                                  int64_t clock_ms, struct error *err);

/* The context for a selected key. */
struct expr_context selector_enter_key(struct selector *selector,
                                       const struct record_view *view,
                                       int64_t clock_ms);

/* Returns whether the field matches FIELD, and then makes it the current one.
 */
bool selector_enter_field(struct selector *selector,
                          struct expr_context *context,
                          const struct field *field);

/* Tests a deferred condition, and resets the evaluator. Returns 1, 0 or -1. */
[[nodiscard]] int selector_test_deferred(const struct selector *selector,
                                         const struct expr_context *context,
                                         struct error *err);

/* If the evaluator has failed, sets `err` to that, with the key. Returns -1. */
int selector_locate_error(const struct selector *selector, uint32_t db,
                          struct str key, struct error *err);

/* "key", or the one type that it covers. */
const char *selector_get_noun(const struct selector *selector);

/* After the last key: fails if a write that had to match did not, or gives
 * notices. */
[[nodiscard]] int selector_check_matched(const struct selector *selector,
                                         notice_fn *notice, struct error *err);

#endif
