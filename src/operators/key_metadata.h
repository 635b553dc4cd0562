/*
 * key_metadata.h: moves key metadata between records and the tables in which
 * the store and the text formats keep it.
 */
#ifndef HASHTOOL_OPERATORS_KEY_METADATA_H
#define HASHTOOL_OPERATORS_KEY_METADATA_H

#include "model/dump_metadata.h"
#include "operators/operator.h"

/* `table` must not change while the operator runs. */
struct record_operator *
attach_metadata_operator_new(const struct dump_metadata *table);

struct record_operator *
gather_metadata_operator_new(struct dump_metadata *table);

#endif
