/* terminal.h: standard output, and what a terminal needs done to it. */
#ifndef HASHTOOL_ENGINE_TERMINAL_H
#define HASHTOOL_ENGINE_TERMINAL_H

#include <stdbool.h>

#include "base/error.h"
#include "engine/run_config.h"
#include "formats/format.h"
#include "io/sink.h"

/* Whether to write colours, going by --color, NO_COLOR and the terminal. */
bool terminal_has_color(const struct run_config *config);

/*
 * A sink for standard output in `format`, or for raw values if that is NULL.
 * Refuses binary output to a terminal, and then returns NULL.
 */
struct sink *terminal_sink_new(const struct run_config *config,
                               const struct format *format, struct error *err);

/* A sink for text that hashtool has itself made fit for a terminal. */
struct sink *terminal_page_sink_new(const struct run_config *config);

#endif
