/* rdb_read.c: finds the records of an RDB file, and leaves them encoded. */
#include "config.h"

#include "base/number.h"
#include "codec/checksum.h"
#include "codec/layout.h"
#include "codec/payload.h"
#include "codec/version.h"
#include "formats/rdb/keydb.h"
#include "formats/rdb/rdb.h"
#include "formats/rdb/rdb_resync.h"
#include "model/members.h"

#include <inttypes.h>

/* A value of more than this many bytes may be read in parts. */
constexpr size_t MAX_WHOLE_VALUE_SIZE = 256 << 10;
constexpr size_t PART_ITEM_COUNT = 1024;
constexpr size_t PART_NODE_COUNT = 8;

/* A diskless transfer, saved as it came, ends in this many hex digits. */
#define TRANSFER_MARK_SIZE 40

/* So much is searched for commands after a byte that starts none. */
constexpr size_t TRAILER_LOOKAHEAD = 4096;

struct rdb_reader {
    struct reader base;
    struct source *source;
    struct input_batch *batch;
    struct error *err;
    struct cursor cursor; /* within the item that starts at source->pos */
    unsigned version;
    struct decoder decoder;
    struct buf text;

    /* What the opcodes so far say of the next key. */
    uint32_t db;
    int64_t expire_at_ms;
    uint64_t
        key_count; /* that the database has yet to show, by its size hint */
    bool has_metadata;
    struct buf metadata;

    /* The value being read in parts, while items remain. Its key is in `text`.
     */
    struct item_series series;
    struct record part;
};

static int fail_at(const struct rdb_reader *reader, const char *pos)
{
    const struct source *source = reader->source;

    return error_at_offset(reader->err, source->name,
                           source_offset(source) +
                               (uint64_t)(pos - source->pos));
}

/* An error in a record is reported at the start of its item. */
static void add_record(struct rdb_reader *reader, struct record *record)
{
    const struct source *source = reader->source;
    struct record_batch *records = &reader->batch->records;
    const struct str window = source_window(source);

    record->position = source_offset(source);
    if (record->encoded.bytes.ptr)
        record->encoded_offset =
            record->position +
            (uint64_t)(record->encoded.bytes.ptr - source->pos);
    if (record->decoder && !record->metadata.ptr &&
        (uintptr_t)record->key.ptr - (uintptr_t)window.ptr < window.len)
        *VECTOR_PUSH(records->records) = *record;
    else
        record_batch_add_copy(records, record, window);
}

/* The first part's encoded bytes begin with the value's header, at `start`. */
static int read_part(struct rdb_reader *reader, const char *start)
{
    struct item_series series = reader->series;
    struct cursor *cursor = &reader->cursor;
    struct record part = reader->part;

    const bool has_nodes = part.type == TYPE_STREAM || part.packed;
    /* A stream's trailer is a part of its own. */
    const uint64_t reserved_count =
        part.type == TYPE_STREAM &&
        (series.remaining > 1 || !part.is_continuation);

    for (size_t i = 0; i < (has_nodes ? PART_NODE_COUNT : PART_ITEM_COUNT) &&
                       series.remaining > reserved_count &&
                       (size_t)(cursor->pos - start) < MAX_WHOLE_VALUE_SIZE;
         i++)
        if (item_series_skip(&series, cursor) < 0)
            return -1;
    part.has_more_parts = series.remaining > 0;
    part.encoded.bytes = str_between(start, cursor->pos);
    part.part_base_ms = series.base_ms;
    decoder_adopt(&reader->decoder, &part);
    add_record(reader, &part);
    reader->batch->is_sequential = record_is_part(&part);
    reader->series = series;
    reader->part.is_continuation = true;
    return 0;
}

static int read_first_part(struct rdb_reader *reader,
                           const struct record *record, const char *start)
{
    reader->cursor =
        cursor_over(str_between(start, reader->cursor.end), reader->err);
    reader->text.len = 0;
    buf_put(&reader->text, record->key);
    reader->part = *record;
    reader->part.key = buf_str(&reader->text);
    if (item_series_open(&reader->series, &reader->cursor,
                         record->encoded.code) == 0 &&
        read_part(reader, start) == 0)
        return 0;
    reader->series.remaining = 0;
    return -1;
}

