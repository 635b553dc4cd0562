#include "config.h"

#include "engine/store_source.h"

#include "query/sorter.h"
#include "store/pages.h"
#include "store/transfer.h"
#include "store/value.h"

#include <endian.h>
#include <stdlib.h>

/* About what a field takes once it is decoded and written. */
constexpr size_t FIELD_SIZE = 32;

struct store_item {
    const struct database *database;
    const struct entry *entry;
    struct encoded encoded; /* as the input had it, or unset */
};

struct store_batch {
    struct source_batch base;
    VECTOR(struct store_item) items;
    struct arena arena;
    struct exporter exporter;
};

struct store_source {
    struct record_source base;
    struct keyspace_walk walk;
    struct sorter sorter; /* has taken all keys from `walk`, or none */
    size_t sorted_count;  /* taken from it so far */
    struct raw_value_cache *raw_values;
    size_t batch_size;
    uint64_t key_count; /* so far */
    bool is_at_end;
};

static size_t estimate_size(const struct entry *entry)
{
    size_t size = FIELD_SIZE * (1 + value_get_length(entry));

    if (entry->type != TYPE_HASH)
        return size + entry_body(entry).len;
    for (size_t page = 0; page < entry_page_count(entry); page++)
        size += entry_page(entry, page).len;
    return size;
}

static struct store_item take_next_item(struct store_source *self)
{
    if (self->sorted_count < self->sorter.rows.count) {
        const struct str cells =
            row_read(&self->sorter.rows.items[self->sorted_count++].bytes)
                .cells;
        struct store_item item = {};

        memcpy(&item, cells.ptr, cells.len);
        return item;
    }

    const struct entry *entry = keyspace_walk_next(&self->walk);
    return (struct store_item){self->walk.database, entry};
}

/* The cells of a row are the key's store_item, up to `encoded`. */
static void sort_keys(struct store_source *self)
{
    constexpr size_t item_size = offsetof(struct store_item, encoded);
    struct buf rows = {};
    struct buf key = {};

    for (struct store_item item = {};
         (item.entry = keyspace_walk_next(&self->walk));) {
        const uint32_t db = htobe32(self->walk.database->number);

        item.database = self->walk.database;
        key.len = 0;
        buf_put(&key, (struct str){(const char *)&db, sizeof db});
        sort_key_put_text(&key, entry_key(item.entry));
        row_put(&rows, (struct row){
                           buf_str(&key), 0, {(const char *)&item, item_size}});
    }
    buf_release(&key);
    self->sorter.limit = INT64_MAX;
    sorter_add_rows(&self->sorter, &rows, nullptr);
    sorter_sort(&self->sorter);
}

static enum split_result split(struct record_source *base,
                               struct source_batch *base_batch, bool)
{
    struct store_source *self = (struct store_source *)base;
    struct store_batch *batch = (struct store_batch *)base_batch;

    if (self->is_at_end)
        return SPLIT_END;
    batch->items.count = 0;
    arena_reset(&batch->arena);
    while (base_batch->size < self->batch_size) {
        const struct store_item item = take_next_item(self);
        const struct entry *entry = item.entry;
        struct encoded encoded = {};

        base_batch->has_failed =
            entry && self->raw_values && !entry_has(entry, ENTRY_ENCODED) &&
            raw_value_cache_find(self->raw_values, entry, &encoded,
                                 &base_batch->error) < 0;
        self->is_at_end = !entry || base_batch->has_failed;
        if (self->is_at_end)
            break;
        if (encoded.bytes.ptr)
            encoded.bytes = arena_copy(&batch->arena, encoded.bytes);
        *VECTOR_PUSH(batch->items) =
            (struct store_item){item.database, entry, encoded};
        base_batch->size += estimate_size(entry);
    }
    self->key_count += batch->items.count;
    base_batch->progress = self->key_count;
    base_batch->clock_ms = self->walk.keyspace->clock_ms;
    return SPLIT_BATCH;
}

static int emit(const struct record_source *, struct source_batch *base,
                struct record_consumer *records, struct error *err)
{
    struct store_batch *batch = (struct store_batch *)base;

    for (size_t i = 0; i < batch->items.count; i++) {
        const struct store_item *item = &batch->items.items[i];
        struct record record;

        transfer_out(&batch->exporter, item->database, item->entry, &record);
        transfer_out_metadata(item->database, &record);
        if (item->encoded.bytes.ptr)
            record.encoded = item->encoded;
        if (consumer_push(records, &record, err) < 0)
            return -1;
    }
    return 0;
}

static void release_batch(struct source_batch *base)
{
    struct store_batch *batch = (struct store_batch *)base;

    free(batch->items.items);
    arena_release(&batch->arena);
    exporter_release(&batch->exporter);
}

int store_source_read(struct pipeline *pipeline,
                      const struct keyspace *keyspace,
                      struct raw_value_cache *raw_values, bool sorts_keys,
                      struct error *err)
{
    struct store_source source = {.base = {sizeof(struct store_batch), split,
                                           emit,
                                           .release_batch = release_batch},
                                  .raw_values = raw_values,
                                  .batch_size = pipeline->config->batch_size};
    uint64_t key_count = 0;

    for (size_t i = 0; i < keyspace->databases.count; i++)
        key_count += keyspace->databases.items[i]->key_count;
    pipeline->config->observer->begin_phase("writing", key_count, false);
    keyspace_walk_init(&source.walk, keyspace);

    if (sorts_keys)
        sort_keys(&source);

    const int rc = pipeline_run(pipeline, &source.base, err);
    sorter_release(&source.sorter);
    keyspace_walk_release(&source.walk);
    return rc == 0 && raw_values && raw_values->file
               ? source_check_unchanged(raw_values->file, err)
               : rc;
}
