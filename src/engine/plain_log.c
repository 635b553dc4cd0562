#include "config.h"

#include "engine/plain_log.h"

#include "base/chunk.h"
#include "base/number.h"
#include "base/random.h"
#include "commands/handlers.h"
#include "commands/replay.h"
#include "engine/log_replay.h"
#include "engine/log_timeline.h"
#include "operators/duplicates.h"
#include "store/transfer.h"

#include <stdlib.h>

/* The store holds a larger key more compactly than its commands do. */
constexpr size_t MAX_KEY_COMMANDS_SIZE = 16 << 20;

struct log_command {
    struct command_args args;
    bool starts_key;
    bool is_hset;
};

struct log_batch {
    struct source_batch base;
    uint32_t db; /* selected at its start */
    VECTOR(struct log_command) commands;
    struct arena arena;
    struct dump_metadata metadata;
    struct keyspace keyspace;
    struct exporter exporter;
    struct stale_ttl stale_ttl;
};

struct log_source {
    struct record_source base;
    struct inputs *inputs;
    struct log_timeline timeline;
    struct command_reader reader;
    struct command_batch pending;
    size_t next_pending;
    struct session session; /* only looks commands up */
    uint32_t db;
    struct buf key; /* of the last command */
    uint32_t key_db;
    struct key_set keys;
    bool is_at_end;
};

bool plain_log_is_possible(const struct inputs *inputs)
{
    const struct input_info *info = &inputs->items->context.info;

    return inputs->count == 1 && info->rdb_version == 0 && !info->is_manifest &&
           inputs->config->stop_index == 0 &&
           !(inputs->config->has_now &&
             (info->is_aof || !inputs->clock.is_resolved)) &&
           !str_starts_with(source_window(inputs->items->context.source),
                            STR("#TS:"));
}

static int init_timeline(const struct inputs *inputs,
                         struct log_timeline *timeline, struct error *err)
{
    if (log_timeline_init(timeline, &inputs->clock, false, err) < 0)
        return -1;
    log_timeline_begin_file(timeline, &inputs->items->context);
    return 0;
}

int plain_log_resolve_clock(struct inputs *inputs, struct error *err)
{
    struct log_timeline timeline;

    return init_timeline(inputs, &timeline, err) < 0
               ? -1
               : clock_start_resolve(&inputs->clock,
                                     log_timeline_get_time(&timeline), err);
}

static int refuse_log(struct error *err)
{
    return error_refused(err, "the log does not write one key after another");
}

/* Returns 1 if the command starts on a new key, 0 if not, or -1. */
static int classify_command(struct log_source *self,
                            const struct command *command,
                            struct command_args args, struct error *err)
{
    int64_t db = 0;

    if (!command)
        return args.argc > 2 && str_is(args.argv[0], "function") &&
                       str_is(args.argv[1], "load")
                   ? 0
                   : refuse_log(err);
    if (command->keys.first == 0 && str_is(args.argv[0], "select") &&
        number_parse_int(args.argv[1], &db)) {
        self->db = (uint32_t)db;
        return 0;
    }
    if (command->keys.first == 0 ||
        command_next_key(command, args, command->keys.first) != 0 ||
        command_has(command,
                    COMMAND_OTHER_DB | COMMAND_ANY_KEY | COMMAND_RANDOM))
        return refuse_log(err);
    return self->db != self->key_db ||
           !str_equal(args.argv[command->keys.first], buf_str(&self->key));
}

static int begin_key(struct log_source *self, struct str key, struct error *err)
{
    self->key.len = 0;
    self->key_db = self->db;
    buf_put(&self->key, key);
    return !self->inputs->is_first_pass ||
                   fingerprints_insert(&self->keys.fingerprints,
                                       key_set_hash(&self->keys, self->db, key))
               ? 0
               : refuse_log(err);
}

