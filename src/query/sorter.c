#include "config.h"

#include "query/sorter.h"

#include <endian.h>
#include <stdlib.h>

/* So many surplus rows make it worth sorting to discard them. */
constexpr size_t MIN_SURPLUS_COUNT = 256;
constexpr unsigned RADIX_BITS = 8;
constexpr size_t BUCKET_COUNT = 1 << RADIX_BITS;

static void free_blocks(struct sorter *sorter)
{
    for (size_t i = 0; i < sorter->blocks.count; i++)
        free(sorter->blocks.items[i]);
    sorter->blocks.count = 0;
}

void sorter_release(struct sorter *sorter)
{
    free_blocks(sorter);
    free((void *)sorter->blocks.items);
    free(sorter->rows.items);
    buf_release(&sorter->threshold);
}

static struct str get_key(const struct sorted_row *row)
{
    const char *pos = row->bytes;

    return counted_read(&pos);
}

/* Eight bytes from `offset`, filled with zeros. */
static uint64_t load_prefix(struct str key, size_t offset)
{
    uint64_t prefix = 0;

    if (offset < key.len)
        memcpy(&prefix, key.ptr + offset,
               str_head(str_after(key, offset), sizeof prefix).len);
    return be64toh(prefix);
}

/* A stable radix sort that skips the bytes in which no two prefixes differ. */
static void sort_by_prefix(struct sorted_row *rows, struct sorted_row *spare,
                           size_t count)
{
    struct sorted_row *from = rows;
    struct sorted_row *to = spare;
    uint64_t differing = 0;

    for (size_t i = 1; i < count; i++)
        differing |= rows[i].prefix ^ rows->prefix;
    for (unsigned shift = 0; shift < 64; shift += RADIX_BITS) {
        size_t starts[BUCKET_COUNT + 1] = {};

        if ((differing >> shift) % BUCKET_COUNT == 0)
            continue;
        for (size_t i = 0; i < count; i++)
            starts[(from[i].prefix >> shift) % BUCKET_COUNT + 1]++;
        for (size_t bucket = 1; bucket < BUCKET_COUNT; bucket++)
            starts[bucket] += starts[bucket - 1];
        for (size_t i = 0; i < count; i++)
            to[starts[(from[i].prefix >> shift) % BUCKET_COUNT]++] = from[i];
        to = from;
        from = from == rows ? spare : rows;
    }
    if (from != rows)
        memcpy(rows, from, count * sizeof *rows);
}

/* `prefix` holds each row's position meanwhile. */
static int compare_rows(const void *left, const void *right)
{
    const struct sorted_row *a = left;
    const struct sorted_row *b = right;
    const int order = str_compare(get_key(a), get_key(b));

    return order != 0 ? order
                      : (a->prefix > b->prefix) - (a->prefix < b->prefix);
}

/* The keys are equal before `offset`. Overwrites the prefixes. */
static void sort_rows(struct sorted_row *rows, struct sorted_row *spare,
                      size_t count, size_t offset)
{
    constexpr size_t min_radix_count = 64;
    constexpr size_t max_radix_offset = 64;
    const bool uses_radix =
        count >= min_radix_count && offset < max_radix_offset;

    for (size_t i = 0; i < count && (offset > 0 || !uses_radix); i++) {
        const struct str key = get_key(&rows[i]);

        rows[i].prefix = uses_radix ? load_prefix(key, offset) : i;
        rows[i].is_key_long = key.len > offset + sizeof rows->prefix;
    }
    if (!uses_radix) {
        qsort(rows, count, sizeof *rows, compare_rows);
        return;
    }
    sort_by_prefix(rows, spare, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && rows[end].prefix == rows[first].prefix)
            end++;
        if (end - first > 1 && rows[first].is_key_long)
            sort_rows(rows + first, spare, end - first,
                      offset + sizeof rows->prefix);
    }
}

void sorter_sort(struct sorter *sorter)
{
    struct sorted_row *spare =
        alloc_resize(nullptr, sorter->rows.count + 1, sizeof *spare);

    if (sorter->rows.count > 0)
        sort_rows(sorter->rows.items, spare, sorter->rows.count, 0);
    free(spare);
    if (sorter->rows.count > sorter->limit)
        sorter->rows.count = sorter->limit;
}

static void adopt_rows(struct sorter *sorter, struct buf *rows,
                       const size_t *shapes)
{
    if (rows->len == 0)
        return;

    char *block = alloc_resize(rows->data, rows->len, 1);
    *VECTOR_PUSH(sorter->blocks) = block;
    for (const char *pos = block; pos < block + rows->len;) {
        const char *start = pos;
        const struct row row = row_read(&pos);

        *VECTOR_PUSH(sorter->rows) = (struct sorted_row){
            load_prefix(row.sort_key, 0), start,
            (uint32_t)(shapes ? shapes[row.shape] : row.shape),
            row.sort_key.len > sizeof(uint64_t)};
    }
    *rows = (struct buf){};
}

void sorter_add_rows(struct sorter *sorter, struct buf *rows,
                     const size_t *shapes)
{
    struct buf kept = {};

    adopt_rows(sorter, rows, shapes);
    if (sorter->rows.count / 2 < sorter->limit + MIN_SURPLUS_COUNT)
        return;
    sorter_sort(sorter);
    for (size_t i = 0; i < sorter->rows.count; i++) {
        struct row row = row_read(&sorter->rows.items[i].bytes);

        row.shape = sorter->rows.items[i].shape;
        row_put(&kept, row);
        sorter->threshold.len = 0;
        buf_put(&sorter->threshold, row.sort_key);
    }
    free_blocks(sorter);
    sorter->rows.count = 0;
    adopt_rows(sorter, &kept, nullptr);
}
