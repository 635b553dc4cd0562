#include "config.h"

#include "engine/raw_value_cache.h"

#include <stdlib.h>

#include "base/buf.h"
#include "base/str.h"
#include "base/varint.h"
#include "io/spool.h"

void raw_value_cache_release(struct raw_value_cache *raw_values)
{
    source_free(raw_values->spooled);
    sink_free(raw_values->spool);
    buf_release(&raw_values->list);
}

static void append(struct raw_value_cache *raw_values,
                   struct raw_value raw_value)
{
    const struct raw_value last = raw_values->last_kept;
    char *out = buf_reserve(&raw_values->list, (size_t)4 * VARINT_ROOM);

    out = varint_write(out, raw_value.serial - last.serial);
    out = varint_write(out, raw_value.offset - last.offset - last.size);
    out = varint_write(out, raw_value.size);
    buf_commit(&raw_values->list, varint_write(out, raw_value.code));
    raw_values->last_kept = raw_value;
}

static const struct raw_value *find(struct raw_value_cache *raw_values,
                                    const struct entry *entry)
{
    struct raw_value *raw_value = &raw_values->last_read;
    const char *pos = raw_values->list.data + raw_values->list_read;

    while (raw_value->serial <= entry->serial) {
        raw_value->serial += varint_read(&pos);
        raw_value->offset += raw_value->size + varint_read(&pos);
        raw_value->size = varint_read(&pos);
        raw_value->code = (unsigned)varint_read(&pos);
    }
    raw_values->list_read = (size_t)(pos - raw_values->list.data);
    return raw_value;
}

int raw_value_cache_keep(struct raw_value_cache *raw_values,
                         struct entry *entry, const struct record *record,
                         struct error *err)
{
    const struct str bytes = record->encoded.bytes;
    struct raw_value raw_value = {entry->serial + UINT64_C(1),
                                  record->encoded_offset, bytes.len,
                                  record->encoded.code};

    /*
     * The store itself holds the bytes of opaque values. An
     * entry that is no newer than the last has been changed by a merge.
     */
    if (!bytes.ptr || type_is_opaque(record->type) ||
        raw_value.serial <= raw_values->last_kept.serial)
        return 0;
    if (!raw_values->file) {
        if (!raw_values->spool)
            raw_values->spool = spool_new();
        raw_value.offset = spool_size(raw_values->spool);
        buf_put(&raw_values->spool->buf, bytes);
        if (sink_pass(raw_values->spool, err) < 0)
            return -1;
    }
    append(raw_values, raw_value);
    entry->flags |= ENTRY_PRISTINE;
    return 0;
}

int raw_value_cache_find(struct raw_value_cache *raw_values,
                         const struct entry *entry, struct encoded *encoded,
                         struct error *err)
{
    if (!entry_has(entry, ENTRY_PRISTINE))
        return 0;
    if (!raw_values->file && !raw_values->spooled)
        raw_values->spooled = spool_read(raw_values->spool, err);

    const struct raw_value *raw_value = find(raw_values, entry);
    struct source *source =
        raw_values->file ? raw_values->file : raw_values->spooled;

    if (!source || source_seek(source, raw_value->offset, err) < 0)
        return -1;

    const int got = source_need(source, raw_value->size, err);

    if (got == 0)
        return error_set(err, ERROR_SYSTEM,
                         "%s: the file changed while it was being read",
                         source->name);
    *encoded =
        (struct encoded){{source->pos, raw_value->size}, raw_value->code};
    return got < 0 ? -1 : 0;
}
