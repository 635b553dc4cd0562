/* help.h: the texts of --help. */
#ifndef HASHTOOL_CLI_HELP_H
#define HASHTOOL_CLI_HELP_H

#include "base/buf.h"
#include "base/error.h"
#include "base/str.h"

void help_put_overview(struct buf *out);

/* Fails with ERROR_USAGE if `name` is no command. */
int help_put_topic(struct buf *out, struct str name, struct error *err);

#endif
