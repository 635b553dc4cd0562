#include "config.h"

#include "model/record.h"

#include "base/alloc.h"
#include "base/chunk.h"
#include "base/index.h"
#include "base/quote.h"
#include "base/random.h"

#include <inttypes.h>
#include <stdio.h>

/* Up to this many names are compared with each other, not hashed. */
#define FEW_FIELDS 32

const char *type_name(enum value_type type)
{
    static const char *const names[TYPE_COUNT] = {
        "hash", "string", "list", "set", "zset", "stream", "array", "module",
    };

    return names[type];
}

const char *hash_encoding_name(enum hash_encoding encoding)
{
    static const char *const names[] = {"listpack", "listpackex", "hashtable"};

    return names[encoding];
}

int64_t record_find_passed_expiry(const struct record *record, int64_t time_ms)
{
    if (expiry_has_passed(record->expire_at_ms, time_ms))
        return record->expire_at_ms;
    for (size_t i = 0; record->has_field_ttl && i < record->field_count; i++)
        if (expiry_has_passed(record->fields[i].expire_at_ms, time_ms))
            return record->fields[i].expire_at_ms;
    return NO_EXPIRY;
}

void record_set_fields(struct record *record, const struct field *fields,
                       size_t count)
{
    record->fields = fields;
    record->field_count = count;
    record->encoded = (struct encoded){};
    record->decoder = nullptr;
    record->has_field_ttl = true;
    record_update_field_ttl_flag(record);
}

int record_check_known(const struct record *record, struct error *err)
{
    if (!record->is_unknown)
        return 0;
    return error_refused(
        err,
        "the value of %s is unknown: the log writes to it with a %s command "
        "that hashtool does not run; leave the key out with --lossy or -x",
        key_describe(record->db, record->key).text, type_name(record->type));
}

bool record_expire(struct record *record, int64_t clock_ms,
                   struct fields *storage, struct expired *expired)
{
    if (expiry_has_passed(record->expire_at_ms, clock_ms)) {
        expired->keys += !record->is_continuation;
        return false;
    }
    if (record_find_passed_expiry(record, clock_ms) == NO_EXPIRY)
        return true;
    storage->count = 0;
    FOR_EACH_ELEMENT (field, record)
        if (!expiry_has_passed(field->expire_at_ms, clock_ms))
            *VECTOR_PUSH(*storage) = *field;
    expired->fields += record->field_count - storage->count;
    record_set_fields(record, storage->items, storage->count);
    if (record->field_count > 0 || record_is_part(record))
        return true;
    expired->keys++;
    return false;
}

/* Two of 64 bits, which between them tell most names in one hash apart. */
static inline uint64_t sketch(struct str name)
{
    if (name.len == 0)
        return 1;
    return UINT64_C(1) << ((size_t)name.ptr[0] + name.len * 8) % 64 |
           UINT64_C(1) << ((size_t)name.ptr[name.len - 1] * 2 + name.len) % 64;
}

static const struct field *find_repeat_among_few(const struct field *fields,
                                                 size_t count)
{
    uint64_t seen = 0;

    for (const struct field *field = fields; field < fields + count; field++) {
        const uint64_t bits = sketch(field->name);

        for (const struct field *other = fields;
             (seen & bits) == bits && other < field; other++)
            if (chunk_equal(other->name, field->name))
                return field;
        seen |= bits;
    }
    return NULL;
}

const struct field *fields_find_repeat(const struct field *fields, size_t count)
{
    if (count <= FEW_FIELDS)
        return count > 1 ? find_repeat_among_few(fields, count) : NULL;

    const uint64_t seed = random_table_seed();
    const struct field *repeat = NULL;
    struct index seen = {0};

    index_reserve(&seen, count);
    for (size_t i = 0; i < count && !repeat; i++) {
        const uint32_t hash = (uint32_t)str_hash(fields[i].name, seed);
        struct index_search search = index_search(hash);

        for (size_t other = 0; index_next(&seen, &search, &other);)
            if (str_equal(fields[other].name, fields[i].name))
                repeat = &fields[i];
        index_add(&seen, hash, i);
    }
    index_release(&seen);
    return repeat;
}

int record_check_distinct(const struct record *record, struct error *err)
{
    const struct field *repeat =
        !type_has_named_elements(record->type)
            ? nullptr
            : fields_find_repeat(record->fields, record->field_count);

    return repeat
               ? error_malformed(err, "%s %s occurs twice",
                                 record->type == TYPE_HASH ? "field" : "member",
                                 quote(repeat->name).text)
               : 0;
}

struct key_text key_describe(uint32_t db, struct str key)
{
    struct key_text described;

    if (db == 0)
        snprintf(described.text, sizeof described.text, "key %s",
                 quote(key).text);
    else
        snprintf(described.text, sizeof described.text,
                 "key %s in database %" PRIu32, quote(key).text, db);
    return described;
}

int key_locate_error(struct error *err, const char *title, uint32_t db,
                     struct str key)
{
    error_context(err, "%s failed on %s", title, key_describe(db, key).text);
    err->placed = true;
    return -1;
}
