/* double.h: doubles as text, as Redis reads and prints scores. */
#ifndef HASHTOOL_BASE_DOUBLE_H
#define HASHTOOL_BASE_DOUBLE_H

#include "base/str.h"

/* Room for any double. */
constexpr size_t DOUBLE_TEXT_SIZE = 40;

/* Accepts what strtod() does, if it is all of `text`, in range and not NaN. */
bool double_parse(struct str text, double *value);

/* Like it, but leading spaces, empty text and overflow are accepted. */
bool double_parse_leniently(struct str text, double *value);

/* Whether `text` is a short decimal, in the form that double_format() writes.
 */
bool double_is_short_decimal(struct str text);

/* Writes digits that parse back to `value`, and returns their length. */
size_t double_format(double value, char out[DOUBLE_TEXT_SIZE]);

#endif
