/*
 * command_parse.h: one command, as RESP or as a line quoted like redis-cli's.
 */
#ifndef HASHTOOL_FORMATS_RESP_COMMAND_PARSE_H
#define HASHTOOL_FORMATS_RESP_COMMAND_PARSE_H

#include "base/arena.h"
#include "base/error.h"

enum command_syntax {
    SYNTAX_RESP,
    SYNTAX_LINES,
    SYNTAX_EITHER
};

struct word_list {
    struct str *items;
    size_t count;
    size_t capacity;
};

/*
 * Appends the words of the array at `*pos` in a source's window, and advances
 * `*pos` past it or to a fault. Returns 1, -1, or 0 if the window ends too
 * soon; then at least `*lacking` more bytes are needed.
 */
int command_parse_resp(const char **pos, const char *end,
                       struct word_list *words, size_t *lacking,
                       struct error *err);

/*
 * Appends the words of a line, which borrow it or lie in `arena`. The first
 * `literal_hash_count` arguments that are a lone # are data, not comments.
 */
int command_parse_line(struct str line, size_t literal_hash_count,
                       struct word_list *words, struct arena *arena,
                       bool *has_comment, struct error *err);

/* Refuses the start of a line if a word in it is already past the limit. */
int command_check_line_start(struct str start, struct error *err);

#endif
