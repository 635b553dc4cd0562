/* yaml_read.c: finds the records in YAML documents. */
#include "config.h"

#include "base/utf8.h"
#include "formats/document/document_read.h"
#include "formats/json/json_text.h"
#include "formats/yaml/yaml.h"
#include "formats/yaml/yaml_tree.h"
#include "model/json_parse.h"

#include <ctype.h>
#include <stdlib.h>

struct pair {
    const struct node *name;
    const struct node *value;
};

enum yaml_state : unsigned char {
    YAML_UNSTARTED, /* chunks are possible only until the parser has buffered
                       input */
    YAML_AT_TOP,
    YAML_IN_MAP,
    YAML_IN_LIST,
};

struct yaml_reader {
    struct reader base;
    enum yaml_state state;
    struct document_reader document;
    struct yaml_tree tree;
    VECTOR(struct pair) pairs; /* a stack: those of each map being read */
    uint64_t documents;        /* that have begun */
    struct buf json;
    struct error *err;
};

static bool is_merge_key(const struct node *name)
{
    return name->plain && str_equal(name->text, STR("<<"));
}

static int check_name(const struct node *name, struct error *err)
{
    if (name->kind > NODE_SCALAR)
        return error_malformed(err, "expected a name, not a list or a map");
    return 0;
}

static int push_merged(struct yaml_reader *reader, const struct node *merged,
                       struct strset *taken);

/*
 * What a map spells out wins over what it merges, and so does an earlier merge.
 */
static int push_pairs(struct yaml_reader *reader, const struct node *map,
                      struct strset *taken, bool is_merged)
{
    const size_t taken_before = taken->members.count;
    bool merges = is_merged;
    size_t number = 0;

    for (const struct node *name = map->children; name;
         name = name->next->next) {
        if (check_name(name, reader->err) < 0)
            return -1;
        merges |= is_merge_key(name);
    }
    for (const struct node *name = map->children; merges && name;
         name = name->next->next)
        if (!is_merge_key(name))
            strset_add(taken, name->text);
    for (const struct node *name = map->children; name;
         name = name->next->next) {
        if (is_merge_key(name)) {
            if (push_merged(reader, name->next, taken) < 0)
                return -1;
        } else if (!is_merged || (strset_find(taken, name->text, &number) &&
                                  number >= taken_before)) {
            *VECTOR_PUSH(reader->pairs) = (struct pair){name, name->next};
        }
    }
    return 0;
}

static int push_merged(struct yaml_reader *reader, const struct node *merged,
                       struct strset *taken)
{
    const bool is_list = merged->kind == NODE_SEQUENCE;

    for (const struct node *map = is_list ? merged->children : merged; map;
         map = is_list ? map->next : NULL) {
        if (map->kind != NODE_MAP)
            return error_malformed(reader->err,
                                   "<< takes a map, or a list of maps");
        if (push_pairs(reader, map, taken, true) < 0)
            return -1;
    }
    return 0;
}

static int push_map(struct yaml_reader *reader, const struct node *map)
{
    struct strset taken = {0};
    const int rc = push_pairs(reader, map, &taken, false);

    strset_release(&taken);
    return rc;
}

static void put_json_string(struct yaml_reader *reader, struct str text)
{
    if (!json_put_utf8(&reader->json, text))
        json_put_any(&reader->json, ROLE_VALUE, text,
                     &reader->document.scratch);
}

static int put_json(struct yaml_reader *reader, const struct node *node);

static int put_json_object(struct yaml_reader *reader, const struct node *map)
{
    const size_t first = reader->pairs.count;

    if (push_map(reader, map) < 0)
        return -1;
    buf_put_byte(&reader->json, '{');
    for (size_t i = first; i < reader->pairs.count; i++) {
        if (i > first)
            buf_put_byte(&reader->json, ',');
        put_json_string(reader, reader->pairs.items[i].name->text);
        buf_put_byte(&reader->json, ':');
        if (put_json(reader, reader->pairs.items[i].value) < 0)
            return -1;
    }
    buf_put_byte(&reader->json, '}');
    reader->pairs.count = first;
    return 0;
}

