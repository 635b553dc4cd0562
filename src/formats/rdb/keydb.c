#include "config.h"

#include "formats/rdb/keydb.h"

#include "base/number.h"
#include "base/strset.h"
#include "formats/rdb/rdb.h"

/* Returns 1 after consuming the aux field `name`, 0 if something else is next,
 * or -1. */
static int accept_aux(struct cursor *cursor, struct arena *arena,
                      struct str name, struct str *value)
{
    const char *start = cursor->pos;
    unsigned opcode = 0;
    struct str found = STR("");

    if (cursor_byte(cursor, &opcode) < 0 ||
        (opcode == OPCODE_AUX && cursor_string(cursor, arena, &found) < 0))
        return -1;
    if (str_equal(found, name))
        return cursor_string(cursor, arena, value) < 0 ? -1 : 1;
    cursor->pos = start;
    return 0;
}

static int index_fields(struct record *record, struct strset *names,
                        struct error *err)
{
    if (record->type != TYPE_HASH)
        return error_malformed(err,
                               "%s has KeyDB's member TTLs, which only the "
                               "fields of a hash can keep",
                               key_describe(record->db, record->key).text);
    if (record_decode(record, err) < 0)
        return -1;
    FOR_EACH_ELEMENT (field, record)
        strset_add(names, field->name);
    return 0;
}

int keydb_read_field_ttls(struct cursor *cursor, struct decoder *decoder,
                          struct record *record)
{
    struct strset names = {};
    struct str name = STR("");
    struct str time = STR("");
    int rc = 0;

    while ((rc = accept_aux(cursor, &decoder->arena, STR(KEYDB_FIELD_AUX),
                            &name)) > 0) {
        int64_t time_ms = 0;
        size_t index = 0;

        rc = accept_aux(cursor, &decoder->arena, STR("keydb-subexpire-when"),
                        &time);
        if (rc == 0 || (rc > 0 && !number_parse_int(time, &time_ms)))
            rc = error_malformed(cursor->err,
                                 "expected the time of a KeyDB field TTL");
        if (rc > 0 && names.members.count == 0)
            rc = index_fields(record, &names, cursor->err);
        if (rc < 0)
            break;
        /* KeyDB keeps the TTL of a field that has been deleted. */
        if (strset_find(&names, name, &index))
            decoder->fields.items[index].expire_at_ms =
                expiry_from_time(time_ms);
    }
    if (rc == 0 && names.members.count > 0)
        record_set_fields(record, record->fields, record->field_count);
    strset_release(&names);
    return rc;
}
