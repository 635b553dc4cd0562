/* dump_metadata.h: what a dump holds besides keys: functions and modules' data.
 */
#ifndef HASHTOOL_MODEL_DUMP_METADATA_H
#define HASHTOOL_MODEL_DUMP_METADATA_H

#include "base/buf.h"
#include "base/strset.h"
#include "model/record.h"

enum metadata_kind {
    METADATA_FUNCTION,      /* a library's source code */
    METADATA_MODULE_BEFORE, /* a module's data, loaded before the keys */
    METADATA_MODULE_AFTER,
    METADATA_KEY_METADATA, /* what modules have attached to one key */
    METADATA_KIND_COUNT,
};

struct metadata_item {
    enum metadata_kind kind;
    uint32_t db;      /* of key metadata */
    struct str name;  /* of the library, module or key */
    struct str bytes; /* `ptr` is NULL once removed */
    bool late;        /* it came from an input other than the first */
};

/* What to do with two different things of one name. */
enum merge_policy {
    MERGE_REFUSE,
    MERGE_FIELDS,
    MERGE_FIRST,
    MERGE_LAST,
};

/* Zeroed storage is an empty collection. Items keep their order and place. */
struct dump_metadata {
    VECTOR(struct metadata_item) list;
    struct strset identities; /* numbered like the list */
    struct arena bytes;
    enum merge_policy merge;
    bool adding_late;
};

void dump_metadata_release(struct dump_metadata *dump_metadata);

/* Copies `extra`. An equal one is ignored; a different one is merged. */
int dump_metadata_add(struct dump_metadata *dump_metadata,
                      struct metadata_item item, struct error *err);

/* Adds each item of `from` in that way. */
[[nodiscard]] int dump_metadata_add_all(struct dump_metadata *dump_metadata,
                                        const struct dump_metadata *from,
                                        struct error *err);

/* The item of that identity, or NULL. Adding an item moves the others. */
struct metadata_item *
dump_metadata_find(const struct dump_metadata *dump_metadata,
                   enum metadata_kind kind, uint32_t db, struct str name);

/* The metadata of a key; `ptr` is NULL if it has none. */
struct str dump_metadata_key_metadata(const struct dump_metadata *dump_metadata,
                                      uint32_t db, struct str key);

/* Replaces the metadata of a key, or removes it if `ptr` is NULL. */
void dump_metadata_set_key_metadata(struct dump_metadata *dump_metadata,
                                    uint32_t db, struct str key,
                                    struct str metadata);

/* Exchanges the metadata of two keys, either of which may have none. */
void dump_metadata_swap_key_metadata(struct dump_metadata *dump_metadata,
                                     uint32_t db, struct str key,
                                     uint32_t other_db, struct str other_key);

void dump_metadata_remove(struct dump_metadata *dump_metadata,
                          enum metadata_kind kind, uint32_t db,
                          struct str name);

bool dump_metadata_has_kind(const struct dump_metadata *dump_metadata,
                            enum metadata_kind kind);

/* Removes every item of `kind`. */
void dump_metadata_remove_all(struct dump_metadata *dump_metadata,
                              enum metadata_kind kind);

/* Adds a library under the name that its first line declares. */
int dump_metadata_add_function(struct dump_metadata *dump_metadata,
                               struct str code, struct error *err);

/* For messages: "function library 'lib'" and the like. */
struct key_text metadata_item_describe(const struct metadata_item *item);

#endif
