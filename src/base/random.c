#include "config.h"

#include "base/random.h"

#include "base/str.h"

#include <stdlib.h>
#include <sys/random.h>

uint64_t random_below(struct random *random, uint64_t bound)
{
    /* A hashed counter. The bias of the remainder is under bound / 2^64. */
    return str_hash(STR("hashtool random"), random->state++) % bound;
}

uint64_t random_seed(void)
{
    uint64_t seed = 0;

    /* For so few bytes it fails only on a kernel from before 2014. */
    if (getentropy(&seed, sizeof seed) < 0)
        abort();
    return seed;
}

uint64_t random_table_seed(void)
{
    static _Thread_local uint64_t seed;

    if (seed == 0)
        seed = random_seed();
    return seed;
}
