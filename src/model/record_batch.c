#include "config.h"

#include "model/record_batch.h"

#include "base/chunk.h"

#include <stdlib.h>

void record_batch_release(struct record_batch *batch)
{
    free(batch->records.items);
    arena_release(&batch->arena);
}

void record_batch_clear(struct record_batch *batch)
{
    batch->records.count = batch->size = 0;
    arena_reset(&batch->arena);
}

ALWAYS_INLINE struct str retain_text(struct record_batch *batch,
                                     struct str text, struct str stable)
{
    if ((uintptr_t)text.ptr - (uintptr_t)stable.ptr < stable.len || !text.ptr)
        return text;

    char *copy = arena_alloc(&batch->arena, text.len);
    chunk_copy(copy, text);
    batch->size += text.len;
    return (struct str){copy, text.len};
}

struct record *record_batch_add_copy(struct record_batch *batch,
                                     const struct record *record,
                                     struct str stable)
{
    struct record *copy = VECTOR_PUSH(batch->records);
    const size_t fields_size = record->field_count * sizeof *record->fields;
    struct field *fields = arena_alloc(&batch->arena, fields_size);

    *copy = *record;
    copy->key = retain_text(batch, record->key, stable);
    copy->string = retain_text(batch, record->string, stable);
    copy->metadata = retain_text(batch, record->metadata, stable);
    copy->encoded.bytes = retain_text(batch, record->encoded.bytes, stable);
    copy->fields = fields;
    if (record->stream)
        copy->stream = stream_copy(record->stream, &batch->arena);
    for (size_t i = 0; i < record->field_count; i++) {
        fields[i].name = retain_text(batch, record->fields[i].name, stable);
        fields[i].value = retain_text(batch, record->fields[i].value, stable);
        fields[i].expire_at_ms = record->fields[i].expire_at_ms;
    }
    batch->size += sizeof *copy + fields_size;
    return copy;
}
