/* json_write.c: writes dumps as JSON or JSON Lines, a record to a line. */
#include "config.h"

#include "base/number.h"
#include "formats/document/document.h"
#include "formats/json/json.h"
#include "formats/json/json_text.h"
#include "formats/json/json_tree.h"
#include "io/spool.h"

/* Room is reserved for many fields at a time. */
#define FIELDS_AT_ONCE 64
#define FIELDS_ROOM (2 * JSON_STRING_ROOM * FIELDS_AT_ONCE)

enum json_layout {
    AS_MAP,
    AS_LIST,
    AS_LINES
};

struct json_writer {
    struct document_writer document;
    bool in_lines;
    bool started; /* a fragment always is, so each record has a comma before it
                   */
    struct json_tree tree;
    struct sink *expiries; /* of the parts of a hash so far, or NULL */
};

static enum json_layout layout_of(const struct json_writer *writer)
{
    const struct input_info *like = writer->document.context->like;

    if (like && like->is_list)
        return AS_LIST;
    return writer->in_lines ? AS_LINES : AS_MAP;
}

static void put_name(struct buf *out, struct str name)
{
    buf_put(out, STR(",\""));
    buf_commit(out, chunk_copy(buf_reserve(out, name.len), name));
    buf_put(out, STR("\":"));
}

static void put_reserved_name(struct buf *out, enum reserved name)
{
    put_name(out, reserved_name(name));
}

static void put_key(struct json_writer *writer, const struct record *record,
                    bool in_map, struct buf *out)
{
    struct document_writer *document = &writer->document;

    if (document->is_server || (in_map && record->db != 0))
        json_put_utf8(out, document_key(document, record, in_map));
    else
        json_put_string(out, ROLE_KEY, record->key, &document->scratch);
}

/* Writes all that comes before the record's opening brace. */
static void begin_record(struct json_writer *writer,
                         const struct record *record, struct buf *out)
{
    const enum json_layout layout = layout_of(writer);

    if (layout != AS_LINES && writer->started)
        buf_put(out, STR(",\n"));
    else if (layout != AS_LINES)
        buf_put_byte(out, layout == AS_MAP ? '{' : '[');
    writer->started = true;
    if (layout == AS_MAP) {
        put_key(writer, record, true, out);
        buf_put_byte(out, ':');
    }
}

static void put_label(struct json_writer *writer, const struct record *record,
                      struct buf *out)
{
    put_reserved_name(out, RESERVED_KEY);
    put_key(writer, record, false, out);
    if (record->db != 0) {
        put_reserved_name(out, RESERVED_DB);
        number_put_int(out, record->db);
    }
}

static void put_fields(struct buf *out, const struct record *record,
                       struct buf *scratch)
{
    for (size_t done = 0; done < record->field_count; done += FIELDS_AT_ONCE) {
        const size_t left = record->field_count - done;
        const struct field *field = record->fields + done;
        const struct field *end =
            field + (left < FIELDS_AT_ONCE ? left : FIELDS_AT_ONCE);
        char *room = buf_reserve(out, FIELDS_ROOM);

        for (; field < end; field++) {
            *room++ = ',';
            room = json_store(out, room, FIELDS_ROOM, ROLE_NAME, field->name,
                              scratch);
            *room++ = ':';
            room = json_store(out, room, FIELDS_ROOM, ROLE_VALUE, field->value,
                              scratch);
        }
        buf_commit(out, room);
    }
}

static int keep_expiries(struct json_writer *writer, const struct record *part,
                         struct error *err)
{
    const bool is_first = !writer->expiries;

    if (is_first)
        writer->expiries = spool_new();
    json_put_expiries(&writer->expiries->buf, part, &writer->document.scratch);
    if (is_first)
        writer->expiries->buf.data[0] = '{';
    return sink_pass(writer->expiries, err);
}

static void put_members(struct json_writer *writer, const struct record *record,
                        struct buf *out)
{
    struct document_writer *document = &writer->document;
    const size_t count = document_members(document, record);

    for (size_t i = 0; i < count; i++) {
        const struct member *member = &document->members[i];

        put_reserved_name(out, member->name);
        if (member->name == RESERVED_FIELD_EXPIRES_AT)
            json_put_expiry_map(out, record, &document->scratch);
        else if (member->text.ptr)
            json_put_utf8(out, member->text);
        else
            number_put_int(out, member->number);
    }
}

