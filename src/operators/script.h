/* script.h: runs each record through a script, in a keyspace of that one key.
 */
#ifndef HASHTOOL_OPERATORS_SCRIPT_H
#define HASHTOOL_OPERATORS_SCRIPT_H

#include "operators/operator.h"
#include "operators/script_steps.h"

/*
 * Runs the key steps from `first` up to `end`, none of them QUERY or REPLACE,
 * and then moves the clock for the next step. After a failure only the earlier
 * steps go on, since one of them may fail too.
 */
struct record_operator *script_operator_new(struct script_steps *steps,
                                            size_t first, size_t end);

#endif
