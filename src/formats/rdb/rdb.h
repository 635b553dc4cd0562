/* rdb.h: Redis's and Valkey's snapshot files. */
#ifndef HASHTOOL_FORMATS_RDB_RDB_H
#define HASHTOOL_FORMATS_RDB_RDB_H

#include "formats/reader.h"
#include "formats/writer_context.h"

#define RDB_HEADER_SIZE 9

/* The aux field that gives the clock to the millisecond. */
#define AUX_CLOCK_MS "hashtool-clock-ms"

/* Opcode 243 is in payload.h. */
enum {
    OPCODE_ENTERPRISE_IDLE_TIME = 107,
    OPCODE_ENTERPRISE_SLOT = 121,
    OPCODE_DRAGONFLY_FLAGS = 220,
    OPCODE_TEMPLATE = 242,
    OPCODE_SLOT_SIZE = 244,
    OPCODE_FUNCTION_DRAFT = 246,
    OPCODE_MODULE_DATA = 247,
    OPCODE_IDLE_TIME = 248,
    OPCODE_FREQUENCY = 249,
    OPCODE_AUX = 250,
    OPCODE_DB_SIZE = 251,
    OPCODE_EXPIRY_MS = 252,
    OPCODE_EXPIRY_SECONDS = 253,
    OPCODE_SELECT = 254,
    OPCODE_END = 255,
};

/* Also true of a header that is cut short or has one wrong byte. */
bool rdb_recognizes(struct str head, const struct reader_context *context);

/*
 * Fills in the traits from the header and the aux fields after it, and from
 * the end of the input if that can be seen. Consumes nothing.
 */
int rdb_probe(struct reader_context *context, struct error *err);

/* Needs rdb_probe() first. It stops before any commands that follow the keys.
 */
struct reader *rdb_reader_new(struct reader_context *context);

struct dump_writer *rdb_writer_new(struct writer_context *context);

#endif
