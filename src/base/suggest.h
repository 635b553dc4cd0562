/* suggest.h: finds the word that a mistyped one was meant to be. */
#ifndef HASHTOOL_BASE_SUGGEST_H
#define HASHTOOL_BASE_SUGGEST_H

#include "base/str.h"

/* Set `typed`, zero the rest, and offer each candidate. */
struct suggestion {
    struct str typed;
    const char *best;
    size_t distance;
    char text[80];
};

/* The edit distance, or SIZE_MAX if `candidate` is too far from `typed`. */
size_t suggestion_get_distance(struct str typed, struct str candidate);
void suggestion_offer(struct suggestion *suggestion, const char *candidate);

/* "; did you mean PREFIXbest?", or "" if nothing came close. */
const char *suggestion_text(struct suggestion *suggestion, const char *prefix);

#endif
