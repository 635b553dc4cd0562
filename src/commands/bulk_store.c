/* bulk_store.c: EACH, QUERY and REPLACE on the keys in the store. */
#include "config.h"

#include <stdlib.h>

#include "commands/bulk_command.h"
#include "commands/handlers.h"
#include "model/record_batch.h"
#include "store/database.h"

constexpr size_t QUERY_BATCH_ROW_COUNT = 1024;

/* Fills the abort error itself, if it fails with anything but a reply. */
typedef int bulk_runner(const struct bulk_command *bulk, struct call *call,
                        struct error *err);

/* A key list holds a database number and a name for each key. */
static void list_key(struct buf *list, uint32_t db, struct str key)
{
    buf_commit(list, varint_write(buf_reserve(list, VARINT_ROOM), db));
    counted_put(list, key);
}

static struct database *read_listed_key(const struct call *call,
                                        const char **pos, struct str *key)
{
    struct database *database =
        keyspace_database(call->keyspace, (uint32_t)varint_read(pos));

    *key = counted_read(pos);
    return database;
}

/* Describes the next key, and sets `call->database`. Returns null after the
 * last. */
static const struct entry *read_next_record(struct call *call,
                                            struct keyspace_walk *walk,
                                            struct record *record)
{
    const struct entry *entry = keyspace_walk_next(walk);

    if (entry) {
        call->database = walk->database;
        transfer_out(&call->session->exporter, walk->database, entry, record);
        transfer_out_metadata(walk->database, record);
    }
    return entry;
}

/* The command may add, remove and rename keys, so they are listed first.
 * Returns 1, 0 or -1. */
static int list_selected_keys(struct selector *selector, struct call *call,
                              struct buf *list, struct error *err)
{
    struct keyspace_walk walk;
    struct record record;
    int rc = 1;

    keyspace_walk_init(&walk, call->keyspace);
    for (const struct entry *entry = nullptr;
         rc > 0 && (entry = read_next_record(call, &walk, &record));) {
        const struct record_view view = entry_get_view(walk.database, entry);
        const int is_selected = selector_select(selector, &record, &view,
                                                call->keyspace->clock_ms, err);

        if (is_selected < 0)
            rc = selector_locate_error(selector, record.db, record.key, err);
        else if (is_selected && entry_has(entry, ENTRY_DOUBTFUL))
            rc = call_check_known(call, entry);
        if (is_selected > 0)
            list_key(list, record.db, record.key);
    }
    keyspace_walk_release(&walk);
    return rc;
}

static int run_each(const struct bulk_command *bulk, struct call *call,
                    struct error *err)
{
    struct session *session = call->session;
    struct reply *reply = call->reply;
    struct buf list = {};
    int rc = list_selected_keys(bulk->selector, call, &list, err);

    if (rc > 0)
        reply_open(reply, REPLY_EACH);
    for (const char *pos = list.data;
         rc > 0 && pos < list.data + list.len &&
         (!reply->failed || session->keep_going);) {
        struct str key;
        struct database *database = read_listed_key(call, &pos, &key);
        const struct entry *entry = database_find(database, key);

        if ((entry && bulk->selector->covered_types >> entry->type & 1 &&
             each_run_for(bulk->each, session, database, entry, key, reply,
                          err) < 0) ||
            ((!reply->failed || session->keep_going) &&
             !session_send_early(session, reply)))
            rc = -1;
    }
    if (rc > 0)
        reply_close(reply);
    buf_release(&list);
    return rc < 0 ? -1 : 0;
}

struct store_join_source {
    struct join_source base;
    struct keyspace *keyspace;
    struct exporter *exporters; /* one for each join */
};

static bool find_hash(struct join_source *base, size_t join_index, uint32_t db,
                      struct str key, struct record *record)
{
    const struct store_join_source *source = (struct store_join_source *)base;
    const struct database *database = keyspace_database(source->keyspace, db);
    const struct entry *entry = database_find(database, key);

    if (entry && entry->type == TYPE_HASH)
        *record = transfer_out_decoded(&source->exporters[join_index], database,
                                       entry);
    return entry && entry->type == TYPE_HASH;
}

static int run_query(const struct bulk_command *bulk, struct call *call,
                     struct error *err)
{
    struct query *query = bulk->query;
    const size_t join_count = query->plan.joins.count;
    struct store_join_source joins = {
        {find_hash},
        call->keyspace,
        alloc_zeroed(join_count, sizeof(struct exporter))};
    const struct query_output output = {call->reply, call->session->early};
    struct keyspace_walk walk;
    struct record record;
    int rc = 0;

