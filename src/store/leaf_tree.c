#include "config.h"

#include "store/leaf_tree.h"

#include <stdlib.h>

struct leaf_tree *leaf_tree_new(void)
{
    struct leaf_tree *tree = alloc_zeroed(1, sizeof *tree);

    *tree = (struct leaf_tree){{alloc_zeroed(2, sizeof(struct leaf)), 2, 2},
                               1,
                               {1, 1},
                               .random = {random_table_seed()},
                               .seed = random_table_seed()};
    return tree;
}

void leaf_tree_free(struct leaf_tree *tree)
{
    for (size_t i = 0; i < tree->leaves.count; i++)
        free(tree->leaves.items[i].bytes);
    free(tree->leaves.items);
    index_release(&tree->index);
    free(tree);
}

static uint32_t *find_link(struct leaf_tree *tree, uint32_t leaf)
{
    const uint32_t parent = tree->leaves.items[leaf].parent;
    uint32_t *children = tree->leaves.items[parent].children;

    return parent == 0 ? &tree->root : &children[children[AFTER] == leaf];
}

/* Makes `leaf` the parent of its parent. */
static void rotate_up(struct leaf_tree *tree, uint32_t leaf)
{
    struct leaf *leaves = tree->leaves.items;
    const uint32_t parent = leaves[leaf].parent;
    const bool side = leaves[parent].children[AFTER] == leaf;
    const uint32_t inner = leaves[leaf].children[!side];
    const uint32_t total = leaves[parent].total;

    *find_link(tree, parent) = leaf;
    leaves[leaf].parent = leaves[parent].parent;
    leaves[leaf].children[!side] = parent;
    leaves[parent].parent = leaf;
    leaves[parent].children[side] = inner;
    if (inner != 0)
        leaves[inner].parent = parent;
    leaves[parent].total -= leaves[leaf].total - leaves[inner].total;
    leaves[leaf].total = total;
}

/* Makes two leaves neighbors. Either may be 0, for an end. */
static void link_neighbors(struct leaf_tree *tree, uint32_t before,
                           uint32_t after)
{
    *(before ? &tree->leaves.items[before].neighbors[AFTER]
             : &tree->ends[BEFORE]) = after;
    *(after ? &tree->leaves.items[after].neighbors[BEFORE]
            : &tree->ends[AFTER]) = before;
}

uint32_t leaf_tree_insert(struct leaf_tree *tree, uint32_t neighbor,
                          enum side side)
{
    uint32_t leaf = tree->free_list;

    if (leaf != 0) {
        tree->free_list = tree->leaves.items[leaf].parent;
    } else {
        leaf = (uint32_t)tree->leaves.count;
        VECTOR_RESERVE(tree->leaves, (size_t)leaf + 1);
        tree->leaves.count++;
    }

    struct leaf *leaves = tree->leaves.items;
    const uint32_t beyond = leaves[neighbor].neighbors[side];
    const uint32_t parent =
        leaves[neighbor].children[side] == 0 ? neighbor : beyond;
    leaves[leaf] = (struct leaf){
        .parent = parent,
        .priority = (uint32_t)random_below(&tree->random, UINT32_MAX)};
    leaves[parent].children[parent == neighbor ? side : !side] = leaf;
    link_neighbors(tree, side == AFTER ? neighbor : beyond, leaf);
    link_neighbors(tree, leaf, side == AFTER ? beyond : neighbor);
    while (leaves[leaf].parent != 0 &&
           leaves[leaves[leaf].parent].priority < leaves[leaf].priority)
        rotate_up(tree, leaf);
    return leaf;
}

void leaf_tree_remove(struct leaf_tree *tree, uint32_t leaf)
{
    struct leaf *leaves = tree->leaves.items;
    const uint32_t *children = leaves[leaf].children;

    while (children[BEFORE] != 0 && children[AFTER] != 0)
        rotate_up(tree, children[leaves[children[AFTER]].priority >
                                 leaves[children[BEFORE]].priority]);

    const uint32_t child = children[BEFORE] | children[AFTER];
    *find_link(tree, leaf) = child;
    if (child != 0)
        leaves[child].parent = leaves[leaf].parent;
    link_neighbors(tree, leaves[leaf].neighbors[BEFORE],
                   leaves[leaf].neighbors[AFTER]);
    free(leaves[leaf].bytes);
    leaves[leaf] = (struct leaf){.parent = tree->free_list};
    tree->free_list = leaf;
}

void leaf_tree_add_count(struct leaf_tree *tree, uint32_t leaf, int32_t change)
{
    struct leaf *leaves = tree->leaves.items;

    if (change > 0 && leaves[tree->root].total > UINT32_MAX - (uint32_t)change)
        out_of_memory();
    leaves[leaf].count += (uint32_t)change;
    for (; leaf != 0; leaf = leaves[leaf].parent)
        leaves[leaf].total += (uint32_t)change;
}

uint32_t leaf_tree_find_rank(const struct leaf_tree *tree, size_t *rank)
{
    const struct leaf *leaves = tree->leaves.items;
    const size_t last_rank =
        leaves[tree->root].total - leaves[tree->ends[AFTER]].count;

    if (*rank >= last_rank) {
        *rank -= last_rank;
        return tree->ends[AFTER];
    }
    if (*rank < leaves[tree->ends[BEFORE]].count)
        return tree->ends[BEFORE];
    for (uint32_t leaf = tree->root;;) {
        const size_t before_count = leaves[leaves[leaf].children[BEFORE]].total;

        if (*rank < before_count) {
            leaf = leaves[leaf].children[BEFORE];
            continue;
        }
        *rank -= before_count;
        if (*rank < leaves[leaf].count)
            return leaf;
        *rank -= leaves[leaf].count;
        leaf = leaves[leaf].children[AFTER];
    }
}

size_t leaf_tree_get_rank(const struct leaf_tree *tree, uint32_t leaf)
{
    const struct leaf *leaves = tree->leaves.items;
    size_t rank = leaves[leaves[leaf].children[BEFORE]].total;

    for (uint32_t parent = 0; leaves[leaf].parent != 0; leaf = parent) {
        parent = leaves[leaf].parent;
        if (leaves[parent].children[AFTER] == leaf)
            rank += leaves[parent].total - leaves[leaf].total;
    }
    return rank;
}
