#include "config.h"

#include "base/chunk.h"
#include "model/record_view.h"

static bool find_in_record(const struct record_view *view, struct str name,
                           struct str *value, struct value_room *)
{
    const struct record *record = view->item;

    for (size_t i = 0; i < record->field_count; i++) {
        if (chunk_equal(record->fields[i].name, name)) {
            *value = record->fields[i].value;
            return true;
        }
    }
    return false;
}

struct record_view record_get_view(const struct record *record)
{
    return (struct record_view){
        .db = record->db,
        .type = record->type,
        .key = record->key,
        .string = record->string,
        .expire_at_ms = record->expire_at_ms,
        .field_count = record_get_length(record),
        .find = find_in_record,
        .item = record,
    };
}
