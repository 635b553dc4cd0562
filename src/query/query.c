#include "config.h"

#include "query/query.h"

#include <stdlib.h>

#include "base/chunk.h"
#include "base/number.h"
#include "base/quote.h"

struct query *query_compile(struct command_args args,
                            const struct selector_config *config,
                            struct error *err)
{
    struct query *query = alloc_zeroed(1, sizeof *query);
    const struct query_plan *plan = &query->plan;

    if (query_plan_compile(&query->plan, args, config, err) < 0) {
        query_free(query);
        return nullptr;
    }
    query->groups = query->partial.groups =
        (struct aggregation){plan->aggregates.items, plan->aggregates.count};
    query->sorter.limit = plan->limit;
    query->joined_records =
        alloc_zeroed(plan->joins.count, sizeof *query->joined_records);
    query->joined_views =
        alloc_zeroed(plan->joins.count, sizeof *query->joined_views);
    query->joined_matches =
        alloc_zeroed(plan->joins.count, sizeof *query->joined_matches);
    query->group_cells =
        alloc_zeroed(plan->grouped.columns.count + plan->aggregates.count,
                     sizeof(struct cell));
    for (size_t i = 0; i < plan->joins.count; i++) {
        field_match_expect_uses(&query->joined_matches[i],
                                &plan->selector.condition.pool, i + 1, false);
        field_match_expect_uses(&query->joined_matches[i], &plan->selector.pool,
                                i + 1, false);
    }
    return query;
}

static void clear_partial(struct query_partial *partial)
{
    aggregation_release(&partial->groups);
    strset_release(&partial->shapes);
    partial->rows.len = partial->row_count = 0;
}

void query_free(struct query *query)
{
    if (!query)
        return;
    for (size_t i = 0; query->joined_matches && i < query->plan.joins.count;
         i++)
        field_match_release(&query->joined_matches[i]);
    clear_partial(&query->partial);
    buf_release(&query->partial.rows);
    buf_release(&query->partial.threshold);
    aggregation_release(&query->groups);
    sorter_release(&query->sorter);
    strset_release(&query->shapes);
    query_plan_release(&query->plan);
    free(query->joined_records);
    free(query->joined_views);
    free(query->joined_matches);
    free(query->group_cells);
    buf_release(&query->sort_key);
    buf_release(&query->names);
    buf_release(&query->cells);
    free(query);
}

void query_begin_batch(struct query *query)
{
    clear_partial(&query->partial);
    field_match_reset(&query->plan.selector.match);
}

static struct cell evaluate_operand(const struct operand *operand,
                                    const struct expr_context *context)
{
    struct cell cell = {};

    if (operand_evaluate(operand, context, &cell.text) != TRUTH_TRUE)
        return (struct cell){};
    cell.is_number = operand_is_number(operand);
    return cell;
}

/* Of the current group if the context has no key. */
static struct cell evaluate_column(const struct query *query,
                                   const struct column *column,
                                   const struct expr_context *context)
{
    if (context->view)
        return evaluate_operand(&column->operand, context);

    const struct cell cell = query->group_cells[column->slot];
    const struct str text = calls_apply(column->calls, context, cell.text);
    return (struct cell){
        text, text.ptr && calls_return_number(column->calls, cell.is_number)};
}

static void put_named_cell(struct query *query, struct str name,
                           struct cell cell)
{
    counted_put(&query->names, name);
    cell_put(&query->cells, cell);
}

/* A field is named as a column list would have to spell it. */
static void put_fields(struct query *query, struct str alias,
                       const struct record *record)
{
    struct buf *name = &query->plan.selector.evaluator.scratch;

    FOR_EACH_ELEMENT (field, record) {
        const bool is_reserved =
            alias.len == 0 && (str_equal(field->name, STR("_key")) ||
                               str_equal(field->name, STR("_db")));

        if (alias.len > 0 || is_reserved) {
            buf_put(name, alias);
            buf_put_byte(name, is_reserved ? '\\' : '.');
            buf_put(name, field->name);
        }
        put_named_cell(query, name->len > 0 ? buf_str(name) : field->name,
                       (struct cell){field->value});
        name->len = 0;
    }
}

