/* rdb_write.c: writes RDB files. */
#include "config.h"

#include "base/number.h"
#include "codec/checksum.h"
#include "codec/payload.h"
#include "codec/version.h"
#include "formats/rdb/rdb.h"
#include "io/spool.h"

#include <stdlib.h>

#define NO_DB UINT32_MAX

struct rdb_writer {
    struct dump_writer dump;
    struct writer_context *context;
    struct encoder encoder;
    bool version_is_fixed; /* otherwise the survey raises it as needed */
    bool started;
    uint32_t db;
    uint64_t sum;
    size_t summed; /* bytes at the start of the sink's buffer */
    VECTOR(bool) is_item_written;
    uint32_t first_db; /* of a fragment, which leaves that SELECT to the main
                          writer */
    /* The items of a re-encoded value that comes in parts wait for their count.
     */
    struct sink *spool;
    uint64_t spooled_count;
};

static void update_sum(struct rdb_writer *writer)
{
    const struct str pending = buf_str(&writer->context->sink->buf);

    writer->sum =
        checksum_extend(writer->sum, str_after(pending, writer->summed));
    writer->summed = pending.len;
}

static int pass_on(struct rdb_writer *writer, struct error *err)
{
    struct sink *sink = writer->context->sink;

    if (sink->buf.len < SINK_BATCH_SIZE || writer->context->main_writer)
        return 0;
    update_sum(writer);
    writer->summed = 0;
    return sink_flush(sink, err);
}

static void raise_version(struct rdb_writer *writer, unsigned needed)
{
    if (!writer->version_is_fixed && needed > writer->encoder.version)
        writer->encoder.version = needed;
    writer->context->version = writer->encoder.version;
    writer->context->max_field_expire_at_ms =
        encoder_latest_field_expiry(writer->encoder.version);
}

static void put_aux(struct buf *out, const char *name, struct str value)
{
    buf_put_byte(out, OPCODE_AUX);
    emit_plain_string(out, str_from(name));
    emit_plain_string(out, value);
}

static void put_aux_number(struct buf *out, const char *name, int64_t value)
{
    char digits[NUMBER_INT_SIZE];

    put_aux(out, name, (struct str){digits, number_format_int(value, digits)});
}

/* Before the keys come those that the first input had there; then the rest. */
static void put_metadata(struct rdb_writer *writer, bool before_keys)
{
    const struct dump_metadata *dump_metadata = writer->context->dump_metadata;
    struct buf *out = &writer->context->sink->buf;

    for (size_t i = 0; i < dump_metadata->list.count; i++) {
        const struct metadata_item *item = &dump_metadata->list.items[i];

        if (i == writer->is_item_written.count)
            *VECTOR_PUSH(writer->is_item_written) = false;
        if (writer->is_item_written.items[i] ||
            !writer_context_holds_metadata(writer->context, item) ||
            item->kind == METADATA_KEY_METADATA ||
            (before_keys &&
             (item->late || item->kind == METADATA_MODULE_AFTER)))
            continue;
        writer->is_item_written.items[i] = true;

        if (item->kind == METADATA_FUNCTION) {
            buf_put_byte(out, OPCODE_FUNCTION);
            emit_plain_string(out, item->bytes);
        } else {
            buf_put_byte(out, OPCODE_MODULE_DATA);
            buf_put(out, item->bytes);
        }
    }
}

static void start(struct rdb_writer *writer)
{
    const struct writer_context *context = writer->context;
    struct buf *out = &context->sink->buf;

    writer->started = true;
    writer->summed = out->len;
    buf_printf(
        out, writer->encoder.version == RDB_VALKEY ? "VALKEY%03u" : "REDIS%04u",
        writer->encoder.version);
    put_aux(out, "hashtool-ver", STR(PACKAGE_VERSION));
    put_aux_number(out, "ctime", *context->clock_ms / 1000);
    put_aux_number(out, AUX_CLOCK_MS, *context->clock_ms);
    put_metadata(writer, true);
}

static void select_db(struct rdb_writer *writer, uint32_t db)
{
    struct buf *out = &writer->context->sink->buf;

    if (writer->db == NO_DB && writer->context->main_writer) {
        writer->first_db = db;
    } else if (db != writer->db) {
        buf_put_byte(out, OPCODE_SELECT);
        emit_length(out, db);
    }
    writer->db = db;
}

static int write_spooled_items(struct rdb_writer *writer, struct error *err)
{
    struct buf *out = &writer->context->sink->buf;
    struct source *source = spool_read(writer->spool, err);
    int rc = source ? 1 : -1;

    emit_length(out, writer->spooled_count);
    while (rc > 0 && (rc = source_need(source, 1, err)) > 0) {
        buf_put(out, source_window(source));
        source->pos = source->end;
        rc = pass_on(writer, err) < 0 ? -1 : 1;
    }
    source_free(source);
    sink_free(writer->spool);
    writer->spool = nullptr;
    writer->spooled_count = 0;
    return rc;
}

/* Gives the type byte, and leaves the output unflushed if it is the first part.
 */
static int put_part(struct rdb_writer *writer, struct record *part,
                    unsigned *type_byte, struct error *err)
{
    if (encoder_copies_parts(&writer->encoder, part))
        return encoder_put_value(&writer->encoder, part,
                                 &writer->context->sink->buf, type_byte, err);
    if (record_decode(part, err) < 0)
        return -1;
    if (!writer->spool)
        writer->spool = spool_new();
    *type_byte = encoder_put_items(&writer->encoder, part, &writer->spool->buf,
                                   &writer->spooled_count);
    return part->has_more_parts ? sink_pass(writer->spool, err)
                                : write_spooled_items(writer, err);
}

