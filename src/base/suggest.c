#include "config.h"

#include "base/suggest.h"

#include <ctype.h>
#include <stdio.h>

#define LONGEST_WORD 32

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Counts insertions, deletions, replacements and swaps of neighbours. */
static size_t edit_distance(struct str a, struct str b)
{
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];

    for (size_t i = 0; i <= a.len; i++) {
        for (size_t j = 0; j <= b.len; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
                                 cost[i - 1][j - 1] +
                                     !same_letter(a.ptr[i - 1], b.ptr[j - 1]));
            if (i > 1 && j > 1 && same_letter(a.ptr[i - 1], b.ptr[j - 2]) &&
                same_letter(a.ptr[i - 2], b.ptr[j - 1]))
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a.len][b.len];
}

size_t suggestion_get_distance(struct str typed, struct str candidate)
{
    const size_t max_distance = typed.len > 5 ? 2 : 1;

    /* These tests reject most candidates for a fraction of the cost. */
    if (typed.len == 0 || candidate.len == 0 || candidate.len > LONGEST_WORD ||
        typed.len > candidate.len + max_distance ||
        candidate.len > typed.len + max_distance ||
        (!same_letter(*typed.ptr, *candidate.ptr) &&
         !same_letter(str_end(typed)[-1], str_end(candidate)[-1])))
        return SIZE_MAX;

    const size_t distance =
        edit_distance(str_head(typed, LONGEST_WORD), candidate);
    return distance <= max_distance ? distance : SIZE_MAX;
}

void suggestion_offer(struct suggestion *suggestion, const char *candidate)
{
    const size_t distance =
        suggestion_get_distance(suggestion->typed, str_from(candidate));

    if (distance < (suggestion->best ? suggestion->distance : SIZE_MAX)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

const char *suggestion_text(struct suggestion *suggestion, const char *prefix)
{
    if (!suggestion->best)
        return "";
    snprintf(suggestion->text, sizeof suggestion->text, "; did you mean %s%s?",
             prefix, suggestion->best);
    return suggestion->text;
}
