/* replacer.h: REPLACE, applied to one record after another. It fails closed. */
#ifndef HASHTOOL_EXPR_REPLACER_H
#define HASHTOOL_EXPR_REPLACER_H

#include "expr/selector.h"
#include "model/record_text.h"

/* It belongs to one thread. */
struct replacer {
    struct selector selector;
    const struct regex *regex;
    struct text_template replacement;
    uint64_t match_count; /* so far */
    bool has_changed;

    struct text_visitor visitor;
    struct expr_context context;
    struct arena results;
};

/* `args` must outlive the result. Returns null with an ERROR_USAGE if they are
 * wrong. */
struct replacer *replacer_compile(struct command_args args,
                                  const struct selector_config *config,
                                  struct error *err);
void replacer_free(struct replacer *replacer);

static inline bool replacer_can_rename(const struct replacer *replacer)
{
    return !replacer->selector.field_glob;
}

/*
 * Edits a whole record, which then borrows from the replacer until the next
 * call. Returns 1 if it has changed, 0, or -1. No message contains a match.
 */
[[nodiscard]] int replacer_apply(struct replacer *replacer,
                                 struct record *record, int64_t clock_ms,
                                 struct error *err);

/* For a key whose new name another key has too. */
[[nodiscard]] int replacer_refuse_collision(const struct record *record,
                                            struct error *err);

/* Whether a dump may be written, and the failure if not. */
static inline bool replacer_is_satisfied(const struct replacer *replacer)
{
    return replacer->match_count > 0 ||
           !replacer->selector.config.requires_matches;
}
[[nodiscard]] int replacer_check_matched(const struct replacer *replacer,
                                         struct error *err);

#endif
