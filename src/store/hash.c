#include "config.h"

#include "store/hash.h"

#include "store/expiry_watch.h"
#include "store/pages.h"
#include "store/value.h"

size_t hash_len(struct hash hash)
{
    return hash.entry ? entry_field_count(hash.entry) : 0;
}

/* Returns where the field starts among `fields`, or NULL. */
static inline const char *find_among(const struct page_commons *commons,
                                     struct str fields, struct str name)
{
    for (const char *pos = fields.ptr; pos < str_end(fields);) {
        const char *start = pos;
        struct field field;

        page_read(commons, &pos, &field, NULL);
        if (chunk_equal(field.name, name))
            return start;
    }
    return NULL;
}

static const char *find_field(const struct keyspace *keyspace,
                              const struct entry *entry, struct str name,
                              size_t *page)
{
    if (!entry_has(entry, ENTRY_INDIRECT))
        return find_among(&keyspace->commons, entry_body(entry), name);

    const struct pages *pages = entry_pages(entry);
    struct index_search search = index_search(keyspace_hash(keyspace, name));
    const char *start = NULL;

    while (!start && index_next(&pages->index, &search, page))
        start = find_among(&keyspace->commons,
                           block_bytes(&pages->list.items[*page].block), name);
    return start;
}

bool hash_find(struct hash hash, struct str name, struct spot *spot)
{
    const struct keyspace *keyspace = hash.database->keyspace;

    spot->page = 0;

    const char *start =
        hash.entry ? find_field(keyspace, hash.entry, name, &spot->page) : NULL;
    const char *end = start;

    spot->found = start != NULL;
    if (!start) {
        spot->field = (struct field){name, {0}, NO_EXPIRY};
        return false;
    }
    page_read(&keyspace->commons, &end, &spot->field, spot->room.bytes);
    spot->offset =
        (size_t)(start - entry_page_block(hash.entry, spot->page)->data);
    spot->size = (size_t)(end - start);
    return true;
}

void hash_raise_encoding(struct hash hash, enum hash_encoding encoding)
{
    if (encoding > hash.entry->encoding)
        hash.entry->encoding = (uint8_t)encoding;
}

/* Redis looks at the thresholds whenever a field is set, new or not. */
static void note_size(struct hash hash, struct str name, struct str value)
{
    const struct hash_thresholds thresholds =
        hash.database->keyspace->thresholds;

    if (name.len > thresholds.value || value.len > thresholds.value ||
        hash_len(hash) > thresholds.entries)
        hash_raise_encoding(hash, ENCODING_HASHTABLE);
}

static void note_expiry(struct hash hash, size_t page, int64_t expire_at_ms)
{
    if (expire_at_ms == NO_EXPIRY)
        return;
    hash.entry->flags |= ENTRY_TIMED_FIELDS;
    hash_raise_encoding(hash, ENCODING_LISTPACKEX);
    timers_add(&hash.database->timers, expire_at_ms,
               database_position(hash.database, hash.entry), page);
}

void hash_append(struct hash hash, const struct field *field)
{
    struct keyspace *keyspace = hash.database->keyspace;

    database_touch(hash.database, hash.entry);
    note_expiry(hash, pages_append(keyspace, hash.entry, field),
                field->expire_at_ms);
    note_size(hash, field->name, field->value);
}

void hash_put(struct hash hash, const struct spot *spot, struct str value,
              int64_t expire_at_ms)
{
    if (!spot->found) {
        hash_append(hash,
                    &(struct field){spot->field.name, value, expire_at_ms});
        return;
    }
    note_size(hash, spot->field.name, value);
    database_touch(hash.database, hash.entry);
    page_set_value(&hash.database->keyspace->commons,
                   entry_page_block(hash.entry, spot->page), spot->offset,
                   value);
    hash_set_expiry(hash, spot, expire_at_ms);
}

void hash_set_expiry(struct hash hash, const struct spot *spot,
                     int64_t expire_at_ms)
{
    if (expire_at_ms == spot->field.expire_at_ms)
        return;
    database_touch(hash.database, hash.entry);
    page_set_expiry(&hash.database->keyspace->commons,
                    entry_page_block(hash.entry, spot->page), spot->offset,
                    expire_at_ms);
    note_expiry(hash, spot->page, expire_at_ms);
}

