/*
 * tempname.h: the name of a file being written aside, which must not outlive
 * the process. There is one at a time, since signal handlers must find it.
 */
#ifndef HASHTOOL_IO_TEMPNAME_H
#define HASHTOOL_IO_TEMPNAME_H

#include <signal.h>

#include "base/buf.h"
#include "base/error.h"

/* Holds off signals, so that making a name and tracking it are one step. */
void tempname_hold_signals(sigset_t *saved);
void tempname_resume_signals(const sigset_t *saved);

/* Unlinks `path` if the process exits or is signalled. NULL stops that. */
void tempname_track(const char *path);

/*
 * Creates a nameless file in $TMPDIR or /tmp that only the user can read, and
 * returns its descriptor or -1. `path` gets a name to use in messages.
 */
int tempname_create_file(struct buf *path, struct error *err);

#endif
