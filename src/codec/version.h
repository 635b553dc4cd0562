/* version.h: RDB versions, the servers that write them, and what they hold. */
#ifndef HASHTOOL_CODEC_VERSION_H
#define HASHTOOL_CODEC_VERSION_H

#include "base/error.h"

enum {
    RDB_SINCE_CHECKSUM = 5,
    RDB_OLDEST_PAYLOAD = 6, /* DUMP and RESTORE came with Redis 2.6 */
    RDB_OLDEST_WRITTEN = 9,
    RDB_SINCE_LISTPACK = 10,
    RDB_SINCE_FUNCTIONS = 10,
    RDB_LAST_SHARED = 11, /* the last that Redis and Valkey both load */
    RDB_SINCE_FIELD_TTLS = 12,
    RDB_SINCE_KEY_METADATA = 13,
    RDB_REDIS_8_8 = 14,
    RDB_NEWEST = 15,
    RDB_VALKEY = 80,
};

static inline bool rdb_version_known(unsigned version)
{
    return (version >= 1 && version <= RDB_NEWEST) || version == RDB_VALKEY;
}

/* Whether a file of `version` can hold something that came with `since`. */
static inline bool rdb_version_holds(unsigned version, unsigned since)
{
    if (version == RDB_VALKEY)
        return since <= RDB_LAST_SHARED || since == RDB_VALKEY;
    return since <= version;
}

/* Reads redis-X.Y or valkey-X.Y. A failure is of kind ERROR_USAGE. */
int rdb_version_of_server(struct str server, unsigned *version,
                          struct error *err);

/* The first server, from Redis 6.2 on, that loads `version`. */
const char *rdb_version_first_server(unsigned version);

/* The name of the `n`th known server, or NULL past the last. */
const char *rdb_server_name(size_t n);

#endif
