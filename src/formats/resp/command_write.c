#include "config.h"

#include "formats/resp/command_write.h"

#include "codec/payload.h"
#include "codec/version.h"
#include "formats/resp/command_text.h"
#include "formats/resp/stream_commands.h"

#include <stdio.h>
#include <stdlib.h>

struct command_writer {
    struct dump_writer dump;
    struct writer_context *context;
    enum command_syntax syntax;
    uint32_t db;
    bool has_keys;
    /* Of a fragment, which leaves the first SELECT to the main writer. */
    uint32_t first_db;
    struct buf first_key;

    struct command_batcher batcher;
    struct stream_command_writer stream_writer;
    struct encoder encoder;
    struct buf payload;
};

#define PUT(writer, out, ...) COMMAND_PUT(out, (writer)->syntax, __VA_ARGS__)

/* By type, the commands that add and remove elements. */
static const struct {
    struct str add;
    struct str remove;
} element_commands[] = {
    [TYPE_HASH] = {STR_INIT("HSET"), STR_INIT("HDEL")},
    [TYPE_LIST] = {STR_INIT("RPUSH")},
    [TYPE_SET] = {STR_INIT("SADD"), STR_INIT("SREM")},
    [TYPE_ZSET] = {STR_INIT("ZADD"), STR_INIT("ZREM")},
};

static struct buf *output(const struct command_writer *writer)
{
    return &writer->context->sink->buf;
}

static void select_db(struct command_writer *writer, uint32_t db)
{
    char digits[NUMBER_INT_SIZE];

    if (db != writer->db)
        PUT(writer, output(writer), STR("SELECT"), number_to_str(db, digits));
    writer->db = db;
}

static void put_key_expiry(const struct command_writer *writer,
                           const struct record *record)
{
    char digits[NUMBER_INT_SIZE];

    if (record->expire_at_ms == NO_EXPIRY)
        PUT(writer, output(writer), STR("PERSIST"), record->key);
    else
        PUT(writer, output(writer), STR("PEXPIREAT"), record->key,
            number_to_str(record->expire_at_ms, digits));
}

static void put_field_expiry(const struct command_writer *writer,
                             struct buf *out, struct str key,
                             const struct field *field)
{
    char digits[NUMBER_INT_SIZE];

    if (field->expire_at_ms == NO_EXPIRY)
        PUT(writer, out, STR("HPERSIST"), key, STR("FIELDS"), STR("1"),
            field->name);
    else
        PUT(writer, out, STR("HPEXPIREAT"), key,
            number_to_str(field->expire_at_ms, digits), STR("FIELDS"), STR("1"),
            field->name);
}

static int end_batch(struct command_writer *writer, struct str name,
                     struct str key, struct error *err)
{
    return command_batcher_flush(&writer->batcher, name, key,
                                 (struct command_args){}, err);
}

/* Writes a command whose words may be huge. */
static int write_command(const struct command_writer *writer,
                         struct command_args args, struct error *err)
{
    command_put_start(output(writer), writer->syntax, args.argc, args.argv[0]);
    for (size_t i = 1; i < args.argc; i++)
        if (command_write_long_word(writer->context->sink, writer->syntax,
                                    args.argv[i], err) < 0)
            return -1;
    command_put_end(output(writer), writer->syntax);
    return 0;
}

ALWAYS_INLINE int add_element(struct command_writer *writer,
                              const struct record *record,
                              const struct field *element, struct error *err)
{
    const struct str name = element_commands[record->type].add;

    if (element->expire_at_ms != NO_EXPIRY)
        put_field_expiry(writer, &writer->batcher.followers, record->key,
                         element);
    if (record->type == TYPE_ZSET)
        return command_batcher_add(&writer->batcher, name, record->key,
                                   element->value, element->name, err);
    return command_batcher_add(
        &writer->batcher, name, record->key, element->name,
        record->type == TYPE_HASH ? element->value : (struct str){}, err);
}

/* Only a hash merges with a key that the server has. */
static int put_elements(struct command_writer *writer,
                        const struct record *record, struct error *err)
{
    if (!record->is_continuation &&
        (record->type != TYPE_HASH ||
         writer->context->existing == EXISTING_REPLACE))
        PUT(writer, output(writer), STR("DEL"), record->key);
    if (record->type == TYPE_STREAM)
        return stream_commands_write(&writer->stream_writer, record, err);
    FOR_EACH_ELEMENT (element, record)
        if (add_element(writer, record, element, err) < 0)
            return -1;
    return record->has_more_parts
               ? 0
               : end_batch(writer, element_commands[record->type].add,
                           record->key, err);
}

/* The payload is of the oldest kind that fits, so that most servers take it. */
static int put_restore(struct command_writer *writer, struct record *record,
                       struct str metadata, struct error *err)
{
    char digits[NUMBER_INT_SIZE];

