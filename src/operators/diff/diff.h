/* diff.h: compares the records of an old dump with a new one in the store. */
#ifndef HASHTOOL_OPERATORS_DIFF_DIFF_H
#define HASHTOOL_OPERATORS_DIFF_DIFF_H

#include <stdbool.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/index.h"
#include "codec/decode.h"
#include "model/change.h"
#include "model/record.h"
#include "store/keyspace.h"
#include "store/transfer.h"

struct diff {
    /* Also takes the keys that have expired at the new dump's clock. */
    struct record_consumer old_records;

    /* The rest is private to diff.c. */
    struct keyspace *keyspace;
    struct change_consumer *out;
    struct exporter exporter;
    /* for what the store holds encoded */
    VECTOR(struct field_change) changes;
    VECTOR(bool) matched; /* by field of the new hash */
    struct index names;   /* of those fields, once their order differs */
};

/*
 * The keys in `keyspace` are marked as they are met, and otherwise left alone.
 */
void diff_init(struct diff *diff, struct keyspace *keyspace,
               struct change_consumer *out);
void diff_release(struct diff *diff);

/* After the last old record: reports the keys that only the new dump has. */
int diff_finish(struct diff *diff, struct error *err);

#endif
