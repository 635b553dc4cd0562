/* reply_writer.h: what the writers of replies have in common. */
#ifndef HASHTOOL_FORMATS_REPLY_WRITER_H
#define HASHTOOL_FORMATS_REPLY_WRITER_H

#include "io/sink.h"
#include "model/escape.h"
#include "model/reply.h"

/* A container that is open, or the top level at depth 0. */
struct reply_level {
    enum reply_type type;
    int64_t count; /* or REPLY_COUNT_UNKNOWN */
    int64_t index; /* of the token being written */
    bool is_table;
};

/*
 * Follows the nesting of replies, which may come in parts, and has each token
 * written. A kind of writer is a heap struct whose first member is this one.
 */
struct reply_writer {
    struct reply_consumer consumer;
    struct sink *destination;
    struct sink *sink; /* that, or a spool that a writer puts in its way */
    /* For REPLY_END, the container that ends is still the innermost level. */
    int (*put_token)(struct reply_writer *writer, const struct reply *reply,
                     const struct reply_token *token, struct error *err);
    /* These two may be NULL. */
    int (*end_reply)(struct reply_writer *writer, struct error *err);
    void (*release)(struct reply_writer *writer);
    struct reply_level levels[REPLY_MAX_DEPTH + 1];
    size_t depth;
    struct buf scratch;
};

/* Allocates `size` zeroed bytes, and sets up all but the three functions. */
struct reply_writer *reply_writer_new(size_t size, struct sink *sink);

void reply_writer_free(struct reply_writer *writer);

static inline const struct reply_level *
reply_writer_level(const struct reply_writer *writer)
{
    return &writer->levels[writer->depth];
}

/* Whether the token being written is a name in a map. */
static inline bool reply_writer_at_name(const struct reply_writer *writer)
{
    const struct reply_level *level = reply_writer_level(writer);

    return reply_type_is_map(level->type) && level->index % 2 == 0;
}

/* Whether the token opens a table, lies in one, or ends one. */
static inline bool reply_writer_in_table(const struct reply_writer *writer,
                                         const struct reply_token *token)
{
    return writer->depth > 0 ? writer->levels[1].is_table
                             : token->variant == VARIANT_TABLE;
}

/* Where the string or key being written stands. */
static inline enum text_role
reply_writer_role(const struct reply_writer *writer,
                  const struct reply_token *token)
{
    if (token->type == REPLY_KEY)
        return ROLE_REPLY_KEY;
    return reply_writer_at_name(writer) ? ROLE_REPLY_NAME : ROLE_VALUE;
}

/*
 * The bytes of a value that is not a container: a number in decimal, nothing
 * for nil, and a key outside database 0 with its prefix.
 */
struct str reply_writer_bytes(struct reply_writer *writer,
                              const struct reply *reply,
                              const struct reply_token *token);

/* Like it for strings and keys, but escaped as JSON and YAML need. */
struct str reply_writer_text(struct reply_writer *writer,
                             const struct reply *reply,
                             const struct reply_token *token);

/* An `end_reply` for formats with one line to a reply. */
int reply_writer_end_line(struct reply_writer *writer, struct error *err);

#endif
