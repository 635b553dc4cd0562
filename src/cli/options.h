/* options.h: parses the command line. */
#ifndef HASHTOOL_CLI_OPTIONS_H
#define HASHTOOL_CLI_OPTIONS_H

#include "engine/run_config.h"

/* Fills zeroed `config`, to be released either way. Fails with ERROR_USAGE. */
int options_parse(struct run_config *config, int argc, char **argv,
                  struct error *err);
void options_release(struct run_config *config);

#endif
