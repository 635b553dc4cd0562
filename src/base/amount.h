/* amount.h: counts and sizes, written for people. */
#ifndef HASHTOOL_BASE_AMOUNT_H
#define HASHTOOL_BASE_AMOUNT_H

#include <stdint.h>

struct amount {
    char text[32];
};

/* As in 1,234,567. */
struct amount amount_count(uint64_t count);

/* As in 512 B or 1.2 MB, in powers of 1000. */
struct amount amount_bytes(uint64_t bytes);

/* The ending of a noun that follows `count`. */
static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
