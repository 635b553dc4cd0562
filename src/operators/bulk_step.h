/* bulk_step.h: QUERY and REPLACE as operators, on whole records. */
#ifndef HASHTOOL_OPERATORS_BULK_STEP_H
#define HASHTOOL_OPERATORS_BULK_STEP_H

#include "operators/operator.h"
#include "operators/script_steps.h"

/* `index` is that of the key step, which receives the results. */
struct record_operator *query_operator_new(struct script_steps *steps,
                                           size_t index);
struct record_operator *replace_operator_new(struct script_steps *steps,
                                             size_t index);

#endif
