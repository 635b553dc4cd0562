/*
 * leaf_tree.h: an ordered list of leaves, as a treap that counts their items,
 * so that finding a rank takes O(log n). For use by sequence.c.
 */
#ifndef HASHTOOL_STORE_LEAF_TREE_H
#define HASHTOOL_STORE_LEAF_TREE_H

#include "base/alloc.h"
#include "base/index.h"
#include "base/random.h"

enum side : unsigned char {
    BEFORE,
    AFTER,
};

/* Leaves are numbered from 1, and 0 stands for none. */
struct leaf {
    uint64_t first_key; /* the first 8 bytes of its first item, big-endian */
    uint32_t children[2];
    uint32_t parent;
    uint32_t priority;
    uint32_t count; /* of its own items */
    uint32_t total; /* of those in its subtree */
    uint32_t neighbors[2];
    char *bytes; /* padded */
    size_t size;
    size_t capacity;
};

struct leaf_tree {
    VECTOR(struct leaf) leaves;
    uint32_t root;
    uint32_t ends[2];
    uint32_t free_list; /* linked through `parent` */
    struct random random;
    struct index index; /* from the hash of an item's text to its leaf */
    uint64_t seed;
};

/* It starts with one empty leaf, and always has one. */
struct leaf_tree *leaf_tree_new(void);
void leaf_tree_free(struct leaf_tree *tree);

/* Returns a new empty leaf on that side of `neighbor`. Pointers to leaves end.
 */
uint32_t leaf_tree_insert(struct leaf_tree *tree, uint32_t neighbor,
                          enum side side);

/* The leaf must be empty, and not the only one. */
void leaf_tree_remove(struct leaf_tree *tree, uint32_t leaf);

void leaf_tree_add_count(struct leaf_tree *tree, uint32_t leaf, int32_t change);

/* Finds the leaf of an item, and reduces `*rank` to its index there. */
uint32_t leaf_tree_find_rank(const struct leaf_tree *tree, size_t *rank);

/* The rank of the leaf's first item. */
size_t leaf_tree_get_rank(const struct leaf_tree *tree, uint32_t leaf);

#endif