/* The row without RETURN. Returns its shape. */
static size_t put_default_cells(struct query *query,
                                const struct expr_context *context)
{
    /* NOLINTNEXTLINE(*NullDereference): groups always have RETURN */
    const struct record *record = context->view->item;
    char digits[NUMBER_INT_SIZE];

    query->names.len = 0;
    put_named_cell(query, STR("_key"), (struct cell){record->key});
    if (record->db != 0)
        put_named_cell(query, STR("_db"),
                       (struct cell){number_to_str(record->db, digits), true});
    if (context->field.ptr)
        put_named_cell(query, STR("_field"), (struct cell){context->field});
    if (context->field.ptr || record->type == TYPE_STRING)
        put_named_cell(query, STR("_value"),
                       (struct cell){context->field.ptr ? context->value
                                                        : record->string});
    else if (record->type == TYPE_HASH)
        put_fields(query, STR(""), record);
    for (size_t i = 0; i < query->plan.joins.count; i++)
        if (query->joined_views[i].item)
            put_fields(query, query->plan.aliases.items[i],
                       &query->joined_records[i]);
    return strset_add(&query->partial.shapes, buf_str(&query->names));
}

static void add_output_row(struct query *query,
                           const struct expr_context *context)
{
    const struct query_plan *plan = &query->plan;
    struct query_partial *partial = &query->partial;
    size_t shape = 0;

    query->sort_key.len = query->cells.len = 0;
    for (size_t i = 0; i < plan->sorted.columns.count; i++)
        sort_key_put(
            &query->sort_key,
            evaluate_column(query, &plan->sorted.columns.items[i], context)
                .text,
            plan->sorted.columns.items[i].is_descending);
    if (partial->threshold.len > 0 &&
        str_compare(buf_str(&query->sort_key), buf_str(&partial->threshold)) >=
            0)
        return;
    for (size_t i = 0; i < plan->returned.columns.count; i++)
        cell_put(
            &query->cells,
            evaluate_column(query, &plan->returned.columns.items[i], context));
    if (plan->returned.columns.count == 0)
        shape = put_default_cells(query, context);
    if (context->evaluator->has_failed)
        return;
    row_put(&partial->rows, (struct row){buf_str(&query->sort_key), shape,
                                         buf_str(&query->cells)});
    partial->row_count++;
}

static void add_to_group(struct query *query,
                         const struct expr_context *context)
{
    const struct query_plan *plan = &query->plan;
    struct aggregation *groups = &query->partial.groups;

    query->cells.len = 0;
    for (size_t i = 0; i < plan->grouped.columns.count; i++)
        cell_put(
            &query->cells,
            evaluate_operand(&plan->grouped.columns.items[i].operand, context));

    const size_t group = aggregation_find_group(groups, buf_str(&query->cells));
    for (size_t i = 0; i < plan->aggregates.count; i++) {
        struct str value;

        if (operand_evaluate(&plan->aggregates.items[i].operand, context,
                             &value) == TRUTH_TRUE)
            aggregation_add_value(groups, group, i, value);
    }
}

static int look_up_joins(struct query *query, struct expr_context *context,
                         struct error *err)
{
    context->joined = query->joined_views;
    evaluator_reset(context->evaluator);
    for (size_t i = 0; i < query->plan.joins.count; i++) {
        const struct str key =
            template_evaluate(&query->plan.joins.items[i].key, context);
        struct record *record = &query->joined_records[i];

        query->joined_views[i].item = nullptr;
        if (!key.ptr ||
            !query->join_source->find_hash(query->join_source, i,
                                           context->view->db, key, record))
            continue;
        query->joined_views[i] = record_get_view(record);
        if (field_match_add_record(&query->joined_matches[i], record, err) < 0)
            return -1;
    }
    return evaluator_check(context->evaluator, err);
}

