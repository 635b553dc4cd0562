/* execute.h: the pick and load plans, which run commands against the store. */
#ifndef HASHTOOL_ENGINE_EXECUTE_H
#define HASHTOOL_ENGINE_EXECUTE_H

#include "engine/job.h"

[[nodiscard]] int execute_run(struct job *job, bool skips_unused_keys,
                              struct error *err);

#endif
