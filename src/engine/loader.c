#include "config.h"

#include "engine/loader.h"

#include "codec/decode.h"
#include "operators/collect.h"
#include "operators/duplicates.h"
#include "store/database.h"
#include "store/transfer.h"

#include <stdlib.h>

static void prefetch_keys(struct record_consumer *consumer,
                          const struct record *records, size_t count)
{
    keyspace_expect(((struct loader *)consumer)->keyspace, records, count,
                    PREFETCH_SLOT);
}

/* Returns 1 if the record is to replace the entry's value, 0, or -1. */
static int merge_duplicate(const struct loader *loader,
                           struct database *database, struct entry *entry,
                           struct record *record, struct error *err)
{
    if (loader->merge == MERGE_REFUSE)
        return duplicates_refuse(record, err);
    if (loader->merge == MERGE_FIRST)
        return 0;
    if (loader->merge == MERGE_FIELDS && entry->type != record->type)
        return error_refused(
            err,
            "%s occurs twice, as a %s and a %s, and only hashes have fields to "
            "merge; use --merge first or last",
            key_describe(record->db, record->key).text, type_name(entry->type),
            type_name(record->type));
    if (loader->merge == MERGE_FIELDS && record->type == TYPE_HASH) {
        transfer_merge(database, entry, record);
        transfer_in_metadata(database, record);
        keyspace_tidy(loader->keyspace);
        return 0;
    }
    if (!record->metadata.ptr)
        transfer_out_metadata(database, record);
    database_wipe(database, entry);
    return 1;
}

static int insert_record(struct record_consumer *consumer,
                         struct record *record, struct error *err)
{
    const struct loader *loader = (struct loader *)consumer;
    struct database *database = keyspace_database(loader->keyspace, record->db);
    const bool stays_encoded =
        loader->keeps_encoded && !record->has_field_ttl &&
        decoder_can_adopt(record) && record->encoded.code <= UINT8_MAX;
    bool is_new = false;

    if (!stays_encoded && record_decode(record, err) < 0)
        return -1;

    struct entry *entry = database_claim(database, record->key, &is_new);
    const int fills_entry =
        is_new ? 1 : merge_duplicate(loader, database, entry, record, err);
    if (fills_entry <= 0)
        return fills_entry;
    (stays_encoded ? transfer_in_encoded : transfer_in)(database, entry,
                                                        record);
    transfer_in_metadata(database, record);
    return loader->raw_values
               ? raw_value_cache_keep(loader->raw_values, entry, record, err)
               : 0;
}

struct record_operator *loader_operator_new(struct loader *loader)
{
    loader->records = (struct record_consumer){insert_record, prefetch_keys};
    return collect_operator_new("store", &loader->records,
                                !loader->keeps_encoded);
}

static int list_key(struct record_consumer *consumer, struct record *record,
                    struct error *)
{
    struct loader *loader = (struct loader *)consumer;

    *VECTOR_PUSH(loader->listed) = database_find(
        keyspace_database(loader->keyspace, record->db), record->key);
    return 0;
}

struct record_operator *key_list_operator_new(struct loader *loader)
{
    loader->records = (struct record_consumer){list_key, prefetch_keys};
    return collect_operator_new("keep in store", &loader->records, false);
}

static bool is_unmarked(const struct database *, const struct entry *entry,
                        const void *)
{
    return !entry_has(entry, ENTRY_MARKED);
}

void loader_remove_unlisted(struct loader *loader)
{
    for (size_t i = 0; i < loader->listed.count; i++)
        loader->listed.items[i]->flags |= ENTRY_MARKED;
    free((void *)loader->listed.items);
    for (size_t i = 0; i < loader->keyspace->databases.count; i++) {
        struct database *database = loader->keyspace->databases.items[i];

        database_remove_if(database, is_unmarked, nullptr);
        for (size_t j = 0; j < database->entries.count; j++)
            if (!entry_is_tombstone(&database->entries.items[j]))
                database->entries.items[j].flags &= (uint8_t)~ENTRY_MARKED;
    }
}

struct highest_db_operator {
    struct record_operator base;
    uint32_t *highest_db;
};

struct highest_db_state {
    struct operator_state base;
    uint32_t highest_db;
};

static void reset_highest_db(struct operator_state *base)
{
    ((struct highest_db_state *)base)->highest_db = 0;
}

static int note_db(struct record_consumer *input, struct record *record,
                   struct error *err)
{
    struct highest_db_state *state = (struct highest_db_state *)input;

    if (record->db > state->highest_db)
        state->highest_db = record->db;
    return operator_push_next(&state->base, record, err);
}

static int commit_highest_db(struct operator_state *base, struct error *)
{
    uint32_t *total = ((struct highest_db_operator *)base->owner)->highest_db;

    if (((struct highest_db_state *)base)->highest_db > *total)
        *total = ((struct highest_db_state *)base)->highest_db;
    return 0;
}

struct record_operator *highest_db_operator_new(uint32_t *highest_db)
{
    static const struct operator_type type = {
        "find highest database", sizeof(struct highest_db_state),
        reset_highest_db, note_db, .commit = commit_highest_db};

    return OPERATOR_NEW(struct highest_db_operator, {&type},
                        .highest_db = highest_db);
}
