/* reply.h: a command's answer, as a flat series of tokens. */
#ifndef HASHTOOL_MODEL_REPLY_H
#define HASHTOOL_MODEL_REPLY_H

#include "base/alloc.h"
#include "base/buf.h"
#include "base/error.h"

#define REPLY_MAX_DEPTH 8

/* The count of a container that was sent on before it was complete. */
#define REPLY_COUNT_UNKNOWN (-1)

enum reply_type : unsigned char {
    REPLY_NIL,
    REPLY_INTEGER,
    REPLY_BOOLEAN,
    REPLY_STRING,
    REPLY_STATUS,
    REPLY_ERROR,
    REPLY_KEY, /* a string that names a key in database `db` */
    /* Containers, each closed by REPLY_END. */
    REPLY_ARRAY,
    REPLY_MAP,
    REPLY_PAIRS, /* an array of pairs, which RESP2 flattens */
    REPLY_EACH,  /* a map whose names only label the replies in it */
    REPLY_END,
};

/* What only some formats tell apart from the plain type. */
enum reply_variant : unsigned char {
    VARIANT_PLAIN,
    VARIANT_NIL_ARRAY,
    VARIANT_DOUBLE, /* a string */
    VARIANT_NUMBER, /* a string that JSON and YAML write as a number */
    VARIANT_SET,    /* an array */
    VARIANT_TABLE,  /* an array of rows, each a map; never inside another reply
                     */
};

struct reply_token {
    enum reply_type type;
    enum reply_variant variant;
    uint32_t db; /* of a key; of a table, the size of its columns at `offset` */
    /* An integer, a string's length, or the number of values in a container. */
    int64_t number;
    size_t offset; /* of a string in the reply's `bytes` */
};

/* Zeroed storage is an empty reply. Strings are copied in. */
struct reply {
    VECTOR(struct reply_token) tokens;
    struct buf bytes;
    struct {
        size_t token; /* SIZE_MAX once it has been sent */
        int64_t count;
        bool is_streamable; /* its start can be sent before it is complete */
    } open[REPLY_MAX_DEPTH];
    size_t depth;
    bool failed;              /* there is an error somewhere inside */
    struct buf first_failure; /* its text */
};

/* Where replies go: whole, or in parts if one is long. */
struct reply_consumer {
    int (*put)(struct reply_consumer *consumer, const struct reply *reply,
               struct error *err);
};

void reply_release(struct reply *reply);

/* Empties the reply for the next command. */
static inline void reply_clear(struct reply *reply)
{
    reply->tokens.count = reply->bytes.len = reply->depth = 0;
    reply->failed = false;
}

void reply_nil(struct reply *reply);
void reply_integer(struct reply *reply, int64_t value);
void reply_boolean(struct reply *reply, bool value);
void reply_string(struct reply *reply, struct str value);
void reply_status(struct reply *reply, const char *text);
void reply_key(struct reply *reply, uint32_t db, struct str key);

static inline void reply_text(struct reply *reply, const char *text)
{
    reply_string(reply, str_from(text));
}

static inline void reply_count(struct reply *reply, uint64_t count)
{
    reply_integer(reply, (int64_t)count);
}

/* Line ends in `text` become spaces, as RESP requires. */
void reply_error(struct reply *reply, struct str text);

void reply_open(struct reply *reply, enum reply_type container);
/* For a container whose number of values is known in advance. */
void reply_open_counted(struct reply *reply, enum reply_type container,
                        int64_t count);
void reply_close(struct reply *reply);

/* Applies to the token that was added last. */
static inline void reply_set_variant(struct reply *reply,
                                     enum reply_variant variant)
{
    reply->tokens.items[reply->tokens.count - 1].variant = variant;
}

/*
 * Opens an array of rows, whose start can be sent early. `columns` holds the
 * names that every row has, as counted strings, or is empty if rows differ.
 */
void reply_open_table(struct reply *reply, struct str columns);

void reply_nil_array(struct reply *reply);
void reply_double(struct reply *reply, double value);

/* Appends one token of `from`. */
void reply_copy_token(struct reply *reply, const struct reply *from,
                      const struct reply_token *token);

/*
 * Sends on the tokens so far and forgets them, if there are many and every open
 * container is a REPLY_EACH or counted.
 */
int reply_send_early(struct reply *reply, struct reply_consumer *consumer,
                     struct error *err);

/* Whether a complete reply is nil, 0 or empty. */
bool reply_is_false(const struct reply *reply);

static inline struct str reply_token_text(const struct reply *reply,
                                          const struct reply_token *token)
{
    return (struct str){reply->bytes.data + token->offset,
                        (size_t)token->number};
}

static inline bool reply_type_opens(enum reply_type type)
{
    return type >= REPLY_ARRAY && type < REPLY_END;
}

static inline bool reply_type_is_map(enum reply_type type)
{
    return type == REPLY_MAP || type == REPLY_EACH;
}

#endif
