/* yaml_tree.h: libyaml's events gathered into nodes, with aliases resolved. */
#ifndef HASHTOOL_FORMATS_YAML_YAML_TREE_H
#define HASHTOOL_FORMATS_YAML_YAML_TREE_H

#include "base/strset.h"
#include "formats/yaml/yaml_stream.h"

enum node_kind {
    NODE_NULL,
    NODE_SCALAR,
    NODE_SEQUENCE,
    NODE_MAP
};

/* An alias is a copy of its node, and shares the children. */
struct node {
    enum node_kind kind;
    bool plain;            /* a scalar with neither quotes nor a tag */
    bool is_set;           /* a map with the tag !!set */
    struct str text;       /* padded */
    struct node *children; /* of a map: name, value, name, value */
    struct node *next;
    uint64_t size; /* roughly its bytes, with aliases expanded */
    unsigned height;
    uint64_t line;
};

/* Initialise `stream`, and zero the rest. */
struct yaml_tree {
    struct yaml_stream stream;
    uint64_t alias_bytes;
    struct arena nodes;
    struct arena anchored_nodes;
    unsigned open_anchors;
    struct strset anchor_names;
    VECTOR(struct node) anchors;
    struct buf scratch;
};

void yaml_tree_release(struct yaml_tree *tree);

/* Reads the node that the current event starts, and advances past it. */
struct node *yaml_tree_read_node(struct yaml_tree *tree);

/* Frees the nodes read so far, except what anchors need. */
static inline void yaml_tree_forget(struct yaml_tree *tree)
{
    arena_reset(&tree->nodes);
}

#endif
