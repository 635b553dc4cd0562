/* templates.h: lists of field names that Redis 8.10 shares between hashes. */
#ifndef HASHTOOL_CODEC_TEMPLATES_H
#define HASHTOOL_CODEC_TEMPLATES_H

#include "base/strset.h"
#include "codec/cursor.h"

struct name_list {
    const struct str *names;
    size_t count;
};

/* The templates of one RDB file. Zeroed storage holds none. */
struct templates {
    struct strset ids;
    VECTOR(struct name_list) lists; /* numbered like the ids */
    struct arena storage;
};

void templates_release(struct templates *templates);

/* Reads the definition that follows opcode 242. */
int templates_define(struct templates *templates, struct cursor *cursor);

int templates_find(const struct templates *templates, uint64_t id,
                   struct name_list *list, struct error *err);

/* Reads the names that a hash of type 29 or 31 brings along, into `arena`. */
int name_list_read(struct cursor *cursor, struct arena *arena,
                   struct name_list *list);

#endif
