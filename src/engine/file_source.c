#include "config.h"

#include "engine/file_source.h"

#include "codec/checksum.h"
#include "codec/decode.h"

#include <stdlib.h>

/* No value without elements takes more bytes than this in an RDB file. */
constexpr size_t MAX_EMPTY_VALUE_SIZE = 64;

struct file_batch {
    struct source_batch base;
    struct input_batch input;
    struct decoder decoder;
    bool is_chunk;
    uint64_t checksum; /* of its text */
};

struct file_source {
    struct record_source base;
    struct reader *reader;
    const struct read_targets *targets;
    bool needs_checksum;

    /* Of the split stage. */
    bool is_at_end;
    bool has_split_chunks; /* since the last barrier */
    uint64_t serial_end;   /* no chunk starts before this offset */

    /* Of the commit stage, which also advances the reader's line past chunks.
     */
    uint64_t checksum;
    bool has_skipped_damage;
    _Atomic bool is_rejecting;
    struct buf rejected_text;
    int64_t recorded_ms; /* if the first rejected chunk needed the clock */
    bool needs_clock;
};

static void clear_findings(struct batch_findings *findings)
{
    dump_metadata_release(&findings->metadata);
    buf_release(&findings->notice);
    *findings = (struct batch_findings){};
}

static bool split_chunk(struct file_source *self, struct file_batch *batch)
{
    const struct reader *reader = self->reader;
    struct source *source = reader->context->source;
    const size_t batch_size = reader->context->batch_size;

    /* A read error recurs in the serial parser, which reads the last batch too.
     */
    if (!reader->find_chunk || reader->context->salvages ||
        self->is_rejecting || source_offset(source) < self->serial_end ||
        source_need(source, batch_size + 1, &batch->base.error) <= 0)
        return false;

    const size_t size =
        reader->find_chunk(reader, str_head(source_window(source), batch_size));
    if (size == 0)
        return false;
    batch->input.text = (struct str){source->pos, size};
    source->pos += size;
    source_detach_window(source, &batch->input.storage);
    return true;
}

static void return_chunks(struct file_source *self, struct error *err)
{
    struct source *source = self->reader->context->source;

    if (!self->needs_clock ||
        clock_start_resolve_by_record(self->targets->clock, self->recorded_ms,
                                      err) < 0)
        self->serial_end = source_offset(source);
    source_unread(source, buf_str(&self->rejected_text));
    self->rejected_text.len = 0;
    self->is_rejecting = false;
}

/* Returns whether reading can go on. */
static bool skip_damage(struct reader *reader, struct file_batch *batch)
{
    const uint64_t start_offset = reader->item_offset;
    struct batch_findings *findings = &batch->input.findings;
    bool is_db_uncertain = false;

    if (!reader->context->salvages ||
        batch->base.error.kind != ERROR_MALFORMED || !reader->skip_damage ||
        !reader->skip_damage(reader, &is_db_uncertain))
        return false;
    reader_describe_skip(&findings->notice, &batch->base.error, start_offset,
                         reader->context->source, is_db_uncertain);
    findings->has_skipped_damage = true;
    return true;
}

static enum split_result split(struct record_source *base,
                               struct source_batch *base_batch, bool is_drained)
{
    struct file_source *self = (struct file_source *)base;
    struct file_batch *batch = (struct file_batch *)base_batch;
    struct input_batch *input = &batch->input;

    if (self->is_rejecting && is_drained)
        return_chunks(self, &batch->base.error);
    if (self->is_at_end ||
        (self->targets->stops_at_clock && self->targets->clock->is_resolved))
        return SPLIT_END;
    record_batch_clear(&input->records);
    clear_findings(&input->findings);
    *input = (struct input_batch){.clock = *self->targets->clock,
                                  .records = input->records,
                                  .storage = input->storage,
                                  .text = STR("")};
    batch->is_chunk = split_chunk(self, batch);
    if (!batch->is_chunk && self->has_split_chunks && !is_drained)
        return SPLIT_BARRIER;
    self->has_split_chunks = batch->is_chunk;
    if (!batch->is_chunk) {
        const int rc =
            self->reader->read_batch(self->reader, input, &batch->base.error);

        base_batch->has_failed = rc < 0 && !skip_damage(self->reader, batch);
        self->is_at_end = rc == 0 || base_batch->has_failed;
        *self->targets->clock = input->clock;
    }
    base_batch->size = input->text.len + input->records.size;
    base_batch->is_exclusive = input->is_sequential;
    base_batch->clock_ms = input->clock.ms;
    base_batch->stable = input->text;
    base_batch->progress = self->reader->context->source->file_bytes_read;
    return SPLIT_BATCH;
}

/* Servers skip a value without elements. Damage is for whoever needs the value.
 */
static bool is_empty_value(const struct record *record, struct error *err)
{
    if (record->encoded.bytes.len > MAX_EMPTY_VALUE_SIZE ||
        !record->encoded.bytes.ptr || record->type == TYPE_STRING ||
        record_is_part(record))
        return false;

    struct record decoded = *record;
    return record_decode(&decoded, err) == 0 && record_is_empty(&decoded);
}

