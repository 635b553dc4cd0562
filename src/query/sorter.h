/* sorter.h: a stable sort of rows, which holds only about `limit` of them. */
#ifndef HASHTOOL_QUERY_SORTER_H
#define HASHTOOL_QUERY_SORTER_H

#include "query/rows.h"

struct sorted_row {
    uint64_t prefix;   /* the first bytes of its sort key */
    const char *bytes; /* for row_read() */
    uint32_t shape;    /* replaces the row's own */
    bool is_key_long;  /* longer than `prefix` */
};

/* Set `limit`, and zero the rest. */
struct sorter {
    uint64_t limit;
    VECTOR(struct sorted_row) rows;
    VECTOR(char *) blocks;
    struct buf
        threshold; /* if not empty, a later row needs a lesser key to count */
};

void sorter_release(struct sorter *sorter);

/* Takes the storage of serialized rows. `shapes` maps their shape numbers. */
void sorter_add_rows(struct sorter *sorter, struct buf *rows,
                     const size_t *shapes);

/* Leaves the first `limit` rows, in order. */
void sorter_sort(struct sorter *sorter);

#endif