static int put_json(struct yaml_reader *reader, const struct node *node)
{
    struct buf *out = &reader->json;

    if (node->kind == NODE_MAP)
        return put_json_object(reader, node);
    if (node->kind == NODE_SEQUENCE) {
        buf_put_byte(out, '[');
        for (const struct node *item = node->children; item;
             item = item->next) {
            if (put_json(reader, item) < 0)
                return -1;
            if (item->next)
                buf_put_byte(out, ',');
        }
        buf_put_byte(out, ']');
    } else if (node->kind == NODE_NULL) {
        buf_put(out, STR("null"));
    } else if (node->plain && (json_is_number(node->text, false) ||
                               str_equal(node->text, STR("true")) ||
                               str_equal(node->text, STR("false")))) {
        buf_put(out, node->text);
    } else {
        put_json_string(reader, node->text);
    }
    return 0;
}

static int gather_members(struct yaml_reader *reader, const struct node *map)
{
    struct document_reader *document = &reader->document;

    reader->pairs.count = 0;
    document_reader_clear(document);
    static const char set_text[8 + STR_PADDING] = "_set";
    static const struct node set_name = {NODE_SCALAR, .text = {set_text, 4}};
    if (map->is_set)
        *VECTOR_PUSH(reader->pairs) = (struct pair){&set_name, map};
    else if (push_map(reader, map) < 0)
        return -1;
    for (size_t i = 0; i < reader->pairs.count; i++) {
        const struct pair pair = reader->pairs.items[i];
        struct str text = pair.value->text;

        const bool is_collection =
            pair.value->kind > NODE_SCALAR &&
            collection_find_type(pair.name->text) != TYPE_COUNT;

        if (pair.value->kind > NODE_SCALAR) {
            reader->json.len = 0;
            if (put_json(reader, pair.value) < 0 ||
                (!is_collection &&
                 escape_check_length(buf_str(&reader->json), reader->err) < 0))
                return -1;
            text = arena_copy(&document->arena, buf_str(&reader->json));
        }
        if (pair.value->kind != NODE_NULL)
            *VECTOR_PUSH(document->members) = (struct field){
                pair.name->text, text,
                is_collection ? MEMBER_IS_COLLECTION : NO_EXPIRY};
    }
    return 0;
}

static int offer_node(struct yaml_reader *reader, const struct node *name,
                      const struct node *value)
{
    struct error *err = reader->err;

    if (name && check_name(name, err) < 0)
        return -1;
    if (name && is_merge_key(name))
        return error_malformed(err,
                               "<< merges the fields of a record, not keys");
    if (value->kind == NODE_NULL)
        return 0;
    if (value->kind != NODE_MAP)
        return name ? document_refuse_entry(name->text, err)
                    : error_malformed(err, "expected a map of fields here");
    if (gather_members(reader, value) < 0)
        return -1;
    return document_read(&reader->document, name ? name->text : (struct str){0},
                         (name ? name : value)->line, err);
}

/* `name` is NULL for a record that is not an entry of a map. */
static int read_record(struct yaml_reader *reader, const struct node *name,
                       const struct node *value)
{
    if (offer_node(reader, name, value) < 0)
        return error_at_line(reader->err, reader->tree.stream.input->name,
                             (name ? name : value)->line);
    yaml_tree_forget(&reader->tree);
    return 0;
}

static struct node *read_pair(struct yaml_tree *tree)
{
    struct node *name = yaml_tree_read_node(tree);

    if (name)
        name->next = yaml_tree_read_node(tree);
    return name && name->next ? name : NULL;
}