/* A sorted set that is to be listed in ascending order must be whole. */
static bool is_divisible(struct cursor cursor, unsigned code)
{
    uint64_t count = 0;

    return code_is_series(code) && (value_kind(code)->type != TYPE_ZSET ||
                                    (cursor_length(&cursor, &count) == 0 &&
                                     count > MAX_ASCENDING_COUNT));
}

/* Under --salvage, every fault must show here, where its position is known. */
static int check_intact(struct rdb_reader *reader, struct record *record)
{
    struct cursor *cursor = &reader->cursor;
    const struct str rest = str_between(cursor->pos, cursor->end);

    if (rest.len < TRAILER_LOOKAHEAD && !source_exhausted(reader->source) &&
        !reader->source->failed)
        return cursor_skip(cursor, TRAILER_LOOKAHEAD);
    if (record_decode(record, reader->err) < 0)
        return fail_at(reader, reader->source->pos);
    if (rdb_ends_in_zero_run(str_between(reader->source->pos, rest.ptr), rest,
                             reader->version))
        return error_malformed(reader->err,
                               "expected a key, not a run of zeros");
    reader->key_count -= reader->key_count > 0;
    return 0;
}

static int read_value(struct rdb_reader *reader, struct record *record,
                      unsigned code)
{
    struct cursor *cursor = &reader->cursor;
    const char *start = cursor->pos;
    const char *end = cursor->end;
    /* The same values come in parts, however much of the input is buffered. */
    const struct reader_context *context = reader->base.context;
    const bool is_limited = is_divisible(*cursor, code) && !context->salvages &&
                            context->merge == MERGE_REFUSE &&
                            (size_t)(end - start) >= MAX_WHOLE_VALUE_SIZE;

    cursor->end = is_limited ? start + MAX_WHOLE_VALUE_SIZE : end;
    const int rc = decoder_read(&reader->decoder, cursor, code, record);
    cursor->end = end;
    if (rc < 0)
        return cursor->starved && is_limited &&
                       reader->batch->records.records.count == 0
                   ? read_first_part(reader, record, start)
                   : -1;
    /* Only this reader knows the templates. */
    if (!decoder_can_adopt(record) && record_decode(record, reader->err) < 0)
        return fail_at(reader, reader->source->pos);
    if ((reader->version == RDB_OF_FORKS && code != CODE_STRING &&
         !(cursor->pos == end && source_exhausted(reader->source)) &&
         keydb_read_field_ttls(cursor, &reader->decoder, record) < 0) ||
        (context->salvages && check_intact(reader, record) < 0))
        return -1;
    add_record(reader, record);
    return 0;
}

/* The usual key, with a plain name and a value that is one plain string. */
ALWAYS_INLINE bool read_simple_key(struct rdb_reader *reader, unsigned code)
{
    struct cursor cursor = reader->cursor;
    struct str key;

    if ((code != CODE_HASH_LISTPACK && code != CODE_STRING) ||
        reader->has_metadata || reader->base.context->salvages ||
        (unsigned char)*cursor.pos >= MARK_32_BIT ||
        cursor_string(&cursor, &reader->decoder.arena, &key) < 0)
        return false;

    const char *value = cursor.pos;
    if (cursor_string(&cursor, nullptr, nullptr) < 0)
        return false;

    const uint64_t position = source_offset(reader->source);
    *VECTOR_PUSH(reader->batch->records.records) = (struct record){
        .db = reader->db,
        .type = code == CODE_STRING ? TYPE_STRING : TYPE_HASH,
        .key = key,
        .expire_at_ms = reader->expire_at_ms,
        .packed = code != CODE_STRING,
        .encoded = {str_between(value, cursor.pos), code},
        .encoded_offset = position + (uint64_t)(value - reader->source->pos),
        .position = position,
        .decoder = &reader->decoder.lazy,
    };
    reader->cursor.pos = cursor.pos;
    reader->expire_at_ms = NO_EXPIRY;
    return true;
}

