#include "config.h"

#include "store/entry.h"

static size_t end_of_key(const struct entry *entry)
{
    return (size_t)(str_end(entry_key(entry)) - entry->block.data);
}

void entry_set_key(struct pool *pool, struct entry *entry, struct str key)
{
    const bool is_new = entry_is_tombstone(entry);
    const size_t head =
        key.len << 1 | (!is_new && entry_expiry_size(entry) > 0);
    char *room =
        block_splice(pool, &entry->block, 0, is_new ? 0 : end_of_key(entry),
                     varint_size(head) + key.len);

    memcpy(varint_write(room, head), key.ptr, key.len);
}

void entry_set_expiry(struct pool *pool, struct entry *entry,
                      int64_t expire_at_ms)
{
    const size_t old_size = entry_expiry_size(entry);
    const size_t size = expire_at_ms == NO_EXPIRY ? 0 : sizeof expire_at_ms;

    if (size == 0 && old_size == 0)
        return;
    memcpy(block_splice(pool, &entry->block, end_of_key(entry), old_size, size),
           &expire_at_ms, size);
    if (size != old_size)
        *entry->block.data ^= 1;
}

char *entry_splice_body(struct pool *pool, struct entry *entry, size_t offset,
                        size_t removed, size_t added)
{
    return block_splice(pool, &entry->block,
                        end_of_key(entry) + entry_expiry_size(entry) + offset,
                        removed, added);
}

char *entry_resize_body(struct pool *pool, struct entry *entry, size_t size)
{
    return entry_splice_body(pool, entry, 0, entry_body(entry).len, size);
}

void entry_set_pointer(struct pool *pool, struct entry *entry, void *pointer)
{
    memcpy(entry_resize_body(pool, entry, sizeof pointer),
           (const void *)&pointer, sizeof pointer);
    entry->flags |= ENTRY_INDIRECT;
}

struct encoded entry_get_encoded(const struct entry *entry, size_t *length)
{
    const struct str body = entry_body(entry);
    const char *pos = body.ptr + 1;

    *length = varint_read(&pos);
    return (struct encoded){str_between(pos, str_end(body)),
                            (unsigned char)*body.ptr};
}
