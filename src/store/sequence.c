#include "config.h"

#include "store/sequence.h"

#include <endian.h>

#include "base/chunk.h"
#include "base/varint.h"

constexpr size_t MAX_INLINE_COUNT = 128;
constexpr size_t MAX_LEAF_COUNT = 32;
constexpr size_t MAX_LEAF_SIZE = 4096;

static inline struct leaf *get_leaf(const struct sequence *sequence,
                                    uint32_t leaf)
{
    return &sequence->tree->leaves.items[leaf];
}

static inline struct str get_bytes(const struct sequence *sequence,
                                   uint32_t leaf)
{
    if (sequence->tree)
        return (struct str){get_leaf(sequence, leaf)->bytes,
                            get_leaf(sequence, leaf)->size};
    return sequence->entry ? entry_body(sequence->entry) : STR("");
}

static inline struct sequence_item read_item(const struct sequence *sequence,
                                             const char **pos)
{
    const size_t length = varint_read(pos);
    const char *prefix = *pos;

    *pos += sequence->prefix_size + length;
    return (struct sequence_item){prefix,
                                  {prefix + sequence->prefix_size, length}};
}

static inline size_t get_item_size(const struct sequence *sequence,
                                   struct sequence_item item)
{
    return counted_size(item.text) + sequence->prefix_size;
}

static inline uint64_t load_key(const char *prefix)
{
    uint64_t key = 0;

    memcpy(&key, prefix, sizeof key);
    return be64toh(key);
}

static inline uint32_t hash_text(const struct sequence *sequence,
                                 struct str text)
{
    return (uint32_t)str_hash(text, sequence->tree->seed);
}

/* The offset that lies `count` items after `offset`. */
static size_t skip_items(const struct sequence *sequence, uint32_t leaf,
                         size_t offset, size_t count)
{
    const char *bytes = get_bytes(sequence, leaf).ptr;

    if (count == 0)
        return offset;

    const char *pos = bytes + offset;
    for (; count > 0; count--)
        read_item(sequence, &pos);
    return (size_t)(pos - bytes);
}

/* Only the last leaf may have a cursor at its end. */
static struct sequence_cursor normalize_cursor(const struct sequence *sequence,
                                               struct sequence_cursor cursor)
{
    const struct leaf *leaf =
        sequence->tree ? get_leaf(sequence, cursor.leaf) : nullptr;

    return leaf && cursor.index == leaf->count && leaf->neighbors[AFTER] != 0
               ? (struct sequence_cursor){leaf->neighbors[AFTER], 0, 0}
               : cursor;
}

struct sequence_cursor sequence_seek_rank(const struct sequence *sequence,
                                          size_t rank)
{
    const bool is_end = rank == sequence_get_count(sequence);
    const uint32_t leaf =
        sequence->tree ? leaf_tree_find_rank(sequence->tree, &rank) : 0;

    return (struct sequence_cursor){leaf, (uint32_t)rank,
                                    is_end
                                        ? get_bytes(sequence, leaf).len
                                        : skip_items(sequence, leaf, 0, rank)};
}

static inline bool is_before(const struct sequence *sequence,
                             struct sequence_item item,
                             struct sequence_item key)
{
    if (load_key(item.prefix) != load_key(key.prefix))
        return load_key(item.prefix) < load_key(key.prefix);

    const int order = memcmp(item.prefix, key.prefix, sequence->prefix_size);
    return (order != 0 ? order : str_compare(item.text, key.text)) < 0;
}

/* The last leaf whose first item is before `key`, or else the first leaf. */
static uint32_t find_leaf(const struct sequence *sequence,
                          struct sequence_item key)
{
    const struct leaf_tree *tree = sequence->tree;
    const uint64_t first_key = load_key(key.prefix);
    uint32_t found = tree->ends[BEFORE];

    if (get_leaf(sequence, tree->ends[AFTER])->first_key < first_key)
        return tree->ends[AFTER];
    for (uint32_t number = tree->root;
         number != 0 && sequence_get_count(sequence) > 0;) {
        const struct leaf *leaf = get_leaf(sequence, number);
        const char *pos = leaf->bytes;
        const bool precedes =
            leaf->first_key != first_key
                ? leaf->first_key < first_key
                : is_before(sequence, read_item(sequence, &pos), key);

        found = precedes ? number : found;
        number = leaf->children[precedes];
    }
    return found;
}

struct sequence_cursor sequence_seek_key(const struct sequence *sequence,
                                         struct sequence_item key)
{
    struct sequence_cursor cursor = {
        sequence->tree ? find_leaf(sequence, key) : 0, 0, 0};
    const struct str bytes = get_bytes(sequence, cursor.leaf);

    for (const char *pos = bytes.ptr;
         cursor.offset < bytes.len &&
         is_before(sequence, read_item(sequence, &pos), key);
         cursor.index++)
        cursor.offset = (size_t)(pos - bytes.ptr);
    return normalize_cursor(sequence, cursor);
}