static int read_key(struct rdb_reader *reader, unsigned type_byte)
{
    struct record record = {.db = reader->db,
                            .expire_at_ms = reader->expire_at_ms};
    unsigned code = 0;

    if (value_code(type_byte, reader->version, &code, reader->err) < 0)
        return fail_at(reader, reader->source->pos);
    if (reader->has_metadata)
        record.metadata = buf_str(&reader->metadata);
    if (cursor_string(&reader->cursor, &reader->decoder.arena, &record.key) <
            0 ||
        read_value(reader, &record, code) < 0)
        return -1;
    reader->expire_at_ms = NO_EXPIRY;
    reader->has_metadata = false;
    return 0;
}

static int read_expiry(struct rdb_reader *reader, size_t size, int64_t unit_ms)
{
    int64_t time = 0;

    if (cursor_signed(&reader->cursor, size, &time) < 0)
        return -1;
    /* To a server, a stored -1 means no TTL. */
    reader->expire_at_ms =
        time * unit_ms == -1 ? NO_EXPIRY : expiry_from_time(time * unit_ms);
    return 0;
}

static int read_select(struct rdb_reader *reader)
{
    uint64_t number = 0;

    if (cursor_length(&reader->cursor, &number) < 0)
        return -1;
    if (number > HIGHEST_DB)
        return error_malformed(reader->err,
                               "database %" PRIu64 " is out of range", number);
    reader->db = (uint32_t)number;
    return 0;
}

static int read_metadata(struct rdb_reader *reader)
{
    const char *start = reader->cursor.pos;

    if (layout_skip(&reader->cursor, KEY_METADATA_LAYOUT) < 0)
        return -1;
    reader->metadata.len = 0;
    buf_put(&reader->metadata, str_between(start, reader->cursor.pos));
    reader->has_metadata = true;
    return 0;
}

static int read_function(struct rdb_reader *reader)
{
    struct str code;

    if (cursor_string(&reader->cursor, &reader->decoder.arena, &code) < 0)
        return -1;
    return dump_metadata_add_function(&reader->batch->findings.metadata, code,
                                      reader->err);
}

/* Redis 7.0's release candidates kept the name and engine beside the code. */
static int read_draft_function(struct rdb_reader *reader)
{
    struct cursor *cursor = &reader->cursor;
    struct arena *arena = &reader->decoder.arena;
    struct buf *library = &reader->text;
    uint64_t described = 0;
    struct str name;
    struct str engine;
    struct str code;

    if (cursor_string(cursor, arena, &name) < 0 ||
        cursor_string(cursor, arena, &engine) < 0 ||
        cursor_length(cursor, &described) < 0 ||
        (described && layout_skip(cursor, "S") < 0) ||
        cursor_string(cursor, arena, &code) < 0)
        return -1;
    library->len = 0;
    buf_printf(library, "#!%.*s name=%.*s\n", (int)engine.len, engine.ptr,
               (int)name.len, name.ptr);
    buf_put(library, code);
    return dump_metadata_add_function(&reader->batch->findings.metadata,
                                      buf_str(library), reader->err);
}

static int read_module_data(struct rdb_reader *reader)
{
    struct cursor header = reader->cursor;
    struct metadata_item item = {.bytes.ptr = header.pos};
    uint64_t id = 0;
    uint64_t when = 0;

    if (layout_skip(&reader->cursor, MODULE_DATA_LAYOUT) < 0 ||
        cursor_length(&header, &id) < 0 || layout_skip(&header, "L") < 0 ||
        cursor_length(&header, &when) < 0)
        return -1;

    const struct module_name name = module_name(id);

    item.kind = when == 1 ? METADATA_MODULE_BEFORE : METADATA_MODULE_AFTER;
    item.name = str_from(name.text);
    item.bytes = str_between(item.bytes.ptr, reader->cursor.pos);
    return dump_metadata_add(&reader->batch->findings.metadata, item,
                             reader->err);
}

static int read_aux(struct rdb_reader *reader)
{
    struct str name = STR("");

    if (cursor_string(&reader->cursor, &reader->decoder.arena, &name) < 0)
        return -1;
    if (str_equal(name, STR(KEYDB_FIELD_AUX)))
        return error_malformed(
            reader->err,
            "a KeyDB field TTL follows no hash, or one that was read in parts; "
            "--merge first reads every hash whole");
    return layout_skip(&reader->cursor, "S");
}

/* The first flag only keeps a key from eviction; another brings data of its
 * own. */
