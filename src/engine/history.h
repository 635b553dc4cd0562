/* history.h: lists the commands of a log, for --history. */
#ifndef HASHTOOL_ENGINE_HISTORY_H
#define HASHTOOL_ENGINE_HISTORY_H

#include "engine/job.h"

[[nodiscard]] int history_run(struct job *job, struct error *err);

#endif
