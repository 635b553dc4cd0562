/* dialect.h: the JSON exports of other tools, described by one table. */
#ifndef HASHTOOL_FORMATS_EXPORT_DIALECT_H
#define HASHTOOL_FORMATS_EXPORT_DIALECT_H

#include "base/error.h"
#include "base/str.h"

enum export_layout : unsigned char {
    LAYOUT_RECORDS, /* objects that name their key, in an array or one to a line
                     */
    LAYOUT_MAP,     /* a map from key to object */
    LAYOUT_DATABASES, /* an array with, for each database, a map from key to
                         bare value */
    LAYOUT_PAYLOADS,  /* lines of hex key, hex DUMP payload and PTTL */
};

enum time_unit : unsigned char {
    UNIT_SECONDS_LEFT,
    UNIT_UNIX_MS,
    UNIT_ISO_8601,
};

struct export_dialect {
    const char *name; /* for --from */
    enum export_layout layout;
    const char *members; /* all that a record may have, separated by spaces */
    const char *ttl_name;
    enum time_unit ttl_unit;
    bool is_score_first;       /* in a pair of a sorted set */
    bool escapes_bytes;        /* \u00XX is one byte */
    const char *stream_fields; /* the member of a stream entry with its fields;
                                  null if unconfirmed */
};

extern const struct export_dialect export_dialects[];
extern const size_t export_dialect_count;

/* Null if there is none. */
const struct export_dialect *export_dialect_find(struct str name);

/*
 * The first dialect that fits the start of JSON text, or null if that may be
 * hashtool's own. `head` is a source's window. Fails if it is ambiguous.
 */
[[nodiscard]] int export_dialect_detect(struct str head,
                                        const struct export_dialect **dialect,
                                        struct error *err);

#endif