/* Returns 1 if commands are pending, 0 at the end, or -1. */
static int read_pending(struct log_source *self, struct error *err)
{
    const int rc = command_reader_next(&self->reader, -1, &self->pending, err);

    if (self->reader.has_timestamp)
        return refuse_log(err);
    if (rc <= 0)
        return rc;
    self->next_pending = 0;
    for (size_t i = 0; self->inputs->is_first_pass && i < self->pending.count;
         i++)
        if (self->pending.commands[i].argc > 1)
            fingerprints_prefetch(
                &self->keys.fingerprints,
                key_set_hash(&self->keys, self->db,
                             self->pending.commands[i].argv[1]));
    return 1;
}

/* Returns 1 if more follows, 0, or -1. */
static int fill_batch(struct log_source *self, struct log_batch *batch)
{
    for (;; self->next_pending++) {
        const int rc = self->next_pending < self->pending.count
                           ? 1
                           : read_pending(self, &batch->base.error);
        if (rc <= 0)
            return rc;

        const struct command_args args =
            self->pending.commands[self->next_pending];
        const struct command *command = session_resolve(&self->session, args);
        const int is_new_key =
            classify_command(self, command, args, &batch->base.error);
        if (is_new_key > 0 &&
            batch->base.size >= self->inputs->config->batch_size)
            return 1;
        if (is_new_key < 0 ||
            (is_new_key && begin_key(self, args.argv[command->keys.first],
                                     &batch->base.error) < 0))
            return -1;

        struct str *argv = arena_alloc(&batch->arena, args.argc * sizeof *argv);
        for (size_t i = 0; i < args.argc; i++) {
            char *copy = arena_alloc(&batch->arena, args.argv[i].len);

            argv[i] = str_between(copy, chunk_copy(copy, args.argv[i]));
            batch->base.size += argv[i].len + sizeof *argv;
        }
        *VECTOR_PUSH(batch->commands) = (struct log_command){
            {argv, args.argc},
            is_new_key,
            command && (command->run == cmd_hset || command->run == cmd_hmset)};
        if (batch->base.size > MAX_KEY_COMMANDS_SIZE)
            return refuse_log(&batch->base.error);
    }
}

static enum split_result split(struct record_source *base,
                               struct source_batch *base_batch, bool)
{
    struct log_source *self = (struct log_source *)base;
    struct log_batch *batch = (struct log_batch *)base_batch;

    if (self->is_at_end)
        return SPLIT_END;
    batch->db = self->db;
    batch->commands.count = 0;
    arena_reset(&batch->arena);

    const int rc = fill_batch(self, batch);
    self->is_at_end = rc <= 0;
    batch->base.has_failed = rc < 0;
    base_batch->clock_ms = self->inputs->clock.ms;
    base_batch->progress = self->reader.source->file_bytes_read;
    return SPLIT_BATCH;
}

/* A key that one HSET of distinct fields writes need not enter the store. */
static bool build_hash(struct log_batch *batch, size_t index,
                       struct record *record)
{
    const struct log_command *command = &batch->commands.items[index];
    const struct command_args args = command->args;
    struct fields *fields = &batch->exporter.fields;

    if (!command->is_hset || args.argc % 2 != 0 ||
        (index + 1 < batch->commands.count && !command[1].starts_key))
        return false;
    fields->count = 0;
    for (size_t i = 2; i < args.argc; i += 2)
        *VECTOR_PUSH(*fields) =
            (struct field){args.argv[i], args.argv[i + 1], NO_EXPIRY};
    record->key = args.argv[1];
    record->fields = fields->items;
    record->field_count = fields->count;
    return !fields_find_repeat(fields->items, fields->count);
}

/* Passes on the key that has been replayed, if it exists. */
static int push_replayed(struct log_batch *batch,
                         struct record_consumer *records, struct error *err)
{
    struct keyspace *keyspace = &batch->keyspace;

    for (size_t i = 0;
         keyspace->next_serial > 0 && i < keyspace->databases.count; i++) {
        const struct database *database = keyspace->databases.items[i];
        struct record record;

        if (database->key_count == 0)
            continue;
        transfer_out(&batch->exporter, database,
                     &database->entries.items[database->entries.count - 1],
                     &record);
        transfer_out_metadata(database, &record);
        if (consumer_push(records, &record, err) < 0)
            return -1;
    }
    if (keyspace->next_serial > 0)
        keyspace_reset(keyspace, keyspace->clock_ms);
    return 0;
}

