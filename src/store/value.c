#include "config.h"

#include "store/value.h"

#include "store/pages.h"
#include "store/stream.h"

size_t value_get_length(const struct entry *entry)
{
    size_t length = entry->field_count;

    if (entry_has(entry, ENTRY_ENCODED))
        entry_get_encoded(entry, &length);
    if (!entry_has(entry, ENTRY_INDIRECT))
        return length;
    if (entry->type == TYPE_HASH)
        return entry_field_count(entry);
    if (entry->type == TYPE_STREAM)
        return sequence_get_count(
            &((const struct stored_stream *)entry_get_pointer(entry))->entries);
    return sequence_get_count(&(struct sequence){entry_get_pointer(entry)});
}

void value_release(struct pool *pool, struct entry *entry)
{
    if (!entry_has(entry, ENTRY_INDIRECT))
        return;
    if (entry->type == TYPE_HASH)
        pages_free(pool, entry_get_pointer(entry));
    else if (entry->type == TYPE_STREAM)
        stored_stream_free(entry_get_pointer(entry));
    else
        leaf_tree_free(entry_get_pointer(entry));
}
