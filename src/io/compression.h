/* compression.h: the compressed containers that dumps come in. */
#ifndef HASHTOOL_IO_COMPRESSION_H
#define HASHTOOL_IO_COMPRESSION_H

#include "base/str.h"

enum compression {
    COMPRESSION_NONE,
    COMPRESSION_GZIP,
    COMPRESSION_ZSTD,
};

/* How many leading bytes compression_of_content() needs. */
#define COMPRESSION_MAGIC_SIZE 4

enum compression compression_of_content(struct str head);

/* Goes by a final .gz or .zst, which it removes from `*path`. */
enum compression compression_of_path(struct str *path);

/* Names a container that hashtool leaves to other programs, or gives NULL. */
const char *foreign_container_of_content(struct str head);

#endif
