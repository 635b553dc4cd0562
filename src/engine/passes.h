/* passes.h: runs the pipelines that the planner builds, over inputs or the
 * store. */
#ifndef HASHTOOL_ENGINE_PASSES_H
#define HASHTOOL_ENGINE_PASSES_H

#include "engine/plan.h"

/* Reads every input, or `pass->input`, and releases the pass. */
[[nodiscard]] int pass_read_inputs(struct pass *pass, struct job *job,
                                   struct error *err);

/* Brings the inputs, or only `input`, into the job's keyspace, and sets its
 * clock. */
[[nodiscard]] int pass_load(struct job *job, struct loader *loader,
                            const struct input *input, bool skips_unused_keys,
                            struct error *err);

/* Sends the keyspace to the outputs. `raw_values` may be null. */
[[nodiscard]] int pass_write_store(struct job *job,
                                   struct raw_value_cache *raw_values,
                                   struct error *err);

#endif
