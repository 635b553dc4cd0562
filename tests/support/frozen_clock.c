/*
 * frozen_clock.c: preloaded into a server, this makes its time of day the
 * 64-bit count of milliseconds in the file that FROZEN_CLOCK names.
 */
#include "config.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <time.h>

static int64_t frozen_ms(void)
{
    static const volatile int64_t *shared;

    if (!shared) {
        const char *path = getenv("FROZEN_CLOCK");

        shared = mmap(NULL, sizeof *shared, PROT_READ, MAP_SHARED,
                      path ? open(path, O_RDONLY) : -1, 0);
    }
    if (shared == MAP_FAILED)
        abort();
    return *shared;
}

int gettimeofday(struct timeval *restrict tv, void *restrict tz)
{
    const int64_t ms = frozen_ms();

    (void)tz;
    *tv = (struct timeval){ms / 1000, ms % 1000 * 1000};
    return 0;
}

time_t time(time_t *timer)
{
    const time_t seconds = frozen_ms() / 1000;

    if (timer)
        *timer = seconds;
    return seconds;
}