    writer->encoder.version = RDB_OLDEST_WRITTEN;
    if (record->has_field_ttl)
        writer->encoder.version =
            !writer->context->target_version &&
                    writer->context->input_version == RDB_VALKEY
                ? RDB_VALKEY
                : writer->context->version;
    if (record->stream) {
        const unsigned needed = encoder_version_needed(record);

        writer->encoder.version =
            rdb_version_holds(writer->context->version, needed)
                ? needed
                : writer->context->version;
    }
    if (!type_is_opaque(record->type))
        record->encoded = (struct encoded){0};
    writer->payload.len = 0;
    if (payload_write(&writer->encoder, record, metadata, true,
                      &writer->payload, err) < 0)
        return -1;
    if (writer->payload.len > STR_LIMIT) {
        writer_context_add_loss(writer->context, LOSS_OVERSIZED_VALUE, record);
        return 0;
    }

    const bool timed = record->expire_at_ms != NO_EXPIRY;
    struct str argv[6] = {
        STR("RESTORE"), record->key,
        number_to_str(timed ? record->expire_at_ms : 0, digits),
        buf_str(&writer->payload)};
    size_t argc = 4;

    if (writer->context->existing != EXISTING_KEEP)
        argv[argc++] = STR("REPLACE");
    if (timed)
        argv[argc++] = STR("ABSTTL");
    return write_command(writer, (struct command_args){argv, argc}, err);
}

static void select_db_of(struct command_writer *writer,
                         const struct record *record)
{
    if (!writer->has_keys && writer->context->main_writer) {
        writer->db = writer->first_db = record->db;
        buf_put(&writer->first_key, record->key);
    }
    if (writer->has_keys && record->db != writer->db &&
        writer->context->is_for_cluster)
        writer_context_add_loss(writer->context, LOSS_SECOND_DATABASE, record);
    writer->has_keys = true;
    select_db(writer, record->db);
}

static int put_admitted(struct command_writer *writer, struct record *record,
                        struct str metadata, struct error *err)
{
    struct writer_context *context = writer->context;

    if (record_decode(record, err) < 0)
        return -1;
    select_db_of(writer, record);
    if (record->is_continuation || record->has_more_parts) {
        if (metadata.ptr)
            writer_context_add_loss(context, LOSS_LATE_METADATA, record);
    } else if (type_is_opaque(record->type) || metadata.ptr ||
               context->existing == EXISTING_KEEP) {
        return put_restore(writer, record, metadata, err);
    }
    if (record->type == TYPE_STRING
            ? write_command(writer,
                            (struct command_args){
                                (const struct str[]){STR("SET"), record->key,
                                                     record->string},
                                3},
                            err) < 0
            : put_elements(writer, record, err) < 0)
        return -1;
    if (!record->has_more_parts && record->expire_at_ms != NO_EXPIRY)
        put_key_expiry(writer, record);
    return 0;
}

static int put_record(struct record_consumer *consumer, struct record *record,
                      struct error *err)
{
    struct command_writer *writer =
        CONTAINER_OF(consumer, struct command_writer, dump.records);
    const struct str metadata =
        /* NOLINTNEXTLINE(*ArrayBound): it is that member */
        writer_context_admit_key_metadata(writer->context, record);
    const int is_admitted =
        writer_context_admit_record(writer->context, record, err);

    if (is_admitted < 0 ||
        (is_admitted > 0 && put_admitted(writer, record, metadata, err) < 0))
        return -1;
    return sink_pass(writer->context->sink, err);
}

static void begin_fragment(struct dump_writer *dump)
{
    struct command_writer *writer =
        CONTAINER_OF(dump, struct command_writer, dump);

    writer->has_keys = false;
    writer->first_key.len = 0;
}

static int append_fragment(struct dump_writer *dump,
                           const struct dump_writer *fragment,
                           struct error *err)
{
    struct command_writer *writer =
        CONTAINER_OF(dump, struct command_writer, dump);
    const struct command_writer *worker =
        (const struct command_writer *)fragment;

    select_db_of(writer, &(struct record){.db = worker->first_db,
                                          .key = buf_str(&worker->first_key)});
    writer->db = worker->db;
    return sink_take_buffer(dump->context->sink, &fragment->context->sink->buf,
                            err);
}

static int add_to_schema(struct record_consumer *consumer,
                         struct record *record, struct error *err)
{
    const struct command_writer *writer =
        CONTAINER_OF(consumer, struct command_writer, dump.schema_pass);

    return writer_context_admit_record(writer->context, record, err) < 0 ? -1
                                                                         : 0;
}

