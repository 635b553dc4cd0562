/* compare.h: runs --diff, with NEW in the store and OLD streaming past. */
#ifndef HASHTOOL_ENGINE_COMPARE_H
#define HASHTOOL_ENGINE_COMPARE_H

#include "engine/job.h"

/* Sets the job's `has_differences`. */
[[nodiscard]] int compare_run(struct job *job, struct error *err);

#endif
