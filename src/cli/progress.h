/* progress.h: a bar on standard error, for runs that take over a second. */
#ifndef HASHTOOL_CLI_PROGRESS_H
#define HASHTOOL_CLI_PROGRESS_H

#include <stdint.h>

#include "engine/run_config.h"
#include "io/sink.h"
#include "io/source.h"

/* Until this is called, nothing is shown. */
void progress_start(enum when when);

/* Takes the bar away for good. */
void progress_stop(void);

void progress_begin_phase(const char *label, uint64_t total, bool counts_bytes);
void progress_update(uint64_t done);

#endif