static bool find_in_leaf(const struct sequence *sequence, uint32_t leaf,
                         struct str text, struct sequence_cursor *cursor)
{
    const struct str bytes = get_bytes(sequence, leaf);
    const char *pos = bytes.ptr;

    for (uint32_t index = 0; pos < str_end(bytes); index++) {
        const char *start = pos;

        if (chunk_equal(read_item(sequence, &pos).text, text)) {
            *cursor = (struct sequence_cursor){leaf, index,
                                               (size_t)(start - bytes.ptr)};
            return true;
        }
    }
    return false;
}

bool sequence_find_text(const struct sequence *sequence, struct str text,
                        struct sequence_cursor *cursor)
{
    if (!sequence->tree)
        return find_in_leaf(sequence, 0, text, cursor);

    struct index_search search = index_search(hash_text(sequence, text));
    for (size_t leaf = 0; index_next(&sequence->tree->index, &search, &leaf);)
        if (find_in_leaf(sequence, (uint32_t)leaf, text, cursor))
            return true;
    return false;
}

size_t sequence_get_rank(const struct sequence *sequence,
                         struct sequence_cursor cursor)
{
    return cursor.index + (sequence->tree
                               ? leaf_tree_get_rank(sequence->tree, cursor.leaf)
                               : 0);
}

bool sequence_is_at_end(const struct sequence *sequence,
                        struct sequence_cursor cursor)
{
    return cursor.offset == get_bytes(sequence, cursor.leaf).len;
}

struct sequence_item sequence_get_item(const struct sequence *sequence,
                                       struct sequence_cursor cursor)
{
    return read_item(
        sequence,
        &(const char *){get_bytes(sequence, cursor.leaf).ptr + cursor.offset});
}

struct sequence_item sequence_next_item(const struct sequence *sequence,
                                        struct sequence_cursor *cursor)
{
    const struct sequence_item item = sequence_get_item(sequence, *cursor);

    *cursor = normalize_cursor(
        sequence, (struct sequence_cursor){cursor->leaf, cursor->index + 1,
                                           cursor->offset +
                                               get_item_size(sequence, item)});
    return item;
}

struct sequence_item sequence_previous_item(const struct sequence *sequence,
                                            struct sequence_cursor *cursor)
{
    if (cursor->index == 0) {
        cursor->leaf = get_leaf(sequence, cursor->leaf)->neighbors[BEFORE];
        cursor->index = get_leaf(sequence, cursor->leaf)->count;
    }
    cursor->index--;
    cursor->offset = skip_items(sequence, cursor->leaf, 0, cursor->index);
    return sequence_get_item(sequence, *cursor);
}

/* Replaces `removed` bytes with room for `added`, and returns that room. */
static char *splice_bytes(const struct sequence *sequence,
                          struct sequence_cursor cursor, size_t removed,
                          size_t added)
{
    if (!sequence->tree)
        return entry_splice_body(sequence->pool, sequence->entry, cursor.offset,
                                 removed, added);

    struct leaf *leaf = get_leaf(sequence, cursor.leaf);
    const size_t size = leaf->size - removed + added;
    const size_t capacity =
        size + (size < MAX_LEAF_SIZE ? size / 4 + 2 * added : 0);
    if (size > leaf->capacity || !leaf->bytes) {
        leaf->capacity = capacity;
        leaf->bytes = alloc_resize(leaf->bytes, capacity + STR_PADDING, 1);
    }
    if (cursor.offset + removed < leaf->size)
        memmove(leaf->bytes + cursor.offset + added,
                leaf->bytes + cursor.offset + removed,
                leaf->size - cursor.offset - removed);
    leaf->size = size;
    return leaf->bytes + cursor.offset;
}

static void add_count(const struct sequence *sequence, uint32_t number,
                      int32_t change)
{
    if (!sequence->tree) {
        sequence->entry->field_count =
            (uint8_t)(sequence->entry->field_count + change);
        return;
    }

    struct leaf *leaf = get_leaf(sequence, number);
    leaf_tree_add_count(sequence->tree, number, change);
    if (sequence->prefix_size > 0 && leaf->count > 0)
        leaf->first_key =
            load_key(read_item(sequence, &(const char *){leaf->bytes}).prefix);
}

/* Takes `count` items out of the index and, unless `new_leaf` is 0, adds them
 * under that. */
static size_t reindex_items(const struct sequence *sequence,
                            struct sequence_cursor cursor, size_t count,
                            uint32_t new_leaf)
{
    const char *start = get_bytes(sequence, cursor.leaf).ptr + cursor.offset;
    const char *pos = start;

    for (; count > 0; count--) {
        const struct str text = read_item(sequence, &pos).text;

        if (!sequence->tree || !sequence->is_indexed)
            continue;

        const uint32_t hash = hash_text(sequence, text);
        index_remove(&sequence->tree->index, hash, cursor.leaf);
        if (new_leaf != 0)
            index_add(&sequence->tree->index, hash, new_leaf);
    }
    return (size_t)(pos - start);
}

