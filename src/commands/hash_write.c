/* hash_write.c: the commands that change the fields of a hash. */
#include "config.h"

#include "base/number.h"
#include "commands/field_list.h"
#include "commands/handlers.h"

#include <math.h>

/* Fills a new hash in one go, unless the fields are many or one comes twice. */
static bool fill_new_hash(const struct call *call, struct hash hash)
{
    struct field fields[PAGE_FIELDS];
    const struct record record = {.expire_at_ms = NO_EXPIRY,
                                  .fields = fields,
                                  .field_count = call->argc / 2 - 1};

    if (hash_len(hash) > 0 || record.field_count > PAGE_FIELDS)
        return false;
    for (size_t i = 0; i < record.field_count; i++)
        fields[i] = (struct field){call->argv[2 * i + 2], call->argv[2 * i + 3],
                                   NO_EXPIRY};
    if (fields_find_repeat(fields, record.field_count))
        return false;
    transfer_in(hash.database, hash.entry, &record);
    return true;
}

static bool set_fields(struct call *call, size_t *added)
{
    struct hash hash;
    struct spot spot;

    if (call->argc % 2 != 0)
        return call_fail_arity(call);
    if (!call_hash(call, &hash))
        return false;
    call_create_hash(call, &hash);
    if (fill_new_hash(call, hash)) {
        *added = hash_len(hash);
        return true;
    }
    field_list_expect(hash,
                      (struct field_list){call->argv + 2, call->argc - 2});
    for (size_t i = 2; i < call->argc; i += 2) {
        *added += !hash_find(hash, call->argv[i], &spot);
        hash_put(hash, &spot, call->argv[i + 1], NO_EXPIRY);
    }
    return true;
}

void cmd_hset(struct call *call)
{
    size_t added = 0;

    if (set_fields(call, &added))
        reply_count(call->reply, added);
}

void cmd_hmset(struct call *call)
{
    size_t added = 0;

    if (set_fields(call, &added))
        call_ok(call);
}

void cmd_hsetnx(struct call *call)
{
    struct hash hash;
    struct spot spot;

    if (!call_hash(call, &hash))
        return;
    if (!hash_find(hash, call->argv[2], &spot)) {
        call_create_hash(call, &hash);
        hash_put(hash, &spot, call->argv[3], NO_EXPIRY);
    }
    reply_integer(call->reply, !spot.found);
}

void cmd_hdel(struct call *call)
{
    struct hash hash;
    struct spot spot;
    size_t removed = 0;

    if (!call_hash(call, &hash))
        return;
    for (size_t i = 2; i < call->argc; i++) {
        if (hash_find(hash, call->argv[i], &spot)) {
            hash_remove(hash, &spot);
            removed++;
        }
    }
    hash_drop_if_empty(hash);
    reply_count(call->reply, removed);
}

void cmd_hgetdel(struct call *call)
{
    struct field_list fields;
    struct hash hash;
    struct spot spot;

    if (!call_hash(call, &hash) || !field_list_parse_fixed(call, &fields))
        return;
    reply_open(call->reply, REPLY_ARRAY);
    for (size_t i = 0; i < fields.count; i++) {
        hash_find(hash, fields.words[i], &spot);
        call_reply_value(call, &spot);
        if (spot.found)
            hash_remove(hash, &spot);
    }
    reply_close(call->reply);
    hash_drop_if_empty(hash);
}

void cmd_hrename(struct call *call)
{
    const struct str old_name = call->argv[2];
    const struct str new_name = call->argv[3];
    struct hash hash;
    struct spot spot;
    struct spot replaced;

    if (!call_hash(call, &hash))
        return;
    if (hash_find(hash, old_name, &spot) && !str_equal(old_name, new_name)) {
        if (hash_find(hash, new_name, &replaced)) {
            hash_remove(hash, &replaced);
            hash_find(hash, old_name, &spot);
        }
        hash_rename(hash, &spot, new_name);
    }
    reply_integer(call->reply, spot.found);
}

void cmd_hincrby(struct call *call)
{
    char digits[NUMBER_INT_SIZE];
    int64_t increment = 0;
    int64_t value = 0;
    struct hash hash;
    struct spot spot;

    if (!call_integer(call, 3, &increment) || !call_hash(call, &hash))
        return;
    if (hash_find(hash, call->argv[2], &spot) &&
        !number_parse_int(spot.field.value, &value)) {
        call_conflict(call, "ERR hash value is not an integer");
        return;
    }
    if (!call_add(call, value, increment, &value))
        return;
    call_create_hash(call, &hash);
    hash_put(hash, &spot,
             (struct str){digits, number_format_int(value, digits)},
             spot.field.expire_at_ms);
    reply_integer(call->reply, value);
}

/* Leaves the sum as text in the session's scratch buffer. */
static bool add_float(struct call *call, struct hash *hash, struct spot *spot)
{
    long double increment = 0;
    long double value = 0;

    if (!number_parse_float(call->argv[3], &increment))
        return call_fail(call, "ERR value is not a valid float");
    if (isinf(increment))
        return call_fail(call, "ERR value is NaN or Infinity");
    if (!call_hash(call, hash))
        return false;
    if (hash_find(*hash, call->argv[2], spot) &&
        !number_parse_float(spot->field.value, &value))
        return call_conflict(call, "ERR hash value is not a float");
    if (!isfinite(value + increment))
        return call_conflict(call,
                             "ERR increment would produce NaN or Infinity");
    call->session->scratch.len = 0;
    number_put_float(&call->session->scratch, value + increment);
    return true;
}

void cmd_hincrbyfloat(struct call *call)
{
    struct hash hash = {0};
    struct spot spot = {0};

    if (!add_float(call, &hash, &spot))
        return;

    const struct str sum = buf_str(&call->session->scratch);

    call_create_hash(call, &hash);
    hash_put(hash, &spot, sum, spot.field.expire_at_ms);
    reply_string(call->reply, sum);
}