/* Elements are added before any is removed, so that the key never vanishes. */
static int put_field_changes(struct command_writer *writer,
                             const struct change *change, struct error *err)
{
    const struct str key = change->after->key;

    for (size_t i = 0; i < change->field_count; i++) {
        const struct field_change *field = &change->fields[i];
        struct field after = field->after;

        if (!after.value.ptr)
            continue;
        if (after.expire_at_ms > writer->context->max_field_expire_at_ms)
            after.expire_at_ms = NO_EXPIRY;
        if (!field->before.value.ptr ||
            !str_equal(field->before.value, after.value)) {
            if (add_element(writer, change->after, &after, err) < 0)
                return -1;
        } else if (writer->context->max_field_expire_at_ms != NO_EXPIRY) {
            put_field_expiry(writer, &writer->batcher.followers, key, &after);
        }
    }
    if (end_batch(writer, element_commands[change->after->type].add, key, err) <
        0)
        return -1;

    const struct str remove = element_commands[change->after->type].remove;
    for (size_t i = 0; i < change->field_count; i++)
        if (!change->fields[i].after.value.ptr &&
            command_batcher_add(&writer->batcher, remove, key,
                                change->fields[i].before.name, (struct str){},
                                err) < 0)
            return -1;
    return end_batch(writer, remove, key, err);
}

int command_writer_put_change(struct dump_writer *dump,
                              const struct change *change, struct error *err)
{
    struct command_writer *writer =
        CONTAINER_OF(dump, struct command_writer, dump);
    const struct record *either =
        change->after ? change->after : change->before;

    select_db_of(writer, either);
    if (writer->context->losses.is_blocked)
        return change->after && writer_context_admit_record(
                                    writer->context, change->after, err) < 0
                   ? -1
                   : 0;
    if (!change->after || (change->replaced && either->type == TYPE_HASH))
        PUT(writer, output(writer), STR("DEL"), either->key);
    if (!change->after)
        return sink_pass(writer->context->sink, err);
    if (change->replaced || !change->before)
        return put_record(&writer->dump.records, change->after, err);
    const int is_admitted =
        writer_context_admit_record(writer->context, change->after, err);
    if (is_admitted <= 0)
        return is_admitted;
    if (change->field_count > 0 && put_field_changes(writer, change, err) < 0)
        return -1;
    if (change->after->expire_at_ms != change->before->expire_at_ms)
        put_key_expiry(writer, change->after);
    return 0;
}

static void put_function(const struct command_writer *writer, struct str code)
{
    if (writer->context->existing == EXISTING_KEEP)
        PUT(writer, output(writer), STR("FUNCTION"), STR("LOAD"), code);
    else
        PUT(writer, output(writer), STR("FUNCTION"), STR("LOAD"),
            STR("REPLACE"), code);
}

static int finish(struct dump_writer *dump, struct error *err)
{
    struct command_writer *writer =
        CONTAINER_OF(dump, struct command_writer, dump);
    const struct dump_metadata *dump_metadata = writer->context->dump_metadata;

    if (writer_context_check_losses(writer->context, err) < 0)
        return -1;
    select_db(writer, 0);
    for (size_t i = 0; i < dump_metadata->list.count; i++) {
        const struct metadata_item *item = &dump_metadata->list.items[i];

        if (item->kind == METADATA_FUNCTION &&
            writer_context_holds_metadata(writer->context, item))
            put_function(writer, item->bytes);
    }
    return 0;
}

static void free_writer(struct dump_writer *dump)
{
    struct command_writer *writer =
        CONTAINER_OF(dump, struct command_writer, dump);

    buf_release(&writer->first_key);
    command_batcher_release(&writer->batcher);
    sink_free(writer->stream_writer.spool);
    buf_release(&writer->payload);
    encoder_release(&writer->encoder);
    free(writer);
}

static struct dump_writer *writer_new(struct writer_context *context,
                                      enum command_syntax syntax)
{
    struct command_writer *writer = alloc_zeroed(1, sizeof *writer);
    const unsigned version =
        context->target_version ? context->target_version : RDB_NEWEST;
    const int64_t latest_ms = encoder_latest_field_expiry(version);

    writer->context = context;
    writer->syntax = syntax;
    writer->batcher = (struct command_batcher){context->sink, syntax};
    writer->stream_writer =
        (struct stream_command_writer){context->sink, syntax, version};
    context->version = version;
    context->is_commands = true;
    writer->context->max_field_expire_at_ms =
        latest_ms == REDIS_LATEST_LOADED_EXPIRY ? REDIS_LATEST_FIELD_EXPIRY
                                                : latest_ms;
    writer->dump = (struct dump_writer){
        .context = context,
        .records.push_record = put_record,
        .parts =
            context->existing == EXISTING_KEEP ? PARTS_NEVER : PARTS_ALWAYS,
        .schema_pass.push_record = add_to_schema,
        .begin_fragment = begin_fragment,
        .append_fragment = append_fragment,
        .finish = finish,
        .free = free_writer,
    };
    return &writer->dump;
}

struct dump_writer *resp_writer_new(struct writer_context *context)
{
    return writer_new(context, SYNTAX_RESP);
}

struct dump_writer *commands_writer_new(struct writer_context *context)
{
    return writer_new(context, SYNTAX_LINES);
}
