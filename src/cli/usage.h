/* usage.h: which options and operands make sense together. */
#ifndef HASHTOOL_CLI_USAGE_H
#define HASHTOOL_CLI_USAGE_H

#include "base/error.h"
#include "engine/run_config.h"

/*
 * Checks parsed options against each other, and fills in what they imply:
 * standard input as the dump, and the path that -i saves to. Fails with
 * ERROR_USAGE, or ERROR_SYSTEM for a dump that does not exist.
 */
int usage_resolve(struct run_config *config, struct error *err);

/* The first of those checks: each dump is a file, and no mistyped command. */
int usage_check_dumps(const struct run_config *config, struct error *err);

#endif
