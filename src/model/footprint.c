#include "config.h"

#include "model/footprint.h"

#include "base/number.h"

/* Sizes of Redis 8.8's structures, as MEMORY USAGE reveals them. */
enum {
    POINTER = 8,
    OBJECT_HEADER = 17,
    KEY_EXPIRY = 8,
    LONGEST_EMBEDDED_PAIR = 41,
    LISTPACK_FRAME = 7,
    TIMED_LISTPACK_HEADER = 24,
    LISTPACK_EXPIRY = 10,
    LISTPACK_NO_EXPIRY = 2,
    TABLE_HEADER = 56,
    FEWEST_BUCKETS = 4,
    REPORTED_LINK = 24,
    CHAIN_LINK = 16,
    FIELD_EXPIRY = 16,
    LARGEST_JOINED_ENTRY = 128,
    INTSET_HEADER = 8,
    QUICKLIST_HEADER = 48,
    QUICKLIST_NODE = 40,
    SKIPLIST_HEADER = 600,
    SKIPLIST_NODE = 32,
    SKIPLIST_UPPER_LEVELS = 5,
    STREAM_HEADER = 200,
    STREAM_NODE = 76,
    STREAM_ENTRY = 9,
    STREAM_GROUP = 232,
    STREAM_CONSUMER = 128,
    STREAM_PENDING = 200,
    /* Averages: buckets and links at the loads that tables run at. */
    KEY_TABLE_SHARE = 15,
    EXPIRY_INDEX_SHARE = 6,
};

/* jemalloc's size classes: steps of 8 to 64, then four to each doubling. */
static uint64_t allocation(uint64_t size)
{
    const uint64_t step =
        size <= 64 ? 8 : UINT64_C(1) << (61 - __builtin_clzll(size - 1));

    return (size + step - 1) & ~(step - 1);
}

/* A string with its header and NUL. The shortest header has no room to grow. */
static uint64_t string_size(size_t len, bool shortest_header)
{
    if (len < 32 && shortest_header)
        return len + 2;
    if (len < 253)
        return len + 4;
    return len + (len < 65531 ? 6 : 10);
}

ALWAYS_INLINE uint64_t listpack_entry_size(struct str text, bool is_name)
{
    int64_t value = 0;

    if (!number_parse_field_int(text, is_name, &value)) {
        if (text.len < 64)
            return text.len + 2;
        return text.len + (text.len < 126 ? 3 : 4);
    }
    if (value >= 0 && value < 128)
        return 2;

    const int bits = 64 - __builtin_clrsbll(value);

    if (bits <= 13)
        return 3;
    return bits <= 32 ? (uint64_t)(bits + 7) / 8 + 2 : 10;
}

static inline void add_table_entry(struct footprint *entries,
                                   const struct field *field)
{
    const bool timed = field->expire_at_ms != NO_EXPIRY;
    const uint64_t expiry = timed ? FIELD_EXPIRY : 0;
    uint64_t entry = expiry + string_size(field->name.len, !timed) +
                     string_size(field->value.len, false);
    uint64_t apart = 0;

    if (entry > LARGEST_JOINED_ENTRY) {
        entry = expiry + POINTER + string_size(field->name.len, false);
        apart = allocation(string_size(field->value.len, true));
    }
    entries->reported += REPORTED_LINK + entry + apart;
    entries->used += allocation(entry) + apart;
}

void hash_shape_add(struct hash_shape *shape, const struct field *fields,
                    size_t count)
{
    struct hash_shape sum = *shape;

    for (const struct field *field = fields; field < fields + count; field++) {
        if (field->name.len > sum.longest)
            sum.longest = field->name.len;
        if (field->value.len > sum.longest)
            sum.longest = field->value.len;
        sum.has_field_ttl += field->expire_at_ms != NO_EXPIRY;
        sum.data_bytes += field->name.len + field->value.len;
    }
    sum.fields += count;
    *shape = sum;
}

void hash_shape_add_listpack(struct hash_shape *shape,
                             const struct field *fields, size_t count)
{
    for (size_t i = 0; i < count; i++)
        shape->listpack_bytes += listpack_entry_size(fields[i].name, true) +
                                 listpack_entry_size(fields[i].value, false);
}

void hash_shape_set_listpack(struct hash_shape *shape, size_t size)
{
    shape->listpack_bytes = size - LISTPACK_FRAME;
}

void hash_shape_add_entries(struct hash_shape *shape,
                            const struct field *fields, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_table_entry(&shape->table_entries, &fields[i]);
}

