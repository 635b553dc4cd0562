/* sort_elements.h: puts the fields of hashes and the members of sets in byte
 * order. */
#ifndef HASHTOOL_OPERATORS_SORT_ELEMENTS_H
#define HASHTOOL_OPERATORS_SORT_ELEMENTS_H

#include "operators/operator.h"

/* Needs whole records. */
struct record_operator *sort_elements_operator_new(void);

#endif
