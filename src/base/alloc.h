/* alloc.h: allocation that succeeds or ends the process with status 5. */
#ifndef HASHTOOL_BASE_ALLOC_H
#define HASHTOOL_BASE_ALLOC_H

#include <stddef.h>
#include <stdlib.h>

_Noreturn void out_of_memory(void);

/* Passes on the result of a library's allocator, unless it is NULL. */
void *alloc_check(void *memory) __attribute__((returns_nonnull));

void *alloc_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));

/* realloc() for `count` items; `memory` may be NULL. */
void *alloc_resize(void *memory, size_t count, size_t size)
    __attribute__((returns_nonnull));

/* Enlarges an array to at least `wanted` items, and by half or more. */
void *alloc_grow(void *items, size_t *capacity, size_t wanted, size_t size)
    __attribute__((returns_nonnull));

/* Asks for huge pages behind a large block that is used in random order. */
void alloc_advise_huge(void *memory, size_t size);

/* A growable array. Zeroed storage is an empty one; free() its `items`. */
#define VECTOR(type)                                                           \
    struct {                                                                   \
        type *items;                                                           \
        size_t count;                                                          \
        size_t capacity;                                                       \
    }

#define VECTOR_RESERVE(vector, wanted)                                         \
    ((wanted) > (vector).capacity                                              \
         ? (void)((vector).items =                                             \
                      alloc_grow((vector).items, &(vector).capacity, (wanted), \
                                 sizeof(__typeof__(*(vector).items))))         \
         : (void)0)

/* Appends an uninitialised item and yields its address. */
/* NOLINTBEGIN(bugprone-assignment-in-if-condition,bugprone-inc-dec-in-conditions)
 */
#define VECTOR_PUSH(vector)                                                    \
    (VECTOR_RESERVE(vector, (vector).count + 1),                               \
     &(vector).items[(vector).count++])
/* NOLINTEND(bugprone-assignment-in-if-condition,bugprone-inc-dec-in-conditions)
 */

/* The struct that holds `pointer` as its `member`. */
#define CONTAINER_OF(pointer, type, member)                                    \
    ((type *)(void *)((char *)(pointer) - offsetof(type, member)))

#endif
