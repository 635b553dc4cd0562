/* assemble.h: joins the parts of a huge hash for operators that need it whole.
 */
#ifndef HASHTOOL_OPERATORS_ASSEMBLE_H
#define HASHTOOL_OPERATORS_ASSEMBLE_H

#include "operators/operator.h"

/* Passes on the parts that `allowed` covers. They must be undecoded. */
struct record_operator *assemble_operator_new(enum record_parts allowed);

#endif