/* Whether a document that starts with this pair is one record, not many. */
static bool opens_record(const struct reader_context *context,
                         const struct node *name)
{
    return context->row_key || is_merge_key(name) ||
           reserved_find(name->text) != RESERVED_COUNT ||
           (name->next->kind != NODE_MAP && name->next->kind != NODE_NULL);
}

/* Reads the first pair of a map, or all of it if the map is one record. */
static int open_top_map(struct yaml_reader *reader, bool is_continued)
{
    struct yaml_tree *tree = &reader->tree;
    struct node record = {.kind = NODE_MAP, .line = tree->stream.line};

    reader->state = YAML_IN_MAP;
    if (yaml_stream_advance(&tree->stream) < 0)
        return -1;
    for (struct node **link = &record.children;
         !is_continued && tree->stream.event.type != YAML_MAPPING_END_EVENT;
         link = &(*link)->next->next) {
        *link = read_pair(tree);
        if (!*link)
            return -1;
        if (link == &record.children &&
            !opens_record(reader->document.context, *link))
            return read_record(reader, *link, (*link)->next);
    }
    /* A chunk that is one record may have more fields in the next. */
    if (record.children && reader->document.records)
        return -1;
    return record.children ? read_record(reader, nullptr, &record) : 0;
}

/* Reads one record, or one event between records. */
static int read_step(struct yaml_reader *reader)
{
    struct yaml_stream *stream = &reader->tree.stream;
    const yaml_event_type_t type = stream->event.type;

    reader->documents += type == YAML_DOCUMENT_START_EVENT;
    if (type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT) {
        reader->state = YAML_AT_TOP;
    } else if (reader->state == YAML_IN_MAP) {
        const struct node *name = read_pair(&reader->tree);

        return name ? read_record(reader, name, name->next) : -1;
    } else if (reader->state == YAML_IN_LIST || type == YAML_SCALAR_EVENT ||
               type == YAML_ALIAS_EVENT) {
        const struct node *node = yaml_tree_read_node(&reader->tree);

        return node ? read_record(reader, nullptr, node) : -1;
    } else if (type == YAML_MAPPING_START_EVENT) {
        return open_top_map(reader, false);
    } else if (type == YAML_SEQUENCE_START_EVENT) {
        reader->state = YAML_IN_LIST;
        reader->base.context->info.is_list |= reader->documents == 1;
    }
    return yaml_stream_advance(stream);
}

/* Advances to the start of the first node, which should be a block map. */
static bool find_block_map(struct yaml_reader *reader)
{
    struct yaml_stream *stream = &reader->tree.stream;
    const yaml_event_t *event = &stream->event;

    while (event->type < YAML_STREAM_END_EVENT ||
           (event->type == YAML_DOCUMENT_START_EVENT &&
            !event->data.document_start.tag_directives.start))
        if (yaml_stream_advance(stream) < 0)
            return false;
    reader->documents = 1;
    return event->type == YAML_MAPPING_START_EVENT &&
           event->data.mapping_start.style == YAML_BLOCK_MAPPING_STYLE &&
           event->start_mark.column == 0 && !event->data.mapping_start.anchor;
}

/* After chunks, the rest of the input starts with an entry of their map. */
static int start_parser(struct yaml_reader *reader, struct error *err)
{
    struct yaml_stream *stream = &reader->tree.stream;

    yaml_stream_init(stream, reader->base.context->source, reader->base.line);
    stream->err = err;
    reader->state = YAML_AT_TOP;
    if (reader->base.line == 1)
        return 0;
    error_describe(err, ERROR_MALFORMED,
                   "invalid YAML: could not find expected ':'");
    return find_block_map(reader)
               ? open_top_map(reader, true)
               : error_at_line(err, stream->input->name, stream->line);
}

/* The size of the top-level entry that starts the window, which this extends as
 * needed. */
