/* engine.h: runs a job, from opening its inputs to saving its output. */
#ifndef HASHTOOL_ENGINE_ENGINE_H
#define HASHTOOL_ENGINE_ENGINE_H

#include "engine/job.h"

/* The job's results are valid, and it must be released, either way. */
[[nodiscard]] int engine_run(struct job *job, struct error *err);

#endif
