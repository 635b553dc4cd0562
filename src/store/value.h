/* value.h: what applies to the value of an entry, whatever its type. */
#ifndef HASHTOOL_STORE_VALUE_H
#define HASHTOOL_STORE_VALUE_H

#include "store/entry.h"

/* The number of its fields, members or entries. */
size_t value_get_length(const struct entry *entry);

/* Frees what the body points to, and leaves the body to be replaced. */
void value_release(struct pool *pool, struct entry *entry);

#endif
