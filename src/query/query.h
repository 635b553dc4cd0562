/*
 * query.h: runs a QUERY. Records go into a partial result, one batch at a time,
 * and the partial results are merged in input order. Each worker has a query of
 * its own for the first; a lone query can play both roles.
 */
#ifndef HASHTOOL_QUERY_QUERY_H
#define HASHTOOL_QUERY_QUERY_H

#include "query/aggregation.h"
#include "query/query_plan.h"
#include "query/sorter.h"

/* Finds the hash for a JOIN. The decoded result lasts until that join's next
 * lookup. */
struct join_source {
    bool (*find_hash)(struct join_source *source, size_t join_index,
                      uint32_t db, struct str key, struct record *record);
};

struct query_partial {
    struct aggregation groups;
    struct buf rows;
    uint64_t row_count;
    struct strset
        shapes; /* without RETURN, each list of names as counted strings */
    struct buf threshold; /* the sorter's, as of the last merge */
};

/* Where the rows go. `out` takes the start of a long reply, and may be null. */
struct query_output {
    struct reply *reply;
    struct reply_consumer *out;
};

struct query {
    struct query_plan plan;
    struct join_source *join_source; /* needed if there are joins */
    struct query_partial partial;

    /* The merged result. */
    struct aggregation groups;
    struct sorter sorter;
    struct strset shapes;
    uint64_t sent_count;
    bool has_opened_reply;

    /* Storage for one row. */
    struct record *joined_records;
    struct record_view *joined_views;
    struct field_match *joined_matches;
    struct cell *group_cells;
    struct buf sort_key;
    struct buf names;
    struct buf cells;
};

/* `args` must outlive the result. Returns null with an ERROR_USAGE if they are
 * wrong. */
struct query *query_compile(struct command_args args,
                            const struct selector_config *config,
                            struct error *err);
void query_free(struct query *query);

/* Empties the partial result. */
void query_begin_batch(struct query *query);

/* Adds the rows of a whole record, if it is selected, to the partial result. */
[[nodiscard]] int query_add_record(struct query *query, struct record *record,
                                   int64_t clock_ms, struct error *err);

/* Whether LIMIT needs no more records, once the partial result of `worker` is
 * merged. */
bool query_is_complete(const struct query *query, const struct query *worker);

/* Takes the partial result of `worker`. Rows that need no sorting go to the
 * output. */
[[nodiscard]] int query_merge(struct query *query, struct query *worker,
                              struct query_output output, struct error *err);

/* Completes the reply. */
[[nodiscard]] int query_finish(struct query *query, struct query_output output,
                               notice_fn *notice, struct error *err);

#endif