static int measure_entry(struct source *source, size_t *size, struct error *err)
{
    for (*size = 0;;) {
        const struct str rest = str_after(source_window(source), *size);
        const char *line_end = memchr(rest.ptr, '\n', rest.len);

        if (line_end && line_end + 1 < source->end) {
            *size = (size_t)(line_end + 1 - source->pos);
            if (line_end[1] != '\0' && !byte_in(line_end[1], " \t\r\n#:"))
                return 0;
        } else if (source_exhausted(source)) {
            *size = source_window(source).len;
            return 0;
        } else if (source_extend(source, err) < 0) {
            return -1;
        }
    }
}

/* For --salvage: libyaml cannot go on after a fault, so each entry gets a
 * parser of its own. */
static int read_entries(struct reader *base, struct input_batch *batch,
                        struct error *err)
{
    struct yaml_reader *reader = CONTAINER_OF(base, struct yaml_reader, base);
    struct yaml_stream *stream = &reader->tree.stream;
    struct source *source = base->context->source;
    int rc = 0;

    reader->document.batch = batch;
    reader->err = err;
    while (rc == 0 && !input_batch_is_full(batch, base->context->batch_size)) {
        const size_t record_count = batch->records.records.count;
        size_t size = 0;

        base->item_offset = source_offset(source);
        if (measure_entry(source, &size, err) < 0 || size == 0)
            return size == 0 && source_exhausted(source) ? 0 : -1;
        yaml_stream_release(stream);
        yaml_stream_init_chunk(stream, source, (struct str){source->pos, size});
        stream->first_line = base->line;
        stream->first_offset = base->item_offset;
        stream->bytes_read += base->item_offset;
        stream->err = err;
        reader->state = YAML_AT_TOP;
        reader->tree.open_anchors = 0;
        while (rc == 0 && stream->event.type != YAML_STREAM_END_EVENT)
            rc = read_step(reader);
        if (rc < 0)
            batch->records.records.count = record_count;
        for (; size > 0; size--)
            base->line += *source->pos++ == '\n';
    }
    return rc < 0 ? -1 : 1;
}

/* The damaged entry has been consumed. */
static bool skip_damage(struct reader *base, bool *)
{
    return source_offset(base->context->source) > base->item_offset;
}

static int read_batch(struct reader *base, struct input_batch *batch,
                      struct error *err)
{
    struct yaml_reader *reader = CONTAINER_OF(base, struct yaml_reader, base);
    struct yaml_stream *stream = &reader->tree.stream;

    reader->document.batch = batch;
    reader->err = stream->err = err;
    if (reader->state == YAML_UNSTARTED && start_parser(reader, err) < 0)
        return -1;
    while (stream->event.type != YAML_STREAM_END_EVENT) {
        if (input_batch_is_full(batch, base->context->batch_size))
            return 1;
        if (read_step(reader) < 0)
            return -1;
    }
    batch->findings.has_comments = stream->stray_hash_marks > 0;
    return 0;
}

/*
 * Whether the line is like `user:1:`, with its value below it. It must have no
 * fault, since the parser looks at it before it ends the record above.
 */
static bool opens_entry(struct str line)
{
    line.len -= str_ends_with(line, STR("\r"));
    if (!str_ends_with(line, STR(":")) || !utf8_valid(line))
        return false;
    line.len--;

    const bool is_quoted = line.len >= 2 && byte_in(*line.ptr, "\"'") &&
                           str_end(line)[-1] == *line.ptr;
    if (is_quoted)
        line = (struct str){line.ptr + 1, line.len - 2};
    for (struct str rest = line; rest.len > 0; rest = str_after(rest, 1))
        if (utf8_is_control(rest) || byte_in(*rest.ptr, "\"'\\#"))
            return false;
    return is_quoted || isalnum((unsigned char)*line.ptr) || *line.ptr == '_';
}

static size_t find_chunk(const struct reader *base, struct str text)
{
    const char *end = memrchr(text.ptr, '\n', text.len);

    if (((const struct yaml_reader *)base)->state != YAML_UNSTARTED)
        return 0;
    for (const char *start = nullptr;
         end && (start = memrchr(text.ptr, '\n', (size_t)(end - text.ptr)));
         end = start) {
        if (opens_entry(str_between(start + 1, end)))
            return (size_t)(start + 1 - text.ptr);
    }
    return 0;
}

