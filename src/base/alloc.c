#include "config.h"

#include "base/alloc.h"

#include "base/error.h"

#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

void out_of_memory(void)
{
    fputs("hashtool: out of memory\n", stderr);
    exit(error_status(ERROR_SYSTEM));
}

void *alloc_check(void *memory)
{
    if (!memory)
        out_of_memory();
    return memory;
}

void *alloc_zeroed(size_t count, size_t size)
{
    return alloc_check(calloc(count > 0 ? count : 1, size));
}

void *alloc_resize(void *memory, size_t count, size_t size)
{
    return alloc_check(reallocarray(memory, count > 0 ? count : 1, size));
}

void *alloc_grow(void *items, size_t *capacity, size_t wanted, size_t size)
{
    const size_t grown = *capacity + *capacity / 2 + 8;

    *capacity = wanted > grown ? wanted : grown;
    return alloc_resize(items, *capacity, size);
}

void alloc_advise_huge(void *memory, size_t size)
{
    if (size < (size_t)4 << 20)
        return;

    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t skipped = (page - (uintptr_t)memory % page) % page;

    /* Only a hint: nothing depends on its being taken. */
    (void)madvise((char *)memory + skipped, (size - skipped) / page * page,
                  MADV_HUGEPAGE);
}
