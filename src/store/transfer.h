/* transfer.h: records into the store, and out of it. */
#ifndef HASHTOOL_STORE_TRANSFER_H
#define HASHTOOL_STORE_TRANSFER_H

#include "codec/decode.h"
#include "store/keyspace.h"

/* Fills an empty entry from a decoded, whole record. A collection stays encoded
 * if it can. */
void transfer_in(struct database *database, struct entry *entry,
                 const struct record *record);

/*
 * The same, but the entry may go on borrowing the record, which spares copying
 * its fields. The keyspace must be reset before it is used without the record.
 */
void transfer_lend(struct database *database, struct entry *entry,
                   const struct record *record);

/*
 * Fills it with the record's encoded form instead, whose code must fit a byte.
 */
void transfer_in_encoded(struct database *database, struct entry *entry,
                         const struct record *record);

/* Sets a decoded hash's fields in another, and its TTL if it has one. */
void transfer_merge(struct database *database, struct entry *entry,
                    const struct record *record);

/* Storage for one record at a time. Zeroed storage is ready for use. */
struct exporter {
    struct record_decoder lazy;
    const struct keyspace *keyspace;
    const struct entry *entry;
    struct arena values; /* those that the store keeps packed */
    struct fields fields;
    struct stream stream;
    struct decoder decoder;
};

void exporter_release(struct exporter *exporter);

/* Describes an entry, which the record borrows and so must not change. */
void transfer_out(struct exporter *exporter, const struct database *database,
                  const struct entry *entry, struct record *record);

/* The same, decoded. */
struct record transfer_out_decoded(struct exporter *exporter,
                                   const struct database *database,
                                   const struct entry *entry);

/* Decodes a collection that is held encoded, so that commands can use it. */
void transfer_expand(struct exporter *exporter, const struct database *database,
                     struct entry *entry);

/* The store keeps key metadata in a table, which these consult and update. */
void transfer_in_metadata(const struct database *database,
                          const struct record *record);
void transfer_out_metadata(const struct database *database,
                           struct record *record);

/* Fills the empty entry `copy` with the value and TTL of another. */
void transfer_copy(struct exporter *exporter, const struct database *from,
                   const struct entry *entry, struct database *to,
                   struct entry *copy);

/* Refuses an entry whose value is unknown, with a hint at the way round. */
int transfer_check_known(const struct database *database,
                         const struct entry *entry, struct error *err);

#endif