/* Ends a hash whose field TTLs have been kept aside. */
static int put_kept_members(struct json_writer *writer, struct record last,
                            struct error *err)
{
    struct document_writer *document = &writer->document;
    struct sink *sink = document->context->sink;

    last.has_field_ttl = true;

    const size_t count = document_members(document, &last);

    for (size_t i = 0; i < count; i++) {
        put_reserved_name(&sink->buf, document->members[i].name);
        if (document->members[i].name != RESERVED_FIELD_EXPIRES_AT)
            number_put_int(&sink->buf, document->members[i].number);
        else if (spool_replay(writer->expiries, sink, err) < 0)
            return -1;
        else
            buf_put_byte(&sink->buf, '}');
    }
    sink_free(writer->expiries);
    writer->expiries = NULL;
    return 0;
}

/* Every member gets a comma before it, and the first becomes the brace. */
static int put_record(struct document_writer *document,
                      const struct record *record, struct error *err)
{
    struct json_writer *writer =
        CONTAINER_OF(document, struct json_writer, document);
    struct buf *out = &document->context->sink->buf;

    if (!record->is_continuation)
        begin_record(writer, record, out);

    const size_t first_comma = out->len;

    if (!record->is_continuation && layout_of(writer) != AS_MAP)
        put_label(writer, record, out);
    if (type_is_collection(record->type)) {
        if (!record->is_continuation)
            put_name(out, collection_get_name(record->type));
        json_tree_put_collection(&writer->tree, record, out,
                                 &document->scratch);
    } else if (record->field_count > 0) {
        put_fields(out, record, &document->scratch);
    }
    if (record->has_field_ttl &&
        (record->is_continuation || record->has_more_parts) &&
        keep_expiries(writer, record, err) < 0)
        return -1;
    if (!record->has_more_parts && !writer->expiries)
        put_members(writer, record, out);
    if (!record->is_continuation)
        out->data[first_comma] = '{';
    if (record->has_more_parts)
        return 0;
    if (writer->expiries && put_kept_members(writer, *record, err) < 0)
        return -1;
    buf_put_byte(out, '}');
    if (layout_of(writer) == AS_LINES)
        buf_put_byte(out, '\n');
    return 0;
}

static int append_fragment(struct dump_writer *dump,
                           const struct dump_writer *fragment,
                           struct error *err)
{
    struct json_writer *writer =
        CONTAINER_OF(dump, struct json_writer, document.dump);
    struct buf *bytes = &fragment->context->sink->buf;

    if (!writer->started && layout_of(writer) != AS_LINES) {
        memmove(bytes->data, bytes->data + 1, --bytes->len);
        bytes->data[0] = layout_of(writer) == AS_MAP ? '{' : '[';
    }
    writer->started = true;
    return sink_take_buffer(dump->context->sink, bytes, err);
}

static int finish(struct dump_writer *dump, struct error *err)
{
    struct json_writer *writer =
        CONTAINER_OF(dump, struct json_writer, document.dump);
    struct buf *out = &writer->document.context->sink->buf;
    const enum json_layout layout = layout_of(writer);

    if (document_put_server(&writer->document, err) < 0)
        return -1;
    if (layout != AS_LINES)
        buf_put(out, str_after(layout == AS_MAP ? STR("{}\n") : STR("[]\n"),
                               writer->started));
    return 0;
}

static void free_writer(struct dump_writer *dump)
{
    struct json_writer *writer =
        CONTAINER_OF(dump, struct json_writer, document.dump);

    sink_free(writer->expiries);
    document_writer_free(&writer->document);
}

struct dump_writer *json_writer_new(struct writer_context *context)
{
    struct document_writer *document =
        document_writer_new(sizeof(struct json_writer), context);

    document->put = put_record;
    CONTAINER_OF(document, struct json_writer, document)->started =
        context->main_writer;
    document->dump.parts = PARTS_ALWAYS;
    document->dump.append_fragment = append_fragment;
    document->dump.finish = finish;
    document->dump.free = free_writer;
    return &document->dump;
}

struct dump_writer *jsonl_writer_new(struct writer_context *context)
{
    struct dump_writer *dump = json_writer_new(context);

    CONTAINER_OF(dump, struct json_writer, document.dump)->in_lines = true;
    return dump;
}
