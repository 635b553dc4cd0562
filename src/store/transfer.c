#include "config.h"

#include "store/transfer.h"

#include "model/footprint.h"
#include "store/expiry_watch.h"
#include "store/hash.h"
#include "store/members.h"
#include "store/pages.h"
#include "store/stream.h"

/* Of the names and values. If none is past `threshold`, it may say too much. */
static size_t find_longest(const struct record *record, size_t threshold)
{
    const struct field *end = record->fields + record->field_count;
    size_t longest = 0;

    for (const struct field *field = record->fields; field < end; field++)
        longest |= field->name.len | field->value.len;
    if (longest <= threshold)
        return longest;
    longest = 0;
    for (const struct field *field = record->fields; field < end; field++) {
        longest = field->name.len > longest ? field->name.len : longest;
        longest = field->value.len > longest ? field->value.len : longest;
    }
    return longest;
}

static void import_hash(struct hash hash, const struct record *record,
                        bool lent)
{
    struct keyspace *keyspace = hash.database->keyspace;
    const size_t count = record->field_count;
    const size_t longest = find_longest(record, keyspace->thresholds.value);

    if (count <= PAGE_FIELDS && longest <= LONGEST_FOLLOWING) {
        const struct str page = (lent ? page_lend : page_pack)(
            &keyspace->commons, record->fields, count);

        memcpy(entry_resize_body(&keyspace->commons.pool, hash.entry, page.len),
               page.ptr, page.len);
        hash.entry->field_count = (uint8_t)count;
    } else {
        pages_reserve(keyspace, hash.entry, count);
        for (size_t i = 0; i < count; i++)
            pages_append(keyspace, hash.entry, &record->fields[i]);
    }
    if (record->has_field_ttl)
        hash.entry->flags |= ENTRY_TIMED_FIELDS;
    hash.entry->encoding =
        (uint8_t)hash_encoding_on_load(count, longest, record->has_field_ttl,
                                       record->packed, keyspace->thresholds);
}

static void import_encoded(const struct database *database, struct entry *entry,
                           const struct record *record)
{
    const struct str bytes = record->encoded.bytes;
    const size_t length = record_get_length(record);
    char *body = entry_resize_body(database_pool(database), entry,
                                   1 + varint_size(length) + bytes.len);

    entry->type = (uint8_t)record->type;
    entry->flags |= ENTRY_ENCODED;
    body[0] = (char)record->encoded.code;
    /* NOLINTNEXTLINE(*NonNullParamChecker): it has an encoded form */
    memcpy(varint_write(body + 1, length), bytes.ptr, bytes.len);
}

static void import_collection(struct pool *pool, struct entry *entry,
                              const struct record *record)
{
    entry->type = (uint8_t)record->type;
    if (record->type == TYPE_STREAM)
        stored_stream_import(stored_stream_create(pool, entry), record);
    else
        members_import(pool, entry, record);
}

static void import(struct database *database, struct entry *entry,
                   const struct record *record, bool lent)
{
    entry_set_expiry(database_pool(database), entry, record->expire_at_ms);
    if (record->type == TYPE_HASH)
        import_hash((struct hash){database, entry}, record, lent);
    else if (record->type == TYPE_STRING)
        database_set_string(database, entry, record->string);
    else if (type_is_collection(record->type) &&
             (lent || !record->encoded.bytes.ptr))
        import_collection(database_pool(database), entry, record);
    else
        import_encoded(database, entry, record);
    database->keyspace->change_count++;
    expiry_watch(database, entry);
}

void transfer_in(struct database *database, struct entry *entry,
                 const struct record *record)
{
    import(database, entry, record, false);
}

void transfer_lend(struct database *database, struct entry *entry,
                   const struct record *record)
{
    import(database, entry, record, true);
}

void transfer_in_encoded(struct database *database, struct entry *entry,
                         const struct record *record)
{
    entry_set_expiry(database_pool(database), entry, record->expire_at_ms);
    import_encoded(database, entry, record);
}

void transfer_merge(struct database *database, struct entry *entry,
                    const struct record *record)
{
    const struct hash hash = {database, entry};
    struct spot spot;

    for (size_t i = 0; i < record->field_count; i++) {
        hash_find(hash, record->fields[i].name, &spot);
        hash_put(hash, &spot, record->fields[i].value,
                 record->fields[i].expire_at_ms);
    }
    if (record->expire_at_ms != NO_EXPIRY)
        database_set_expiry(database, entry, record->expire_at_ms);
}

void exporter_release(struct exporter *exporter)
{
    arena_release(&exporter->values);
    free(exporter->fields.items);
    stream_release(&exporter->stream);
    decoder_release(&exporter->decoder);
    *exporter = (struct exporter){0};
}

/* Returns the end of the fields that it has filled in. */
static struct field *export_page(struct exporter *exporter, struct str page,
                                 struct field *field)
{
    const struct page_commons *commons = &exporter->keyspace->commons;
    const size_t most = (size_t)PAGE_FIELDS * NIBBLES_MOST;
    char *room = arena_alloc(&exporter->values,
                             2 * page.len < most ? 2 * page.len : most);

    for (const char *pos = page.ptr; pos < str_end(page); field++) {
        page_read(commons, &pos, field, room);
        if (field->value.ptr == room)
            room += field->value.len;
    }
    return field;
}

