#include "config.h"

#include "operators/stats/stats.h"

#include <stdlib.h>

#include "base/error.h"
#include "codec/encode.h"
#include "codec/kinds.h"
#include "model/pattern.h"

/* These bound the memory. Past the first, patterns are made coarser. */
#define MOST_EXACT_GROUPS 1000
#define MOST_GROUPS 1200
#define MOST_FIELD_NAMES 50000

#define MINUTE_MS INT64_C(60000)
#define HOUR_MS (60 * MINUTE_MS)
#define DAY_MS (24 * HOUR_MS)

static void count_database(struct stats *stats, uint32_t db)
{
    if (stats->databases.count == 0 ||
        stats->databases.items[stats->database].db != db)
        stats->database = strset_add(
            &stats->db_numbers, (struct str){(const char *)&db, sizeof db});
    if (stats->database == stats->databases.count)
        *VECTOR_PUSH(stats->databases) = (struct db_tally){db, 0};
    stats->databases.items[stats->database].keys++;
}

static bool has_room_for(const struct stats *stats,
                         const struct pattern *pattern, size_t most)
{
    size_t unused = 0;

    return stats->groups.count < most ||
           strset_find(&stats->patterns, pattern_text(pattern), &unused);
}

static void choose_group(struct stats *stats, struct str key)
{
    struct pattern pattern;

    pattern_of_key(&pattern, key);
    if (stats->groups.count > 0 &&
        str_equal(stats->groups.items[stats->group].pattern,
                  pattern_text(&pattern)))
        return;

    const bool exact = has_room_for(stats, &pattern, MOST_EXACT_GROUPS);

    if (!exact)
        pattern_of_prefix(&pattern, key);
    if (!has_room_for(stats, &pattern, MOST_GROUPS))
        pattern = (struct pattern){"*", 1};
    stats->group = strset_add(&stats->patterns, pattern_text(&pattern));
    if (stats->group == stats->groups.count)
        *VECTOR_PUSH(stats->groups) = (struct key_group){
            .pattern = stats->patterns.members.items[stats->group]};
    stats->groups.items[stats->group].approximate |= !exact;
}

static struct horizon *horizon_of(struct stats *stats, int64_t expire_at_ms)
{
    struct horizon *horizon = stats->horizons;

    while (expire_at_ms - *stats->clock_ms > horizon->within_ms)
        horizon++;
    return horizon;
}

static void rank(struct ranking *ranking, const struct record *record,
                 const struct tally *key, uint64_t rank)
{
    const bool is_full = ranking->count == BIGGEST_COUNT;
    size_t at = ranking->count - is_full;

    if (is_full && rank <= ranking->items[at].rank)
        return;

    struct buf name = ranking->items[at].key;

    ranking->count = at + 1;
    for (; at > 0 && ranking->items[at - 1].rank < rank; at--)
        ranking->items[at] = ranking->items[at - 1];
    name.len = 0;
    buf_put(&name, record->key);
    ranking->items[at] = (struct big_key){record->db, name,        key->fields,
                                          key->bytes, key->memory, rank};
}

static uint64_t raised(size_t threshold, size_t step)
{
    static const uint64_t factors[RAISE_COUNT] = {2, 4, 16};
    const uint64_t most = INT64_MAX / factors[step];

    return (threshold < most ? threshold + (threshold == 0) : most) *
           factors[step];
}

static void count_excess(struct excess *excess, size_t size, size_t threshold,
                         uint64_t saved_bytes)
{
    excess->hashes++;
    for (size_t i = 0; i < RAISE_COUNT; i++) {
        if (size <= raised(threshold, i)) {
            excess->raises[i].hashes++;
            excess->raises[i].saved_bytes += saved_bytes;
        }
    }
}

/* Returns the hash's estimated memory. */
static uint64_t count_encoding(struct stats *stats, const struct record *record)
{
    const struct hash_shape *shape = &stats->shape;
    const struct hash_thresholds thresholds = *stats->thresholds;
    const bool timed = shape->has_field_ttl > 0;
    /* Once CONFIG SET gives thresholds, the input's encoding is irrelevant. */
    const bool stays_packed = record->packed &&
                              thresholds.value == DEFAULT_THRESHOLDS.value &&
                              shape->fields <= DEFAULT_THRESHOLDS.entries;
    const enum hash_encoding encoding = hash_encoding_on_load(
        shape->fields, shape->longest, timed, stays_packed, thresholds);

    if (encoding == ENCODING_HASHTABLE)
        hash_shape_add_entries(&stats->shape, record->fields,
                               record->field_count);

    const uint64_t memory = footprint_of_hash(record, shape, encoding).used;

    stats->encodings[encoding]++;
    if (encoding != ENCODING_HASHTABLE)
        return memory;

    const uint64_t packed =
        footprint_of_hash(record, shape,
                          timed ? ENCODING_LISTPACKEX : ENCODING_LISTPACK)
            .used;
    const uint64_t saved = memory > packed ? memory - packed : 0;

    if (shape->longest <= thresholds.value)
        count_excess(&stats->too_many_fields, shape->fields, thresholds.entries,
                     saved);
    else if (shape->fields <= thresholds.entries)
        count_excess(&stats->too_long_value, shape->longest, thresholds.value,
                     saved);
    else
        stats->past_both++;
    return memory;
}

static void add_tally(struct tally *sum, const struct tally *more)
{
    sum->keys += more->keys;
    sum->fields += more->fields;
    sum->bytes += more->bytes;
    sum->memory += more->memory;
    sum->untimed_keys += more->untimed_keys;
}

