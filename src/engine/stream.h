/* stream.h: the stream plan, which holds a few batches of records at a time. */
#ifndef HASHTOOL_ENGINE_STREAM_H
#define HASHTOOL_ENGINE_STREAM_H

#include "engine/plan.h"

/*
 * Does what must precede a stream or a pick: finds the clock, and runs the
 * first pass. It changes `*plan` to the load plan if that turns out to be
 * needed.
 */
[[nodiscard]] int stream_prepare(struct job *job, struct plan *plan,
                                 struct error *err);

[[nodiscard]] int stream_run(struct job *job, struct error *err);

#endif