static void release_reader(struct reader *base)
{
    struct yaml_reader *reader = CONTAINER_OF(base, struct yaml_reader, base);

    yaml_tree_release(&reader->tree);
    document_reader_release(&reader->document);
    free(reader->pairs.items);
    buf_release(&reader->json);
}

/*
 * A cut inside a string or a flow collection leaves the chunk before it
 * invalid. An anchor may be needed by later chunks, so it is not accepted.
 */
static bool parse_chunk(const struct reader *base, struct input_batch *batch,
                        struct record_consumer *records, struct error *err)
{
    struct yaml_reader reader = {.document = {base->context, batch, records},
                                 .err = err};
    struct yaml_stream *stream = &reader.tree.stream;

    yaml_stream_init_chunk(stream, base->context->source, batch->text);
    stream->err = err;

    bool is_valid =
        find_block_map(&reader) && open_top_map(&reader, false) == 0;
    while (is_valid && stream->event.type != YAML_MAPPING_END_EVENT)
        is_valid = read_step(&reader) == 0;
    is_valid = is_valid && reader.tree.anchor_names.members.count == 0 &&
               yaml_stream_advance(stream) == 0 &&
               stream->event.data.document_end.implicit &&
               yaml_stream_advance(stream) == 0 &&
               stream->event.type == YAML_STREAM_END_EVENT;
    batch->findings.line_count = stream->line;
    batch->findings.has_comments = stream->stray_hash_marks > 0;
    release_reader(&reader.base);
    return is_valid;
}

struct reader *yaml_reader_new(struct reader_context *context)
{
    struct yaml_reader *reader = alloc_zeroed(1, sizeof *reader);

    reader->base = (struct reader){context,    1,           read_batch,
                                   find_chunk, parse_chunk, release_reader};
    reader->document.context = context;

    struct str head = source_window(context->source);
    struct str line = text_cut_statement(&head);
    if (str_equal(line, STR("---")))
        line = text_cut_statement(&head);
    if (context->salvages &&
        (opens_entry(line) || str_starts_with(line, STR("- ")))) {
        reader->base.read_batch = read_entries;
        reader->base.skip_damage = skip_damage;
    }
    return &reader->base;
}

static bool line_has(struct str line, const char *text)
{
    return memmem(line.ptr, line.len, text, strlen(text)) != NULL;
}

bool yaml_recognizes(struct str head, const struct reader_context *context)
{
    const struct str line = text_cut_statement(&head);
    const struct str next = text_cut_statement(&head);
    const struct str key = reserved_name(RESERVED_KEY);
    struct str rest = line;
    const struct str first_word = str_cut(&rest, ' ');

    /* A table of records starts so, whatever its other headings hold. */
    if (line.len == 0 ||
        (str_starts_with(line, key) && byte_in(line.ptr[key.len], ",;\t")))
        return false;
    if (str_is(first_word, "---") || str_is(first_word, "%YAML") ||
        str_is(first_word, "-") || str_is(first_word, "?") ||
        line.ptr[0] == '{' || str_starts_with(line, STR("[{")))
        return true;
    if (context->is_command(first_word) && !str_ends_with(line, STR(":")))
        return false;
    /* An entry whose value is on the lines below, or is a map or an anchor. */
    return (line_has(line, ":") && next.len > 0 && next.ptr[-1] == ' ' &&
            (line_has(next, ":") || next.ptr[0] == '?')) ||
           line_has(line, ": {") || line_has(line, ": &");
}

bool yaml_is_plausible(struct str head)
{
    const struct str line = text_cut_statement(&head);

    return line.len == 0 || line.ptr[0] == '[' || line_has(line, ": ") ||
           str_ends_with(line, STR(":"));
}