static int read_dragonfly_flags(struct cursor *cursor)
{
    uint64_t flags = 0;

    if (cursor_unsigned(cursor, 4, &flags) < 0)
        return -1;
    return flags <= 1 ? 0
                      : error_malformed(cursor->err,
                                        "a key has Dragonfly's flags %#" PRIx64
                                        ", which hashtool does not read",
                                        flags);
}

static int read_item(struct rdb_reader *reader, unsigned opcode)
{
    struct cursor *cursor = &reader->cursor;

    switch (opcode) {
    case OPCODE_EXPIRY_MS:
        return read_expiry(reader, 8, 1);
    case OPCODE_EXPIRY_SECONDS:
        return read_expiry(reader, 4, 1000);
    case OPCODE_SELECT:
        return read_select(reader);
    case OPCODE_KEY_METADATA:
        /* Valkey uses this number for an import of slots that is under way. */
        return reader->version == RDB_VALKEY ? layout_skip(cursor, "S(LL)")
                                             : read_metadata(reader);
    case OPCODE_TEMPLATE:
        return templates_define(&reader->decoder.templates, cursor);
    case OPCODE_FUNCTION:
        return read_function(reader);
    case OPCODE_FUNCTION_DRAFT:
        return read_draft_function(reader);
    case OPCODE_MODULE_DATA:
        return read_module_data(reader);
    case OPCODE_AUX:
        return read_aux(reader);
    case OPCODE_DB_SIZE:
        return cursor_length(cursor, &reader->key_count) < 0
                   ? -1
                   : layout_skip(cursor, "L");
    case OPCODE_DRAGONFLY_FLAGS:
        return reader->version == RDB_OF_FORKS ? read_dragonfly_flags(cursor)
                                               : read_key(reader, opcode);
    case OPCODE_SLOT_SIZE:
        return layout_skip(cursor, "LLL");
    case OPCODE_IDLE_TIME:
    case OPCODE_ENTERPRISE_IDLE_TIME:
    case OPCODE_ENTERPRISE_SLOT:
        return layout_skip(cursor, "L");
    case OPCODE_FREQUENCY:
        return cursor_skip(cursor, 1);
    default:
        return read_key(reader, opcode);
    }
}

static bool is_transfer_mark(struct str rest)
{
    size_t digits = 0;

    while (digits < rest.len && number_hex_digit(rest.ptr[digits]) >= 0)
        digits++;
    return digits == rest.len && digits == TRANSFER_MARK_SIZE;
}

/* Without a checksum, bytes after the end mean that the end byte is damage. */
static int read_end(struct rdb_reader *reader)
{
    struct source *source = reader->source;
    const size_t size =
        reader->version >= RDB_SINCE_CHECKSUM ? CHECKSUM_SIZE : 0;

    if (source_need(source, size + TRAILER_LOOKAHEAD, reader->err) < 0)
        return -1;
    if (source_window(source).len < size) {
        error_describe(reader->err, ERROR_MALFORMED,
                       "unexpected end of input inside the RDB checksum");
        return fail_at(reader, source->end);
    }

    const uint64_t stored =
        little_endian(str_head(source_window(source), size));
    reader->batch->expected_checksum = stored;
    reader->batch->checksum_offset = source_offset(source);
    source->pos += size;

    const struct str rest = source_window(source);

    if (rest.len == 0 || is_transfer_mark(rest))
        return 0;
    reader->base.context->info.has_commands = byte_in(*rest.ptr, "*#");
    if (reader->base.context->info.has_commands)
        return 0;
    if (!rdb_recognizes(rest, NULL) &&
        (reader->base.context->info.declares_log ||
         memmem(rest.ptr, str_head(rest, TRAILER_LOOKAHEAD).len, "\r\n$", 3))) {
        error_describe(reader->err, ERROR_MALFORMED,
                       "expected a command as a RESP array after the snapshot");
        return fail_at(reader, source->pos);
    }
    if (stored != 0 && !rdb_recognizes(rest, NULL))
        return 0;
    error_describe(reader->err, ERROR_MALFORMED, "%s",
                   stored != 0 ? "a second dump follows the first; give each "
                                 "as a file of its own"
                               : "more data follows the end of the dump");
    return fail_at(reader, source->pos);
}

