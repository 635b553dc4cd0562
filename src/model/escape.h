/* escape.h: the reserved names of text dumps, and the one escape from them. */
#ifndef HASHTOOL_MODEL_ESCAPE_H
#define HASHTOOL_MODEL_ESCAPE_H

#include "base/arena.h"
#include "base/buf.h"
#include "base/error.h"
#include "model/record.h"

#define ESCAPE_PREFIX "_base64:"
#define SERVER_RECORD "_server"
#define ERROR_MEMBER "_error"
#define NESTING_LIMIT 256
#define NESTING_REFUSAL "values are nested deeper than the limit of 256"

/* In the order that they are written, fields coming after the first two. */
enum reserved {
    RESERVED_KEY,
    RESERVED_DB,
    RESERVED_STRING,
    RESERVED_OPAQUE,
    RESERVED_PAYLOAD,
    RESERVED_EXPIRES_AT,
    RESERVED_FIELD_EXPIRES_AT,
    RESERVED_CLOCK,
    RESERVED_TTL,
    RESERVED_FIELD_TTL,
    RESERVED_COUNT, /* stands for a name that is not reserved */
};

/* Padded (see STR_PADDING). */
struct str reserved_name(enum reserved reserved);

enum reserved reserved_find(struct str name);

/* The same for a table's heading, in any letter case and with any margins. */
enum reserved reserved_of_column(struct str heading);

/* The member that holds a collection, such as _list. It is padded. */
struct str collection_get_name(enum value_type type);

/* The type that such a name stands for, or TYPE_COUNT. */
enum value_type collection_find_type(struct str name);

/* Where a text stands, which decides what it could be mistaken for. */
enum text_role {
    ROLE_VALUE,
    ROLE_NAME,
    ROLE_COLUMN, /* a name that is read back by reserved_of_column() */
    ROLE_KEY,
    ROLE_REPLY_NAME,
    ROLE_REPLY_KEY,
};

/* Only such text can be a reserved form. */
static inline bool escape_is_suspect(struct str text)
{
    return text.len > 0 && text.ptr[0] == '_';
}

/* Padded `bytes` if they can stand as they are, else an escape in `scratch`. */
struct str escape_text(enum text_role role, struct str bytes,
                       struct buf *scratch);

/* The escape of any `bytes`, in `scratch`. */
struct str escape_force(struct str bytes, struct buf *scratch);

void escape_put_db_prefix(struct buf *out, uint32_t db);

/* A key as a map names it, always in `scratch`. */
struct str escape_map_key(enum text_role role, uint32_t db, struct str key,
                          struct buf *scratch);

/* If `*name` starts with _dbN:, removes that and gives the digits. */
bool escape_cut_db_prefix(struct str *name, struct str *digits);

/* Replaces an escape with its bytes, in `arena`. Other text is left alone. */
int escape_undo(struct str *text, struct arena *arena, struct buf *scratch,
                struct error *err);

/* Refuses a name or value that is past the limit, once it is unescaped. */
int escape_check_length(struct str text, struct error *err);

#endif