static void split_if_full(const struct sequence *sequence, uint32_t leaf)
{
    const uint32_t count = get_leaf(sequence, leaf)->count;

    if (count < 2 || (count <= MAX_LEAF_COUNT &&
                      get_leaf(sequence, leaf)->size <= MAX_LEAF_SIZE))
        return;

    const struct sequence_cursor middle = {
        leaf, count / 2, skip_items(sequence, leaf, 0, count / 2)};
    const uint32_t moved_count = count - middle.index;
    const uint32_t added = leaf_tree_insert(sequence->tree, leaf, AFTER);
    const size_t size = reindex_items(sequence, middle, moved_count, added);
    struct leaf *first = get_leaf(sequence, leaf);
    struct leaf *second = get_leaf(sequence, added);

    second->bytes = memcpy(alloc_resize(nullptr, size + STR_PADDING, 1),
                           first->bytes + middle.offset, size);
    second->size = second->capacity = size;
    first->bytes = alloc_resize(first->bytes, middle.offset + STR_PADDING, 1);
    first->size = first->capacity = middle.offset;
    add_count(sequence, leaf, -(int32_t)moved_count);
    add_count(sequence, added, (int32_t)moved_count);
    split_if_full(sequence, leaf);
    split_if_full(sequence, added);
}

static void move_to_tree(struct sequence *sequence)
{
    struct sequence in_tree = {leaf_tree_new(),
                               .prefix_size = sequence->prefix_size,
                               .is_indexed = sequence->is_indexed};

    for (struct sequence_cursor cursor = {};
         !sequence_is_at_end(sequence, cursor);)
        sequence_append(&in_tree, sequence_next_item(sequence, &cursor));
    sequence->tree = in_tree.tree;
    entry_set_pointer(sequence->pool, sequence->entry, sequence->tree);
}

/* A sequence that grows at either end leaves full leaves behind. */
static struct sequence_cursor
make_room(struct sequence *sequence, struct sequence_cursor cursor, size_t size)
{
    if (!sequence->tree) {
        /* NOLINTNEXTLINE(*NullDereference): without a tree, an entry */
        if (sequence->entry->field_count < MAX_INLINE_COUNT &&
            entry_body(sequence->entry).len + size <= MAX_LEAF_SIZE)
            return cursor;
        move_to_tree(sequence);
        cursor = sequence_seek_rank(sequence, cursor.index);
    }

    const struct leaf *leaf = get_leaf(sequence, cursor.leaf);
    const enum side side = cursor.index == 0 ? BEFORE : AFTER;
    if (leaf->count == 0 ||
        (leaf->count < MAX_LEAF_COUNT && leaf->size + size <= MAX_LEAF_SIZE) ||
        leaf->neighbors[side] != 0 ||
        (side == AFTER && cursor.index < leaf->count))
        return cursor;
    return (struct sequence_cursor){
        leaf_tree_insert(sequence->tree, cursor.leaf, side), 0, 0};
}

void sequence_insert(struct sequence *sequence, struct sequence_cursor cursor,
                     struct sequence_item item)
{
    const size_t size = get_item_size(sequence, item);

    cursor = make_room(sequence, cursor, size);

    char *room =
        varint_write(splice_bytes(sequence, cursor, 0, size), item.text.len);
    if (sequence->prefix_size > 0)
        memcpy(room, item.prefix, sequence->prefix_size);
    memcpy(room + sequence->prefix_size, item.text.ptr, item.text.len);
    add_count(sequence, cursor.leaf, 1);
    if (sequence->tree && sequence->is_indexed)
        index_add(&sequence->tree->index, hash_text(sequence, item.text),
                  cursor.leaf);
    if (sequence->tree)
        split_if_full(sequence, cursor.leaf);
}

void sequence_append(struct sequence *sequence, struct sequence_item item)
{
    sequence_insert(sequence,
                    sequence_seek_rank(sequence, sequence_get_count(sequence)),
                    item);
}

void sequence_remove(struct sequence *sequence, struct sequence_cursor *cursor,
                     size_t count)
{
    while (count > 0) {
        const struct leaf *leaf =
            sequence->tree ? get_leaf(sequence, cursor->leaf) : nullptr;
        const size_t available =
            (leaf ? leaf->count : sequence_get_count(sequence)) - cursor->index;
        const size_t taken = count < available ? count : available;
        const uint32_t number = cursor->leaf;

        splice_bytes(sequence, *cursor,
                     reindex_items(sequence, *cursor, taken, 0), 0);
        add_count(sequence, number, -(int32_t)taken);
        count -= taken;
        *cursor = normalize_cursor(sequence, *cursor);
        if (!leaf || leaf->count > 0 ||
            (leaf->neighbors[BEFORE] | leaf->neighbors[AFTER]) == 0)
            continue;
        leaf_tree_remove(sequence->tree, number);
        if (cursor->leaf == number)
            *cursor =
                sequence_seek_rank(sequence, sequence_get_count(sequence));
    }
}
