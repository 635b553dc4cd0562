/*
 * plain_log.h: a log as a pipeline's source, if it writes one key after another
 * and never returns to one. Each worker then replays its own run of keys.
 */
#ifndef HASHTOOL_ENGINE_PLAIN_LOG_H
#define HASHTOOL_ENGINE_PLAIN_LOG_H

#include "engine/inputs.h"

/* Whether the only input is a log that may turn out to be plain. */
bool plain_log_is_possible(const struct inputs *inputs);

/* Resolves the clock as the log would if it is plain. */
[[nodiscard]] int plain_log_resolve_clock(struct inputs *inputs,
                                          struct error *err);

/* In a first pass, this fails unless the log is plain and replays cleanly. */
[[nodiscard]] int plain_log_read(struct inputs *inputs,
                                 struct pipeline *pipeline, struct error *err);

#endif