/* Returns 1 after an item, 0 after the end marker, or -1. */
static int read_next_item(struct rdb_reader *reader)
{
    struct cursor *cursor = &reader->cursor;
    unsigned opcode = 0;

    *cursor = cursor_over(source_window(reader->source), reader->err);
    decoder_reset(&reader->decoder);
    reader->err->placed = false;
    if (source_offset(reader->source) == 0)
        return cursor_skip(cursor, RDB_HEADER_SIZE) < 0 ? -1 : 1;
    if (reader->series.remaining > 0)
        return read_part(reader, cursor->pos) < 0 ? -1 : 1;
    if (cursor_byte(cursor, &opcode) < 0)
        return -1;
    if (opcode == OPCODE_END)
        return 0;
    return read_simple_key(reader, opcode) || read_item(reader, opcode) == 0
               ? 1
               : -1;
}

/* A batch is a run of whole items in one window. Returns as read_batch() does.
 */
static int read_items(struct rdb_reader *reader)
{
    struct source *source = reader->source;
    struct input_batch *batch = reader->batch;
    const size_t batch_size = reader->base.context->batch_size;

    /* A failure recurs once the bytes before it are used up. */
    source_need(source, batch_size, reader->err);
    batch->text = (struct str){source->pos, 0};
    while (batch->text.len < batch_size &&
           !input_batch_is_full(batch, batch_size) &&
           (!batch->is_sequential || reader->series.remaining > 0)) {
        const int rc = read_next_item(reader);

        if (rc >= 0) {
            source->pos = reader->cursor.pos;
            batch->text = str_between(batch->text.ptr, source->pos);
            if (rc == 0)
                return 0;
            continue;
        }
        if (reader->err->placed || !reader->cursor.starved)
            return fail_at(reader, reader->cursor.pos);
        if (batch->text.len > 0)
            break;
        if (source_extend(source, reader->err) <= 0)
            return fail_at(reader, source->end);
        batch->text.ptr = source->pos;
    }
    return 1;
}

static int read_batch(struct reader *base, struct input_batch *batch,
                      struct error *err)
{
    struct rdb_reader *reader = CONTAINER_OF(base, struct rdb_reader, base);

    reader->batch = batch;
    reader->err = err;

    const int rc = read_items(reader);
    base->item_offset = source_offset(reader->source);
    source_detach_window(reader->source, &batch->storage);
    return rc == 0 ? read_end(reader) : rc;
}

static bool skip_damage(struct reader *base, bool *is_db_uncertain)
{
    constexpr uint64_t min_key_size = 4;
    struct rdb_reader *reader = CONTAINER_OF(base, struct rdb_reader, base);

    /* A false end marker has been consumed with its checksum, and a true one
     * ends the keys. */
    if (reader->batch->expected_checksum != 0 &&
        source_window(reader->source).len == 0)
        return false;
    if (!rdb_find_boundary(reader->source, reader->version))
        return false;

    const uint64_t max_lost_count =
        (source_offset(reader->source) - base->item_offset) / min_key_size;
    const unsigned char next = (unsigned char)*reader->source->pos;
    *is_db_uncertain = max_lost_count >= reader->key_count &&
                       next != OPCODE_SELECT && next != OPCODE_END;
    reader->key_count -=
        max_lost_count < reader->key_count ? max_lost_count : reader->key_count;
    reader->batch->expected_checksum = 0;
    reader->expire_at_ms = NO_EXPIRY;
    reader->has_metadata = false;
    return true;
}

static void release_reader(struct reader *base)
{
    struct rdb_reader *reader = CONTAINER_OF(base, struct rdb_reader, base);

    decoder_release(&reader->decoder);
    buf_release(&reader->text);
    buf_release(&reader->metadata);
}

struct reader *rdb_reader_new(struct reader_context *context)
{
    struct rdb_reader *reader = alloc_zeroed(1, sizeof *reader);

    *reader = (struct rdb_reader){
        .base = {.context = context,
                 .read_batch = read_batch,
                 .release = release_reader,
                 .skip_damage = skip_damage},
        .decoder.merge = context->merge,
        .source = context->source,
        .version = context->info.rdb_version,
        .expire_at_ms = NO_EXPIRY,
    };
    return &reader->base;
}