enum hash_encoding hash_encoding_on_load(size_t fields, size_t longest,
                                         bool timed, bool packed,
                                         struct hash_thresholds thresholds)
{
    if (fields > thresholds.entries || (longest > thresholds.value && !packed))
        return ENCODING_HASHTABLE;
    return timed ? ENCODING_LISTPACKEX : ENCODING_LISTPACK;
}

/* The object that holds the key, and `embedded` bytes of its value. */
static struct footprint of_key(const struct record *record, uint64_t embedded)
{
    const uint64_t timed = record->expire_at_ms != NO_EXPIRY;
    const uint64_t object =
        allocation(OBJECT_HEADER + timed * KEY_EXPIRY +
                   string_size(record->key.len, true) + embedded);

    return (struct footprint){object, object + KEY_TABLE_SHARE * (1 + timed)};
}

static void add_table(struct footprint *sum, const struct hash_shape *shape)
{
    uint64_t buckets = FEWEST_BUCKETS;

    while (buckets < shape->fields)
        buckets *= 2;

    /* Only a field that collides needs a link: about 1 - (1 - e^-x) / x. */
    const double load = (double)shape->fields / (double)buckets;
    const double colliding =
        load / 2 - load * load / 6 + load * load * load / 24;
    const uint64_t frame = TABLE_HEADER + buckets * POINTER;

    sum->reported += frame + shape->table_entries.reported;
    sum->used += frame + shape->table_entries.used +
                 (uint64_t)(colliding * (double)shape->fields) * CHAIN_LINK +
                 shape->has_field_ttl * EXPIRY_INDEX_SHARE;
}

struct footprint footprint_of_hash(const struct record *record,
                                   const struct hash_shape *shape,
                                   enum hash_encoding encoding)
{
    struct footprint sum = of_key(record, 0);
    uint64_t listpack = LISTPACK_FRAME + shape->listpack_bytes;

    if (encoding == ENCODING_HASHTABLE) {
        add_table(&sum, shape);
        return sum;
    }
    if (encoding == ENCODING_LISTPACKEX) {
        listpack += shape->has_field_ttl * LISTPACK_EXPIRY +
                    (shape->fields - shape->has_field_ttl) * LISTPACK_NO_EXPIRY;
        sum.reported += TIMED_LISTPACK_HEADER;
        sum.used += TIMED_LISTPACK_HEADER + EXPIRY_INDEX_SHARE;
    }
    sum.reported += listpack;
    sum.used += allocation(listpack);
    return sum;
}

bool string_is_embedded(struct str key, struct str value)
{
    return key.len + value.len <= LONGEST_EMBEDDED_PAIR;
}

static void add_stream_entries(struct member_shape *shape,
                               const struct record *record)
{
    const struct field *field = record->fields;

    for (size_t i = 0; i < record->stream->entries.count; i++) {
        const size_t count = record->stream->entries.items[i].field_count;
        /* An entry leaves out its names if the first of its node has the same.
         */
        const bool has_names =
            i == 0 || count != record->stream->entries.items->field_count ||
            !str_equal(field->name, record->fields->name);

        shape->packed_bytes += STREAM_ENTRY;
        if (record->stream->entries.items[i].id.sequence > UINT32_MAX)
            shape->packed_bytes += sizeof(uint64_t);
        for (const struct field *end = field + count; field < end; field++)
            shape->packed_bytes += listpack_entry_size(field->value, false) +
                                   (has_names ? field->name.len + 2 : 0);
    }
}

static void add_member(struct member_shape *shape, enum value_type type,
                       const struct field *member)
{
    const uint64_t size = string_size(member->name.len, true);
    int64_t integer = 0;

    shape->longest =
        member->name.len > shape->longest ? member->name.len : shape->longest;
    shape->packed_bytes +=
        listpack_entry_size(member->name, false) +
        (type == TYPE_ZSET ? listpack_entry_size(member->value, false) : 0);
    if (type == TYPE_ZSET) {
        shape->table_entries.reported += REPORTED_LINK + SKIPLIST_UPPER_LEVELS +
                                         allocation(SKIPLIST_NODE + size);
        shape->table_entries.used +=
            SKIPLIST_UPPER_LEVELS + allocation(SKIPLIST_NODE + size);
    } else if (type == TYPE_SET) {
        shape->table_entries.reported +=
            REPORTED_LINK + (member->name.len < 32 ? size : allocation(size));
        shape->table_entries.used += allocation(size);
        if (shape->integer_count <= MAX_INTSET_COUNT &&
            number_parse_int(member->name, &integer)) {
            shape->integer_count++;
            shape->integer_width |=
                integer == (int16_t)integer
                    ? 2
                    : 4 + 4 * (size_t)(integer != (int32_t)integer);
        }
    }
}

