#include "config.h"

#include "store/expiry.h"

#include "store/expiry_watch.h"
#include "store/hash.h"
#include "store/pages.h"

/* So many stale timers are always allowed before they are all made anew. */
#define TOLERATED_TIMERS 65536

void expiry_set_or_remove(struct database *database, struct entry *entry,
                          int64_t time_ms)
{
    if (expiry_is_past(database->keyspace, time_ms)) {
        database->keyspace->expired_on_write.keys++;
        database_remove(database, entry);
    } else {
        database_set_expiry(database, entry, expiry_from_time(time_ms));
    }
}

static void start_timers(struct database *database)
{
    struct timers *timers = &database->timers;

    timers->running = true;
    timers->stop_at = SIZE_MAX;
    for (size_t i = 0; i < database->entries.count; i++)
        if (!entry_is_tombstone(&database->entries.items[i]))
            expiry_watch(database, &database->entries.items[i]);
    timers->stop_at =
        2 * timers->heap.count + database->entries.count + TOLERATED_TIMERS;
}

/* A place in a page that lasts through changes to the field that is there. */
struct page_place {
    struct block *block;
    size_t offset;
    size_t size; /* of that field */
};

static struct page_place start_of_page(struct entry *entry, size_t page)
{
    struct block *block = entry_page_block(entry, page);

    return (struct page_place){
        block, block_size(block) - entry_page(entry, page).len, 0};
}

/* Reads the field at the place, but not its value. False at the page's end. */
static bool read_at(const struct keyspace *keyspace, struct page_place *place,
                    struct field *field)
{
    const char *start = place->block->data + place->offset;
    const char *end = start;

    if (place->offset == block_size(place->block))
        return false;
    page_read(&keyspace->commons, &end, field, NULL);
    place->size = (size_t)(end - start);
    return true;
}

/* Removes the expired fields of one page, and counts them. */
static size_t sweep_page(struct hash hash, size_t page)
{
    struct keyspace *keyspace = hash.database->keyspace;
    struct page_place place = start_of_page(hash.entry, page);
    struct field field;
    size_t swept = 0;

    while (read_at(keyspace, &place, &field)) {
        if (!expiry_has_passed(field.expire_at_ms, keyspace->clock_ms)) {
            place.offset += place.size;
            continue;
        }
        database_touch(hash.database, hash.entry);
        pages_remove(keyspace, hash.entry, page, field.name, place.offset,
                     place.size);
        swept++;
    }
    return swept;
}

static void look_into(struct database *database, struct timer timer,
                      struct expired *expired)
{
    struct entry *entry = &database->entries.items[timer.position];
    const struct hash hash = {database, entry};

    if (entry_is_tombstone(entry))
        return;

    bool gone = expiry_has_passed(entry_get_expiry(entry),
                                  database->keyspace->clock_ms);

    if (!gone && entry_has(entry, ENTRY_TIMED_FIELDS) &&
        timer.page < entry_page_count(entry)) {
        expired->fields += sweep_page(hash, timer.page);
        gone = hash_len(hash) == 0;
        if (pages_close_gaps(database->keyspace, entry))
            expiry_watch(database, entry);
    }
    if (gone) {
        database_remove(database, entry);
        expired->keys++;
    }
}

struct expired expiry_advance(struct keyspace *keyspace, int64_t clock_ms)
{
    struct expired expired = {0};
    struct timer timer;

    keyspace->clock_ms = clock_ms;
    for (size_t i = 0;
         !keyspace->suspends_expiry && i < keyspace->databases.count; i++) {
        struct database *database = keyspace->databases.items[i];

        while (database->key_count > 0) {
            if (!database->timers.running)
                start_timers(database);
            if (!timers_take_due(&database->timers, clock_ms, &timer))
                break;
            look_into(database, timer, &expired);
        }
    }
    return expired;
}

static int64_t shifted(int64_t expire_at_ms, int64_t delta_ms)
{
    int64_t sum = 0;

    if (__builtin_add_overflow(expire_at_ms, delta_ms, &sum))
        return INT64_MAX;
    return expiry_from_time(sum);
}

static void shift_fields(struct hash hash, int64_t delta_ms)
{
    struct keyspace *keyspace = hash.database->keyspace;
    struct field field;

    for (size_t page = 0; page < entry_page_count(hash.entry); page++) {
        for (struct page_place place = start_of_page(hash.entry, page);
             read_at(keyspace, &place, &field); place.offset += place.size) {
            if (field.expire_at_ms == NO_EXPIRY)
                continue;
            database_touch(hash.database, hash.entry);
            page_set_expiry(&keyspace->commons, place.block, place.offset,
                            shifted(field.expire_at_ms, delta_ms));
            /* A lent field has grown. */
            read_at(keyspace, &place, &field);
        }
    }
}

void expiry_shift(struct keyspace *keyspace, int64_t clock_ms)
{
    const int64_t delta_ms = clock_ms - keyspace->clock_ms;

    keyspace->clock_ms = clock_ms;
    for (size_t i = 0; delta_ms != 0 && i < keyspace->databases.count; i++) {
        struct database *database = keyspace->databases.items[i];

        timers_stop(&database->timers);
        for (size_t j = 0; j < database->entries.count; j++) {
            struct entry *entry = &database->entries.items[j];

            if (entry_is_tombstone(entry))
                continue;
            if (entry_get_expiry(entry) != NO_EXPIRY)
                database_set_expiry(database, entry,
                                    shifted(entry_get_expiry(entry), delta_ms));
            if (entry_has(entry, ENTRY_TIMED_FIELDS))
                shift_fields((struct hash){database, entry}, delta_ms);
        }
    }
}