static int replay_commands(struct log_batch *batch, struct replay *replay,
                           struct record_consumer *records, struct error *err)
{
    for (size_t i = 0; i < batch->commands.count; i++) {
        const struct log_command *command = &batch->commands.items[i];
        struct record record = {.db = replay->session.db,
                                .expire_at_ms = NO_EXPIRY};

        if (command->starts_key && push_replayed(batch, records, err) < 0)
            return -1;
        if ((command->starts_key && build_hash(batch, i, &record)
                 ? consumer_push(records, &record, err)
                 : replay_command(replay, command->args, err)) < 0)
            return -1;
    }
    return replay->conflicts > 0 ? refuse_log(err)
                                 : push_replayed(batch, records, err);
}

static int emit(const struct record_source *base,
                struct source_batch *base_batch,
                struct record_consumer *records, struct error *err)
{
    const struct log_source *self = (const struct log_source *)base;
    struct log_batch *batch = (struct log_batch *)base_batch;
    struct keyspace *keyspace = &batch->keyspace;
    struct replay replay;

    if (batch->base.has_failed)
        return 0;
    if (!keyspace->dump_metadata)
        keyspace_init(keyspace, &batch->metadata);
    keyspace_reset(keyspace, log_timeline_get_replay_clock(&self->timeline));
    dump_metadata_release(&batch->metadata);
    replay_init(&replay, keyspace, self->inputs->clock.system_ms);
    keyspace->suspends_expiry = self->timeline.is_server_log;
    keyspace->expired_on_write = (struct expired){};
    replay.session.db = batch->db;
    replay.session.is_before_redis_7 = self->inputs->items->context.info.is_aof;

    const int rc = replay_commands(batch, &replay, records, err);
    batch->stale_ttl = replay.session.stale_ttl;
    replay_release(&replay);
    return rc;
}

static int commit(struct record_source *base, struct source_batch *base_batch,
                  struct error *err)
{
    const struct log_source *self = (struct log_source *)base;
    struct log_batch *batch = (struct log_batch *)base_batch;
    struct inputs *inputs = self->inputs;

    if (base_batch->has_failed)
        return 0;
    if (!self->timeline.is_server_log)
        stale_ttl_merge(&inputs->stale_ttl, &batch->stale_ttl);
    inputs->expired.keys += batch->keyspace.expired_on_write.keys;
    inputs->expired.fields += batch->keyspace.expired_on_write.fields;
    /* The records have carried the key metadata. */
    dump_metadata_remove_all(&batch->metadata, METADATA_KEY_METADATA);
    return inputs->is_first_pass
               ? dump_metadata_add_all(&inputs->metadata, &batch->metadata, err)
               : 0;
}

static void release_batch(struct source_batch *base)
{
    struct log_batch *batch = (struct log_batch *)base;

    free(batch->commands.items);
    arena_release(&batch->arena);
    exporter_release(&batch->exporter);
    keyspace_release(&batch->keyspace);
    dump_metadata_release(&batch->metadata);
}

int plain_log_read(struct inputs *inputs, struct pipeline *pipeline,
                   struct error *err)
{
    struct input *input = inputs->items;
    struct log_source source = {
        .base = {sizeof(struct log_batch), split, emit, .commit = commit,
                 .release_batch = release_batch},
        .inputs = inputs,
        .reader = log_open_commands(input->context.source, input->format),
        .key_db = UINT32_MAX,
        .keys.seed = random_table_seed(),
    };

    if (init_timeline(inputs, &source.timeline, err) < 0 ||
        inputs_begin_read(inputs, input, err) < 0)
        return -1;

    const int rc = pipeline_run(pipeline, &source.base, err);
    input->context.info.has_comments |= source.reader.has_comments;
    input->context.info.is_verified |= rc == 0 && source.is_at_end;
    command_reader_release(&source.reader);
    fingerprints_release(&source.keys.fingerprints);
    buf_release(&source.key);
    return inputs_end_read(inputs, input, rc, err);
}
