#include "config.h"

#include "store/expiry_watch.h"

#include "store/database.h"
#include "store/pages.h"

void expiry_watch(struct database *database, const struct entry *entry)
{
    const size_t position = database_position(database, entry);

    if (!database->timers.running)
        return;
    if (entry_get_expiry(entry) != NO_EXPIRY)
        timers_add(&database->timers, entry_get_expiry(entry), position, 0);
    if (!entry_has(entry, ENTRY_TIMED_FIELDS))
        return;
    for (size_t page = 0; page < entry_page_count(entry); page++) {
        const struct str fields = entry_page(entry, page);

        for (const char *pos = fields.ptr; pos < str_end(fields);) {
            struct field field;

            page_read(&database->keyspace->commons, &pos, &field, NULL);
            if (field.expire_at_ms != NO_EXPIRY)
                timers_add(&database->timers, field.expire_at_ms, position,
                           page);
        }
    }
}