/* A part that fails here is left undecoded, to fail again in its turn. */
static void decode_parts(struct source_batch *base)
{
    struct file_batch *batch = (struct file_batch *)base;
    struct record_batch *parts = &batch->input.records;
    struct error unused;

    for (size_t i = 0; batch->input.is_sequential && i < parts->records.count;
         i++) {
        struct record part = parts->records.items[i];

        decoder_reset(&batch->decoder);
        decoder_adopt(&batch->decoder, &part);
        if (record_decode(&part, &unused) < 0)
            return;
        part = *record_batch_add_copy(parts, &part, batch->input.text);
        parts->records.items[i] = part;
        parts->records.count--;
    }
}

static int emit(const struct record_source *base,
                struct source_batch *base_batch,
                struct record_consumer *records, struct error *err)
{
    const struct file_source *self = (const struct file_source *)base;
    struct file_batch *batch = (struct file_batch *)base_batch;

    if (batch->is_chunk)
        return self->reader->parse_chunk(self->reader, &batch->input, records,
                                         err)
                   ? 0
                   : -1;
    batch->decoder.merge = self->reader->context->merge;
    if (self->needs_checksum)
        batch->checksum = checksum_extend(0, batch->input.text);
    for (size_t i = 0; i < batch->input.records.records.count; i++) {
        struct record record = batch->input.records.records.items[i];

        if (record.decoder) {
            decoder_reset(&batch->decoder);
            decoder_adopt(&batch->decoder, &record);
        }
        if (!is_empty_value(&record, err) &&
            consumer_push(records, &record, err) < 0)
            return -1;
    }
    return 0;
}

/* Once a chunk has failed, the starts of those after it are in doubt. */
static bool reject_batch(struct record_source *base,
                         struct source_batch *base_batch, bool has_failed)
{
    struct file_source *self = (struct file_source *)base;
    const struct file_batch *batch = (struct file_batch *)base_batch;

    if (!batch->is_chunk || (!has_failed && !self->is_rejecting))
        return false;
    if (!self->is_rejecting) {
        self->needs_clock = batch->input.findings.needs_clock &&
                            !batch->input.clock.is_resolved;
        self->recorded_ms = batch->input.findings.recorded_ms;
    }
    buf_put(&self->rejected_text, batch->input.text);
    self->is_rejecting = true;
    return true;
}

static void locate(const struct record_source *base,
                   const struct source_batch *batch, uint64_t position,
                   struct error *err)
{
    const struct reader *reader = ((const struct file_source *)base)->reader;
    const char *name = reader->context->source->name;

    if (reader->context->info.rdb_version != 0)
        error_at_offset(err, name, position);
    else
        error_at_line(err, name,
                      ((const struct file_batch *)batch)->is_chunk
                          ? reader->line + position
                          : position);
}

static int commit(struct record_source *base, struct source_batch *base_batch,
                  struct error *err)
{
    struct file_source *self = (struct file_source *)base;
    struct file_batch *batch = (struct file_batch *)base_batch;
    struct batch_findings *findings = &batch->input.findings;
    const struct read_targets *targets = self->targets;
    struct reader_context *context = self->reader->context;

    if (batch->is_chunk)
        self->reader->line += findings->line_count;
    if (findings->has_comments)
        context->info.has_comments = true;
    self->has_skipped_damage |= findings->has_skipped_damage;
    if (targets->is_damaged)
        *targets->is_damaged |= findings->has_skipped_damage;
    if (targets->stale_ttl)
        stale_ttl_merge(targets->stale_ttl, &findings->stale_ttl);
    if (targets->notice && findings->notice.len > 0)
        targets->notice("%s", buf_text(&findings->notice));
    if (targets->metadata &&
        dump_metadata_add_all(targets->metadata, &findings->metadata, err) < 0)
        return error_at(err, context->source->name);
    if (self->needs_checksum && !self->has_skipped_damage) {
        self->checksum = checksum_join(self->checksum, batch->checksum,
                                       batch->input.text.len);
        if (batch->input.expected_checksum != 0 &&
            batch->input.expected_checksum != self->checksum) {
            error_describe(err, ERROR_MALFORMED,
                           "the checksum does not match, so the dump is "
                           "damaged somewhere before it");
            return error_at_offset(err, context->source->name,
                                   batch->input.checksum_offset);
        }
    }
    return 0;
}

static void release_batch(struct source_batch *base)
{
    struct file_batch *batch = (struct file_batch *)base;

    clear_findings(&batch->input.findings);
    record_batch_release(&batch->input.records);
    buf_release(&batch->input.storage);
    decoder_release(&batch->decoder);
}

int file_source_read(struct pipeline *pipeline, const struct format *format,
                     struct reader_context *context,
                     const struct read_targets *targets, struct error *err)
{
    struct file_source source = {
        .base = {sizeof(struct file_batch), split, emit, reject_batch, locate,
                 commit, release_batch, decode_parts},
        .reader = format->new_reader(context),
        .targets = targets,
        .needs_checksum =
            context->info.rdb_version != 0 && !context->info.is_verified,
    };
    source_set_pool(context->source, pipeline->pool);
    const int rc = pipeline_run(pipeline, &source.base, err);
    source_set_pool(context->source, nullptr);

    if (rc == 0 && source.is_at_end && !pipeline->is_stopped)
        context->info.is_verified = true;
    source.reader->release(source.reader);
    free(source.reader);
    buf_release(&source.rejected_text);
    return rc;
}
