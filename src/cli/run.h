/* run.h: one run of hashtool, from its arguments to its exit status. */
#ifndef HASHTOOL_CLI_RUN_H
#define HASHTOOL_CLI_RUN_H

#include "engine/job.h"

/* `job` must be zeroed. Everything is released but its keyspace. */
int run(struct job *job, int argc, char **argv);

#endif
