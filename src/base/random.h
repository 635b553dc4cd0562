/* random.h: a small repeatable generator, and seeds from the system. */
#ifndef HASHTOOL_BASE_RANDOM_H
#define HASHTOOL_BASE_RANDOM_H

#include <stdint.h>

/* Any state is a valid seed. */
struct random {
    uint64_t state;
};

/* A number from 0 up to, but not including, `bound`, which is above 0. */
uint64_t random_below(struct random *random, uint64_t bound);

/* A seed that whoever wrote the input cannot know. */
uint64_t random_seed(void);

/* The same, but drawn only once, for tables that are made again and again. */
uint64_t random_table_seed(void);

#endif
