#include "config.h"

#include "formats/document/document.h"

#include "base/base64.h"
#include "codec/payload.h"
#include "codec/version.h"

#include <inttypes.h>
#include <stdlib.h>

const char *const server_field_prefixes[METADATA_KIND_COUNT] = {
    [METADATA_FUNCTION] = "function",
    [METADATA_MODULE_BEFORE] = "module-before",
    [METADATA_MODULE_AFTER] = "module-after",
    [METADATA_KEY_METADATA] = "key-metadata",
};

static int put_record(struct record_consumer *consumer, struct record *record,
                      struct error *err)
{
    struct document_writer *writer =
        CONTAINER_OF(consumer, struct document_writer, dump.records);

    if (record->type == TYPE_MODULE &&
        !writer_context_admit_record(writer->context, record, err))
        return 0;
    if (record_decode(record, err) < 0 || writer->put(writer, record, err) < 0)
        return -1;
    return sink_pass(writer->context->sink, err);
}

struct document_writer *document_writer_new(size_t size,
                                            struct writer_context *context)
{
    struct document_writer *writer = alloc_zeroed(1, size);

    writer->dump.records.push_record = put_record;
    writer->dump.context = context;
    writer->context = context;
    writer->encoder.version = RDB_NEWEST;
    return writer;
}

void document_writer_free(struct document_writer *writer)
{
    buf_release(&writer->text);
    buf_release(&writer->scratch);
    encoder_release(&writer->encoder);
    free(writer);
}

struct str document_key(struct document_writer *writer,
                        const struct record *record, bool in_map)
{
    if (!writer->is_server)
        return escape_map_key(ROLE_KEY, in_map ? record->db : 0, record->key,
                              &writer->text);
    writer->text.len = 0;
    buf_put(&writer->text, record->key);
    return buf_str(&writer->text);
}

static struct member *add_opaque(struct document_writer *writer,
                                 const struct record *record,
                                 struct member *member)
{
    struct record copy = *record;
    struct buf *text = &writer->text;
    struct error unused; /* an opaque value is only copied */

    writer->scratch.len = text->len = 0;
    payload_write(&writer->encoder, &copy, (struct str){0}, true,
                  &writer->scratch, &unused);
    buf_put_text(text, type_name(record->type));

    const size_t name_len = text->len;

    base64_encode(text, buf_str(&writer->scratch));
    member[0] =
        (struct member){RESERVED_OPAQUE, str_head(buf_str(text), name_len), 0};
    member[1] = (struct member){RESERVED_PAYLOAD,
                                str_after(buf_str(text), name_len), 0};
    return member + 2;
}

size_t document_members(struct document_writer *writer,
                        const struct record *record)
{
    struct member *next = writer->members;

    if (record->type == TYPE_STRING)
        *next++ = (struct member){
            RESERVED_STRING,
            escape_text(ROLE_VALUE, record->string, &writer->text), 0};
    else if (type_is_opaque(record->type))
        next = add_opaque(writer, record, next);
    if (record->expire_at_ms != NO_EXPIRY)
        *next++ =
            (struct member){RESERVED_EXPIRES_AT, {0}, record->expire_at_ms};
    if (record->has_field_ttl)
        *next++ = (struct member){.name = RESERVED_FIELD_EXPIRES_AT};
    if (record_has_ttl(record))
        *next++ =
            (struct member){RESERVED_CLOCK, {0}, *writer->context->clock_ms};
    return (size_t)(next - writer->members);
}

static void add_server_fields(struct document_writer *writer,
                              enum metadata_kind kind, struct fields *fields,
                              struct arena *names)
{
    const struct dump_metadata *items = kind == METADATA_KEY_METADATA
                                            ? writer->context->key_metadata
                                            : writer->context->dump_metadata;
    struct buf *name = &writer->scratch;

    for (size_t i = 0; i < items->list.count; i++) {
        const struct metadata_item *item = &items->list.items[i];

        if (item->kind != kind ||
            !writer_context_holds_metadata(writer->context, item))
            continue;
        name->len = 0;
        buf_printf(name, "%s:", server_field_prefixes[kind]);
        if (kind == METADATA_KEY_METADATA)
            buf_printf(name, "%" PRIu32 ":", item->db);
        buf_put(name, item->name);
        *VECTOR_PUSH(*fields) = (struct field){arena_copy(names, buf_str(name)),
                                               item->bytes, NO_EXPIRY};
    }
}

int document_put_server(struct document_writer *writer, struct error *err)
{
    /* The order in which a server writes them. */
    static const enum metadata_kind kinds[] = {
        METADATA_MODULE_BEFORE, METADATA_FUNCTION, METADATA_KEY_METADATA,
        METADATA_MODULE_AFTER};
    struct fields fields = {};
    struct arena names = {};
    int rc = 0;

    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        add_server_fields(writer, kinds[i], &fields, &names);
    writer->is_server = true;
    if (fields.count > 0)
        rc = writer->put(
            writer,
            &(struct record){.key = arena_copy(&names, STR(SERVER_RECORD)),
                             .expire_at_ms = NO_EXPIRY,
                             .fields = fields.items,
                             .field_count = fields.count},
            err);
    writer->is_server = false;
    free(fields.items);
    arena_release(&names);
    return rc;
}
