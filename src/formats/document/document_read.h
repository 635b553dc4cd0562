/*
 * document_read.h: turns the members that JSON, YAML and CSV hold into records.
 */
#ifndef HASHTOOL_FORMATS_DOCUMENT_DOCUMENT_READ_H
#define HASHTOOL_FORMATS_DOCUMENT_DOCUMENT_READ_H

#include "codec/decode.h"
#include "expr/evaluate.h"
#include "formats/reader.h"
#include "formats/reader_context.h"
#include "model/escape.h"

#define ROWS_HINT "for plain rows, name the key as in --key 'user:{.id}'"

#define CONSTANT_KEY_REFUSAL                                                   \
    "--key would give every row one key; name a column, as in 'user:{.id}'"

/* Set the first three, and zero the rest. */
struct document_reader {
    const struct reader_context *context;
    struct input_batch *batch;
    /* Set while parsing a chunk; otherwise records are copied to the batch. */
    struct record_consumer *records;

    /*
     * The parser fills these with padded names and values, and may keep their
     * bytes in `arena`. A nested value is JSON text.
     */
    struct fields members;
    struct arena arena;
    bool names_are_distinct; /* the parser has made sure */

    bool has_read_row;
    struct fields expiries;
    struct strset names;
    struct decoder decoder;
    struct evaluator evaluator;
    struct buf key;
    struct buf scratch;
};

void document_reader_release(struct document_reader *reader);

/* Before each record. */
static inline void document_reader_clear(struct document_reader *reader)
{
    reader->members.count = 0;
    arena_reset(&reader->arena);
}

static inline void document_add_member(struct fields *members, struct str name,
                                       struct str value)
{
    *VECTOR_PUSH(*members) = (struct field){name, value, NO_EXPIRY};
}

/*
 * Offers the record that the members describe. `name` is its name in a map;
 * without one (`ptr` is NULL) it has a `_key`, or is a plain row.
 */
int document_read(struct document_reader *reader, struct str name,
                  uint64_t line, struct error *err);

[[nodiscard]] int document_parse_db(struct str text, uint32_t *db,
                                    struct error *err);

/* Passes on a complete record. */
[[nodiscard]] int document_emit_record(const struct document_reader *reader,
                                       struct record *record,
                                       struct error *err);

/* Refuses an entry of a map whose value is not a record. */
int document_refuse_entry(struct str name, struct error *err);

#endif
