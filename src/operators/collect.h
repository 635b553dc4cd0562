/* collect.h: hands records to a consumer that runs in the commit stage. */
#ifndef HASHTOOL_OPERATORS_COLLECT_H
#define HASHTOOL_OPERATORS_COLLECT_H

#include "operators/operator.h"

/* With `decodes`, the workers decode each record first. */
struct record_operator *collect_operator_new(const char *name,
                                             struct record_consumer *consumer,
                                             bool decodes);

#endif
