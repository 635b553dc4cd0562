/* manifest.h: the directory of append-only files of Redis 7 and later. */
#ifndef HASHTOOL_FORMATS_RESP_MANIFEST_H
#define HASHTOOL_FORMATS_RESP_MANIFEST_H

#include "base/strset.h"
#include "io/source.h"

/* Finds the one manifest in `directory`. */
int manifest_find(const char *directory, struct buf *path, struct error *err);

bool manifest_recognizes(struct str first_line);

/* The paths of the listed files, in order, each followed by NUL. */
[[nodiscard]] int manifest_read_paths(struct source *source, struct buf *paths,
                                      struct error *err);

/* Fails if `path` is an increment, NAME.N.incr.aof, beside NAME.manifest. */
[[nodiscard]] int manifest_check_not_increment(const char *path,
                                               struct error *err);

#endif