static void end_key(struct stats *stats, const struct record *record)
{
    struct key_group *group = &stats->groups.items[stats->group];
    struct tally key = {.keys = 1,
                        .bytes = record->key.len,
                        .untimed_keys = record->expire_at_ms == NO_EXPIRY};

    if (record->type == TYPE_HASH) {
        key.fields = stats->shape.fields;
        key.bytes += stats->shape.data_bytes;
        key.memory = count_encoding(stats, record);
        rank(&stats->most_fields, record, &key, key.fields);
        rank(&stats->most_bytes, record, &key, key.bytes);
        group->hashes++;
    } else {
        key.bytes += type_is_opaque(record->type)
                         ? record->encoded.bytes.len
                         : record->string.len + stats->member_shape.data_bytes;
        key.memory = footprint_of_other(record, &stats->member_shape).used;
    }

    struct tally ranked = key;
    ranked.fields += stats->member_shape.count;
    rank(&stats->most_memory[record->type], record, &ranked, key.memory);
    if (record->expire_at_ms != NO_EXPIRY)
        horizon_of(stats, record->expire_at_ms)->keys++;
    stats->types[record->type]++;
    count_database(stats, record->db);
    add_tally(&group->tally, &key);
    add_tally(&stats->total, &key);
}

static void measure_hash(struct hash_shape *shape, const struct record *record)
{
    hash_shape_add(shape, record->fields, record->field_count);
    if (record->encoded.bytes.ptr && record->encoded.code == CODE_HASH_LISTPACK)
        hash_shape_set_listpack(shape, encoded_packed_size(&record->encoded));
    else
        hash_shape_add_listpack(shape, record->fields, record->field_count);
}

static int put_record(struct record_consumer *consumer, struct record *record,
                      struct error *err)
{
    struct stats *stats = CONTAINER_OF(consumer, struct stats, records);

    if (record_decode(record, err) < 0)
        return -1;
    if (!record->is_continuation) {
        choose_group(stats, record->key);
        stats->shape = (struct hash_shape){0};
        stats->member_shape = (struct member_shape){};
    }
    member_shape_add(&stats->member_shape, record);
    if (record->type == TYPE_HASH) {
        measure_hash(&stats->shape, record);
        schema_add(&stats->groups.items[stats->group].schema, record->fields,
                   record->field_count, stats->total.keys + 1,
                   &stats->name_budget);
    }
    for (size_t i = 0; record->has_field_ttl && i < record->field_count; i++)
        if (record->fields[i].expire_at_ms != NO_EXPIRY)
            horizon_of(stats, record->fields[i].expire_at_ms)->fields++;
    if (!record->has_more_parts)
        end_key(stats, record);
    else if (record->type == TYPE_HASH)
        hash_shape_add_entries(&stats->shape, record->fields,
                               record->field_count);
    return 0;
}

struct stats *stats_new(const int64_t *clock_ms,
                        const struct hash_thresholds *thresholds)
{
    struct stats *stats = alloc_zeroed(1, sizeof *stats);

    *stats = (struct stats){
        .records.push_record = put_record,
        .clock_ms = clock_ms,
        .thresholds = thresholds,
        .too_many_fields.setting = "hash-max-listpack-entries",
        .too_long_value.setting = "hash-max-listpack-value",
        .horizons = {{.name = "1m", .within_ms = MINUTE_MS},
                     {.name = "1h", .within_ms = HOUR_MS},
                     {.name = "1d", .within_ms = DAY_MS},
                     {.name = "7d", .within_ms = 7 * DAY_MS},
                     {.name = "30d", .within_ms = 30 * DAY_MS},
                     {.name = "365d", .within_ms = 365 * DAY_MS},
                     {.name = "later", .within_ms = INT64_MAX}},
        .name_budget = MOST_FIELD_NAMES,
    };
    return stats;
}

void stats_free(struct stats *stats)
{
    if (!stats)
        return;
    for (size_t i = 0; i < stats->groups.count; i++)
        schema_release(&stats->groups.items[i].schema);
    for (size_t i = 0; i < BIGGEST_COUNT; i++) {
        buf_release(&stats->most_fields.items[i].key);
        buf_release(&stats->most_bytes.items[i].key);
        for (size_t type = 0; type < TYPE_COUNT; type++)
            buf_release(&stats->most_memory[type].items[i].key);
    }
    free(stats->groups.items);
    free(stats->databases.items);
    strset_release(&stats->db_numbers);
    strset_release(&stats->patterns);
    free(stats);
}

static int compare_groups(const void *left, const void *right)
{
    const struct key_group *a = left;
    const struct key_group *b = right;

    if (a->tally.memory != b->tally.memory)
        return a->tally.memory < b->tally.memory ? 1 : -1;
    return str_compare(a->pattern, b->pattern);
}

static int compare_databases(const void *left, const void *right)
{
    const struct db_tally *a = left;
    const struct db_tally *b = right;

    return a->db < b->db ? -1 : a->db > b->db;
}

void stats_finish(struct stats *stats)
{
    for (size_t i = 0; i < RAISE_COUNT; i++) {
        stats->too_many_fields.raises[i].value =
            raised(stats->thresholds->entries, i);
        stats->too_long_value.raises[i].value =
            raised(stats->thresholds->value, i);
    }
    if (stats->total.keys == 0)
        return;
    for (size_t i = 0; i < stats->groups.count; i++)
        schema_sort(&stats->groups.items[i].schema);
    qsort(stats->groups.items, stats->groups.count, sizeof *stats->groups.items,
          compare_groups);
    qsort(stats->databases.items, stats->databases.count,
          sizeof *stats->databases.items, compare_databases);
}