void hash_rename(struct hash hash, const struct spot *spot, struct str name)
{
    struct keyspace *keyspace = hash.database->keyspace;

    if (entry_has(hash.entry, ENTRY_INDIRECT)) {
        struct index *index = &entry_pages(hash.entry)->index;

        index_remove(index, keyspace_hash(keyspace, spot->field.name),
                     spot->page);
        index_add(index, keyspace_hash(keyspace, name), spot->page);
    }
    database_touch(hash.database, hash.entry);
    page_set_name(&keyspace->commons, entry_page_block(hash.entry, spot->page),
                  spot->offset, name);
    note_size(hash, name, STR(""));
}

void hash_remove(struct hash hash, const struct spot *spot)
{
    struct keyspace *keyspace = hash.database->keyspace;

    database_touch(hash.database, hash.entry);
    pages_remove(keyspace, hash.entry, spot->page, spot->field.name,
                 spot->offset, spot->size);
    if (pages_close_gaps(keyspace, hash.entry))
        expiry_watch(hash.database, hash.entry);
}

void hash_drop_if_empty(struct hash hash)
{
    if (hash.entry && hash_len(hash) == 0)
        database_remove(hash.database, hash.entry);
}

struct field hash_random(struct hash hash, struct random *random,
                         struct value_room *room)
{
    const struct page_commons *commons = &hash.database->keyspace->commons;
    const char *pos = entry_body(hash.entry).ptr;
    struct field field;
    size_t place = 0;

    if (entry_has(hash.entry, ENTRY_INDIRECT)) {
        const struct pages *pages = entry_pages(hash.entry);
        const struct page *page = NULL;

        /* Draws among all the places in all pages until one is taken. */
        do {
            place = random_below(random, pages->list.count * PAGE_FIELDS);
            page = &pages->list.items[place / PAGE_FIELDS];
            place %= PAGE_FIELDS;
        } while (place >= page->field_count);
        pos = page->block.data;
    } else {
        place = random_below(random, hash.entry->field_count);
    }
    for (; place > 0; place--)
        page_read(commons, &pos, &field, NULL);
    page_read(commons, &pos, &field, room->bytes);
    return field;
}

static bool find_in_entry(const struct record_view *view, struct str name,
                          struct str *value, struct value_room *room)
{
    const struct keyspace *keyspace = view->holder;
    size_t page = 0;
    const char *pos = find_field(keyspace, view->item, name, &page);
    struct field field;

    if (!pos)
        return false;
    page_read(&keyspace->commons, &pos, &field, room->bytes);
    *value = field.value;
    return true;
}

struct record_view entry_get_view(const struct database *database,
                                  const struct entry *entry)
{
    return (struct record_view){
        .db = database->number,
        .key = entry_key(entry),
        .string = entry_body(entry),
        .type = entry->type,
        .expire_at_ms = entry_get_expiry(entry),
        .field_count = value_get_length(entry),
        .find = find_in_entry,
        .holder = database->keyspace,
        .item = entry,
    };
}

struct hash_walk hash_walk(struct hash hash, uint64_t cursor)
{
    struct hash_walk walk = {.commons = &hash.database->keyspace->commons,
                             .entry = hash.entry};

    if (!hash.entry || !entry_has(hash.entry, ENTRY_INDIRECT))
        return walk;

    const struct pages *pages = entry_pages(hash.entry);

    for (size_t high = pages->list.count; walk.next_page < high;) {
        const size_t middle = walk.next_page + (high - walk.next_page) / 2;

        if (pages->list.items[middle].serial < cursor)
            walk.next_page = middle + 1;
        else
            high = middle;
    }
    return walk;
}

bool hash_walk_turn_page(struct hash_walk *walk)
{
    while (walk->entry && walk->next_page < entry_page_count(walk->entry)) {
        if (entry_has(walk->entry, ENTRY_INDIRECT))
            walk->next_page =
                pages_skip_empty(entry_pages(walk->entry), walk->next_page);

        const struct str page = entry_page(walk->entry, walk->next_page++);

        walk->pos = page.ptr;
        walk->end = str_end(page);
        if (page.len > 0)
            return true;
    }
    return false;
}

bool hash_walk_cursor(const struct hash_walk *walk, uint64_t *cursor)
{
    if (walk->pos != walk->end)
        return false;
    *cursor = walk->next_page < entry_page_count(walk->entry)
                  ? entry_pages(walk->entry)->list.items[walk->next_page].serial
                  : 0;
    return true;
}
