#include "config.h"

#include "formats/yaml/yaml_tree.h"

#include "base/base64.h"
#include "base/quote.h"
#include "formats/document/document_read.h"

#include <stdlib.h>

#define ALIAS_FACTOR 100
#define ALIAS_ALLOWANCE ((uint64_t)16 << 20)

void yaml_tree_release(struct yaml_tree *tree)
{
    yaml_stream_release(&tree->stream);
    arena_release(&tree->nodes);
    arena_release(&tree->anchored_nodes);
    strset_release(&tree->anchor_names);
    free(tree->anchors.items);
    buf_release(&tree->scratch);
}

static struct arena *current_arena(struct yaml_tree *tree)
{
    return tree->open_anchors > 0 ? &tree->anchored_nodes : &tree->nodes;
}

static bool spells_null(struct str text)
{
    if (text.len > STR("null").len)
        return false;
    return text.len == 0 || str_equal(text, STR("~")) ||
           str_equal(text, STR("null")) || str_equal(text, STR("Null")) ||
           str_equal(text, STR("NULL"));
}

/* The base64 of !!binary may be folded over lines. */
static int decode_binary(struct yaml_tree *tree, struct node *node)
{
    char *packed = arena_alloc(&tree->nodes, node->text.len);
    size_t len = 0;

    for (size_t i = 0; i < node->text.len; i++)
        if (!byte_in(node->text.ptr[i], " \t\r\n"))
            packed[len++] = node->text.ptr[i];
    tree->scratch.len = 0;
    if (!base64_decode(&tree->scratch, (struct str){packed, len}))
        return error_malformed(tree->stream.err,
                               "the !!binary value is not valid base64");
    node->text = buf_str(&tree->scratch);
    return 0;
}

static int read_scalar(struct yaml_tree *tree, struct node *node)
{
    const yaml_event_t *event = &tree->stream.event;
    const char *tag = (const char *)event->data.scalar.tag;

    node->text = (struct str){(const char *)event->data.scalar.value,
                              event->data.scalar.length};
    node->plain = !tag && event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    node->kind = (node->plain && spells_null(node->text)) ||
                         (tag && strcmp(tag, YAML_NULL_TAG) == 0)
                     ? NODE_NULL
                     : NODE_SCALAR;
    node->size += node->text.len;
    if (escape_check_length(node->text, tree->stream.err) < 0 ||
        (tag && strcmp(tag, "tag:yaml.org,2002:binary") == 0 &&
         decode_binary(tree, node) < 0))
        return -1;
    node->text = arena_copy(current_arena(tree), node->text);
    return 0;
}

static int read_alias(struct yaml_tree *tree, struct node *node, unsigned depth)
{
    const struct str name =
        str_from((const char *)tree->stream.event.data.alias.anchor);
    const uint64_t line = node->line;
    const uint64_t file_size = (uint64_t)tree->stream.input->status.st_size;
    const uint64_t input_size = file_size > tree->stream.bytes_read
                                    ? file_size
                                    : tree->stream.bytes_read;
    size_t number = 0;

    if (!strset_find(&tree->anchor_names, name, &number))
        return error_malformed(
            tree->stream.err, "the alias %s comes before the end of its anchor",
            quote(name).text);
    *node = tree->anchors.items[number];
    node->line = line;
    tree->alias_bytes += node->size;
    if (depth + node->height > NESTING_LIMIT)
        return error_malformed(tree->stream.err, NESTING_REFUSAL);
    if (tree->alias_bytes > ALIAS_ALLOWANCE &&
        tree->alias_bytes > ALIAS_FACTOR * input_size)
        return error_malformed(tree->stream.err,
                               "aliases expand beyond the limit of 100 "
                               "times the input");
    return 0;
}

static struct node *read_node(struct yaml_tree *tree, unsigned depth);

static int read_children(struct yaml_tree *tree, struct node *node,
                         unsigned depth)
{
    node->kind = tree->stream.event.type == YAML_MAPPING_START_EVENT
                     ? NODE_MAP
                     : NODE_SEQUENCE;
    node->height = 1;
    node->is_set = yaml_event_opens_set(&tree->stream.event);
    if (depth > NESTING_LIMIT)
        return error_malformed(tree->stream.err, NESTING_REFUSAL);
    if (yaml_stream_advance(&tree->stream) < 0)
        return -1;
    for (struct node **link = &node->children;
         tree->stream.event.type != YAML_MAPPING_END_EVENT &&
         tree->stream.event.type != YAML_SEQUENCE_END_EVENT;
         link = &(*link)->next) {
        *link = read_node(tree, depth + 1);
        if (!*link)
            return -1;
        node->size += (*link)->size;
        if ((*link)->height >= node->height)
            node->height = (*link)->height + 1;
    }
    return 0;
}

static int read_contents(struct yaml_tree *tree, struct node *node,
                         unsigned depth)
{
    if (tree->stream.event.type == YAML_ALIAS_EVENT)
        return read_alias(tree, node, depth);
    if (tree->stream.event.type == YAML_SCALAR_EVENT)
        return read_scalar(tree, node);
    return read_children(tree, node, depth);
}

static struct node *read_node(struct yaml_tree *tree, unsigned depth)
{
    const struct str anchor = yaml_stream_get_anchor(&tree->stream);
    const struct str name =
        anchor.len > 0 ? arena_copy(&tree->nodes, anchor) : (struct str){0};
    struct node *node = arena_alloc(current_arena(tree), sizeof *node);

    *node = (struct node){.size = 1, .line = tree->stream.line};
    tree->open_anchors += name.ptr != NULL;
    if (read_contents(tree, node, depth) < 0) {
        error_at_line(tree->stream.err, tree->stream.input->name, node->line);
        return NULL;
    }
    if (name.ptr) {
        const size_t number = strset_add(&tree->anchor_names, name);

        VECTOR_RESERVE(tree->anchors, number + 1);
        tree->anchors.items[number] = *node;
        tree->open_anchors--;
    }
    return yaml_stream_advance(&tree->stream) < 0 ? NULL : node;
}

struct node *yaml_tree_read_node(struct yaml_tree *tree)
{
    return read_node(tree, 0);
}