static void put_key_prefix(struct rdb_writer *writer,
                           const struct record *record, struct str metadata,
                           struct buf *out)
{

    select_db(writer, record->db);
    if (record->expire_at_ms != NO_EXPIRY) {
        buf_put_byte(out, OPCODE_EXPIRY_MS);
        emit_fixed(out, (uint64_t)record->expire_at_ms, 8);
    }
    if (metadata.ptr) {
        buf_put_byte(out, OPCODE_KEY_METADATA);
        buf_put(out, metadata);
    }
}

static int put_record(struct record_consumer *consumer, struct record *record,
                      struct error *err)
{
    struct rdb_writer *writer =
        CONTAINER_OF(consumer, struct rdb_writer, dump.records);
    struct buf *out = &writer->context->sink->buf;
    unsigned type_byte = CODE_HASH;

    if (!writer->started)
        start(writer);

    const struct str metadata =
        record->is_continuation
            ? (struct str){}
            : writer_context_admit_key_metadata(writer->context, record);
    const int is_admitted =
        writer_context_admit_record(writer->context, record, err);
    if (is_admitted <= 0)
        return is_admitted;
    if (record->is_continuation)
        return put_part(writer, record, &type_byte, err) < 0
                   ? -1
                   : pass_on(writer, err);
    put_key_prefix(writer, record, metadata, out);

    const size_t type_at = out->len;

    buf_put_byte(out, CODE_HASH);
    emit_plain_string(out, record->key);
    if ((record->has_more_parts ? put_part(writer, record, &type_byte, err)
                                : encoder_put_value(&writer->encoder, record,
                                                    out, &type_byte, err)) < 0)
        return -1;
    out->data[type_at] = (char)type_byte;
    return pass_on(writer, err);
}

static int add_to_schema(struct record_consumer *consumer,
                         struct record *record, struct error *err)
{
    if ((record->has_field_ttl || record->type == TYPE_STREAM) &&
        record_decode(record, err) < 0)
        return -1;
    raise_version(CONTAINER_OF(consumer, struct rdb_writer, dump.schema_pass),
                  record->metadata.ptr ? encoder_get_required_version(
                                             RDB_OLDEST_WRITTEN, record, true)
                                       : encoder_version_needed(record));
    return 0;
}

static void begin_fragment(struct dump_writer *dump)
{
    struct rdb_writer *writer = CONTAINER_OF(dump, struct rdb_writer, dump);

    writer->db = NO_DB;
}

static bool merge_schema(struct dump_writer *dump,
                         const struct dump_writer *fragment)
{
    raise_version(CONTAINER_OF(dump, struct rdb_writer, dump),
                  fragment->context->version);
    return true;
}

static int end_schema(struct dump_writer *dump, struct error *)
{
    struct rdb_writer *writer = CONTAINER_OF(dump, struct rdb_writer, dump);
    const struct dump_metadata *items = writer->context->dump_metadata;

    for (size_t i = 0; i < items->list.count; i++)
        if (items->list.items[i].bytes.ptr)
            raise_version(writer, metadata_get_required_version(
                                      items->list.items[i].kind));
    return 0;
}

static int append_fragment(struct dump_writer *dump,
                           const struct dump_writer *fragment,
                           struct error *err)
{
    struct rdb_writer *writer = CONTAINER_OF(dump, struct rdb_writer, dump);
    const struct rdb_writer *worker = (const struct rdb_writer *)fragment;
    struct sink *sink = writer->context->sink;

    if (!writer->started)
        start(writer);
    select_db(writer, worker->first_db);
    writer->db = worker->db;
    update_sum(writer);
    writer->sum =
        checksum_extend(writer->sum, buf_str(&fragment->context->sink->buf));

    const int rc = sink_take_buffer(sink, &fragment->context->sink->buf, err);
    writer->summed = sink->buf.len;
    return rc;
}

static int finish(struct dump_writer *dump, struct error *err)
{
    struct rdb_writer *writer = CONTAINER_OF(dump, struct rdb_writer, dump);
    struct buf *out = &writer->context->sink->buf;

    if (!writer->started)
        start(writer);
    if (writer_context_check_losses(writer->context, err) < 0)
        return -1;
    put_metadata(writer, false);
    buf_put_byte(out, OPCODE_END);
    update_sum(writer);
    emit_fixed(out, writer->sum, CHECKSUM_SIZE);
    return 0;
}

static void free_writer(struct dump_writer *dump)
{
    struct rdb_writer *writer = CONTAINER_OF(dump, struct rdb_writer, dump);

    encoder_release(&writer->encoder);
    sink_free(writer->spool);
    free(writer->is_item_written.items);
    free(writer);
}

struct dump_writer *rdb_writer_new(struct writer_context *context)
{
    struct rdb_writer *writer = alloc_zeroed(1, sizeof *writer);
    const unsigned chosen = context->target_version ? context->target_version
                                                    : context->input_version;

    writer->context = context;
    writer->db = NO_DB;
    writer->encoder.version = RDB_OLDEST_WRITTEN;
    writer->started = context->main_writer;
    raise_version(writer, context->main_writer ? context->version : chosen);
    writer->version_is_fixed = chosen != 0;
    writer->dump = (struct dump_writer){
        .context = context,
        .records.push_record = put_record,
        .parts = PARTS_UNTIMED,
        .needs_schema = !context->inputs_are_rdb || !writer->version_is_fixed,
        .begin_fragment = begin_fragment,
        .merge_schema = merge_schema,
        .end_schema = end_schema,
        .append_fragment = append_fragment,
        .finish = finish,
        .free = free_writer,
    };
    if (writer->dump.needs_schema)
        writer->dump.schema_pass.push_record = add_to_schema;
    return &writer->dump;
}