void member_shape_add(struct member_shape *shape, const struct record *record)
{
    if (!type_is_collection(record->type))
        return;
    shape->count += record_get_length(record);
    FOR_EACH_ELEMENT (element, record) {
        shape->data_bytes += element->name.len + element->value.len;
        if (!record->stream)
            add_member(shape, record->type, element);
    }
    if (record->stream)
        add_stream_entries(shape, record);
}

enum member_encoding member_shape_get_encoding(const struct member_shape *shape,
                                               enum value_type type)
{
    if (type == TYPE_LIST)
        return LISTPACK_FRAME + shape->packed_bytes <= LIST_NODE_SIZE
                   ? MEMBERS_LISTPACK
                   : MEMBERS_TABLE;
    if (shape->integer_count == shape->count &&
        shape->count <= MAX_INTSET_COUNT)
        return MEMBERS_INTSET;
    return shape->count <= MAX_PACKED_MEMBER_COUNT &&
                   shape->longest <= MAX_PACKED_MEMBER_SIZE
               ? MEMBERS_LISTPACK
               : MEMBERS_TABLE;
}

/* Packed bytes that are divided among nodes, each with a header. */
static void add_nodes(struct footprint *sum, uint64_t packed_bytes,
                      uint64_t node_count, uint64_t header_size)
{
    sum->reported += packed_bytes + node_count * header_size;
    sum->used +=
        node_count > 0
            ? node_count * (allocation(packed_bytes / node_count) + header_size)
            : 0;
}

static void add_stream(struct footprint *sum, const struct stream *stream,
                       const struct member_shape *shape)
{
    const uint64_t by_count =
        (shape->count + STREAM_NODE_ENTRY_COUNT - 1) / STREAM_NODE_ENTRY_COUNT;
    const uint64_t by_size =
        shape->packed_bytes / STREAM_NODE_SIZE < shape->count
            ? shape->packed_bytes / STREAM_NODE_SIZE
            : shape->count;

    add_nodes(sum, shape->packed_bytes, by_count > by_size ? by_count : by_size,
              STREAM_NODE);
    add_nodes(sum, STREAM_HEADER, 1,
              stream->groups.count * STREAM_GROUP +
                  stream->consumers.count * STREAM_CONSUMER +
                  stream->pending.count * STREAM_PENDING);
}

static struct footprint of_collection(const struct record *record,
                                      const struct member_shape *shape)
{
    const enum member_encoding encoding =
        member_shape_get_encoding(shape, record->type);
    struct footprint sum = of_key(record, 0);

    if (record->stream) {
        add_stream(&sum, record->stream, shape);
    } else if (encoding == MEMBERS_INTSET) {
        add_nodes(&sum,
                  INTSET_HEADER +
                      (shape->count
                       << (63 - __builtin_clzll(shape->integer_width | 1))),
                  1, 0);
    } else if (encoding == MEMBERS_LISTPACK) {
        add_nodes(&sum, LISTPACK_FRAME + shape->packed_bytes, 1, 0);
    } else if (record->type == TYPE_LIST) {
        add_nodes(&sum, QUICKLIST_HEADER, 1, 0);
        add_nodes(&sum, shape->packed_bytes,
                  shape->packed_bytes / LIST_NODE_SIZE + 1, QUICKLIST_NODE);
    } else {
        add_table(&sum,
                  &(struct hash_shape){shape->count,
                                       .table_entries = shape->table_entries});
        add_nodes(&sum, record->type == TYPE_ZSET ? SKIPLIST_HEADER : 0, 1, 0);
    }
    return sum;
}

struct footprint footprint_of_other(const struct record *record,
                                    const struct member_shape *shape)
{
    if (type_is_collection(record->type))
        return of_collection(record, shape);

    uint64_t size = record->encoded.bytes.len;
    int64_t integer = 0;

    if (record->type == TYPE_STRING) {
        if (number_parse_int(record->string, &integer))
            return of_key(record, 0);
        if (string_is_embedded(record->key, record->string))
            return of_key(record, string_size(record->string.len, false));
        size = string_size(record->string.len, true);
    }

    struct footprint sum = of_key(record, 0);

    sum.reported += allocation(size);
    sum.used += allocation(size);
    return sum;
}