static int add_row(struct query *query, struct expr_context *context,
                   struct error *err)
{
    if (query->plan.joins.count > 0 && look_up_joins(query, context, err) < 0)
        return -1;

    const int rc = selector_test_deferred(&query->plan.selector, context, err);
    if (rc <= 0)
        return rc;
    (query->plan.has_groups ? add_to_group : add_output_row)(query, context);
    return evaluator_check(context->evaluator, err);
}

/* A query on names, types and TTLs alone leaves the value encoded. */
static bool needs_value(const struct query_plan *plan)
{
    const struct selector *selector = &plan->selector;

    return selector->covered_types != ALL_TYPES || selector->defers_condition ||
           expr_pool_uses(&selector->pool, OPERAND_LENGTH);
}

int query_add_record(struct query *query, struct record *record,
                     int64_t clock_ms, struct error *err)
{
    struct selector *selector = &query->plan.selector;
    int rc = selector_select(selector, record, nullptr, clock_ms, err);

    if (rc == 0)
        return 0;
    if (rc < 0 || (needs_value(&query->plan) && record_decode(record, err) < 0))
        return selector_locate_error(selector, record->db, record->key, err);

    const struct record_view view = record_get_view(record);
    struct expr_context context = selector_enter_key(selector, &view, clock_ms);
    rc = selector->field_glob ? 0 : add_row(query, &context, err);
    for (size_t i = 0;
         rc == 0 && selector->field_glob && i < record->field_count; i++)
        if (selector_enter_field(selector, &context, &record->fields[i]))
            rc = add_row(query, &context, err);
    return rc < 0
               ? selector_locate_error(selector, record->db, record->key, err)
               : 0;
}

bool query_is_complete(const struct query *query, const struct query *worker)
{
    return !query->plan.has_groups && query->plan.sorted.columns.count == 0 &&
           query->sent_count + worker->partial.row_count >= query->plan.limit;
}

/* `names` is empty if the rows may differ in their columns. */
static void open_reply(struct query *query, struct reply *reply,
                       struct str names)
{
    if (!query->has_opened_reply)
        reply_open_table(reply, names);
    query->has_opened_reply = true;
}

static int send_row(struct query *query, struct query_output output,
                    const struct strset *shapes, struct row row,
                    struct error *err)
{
    open_reply(query, output.reply, buf_str(&query->plan.header));
    row_add_to_reply(output.reply,
                     shapes->members.count > 0
                         ? shapes->members.items[row.shape]
                         : buf_str(&query->plan.header),
                     row.cells);
    query->sent_count++;
    return output.out ? reply_send_early(output.reply, output.out, err) : 0;
}

static void merge_sorted_rows(struct query *query,
                              struct query_partial *partial)
{
    const size_t shape_count = partial->shapes.members.count;
    size_t *shapes = alloc_zeroed(shape_count + 1, sizeof *shapes);

    for (size_t i = 0; i < shape_count; i++)
        shapes[i] =
            strset_add(&query->shapes, partial->shapes.members.items[i]);
    sorter_add_rows(&query->sorter, &partial->rows, shapes);
    free(shapes);
    partial->threshold.len = 0;
    buf_put(&partial->threshold, buf_str(&query->sorter.threshold));
}

static int merge_rows(struct query *query, struct query_partial *partial,
                      struct query_output output, struct error *err)
{
    const struct str rows = buf_str(&partial->rows);
    int rc = 0;

    if (query->plan.sorted.columns.count > 0)
        merge_sorted_rows(query, partial);
    else
        for (const char *pos = rows.ptr; rc == 0 && pos < str_end(rows) &&
                                         query->sent_count < query->plan.limit;)
            rc = send_row(query, output, &partial->shapes, row_read(&pos), err);
    clear_partial(partial);
    return rc;
}

