/* fail_alloc.c: preloaded, this makes one allocation fail. It needs glibc. */
#include "config.h"

#include "countdown.h"

/* dlsym() allocates, so the real functions go by their other names. */
void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *memory, size_t size) __asm__("__libc_realloc");

void *malloc(size_t size)
{
    return countdown_strikes(ENOMEM) ? NULL : real_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    return countdown_strikes(ENOMEM) ? NULL : real_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
    return countdown_strikes(ENOMEM) ? NULL : real_realloc(ptr, size);
}
