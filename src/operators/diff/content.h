/* content.h: compares the values that a patch can only replace. */
#ifndef HASHTOOL_OPERATORS_DIFF_CONTENT_H
#define HASHTOOL_OPERATORS_DIFF_CONTENT_H

#include "model/record.h"

/*
 * For decoded, whole records of one type. Streams are equal in their entries,
 * last ID, groups, consumers and pending entries; the rest is bookkeeping.
 */
bool content_is_equal(const struct record *a, const struct record *b);

#endif
