/* option_table.h: the one list of options, for parsing and for help. */
#ifndef HASHTOOL_CLI_OPTION_TABLE_H
#define HASHTOOL_CLI_OPTION_TABLE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/str.h"

/* An option that has a short form is known by its letter instead. */
enum {
    OPTION_NOW = UCHAR_MAX + 1,
    OPTION_SEED,
    OPTION_IGNORE_UNMATCHED,
    OPTION_FROM,
    OPTION_KEY,
    OPTION_MERGE,
    OPTION_SALVAGE,
    OPTION_STOP_BEFORE,
    OPTION_HISTORY,
    OPTION_WHERE,
    OPTION_GREP,
    OPTION_FIELDS,
    OPTION_KEYS_FROM,
    OPTION_SAMPLE,
    OPTION_SORT_KEYS,
    OPTION_SECRET_FILE,
    OPTION_DB,
    OPTION_SLOTS,
    OPTION_TARGET,
    OPTION_EXISTING,
    OPTION_LOSSY,
    OPTION_EXIT_STATUS,
    OPTION_STATS,
    OPTION_DIFF,
    OPTION_THREADS,
    OPTION_PLAN,
    OPTION_COLOR,
    OPTION_PROGRESS,
};

struct option_row {
    int id;
    const char *name;
    const char *argument; /* what help calls it, or NULL if it takes none */
    const char *summary;
};

extern const struct option_row option_table[];
extern const size_t option_count;

static inline bool option_has_letter(const struct option_row *row)
{
    return row->id <= UCHAR_MAX;
}

/* NULL if there is none. */
const struct option_row *option_with_id(int id);

/* Whether `word` is --name, --name=value or a cluster of options' letters. */
bool option_is_spelled_by(struct str word);

#endif
