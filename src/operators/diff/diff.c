#include "config.h"

#include "operators/diff/diff.h"

#include <stdlib.h>
#include <string.h>

#include "base/chunk.h"
#include "base/str.h"
#include "operators/diff/content.h"
#include "store/database.h"
#include "store/entry.h"

/* Up to this many fields are searched through rather than indexed. */
#define FEW_FIELDS 16

#define NO_FIELD ((struct field){.expire_at_ms = NO_EXPIRY})

static const struct field *search(const struct record *hash, struct str name)
{
    for (size_t i = 0; i < hash->field_count; i++)
        if (chunk_equal(hash->fields[i].name, name))
            return &hash->fields[i];
    return NULL;
}

static const struct field *look_up(struct diff *diff, const struct record *hash,
                                   struct str name)
{
    struct index_search search =
        index_search(keyspace_hash(diff->keyspace, name));

    index_reserve(&diff->names, hash->field_count);
    for (size_t i = diff->names.count; i < hash->field_count; i++)
        index_add(&diff->names,
                  keyspace_hash(diff->keyspace, hash->fields[i].name), i);
    for (size_t at = 0; index_next(&diff->names, &search, &at);)
        if (chunk_equal(hash->fields[at].name, name))
            return &hash->fields[at];
    return NULL;
}

/*
 * Two hashes mostly have their fields in one order, so `guess` is tried first.
 */
static const struct field *find_field(struct diff *diff,
                                      const struct record *hash,
                                      struct str name, size_t guess)
{
    if (guess < hash->field_count &&
        chunk_equal(hash->fields[guess].name, name))
        return &hash->fields[guess];
    return hash->field_count <= FEW_FIELDS ? search(hash, name)
                                           : look_up(diff, hash, name);
}

static void compare_fields(struct diff *diff, const struct record *before,
                           const struct record *after)
{
    size_t guess = 0;

    VECTOR_RESERVE(diff->matched, after->field_count);
    memset(diff->matched.items, 0, after->field_count * sizeof(bool));
    for (size_t i = 0; i < before->field_count; i++) {
        const struct field *old = &before->fields[i];
        const struct field *new = find_field(diff, after, old->name, guess);

        if (new) {
            guess = (size_t)(new - after->fields);
            diff->matched.items[guess++] = true;
        }
        if (!new || !chunk_equal(old->value, new->value) ||
            old->expire_at_ms != new->expire_at_ms)
            *VECTOR_PUSH(diff->changes) =
                (struct field_change){*old, new ? *new : NO_FIELD};
    }
    for (size_t i = 0; i < after->field_count; i++)
        if (!diff->matched.items[i])
            *VECTOR_PUSH(diff->changes) =
                (struct field_change){NO_FIELD, after->fields[i]};
    if (diff->names.count > 0)
        index_clear(&diff->names);
}

static int compare_values(struct diff *diff, const struct record *before,
                          struct record *after, struct error *err)
{
    struct change change = {.before = before, .after = after};

    diff->changes.count = 0;
    if (before->type == after->type && type_has_named_elements(before->type))
        compare_fields(diff, before, after);
    else
        change.replaced =
            before->type != after->type || !content_is_equal(before, after);
    change.fields = diff->changes.items;
    change.field_count = diff->changes.count;
    if (!change.replaced && change.field_count == 0 &&
        before->expire_at_ms == after->expire_at_ms)
        return 0;
    return diff->out->put(diff->out, &change, err);
}

static int take_new(struct diff *diff, const struct database *database,
                    const struct entry *entry, struct record *new,
                    struct error *err)
{
    transfer_out(&diff->exporter, database, entry, new);
    if (transfer_check_known(database, entry, err) == 0 &&
        record_decode(new, err) == 0)
        return 0;
    /* Whichever old record is being read, the fault is not there. */
    return error_at(err, "the new dump");
}

/* The new dump's entry for the key, which is marked as met, or NULL. */
static const struct entry *meet(const struct database *database, struct str key)
{
    struct entry *entry = database_find(database, key);

    if (entry)
        entry->flags |= ENTRY_MARKED;
    return entry;
}

static bool is_stored_alike(struct diff *diff, const struct database *database,
                            const struct entry *entry, const struct record *old)
{
    struct record stored;

    if (!entry_has(entry, ENTRY_ENCODED) || !old->encoded.bytes.ptr)
        return false;
    transfer_out(&diff->exporter, database, entry, &stored);
    return stored.expire_at_ms == old->expire_at_ms &&
           stored.encoded.code == old->encoded.code &&
           str_equal(stored.encoded.bytes, old->encoded.bytes);
}

static int put_old(struct record_consumer *consumer, struct record *record,
                   struct error *err)
{
    struct diff *diff = CONTAINER_OF(consumer, struct diff, old_records);
    const struct database *database =
        keyspace_database(diff->keyspace, record->db);
    const struct entry *entry = meet(database, record->key);
    struct record after;

    /* Where the changes are applied, the old key may not have expired yet. */
    if (entry && record->is_expired)
        return take_new(diff, database, entry, &after, err) < 0
                   ? -1
                   : diff->out->put(
                         diff->out,
                         &(struct change){.after = &after, .replaced = true},
                         err);
    if (record->is_expired ||
        (entry && is_stored_alike(diff, database, entry, record)))
        return 0;
    if (record_decode(record, err) < 0)
        return -1;
    if (!entry)
        return diff->out->put(diff->out, &(struct change){.before = record},
                              err);
    return take_new(diff, database, entry, &after, err) < 0
               ? -1
               : compare_values(diff, record, &after, err);
}

static void expect_old(struct record_consumer *consumer,
                       const struct record *records, size_t count)
{
    keyspace_expect(CONTAINER_OF(consumer, struct diff, old_records)->keyspace,
                    records, count, PREFETCH_VALUE);
}

void diff_init(struct diff *diff, struct keyspace *keyspace,
               struct change_consumer *out)
{
    *diff = (struct diff){
        .old_records = {put_old, expect_old},
        .keyspace = keyspace,
        .out = out,
    };
}

void diff_release(struct diff *diff)
{
    exporter_release(&diff->exporter);
    free(diff->changes.items);
    free(diff->matched.items);
    index_release(&diff->names);
}

int diff_finish(struct diff *diff, struct error *err)
{
    struct keyspace_walk walk;
    int rc = 0;

    keyspace_walk_init(&walk, diff->keyspace);
    for (const struct entry *entry = NULL;
         rc == 0 && (entry = keyspace_walk_next(&walk));) {
        if (entry_has(entry, ENTRY_MARKED))
            continue;

        struct record after;

        rc = take_new(diff, walk.database, entry, &after, err);
        if (rc == 0)
            rc = diff->out->put(diff->out, &(struct change){.after = &after},
                                err);
    }
    keyspace_walk_release(&walk);
    return rc;
}