int query_merge(struct query *query, struct query *worker,
                struct query_output output, struct error *err)
{
    if (query != worker)
        field_match_merge(&query->plan.selector.match,
                          &worker->plan.selector.match);
    aggregation_merge(&query->groups, &worker->partial.groups);
    return merge_rows(query, &worker->partial, output, err);
}

/* Turns each group into a row. */
static int finish_groups(struct query *query, struct query_output output,
                         struct error *err)
{
    constexpr size_t max_batch_size = 128 << 10;
    const struct query_plan *plan = &query->plan;
    struct evaluator *evaluator = &query->plan.selector.evaluator;
    const size_t key_count = plan->grouped.columns.count;

    if (key_count == 0)
        aggregation_find_group(&query->groups, STR(""));
    for (size_t group = 0; group < query->groups.keys.members.count; group++) {
        const char *pos = query->groups.keys.members.items[group].ptr;

        evaluator_reset(evaluator);
        for (size_t i = 0; i < key_count; i++)
            query->group_cells[i] = cell_read(&pos);
        for (size_t i = 0; i < plan->aggregates.count; i++)
            if (!aggregation_get_result(&query->groups, group, i,
                                        &evaluator->arena,
                                        &query->group_cells[key_count + i]))
                return error_malformed(
                    err,
                    "QUERY: %s exceeds " DECIMAL_LIMIT_TEXT
                    "; apply round() to its operand",
                    quote(plan->aggregates.items[i].head).text);
        add_output_row(query, &(struct expr_context){evaluator});
        if (evaluator_check(evaluator, err) < 0 ||
            (query->partial.rows.len > max_batch_size &&
             merge_rows(query, &query->partial, output, err) < 0))
            return -1;
    }
    return merge_rows(query, &query->partial, output, err);
}

static void report_unmatched(const struct query *query, notice_fn *notice)
{
    const struct selector *selector = &query->plan.selector;
    struct buf subject = {};

    if (!selector->match.has_key && query->plan.limit > 0)
        notice("QUERY: no %s matches %s", selector_get_noun(selector),
               quote(selector->key_glob).text);
    for (size_t i = 0; selector->match.has_key && i < query->plan.joins.count;
         i++) {
        const struct str key_source = query->plan.joins.items[i].key_source;

        subject.len = 0;
        buf_printf(&subject, "QUERY: no hash that JOIN %s found",
                   quote(key_source).text);
        if (!query->joined_matches[i].has_key)
            notice("QUERY: JOIN %s found no hash", quote(key_source).text);
        field_match_report(&query->joined_matches[i], buf_text(&subject),
                           notice);
    }
    buf_release(&subject);
    aggregation_report_skipped(&query->groups, notice);
}

int query_finish(struct query *query, struct query_output output,
                 notice_fn *notice, struct error *err)
{
    constexpr size_t prefetch_distance = 8;
    constexpr size_t prefetch_line_count = 4;
    const struct sorter *sorter = &query->sorter;

    if (query->plan.has_groups && finish_groups(query, output, err) < 0)
        return -1;
    sorter_sort(&query->sorter);
    open_reply(query, output.reply,
               query->shapes.members.count == 1 ? query->shapes.members.items[0]
                                                : buf_str(&query->plan.header));
    for (size_t i = 0; i < sorter->rows.count; i++) {
        const char *pos = sorter->rows.items[i].bytes;

        for (size_t line = 0; line < prefetch_line_count &&
                              i + prefetch_distance < sorter->rows.count;
             line++)
            __builtin_prefetch(sorter->rows.items[i + prefetch_distance].bytes +
                               line * CACHE_LINE);

        struct row row = row_read(&pos);
        row.shape = sorter->rows.items[i].shape;
        if (send_row(query, output, &query->shapes, row, err) < 0)
            return -1;
    }
    reply_close(output.reply);
    report_unmatched(query, notice);
    return 0;
}