static void export_collection(struct exporter *exporter, struct record *record)
{
    struct fields *fields = &exporter->fields;
    struct entry entry = *exporter->entry;

    fields->count = 0;
    if (record->type == TYPE_STREAM) {
        stored_stream_export(entry_get_pointer(&entry), &exporter->stream,
                             fields);
        record->stream = &exporter->stream;
    } else {
        const struct sequence members =
            members_open(nullptr, &entry, record->type);

        members_export(&members, fields, &exporter->values);
    }
    if (record->type == TYPE_SET ||
        (record->type == TYPE_ZSET && fields->count > MAX_ASCENDING_COUNT))
        members_sort(record->type, fields->items, fields->count);
    record->fields = fields->items;
    record->field_count = fields->count;
}

static int export_value(struct record_decoder *lazy, struct record *record,
                        struct error *)
{
    struct exporter *exporter = CONTAINER_OF(lazy, struct exporter, lazy);
    const struct entry *entry = exporter->entry;

    if (record->type == TYPE_STRING) {
        record->string = entry_body(entry);
        return 0;
    }
    arena_reset(&exporter->values);
    if (record->type != TYPE_HASH) {
        export_collection(exporter, record);
        return 0;
    }
    record->field_count = entry_field_count(entry);
    VECTOR_RESERVE(exporter->fields, record->field_count);

    struct field *next = exporter->fields.items;
    record->fields = next;

    for (size_t page = 0; page < entry_page_count(entry); page++)
        next = export_page(exporter, entry_page(entry, page), next);
    record_update_field_ttl_flag(record);
    return 0;
}

void transfer_out(struct exporter *exporter, const struct database *database,
                  const struct entry *entry, struct record *record)
{
    *record = (struct record){
        .db = database->number,
        .type = entry->type,
        .key = entry_key(entry),
        .expire_at_ms = entry_get_expiry(entry),
        .has_field_ttl = entry_has(entry, ENTRY_TIMED_FIELDS),
        .packed = entry->encoding != ENCODING_HASHTABLE,
        .is_unknown = entry_has(entry, ENTRY_UNKNOWN),
    };

    if (record->is_unknown)
        return;
    if (entry_has(entry, ENTRY_ENCODED)) {
        record->encoded = entry_get_encoded(entry, &(size_t){});
        decoder_reset(&exporter->decoder);
        if (!type_is_opaque(record->type))
            decoder_adopt(&exporter->decoder, record);
        return;
    }
    exporter->lazy.decode = export_value;
    exporter->keyspace = database->keyspace;
    exporter->entry = entry;
    record->decoder = &exporter->lazy;
}

struct record transfer_out_decoded(struct exporter *exporter,
                                   const struct database *database,
                                   const struct entry *entry)
{
    struct record record;

    transfer_out(exporter, database, entry, &record);

    record_decode(&record,
                  &(struct error){}); /* it was decoded on its way in */
    return record;
}

void transfer_expand(struct exporter *exporter, const struct database *database,
                     struct entry *entry)
{
    struct record record;

    transfer_out(exporter, database, entry, &record);
    record.encoded.bytes =
        arena_copy(&exporter->decoder.arena, record.encoded.bytes);
    record_decode(&record, &(struct error){});
    entry_resize_body(database_pool(database), entry, 0);
    entry->flags &= (uint8_t)~ENTRY_ENCODED;
    import_collection(database_pool(database), entry, &record);
}

void transfer_in_metadata(const struct database *database,
                          const struct record *record)
{
    if (record->metadata.ptr)
        dump_metadata_set_key_metadata(database->keyspace->dump_metadata,
                                       record->db, record->key,
                                       record->metadata);
}

void transfer_out_metadata(const struct database *database,
                           struct record *record)
{
    if (database->keyspace->dump_metadata->list.count > 0)
        record->metadata = dump_metadata_key_metadata(
            database->keyspace->dump_metadata, record->db, record->key);
}

void transfer_copy(struct exporter *exporter, const struct database *from,
                   const struct entry *entry, struct database *to,
                   struct entry *copy)
{
    struct dump_metadata *dump_metadata = from->keyspace->dump_metadata;

    if (entry_has(entry, ENTRY_UNKNOWN)) {
        copy->type = entry->type;
        database_set_expiry(to, copy, entry_get_expiry(entry));
    } else {
        const struct record record =
            transfer_out_decoded(exporter, from, entry);

        transfer_in(to, copy, &record);
    }
    copy->encoding = entry->encoding;
    copy->flags |= entry->flags & (ENTRY_UNKNOWN | ENTRY_TEMPLATE);
    dump_metadata_set_key_metadata(
        dump_metadata, to->number, entry_key(copy),
        dump_metadata_key_metadata(dump_metadata, from->number,
                                   entry_key(entry)));
}

int transfer_check_known(const struct database *database,
                         const struct entry *entry, struct error *err)
{
    if (!entry_has(entry, ENTRY_UNKNOWN))
        return 0;
    return record_check_known(&(struct record){.db = database->number,
                                               .type = entry->type,
                                               .key = entry_key(entry),
                                               .is_unknown = true},
                              err);
}
