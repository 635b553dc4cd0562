#include "config.h"

#include "formats/writer_context.h"

#include "codec/cursor.h"
#include "codec/kinds.h"
#include "codec/stream.h"
#include "codec/version.h"

#include <stdlib.h>

void writer_context_release(struct writer_context *context)
{
    loss_report_release(&context->losses);
    free(context->fitted.items);
}

void writer_context_add_loss(struct writer_context *context,
                             enum loss_kind kind, const struct record *record)
{
    loss_report_add(&context->losses, kind,
                    (context->lossy && kind < LOSS_PAST_TTL) ||
                        kind == LOSS_STREAM_BOOKKEEPING,
                    key_describe(record->db, record->key));
}

static bool admit_opaque_value(struct writer_context *context,
                               const struct record *record, struct error *err)
{
    const unsigned since = value_kind(record->encoded.code)->since;
    struct cursor cursor = cursor_over(record->encoded.bytes, err);
    uint64_t module_id = 0;

    if (record->type == TYPE_MODULE && context->drops_modules) {
        writer_context_add_loss(context, LOSS_MODULE_VALUE, record);
        return false;
    }
    if (record->type == TYPE_MODULE && cursor_length(&cursor, &module_id) == 0)
        strset_add(&context->losses.modules,
                   str_from(module_name(module_id).text));
    context->losses.required_versions |= 1U << since;
    if (!context->version || rdb_version_holds(context->version, since))
        return true;
    writer_context_add_loss(context, LOSS_VALUE_ENCODING, record);
    return false;
}

/* The fields are copied, since another writer may be given them too. */
static void drop_field_ttls(struct writer_context *context,
                            struct record *record)
{
    context->fitted.count = 0;
    for (size_t i = 0; i < record->field_count; i++) {
        struct field *field = VECTOR_PUSH(context->fitted);

        *field = record->fields[i];
        if (field->expire_at_ms > context->max_field_expire_at_ms)
            field->expire_at_ms = NO_EXPIRY;
    }
    record_set_fields(record, context->fitted.items, context->fitted.count);
}

static void admit_field_ttls(struct writer_context *context,
                             struct record *record)
{
    int64_t latest_ms = NO_EXPIRY;

    for (size_t i = 0; i < record->field_count; i++)
        if (record->fields[i].expire_at_ms > latest_ms)
            latest_ms = record->fields[i].expire_at_ms;
    context->losses.has_field_ttl |= latest_ms != NO_EXPIRY;
    context->losses.requires_valkey |=
        latest_ms > (context->is_commands ? REDIS_LATEST_FIELD_EXPIRY
                                          : REDIS_LATEST_LOADED_EXPIRY);
    if (latest_ms <= context->max_field_expire_at_ms)
        return;
    writer_context_add_loss(context, LOSS_FIELD_TTL, record);
    drop_field_ttls(context, record);
}

static int admit_stream(struct writer_context *context, struct record *record,
                        struct error *err)
{
    if (!context->version || !stream_record_has_trailer(record) ||
        (record->encoded.bytes.ptr &&
         value_code_is_held(record->encoded.code, context->version)))
        return 0;
    if (record_decode(record, err) < 0)
        return -1;
    if (!value_code_is_held(stream_get_required_code(record->stream),
                            context->version))
        writer_context_add_loss(context, LOSS_STREAM_BOOKKEEPING, record);
    return 0;
}

int writer_context_admit_any_record(struct writer_context *context,
                                    struct record *record, struct error *err)
{
    const bool is_supported = !type_is_opaque(record->type) ||
                              admit_opaque_value(context, record, err);

    if (admit_stream(context, record, err) < 0)
        return -1;

    if (record->has_field_ttl && context->version) {
        if (record_decode(record, err) < 0)
            return -1;
        admit_field_ttls(context, record);
    }
    if (context->is_commands && (is_supported || !context->lossy)) {
        const int64_t past_ms =
            record_find_passed_expiry(record, context->stale_ms);

        if (past_ms != NO_EXPIRY &&
            context->losses.blocking[LOSS_PAST_TTL].count == 0) {
            context->losses.past_ttl_ms = past_ms;
            writer_context_add_loss(context, LOSS_PAST_TTL, record);
        }
    }
    return is_supported && !context->losses.is_blocked;
}

unsigned metadata_get_required_version(enum metadata_kind kind)
{
    if (kind == METADATA_KEY_METADATA)
        return RDB_SINCE_KEY_METADATA;
    return kind == METADATA_FUNCTION ? RDB_SINCE_FUNCTIONS : RDB_OLDEST_WRITTEN;
}

static bool is_excluded(const struct writer_context *context,
                        enum metadata_kind kind)
{
    return (context->filtered && (!context->version || context->is_commands)) ||
           (context->drops_modules && kind != METADATA_FUNCTION);
}

static bool is_module_data(enum metadata_kind kind)
{
    return kind == METADATA_MODULE_BEFORE || kind == METADATA_MODULE_AFTER;
}

bool writer_context_holds_metadata(const struct writer_context *context,
                                   const struct metadata_item *item)
{
    return item->bytes.ptr && !is_excluded(context, item->kind) &&
           !(context->is_commands && is_module_data(item->kind)) &&
           (!context->version ||
            rdb_version_holds(context->version,
                              metadata_get_required_version(item->kind)));
}

static bool admit_metadata(struct writer_context *context,
                           const struct metadata_item *item)
{
    const bool is_dropped = is_excluded(context, item->kind);
    const bool is_held = writer_context_holds_metadata(context, item);
    enum loss_kind kind = LOSS_MODULE_DATA;

    if (!is_module_data(item->kind))
        kind =
            item->kind == METADATA_FUNCTION ? LOSS_FUNCTION : LOSS_KEY_METADATA;
    else if (is_held)
        strset_add(&context->losses.modules, item->name);
    if (!is_dropped)
        context->losses.required_versions |=
            1U << metadata_get_required_version(item->kind);
    if (!is_held && !context->is_patch)
        loss_report_add(&context->losses, kind, is_dropped || context->lossy,
                        metadata_item_describe(item));
    return is_held;
}

struct str writer_context_admit_key_metadata(struct writer_context *context,
                                             const struct record *record)
{
    const struct metadata_item item = {METADATA_KEY_METADATA, record->db,
                                       record->key, record->metadata, false};

    return item.bytes.ptr && admit_metadata(context, &item) ? item.bytes
                                                            : (struct str){};
}

int writer_context_check_losses(struct writer_context *context,
                                struct error *err)
{
    const struct dump_metadata *items = context->dump_metadata;

    for (size_t i = 0; !context->has_checked_metadata && i < items->list.count;
         i++)
        if (items->list.items[i].bytes.ptr &&
            items->list.items[i].kind != METADATA_KEY_METADATA)
            admit_metadata(context, &items->list.items[i]);
    /* The other formats have seen these with their keys. */
    items = context->key_metadata;
    for (size_t i = 0; !context->has_checked_metadata && !context->version &&
                       i < items->list.count;
         i++)
        if (items->list.items[i].bytes.ptr)
            admit_metadata(context, &items->list.items[i]);
    context->has_checked_metadata = true;
    return loss_report_check(&context->losses, context->is_patch, err);
}