    query->join_source = &joins.base;
    keyspace_walk_init(&walk, call->keyspace);
    for (size_t count = 1; rc == 0 && !query_is_complete(query, query) &&
                           read_next_record(call, &walk, &record);
         count++) {
        rc = selector_covers(bulk->selector, &record) && record.is_unknown
                 ? record_check_known(&record, err)
                 : query_add_record(query, &record, call->keyspace->clock_ms,
                                    err);
        if (rc == 0 && count % QUERY_BATCH_ROW_COUNT == 0)
            rc = query_merge(query, query, output, err);
    }
    keyspace_walk_release(&walk);
    for (size_t i = 0; i < join_count; i++)
        exporter_release(&joins.exporters[i]);
    free(joins.exporters);
    query->join_source = nullptr;
    return rc < 0 || query_merge(query, query, output, err) < 0
               ? -1
               : query_finish(query, output, call->session->inform, err);
}

/* Finds every failure before any key changes, and lists the keys that will. */
static int validate_replacement(struct replacer *replacer, struct call *call,
                                struct buf *list, struct error *err)
{
    struct keyspace_walk walk;
    struct record record;
    struct strset names = {};
    struct buf name = {};
    int rc = 0;

    keyspace_walk_init(&walk, call->keyspace);
    for (const struct entry *entry = nullptr;
         rc >= 0 && (entry = read_next_record(call, &walk, &record));) {
        rc = selector_covers(&replacer->selector, &record) && record.is_unknown
                 ? record_check_known(&record, err)
                 : replacer_apply(replacer, &record, call->keyspace->clock_ms,
                                  err);
        if (rc > 0)
            list_key(list, record.db, entry_key(entry));
        name.len = 0;
        list_key(&name, record.db, record.key);
        if (rc >= 0 && replacer_can_rename(replacer) &&
            !strset_insert(&names, buf_str(&name)))
            rc = replacer_refuse_collision(&record, err);
    }
    keyspace_walk_release(&walk);
    strset_release(&names);
    buf_release(&name);
    return rc;
}

/* A new name may still belong to a key that is yet to be renamed; `renames`
 * lists such pairs. */
static void store_replaced(struct call *call, struct database *database,
                           struct str key, const struct record *record,
                           struct buf *renames)
{
    struct record_batch copies = {};
    struct entry *entry = database_find(database, key);

    record_batch_add_copy(&copies, record, (struct str){});
    record = copies.records.items;
    database_wipe(database, entry);
    transfer_in(database, entry, record);
    transfer_in_metadata(database, record);
    database_touch(database, entry);
    if (record->is_renamed) {
        struct buf *temporary = &call->session->scratch;

        temporary->len = 0;
        buf_printf(temporary, "%llx:%zx",
                   (unsigned long long)call->keyspace->seed, renames->len);
        if (database_find(database, record->key)) {
            list_key(renames, database->number, buf_str(temporary));
            counted_put(renames, record->key);
            database_rename(database, entry, buf_str(temporary));
        } else {
            database_rename(database, entry, record->key);
        }
    }
    record_batch_release(&copies);
}

static int run_replace(const struct bulk_command *bulk, struct call *call,
                       struct error *err)
{
    struct buf list = {};
    struct buf renames = {};
    struct str key;
    const uint64_t change_count = call->keyspace->change_count;
    int rc = validate_replacement(bulk->replacer, call, &list, err);

    if (rc >= 0)
        reply_count(call->reply, bulk->replacer->match_count);
    for (const char *pos = list.data; rc >= 0 && pos < list.data + list.len;) {
        struct database *database = read_listed_key(call, &pos, &key);
        struct record record = transfer_out_decoded(
            &call->session->exporter, database, database_find(database, key));

        transfer_out_metadata(database, &record);
        rc = replacer_apply(bulk->replacer, &record, call->keyspace->clock_ms,
                            err);
        if (rc > 0)
            store_replaced(call, database, key, &record, &renames);
        keyspace_tidy(call->keyspace);
    }
    for (const char *pos = renames.data; pos < renames.data + renames.len;) {
        struct database *database = read_listed_key(call, &pos, &key);

        database_rename(database, database_find(database, key),
                        counted_read(&pos));
    }
    /* A stream that is only encoded anew is no change of the data. */
    if (!bulk->replacer->has_changed)
        call->keyspace->change_count = change_count;
    buf_release(&list);
    buf_release(&renames);
    return rc < 0 ? -1 : 0;
}

void cmd_bulk(struct call *call)
{
    struct session *session = call->session;
    struct error *err = &session->abort_error;
    const size_t depth = call->reply->depth;
    struct bulk_command bulk;

    if (bulk_command_compile(&bulk, session,
                             (struct command_args){call->argv, call->argc},
                             err) < 0) {
        call_fail_with(call, "ERR %s", str_from(err->text), STR(""));
        return;
    }

    bulk_runner *run = bulk.query ? run_query : run_replace;
    session->is_aborted =
        (bulk.each ? run_each : run)(&bulk, call, err) < 0 ||
        ((!call->reply->failed || session->keep_going) &&
         bulk_command_check_matched(&bulk, session->inform, err) < 0);
    while (call->reply->depth > depth)
        reply_close(call->reply);
    bulk_command_release(&bulk);
}
