/* record_batch.h: records that outlive the call that produced them. */
#ifndef HASHTOOL_MODEL_RECORD_BATCH_H
#define HASHTOOL_MODEL_RECORD_BATCH_H

#include "base/alloc.h"
#include "base/arena.h"
#include "model/record.h"

/* Zeroed storage is an empty batch. */
struct record_batch {
    VECTOR(struct record) records;
    struct arena arena;
    size_t size; /* roughly, of the bytes that were copied */
};

void record_batch_release(struct record_batch *batch);
void record_batch_clear(struct record_batch *batch);

/*
 * Appends `record`, and copies whatever it borrows from outside `stable`. One
 * that is not decoded must have its encoded form; its decoder is not replaced.
 */
struct record *record_batch_add_copy(struct record_batch *batch,
                                     const struct record *record,
                                     struct str stable);

#endif
