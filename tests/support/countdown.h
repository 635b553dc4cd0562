/* countdown.h: picks the one call that a preloaded library makes fail. */
#include "config.h"

#ifndef HASHTOOL_SUPPORT_COUNTDOWN_H
#define HASHTOOL_SUPPORT_COUNTDOWN_H

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>

/*
 * True of the FAIL_AT-th call. It then sets errno, and makes the directory
 * FAIL_MARK to show that there were so many calls.
 */
static inline bool countdown_strikes(int cause)
{
    static _Atomic long calls;
    const char *fail_at = getenv("FAIL_AT");
    const char *mark = getenv("FAIL_MARK");

    if (!fail_at || !mark || ++calls != strtol(fail_at, NULL, 10))
        return false;
    mkdir(mark, S_IRWXU);
    errno = cause;
    return true;
}

#endif
