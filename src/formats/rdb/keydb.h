/* keydb.h: KeyDB's field TTLs, which follow their key as pairs of aux fields.
 */
#ifndef HASHTOOL_FORMATS_RDB_KEYDB_H
#define HASHTOOL_FORMATS_RDB_KEYDB_H

#include "codec/decode.h"

#define KEYDB_FIELD_AUX "keydb-subexpire-key"

/* Consumes any that come next, and then leaves `record` decoded by `decoder`.
 */
[[nodiscard]] int keydb_read_field_ttls(struct cursor *cursor,
                                        struct decoder *decoder,
                                        struct record *record);

#endif
