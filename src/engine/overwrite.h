/* overwrite.h: when an input may be saved over. */
#ifndef HASHTOOL_ENGINE_OVERWRITE_H
#define HASHTOOL_ENGINE_OVERWRITE_H

#include "engine/run_config.h"

/*
 * Returns 1 if the run replaces the input at `path`, 0, or -1. Then, if
 * `may_lock`, it takes the file's lock, and may have to reopen `*source`.
 */
int overwrite_lock_input(const struct run_config *config, const char *path,
                         bool may_lock, struct source **source,
                         struct error *err);

/*
 * Refuses to replace an input with less than it held. Some causes show only
 * once it has been read, so call this before and after.
 */
[[nodiscard]] int overwrite_check(const struct run_config *config,
                                  const struct reader_context *input,
                                  struct error *err);

#endif
