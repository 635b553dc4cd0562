/*
 * yaml_write.c: writes a dump as one YAML document. Each run of records is
 * emitted as a document without markers, and such block collections join up.
 */
#include "config.h"

#include "formats/document/collection_write.h"
#include "formats/document/document.h"
#include "formats/yaml/yaml.h"
#include "formats/yaml/yaml_emit.h"

struct yaml_writer {
    struct document_writer document;
    struct tree_writer tree;
    struct yaml_out out;
    bool is_open;
    bool has_records;
};

static bool writes_map(const struct yaml_writer *writer)
{
    const struct input_info *like = writer->document.context->like;

    return !like || !like->is_list;
}

static void start(struct yaml_writer *writer)
{
    if (writer->is_open)
        return;
    writer->is_open = writer->has_records = true;
    yaml_out_init(&writer->out, &writer->document.context->sink->buf);
    yaml_out_open_document(&writer->out, false);
    yaml_out_open(&writer->out, writes_map(writer));
}

static void end_run(struct dump_writer *dump)
{
    struct yaml_writer *writer =
        CONTAINER_OF(dump, struct yaml_writer, document.dump);

    if (!writer->is_open)
        return;
    writer->is_open = false;
    yaml_out_close(&writer->out, writes_map(writer));
    yaml_out_close_document(&writer->out);
    yaml_out_release(&writer->out);
}

static int append_fragment(struct dump_writer *dump,
                           const struct dump_writer *fragment,
                           struct error *err)
{
    end_run(dump);
    CONTAINER_OF(dump, struct yaml_writer, document.dump)->has_records = true;
    return sink_take_buffer(dump->context->sink, &fragment->context->sink->buf,
                            err);
}

static void put_escaped(struct yaml_writer *writer, enum text_role role,
                        struct str bytes)
{
    yaml_out_string(&writer->out,
                    escape_text(role, bytes, &writer->document.scratch));
}

static struct yaml_writer *get_writer(struct tree_writer *tree)
{
    return CONTAINER_OF(tree, struct yaml_writer, tree);
}

static void open_container(struct tree_writer *tree, bool is_map)
{
    yaml_out_open(&get_writer(tree)->out, is_map);
}

static void close_container(struct tree_writer *tree, bool is_map)
{
    yaml_out_close(&get_writer(tree)->out, is_map);
}

static void put_name(struct tree_writer *tree, const char *name)
{
    yaml_out_plain(&get_writer(tree)->out, str_from(name));
}

static void put_number(struct tree_writer *tree, int64_t number)
{
    yaml_out_number(&get_writer(tree)->out, number);
}

static void put_elements(struct tree_writer *tree, const struct field *elements,
                         size_t count, bool with_values, bool)
{
    for (size_t i = 0; i < count; i++) {
        put_escaped(get_writer(tree), ROLE_VALUE, elements[i].name);
        if (with_values)
            put_escaped(get_writer(tree), ROLE_VALUE, elements[i].value);
    }
}

static void begin_record(struct yaml_writer *writer,
                         const struct record *record)
{
    struct yaml_out *out = &writer->out;
    const bool in_map = writes_map(writer);

    start(writer);
    if (!in_map) {
        yaml_out_open(out, true);
        yaml_out_plain(out, reserved_name(RESERVED_KEY));
    }
    yaml_out_string(out, document_key(&writer->document, record, in_map));
    if (in_map) {
        yaml_out_open(out, true);
    } else if (record->db != 0) {
        yaml_out_plain(out, reserved_name(RESERVED_DB));
        yaml_out_number(out, record->db);
    }
}

static void put_expiries(struct yaml_writer *writer,
                         const struct record *record)
{
    yaml_out_open(&writer->out, true);
    for (size_t i = 0; i < record->field_count; i++) {
        if (record->fields[i].expire_at_ms == NO_EXPIRY)
            continue;
        put_escaped(writer, ROLE_NAME, record->fields[i].name);
        yaml_out_number(&writer->out, record->fields[i].expire_at_ms);
    }
    yaml_out_close(&writer->out, true);
}

static int put_record(struct document_writer *document,
                      const struct record *record, struct error *)
{
    struct yaml_writer *writer =
        CONTAINER_OF(document, struct yaml_writer, document);

    if (!record->is_continuation)
        begin_record(writer, record);
    if (type_is_collection(record->type)) {
        if (!record->is_continuation)
            yaml_out_plain(&writer->out, collection_get_name(record->type));
        collection_write(&writer->tree, record);
    }
    for (size_t i = 0; record->type == TYPE_HASH && i < record->field_count;
         i++) {
        put_escaped(writer, ROLE_NAME, record->fields[i].name);
        put_escaped(writer, ROLE_VALUE, record->fields[i].value);
    }
    if (record->has_more_parts)
        return 0;

    const size_t count = document_members(document, record);

    for (size_t i = 0; i < count; i++) {
        const struct member *member = &document->members[i];

        yaml_out_plain(&writer->out, reserved_name(member->name));
        if (member->name == RESERVED_FIELD_EXPIRES_AT)
            put_expiries(writer, record);
        else if (member->text.ptr)
            yaml_out_string(&writer->out, member->text);
        else
            yaml_out_number(&writer->out, member->number);
    }
    yaml_out_close(&writer->out, true);
    return 0;
}

static int finish(struct dump_writer *dump, struct error *err)
{
    struct yaml_writer *writer =
        CONTAINER_OF(dump, struct yaml_writer, document.dump);

    if (!writer->has_records)
        start(writer);
    if (document_put_server(&writer->document, err) < 0)
        return -1;
    end_run(dump);
    return 0;
}

static void free_writer(struct dump_writer *dump)
{
    struct yaml_writer *writer =
        CONTAINER_OF(dump, struct yaml_writer, document.dump);

    yaml_out_release(&writer->out);
    document_writer_free(&writer->document);
}

struct dump_writer *yaml_writer_new(struct writer_context *context)
{
    struct document_writer *document =
        document_writer_new(sizeof(struct yaml_writer), context);

    CONTAINER_OF(document, struct yaml_writer, document)->tree =
        (struct tree_writer){open_container, close_container, put_name,
                             put_number, put_elements};
    document->put = put_record;
    document->dump.parts = PARTS_UNTIMED;
    document->dump.end_fragment = end_run;
    document->dump.append_fragment = append_fragment;
    document->dump.finish = finish;
    document->dump.free = free_writer;
    return &document->dump;
}
