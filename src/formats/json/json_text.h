/* json_text.h: writes JSON strings. All text that comes in is padded. */
#ifndef HASHTOOL_FORMATS_JSON_JSON_TEXT_H
#define HASHTOOL_FORMATS_JSON_JSON_TEXT_H

#include "base/buf.h"
#include "base/chunk.h"
#include "model/escape.h"
#include "model/record.h"

/* Appends `text` in quotes. If it is not UTF-8, appends nothing and fails. */
bool json_put_utf8(struct buf *out, struct str text);

/* The slow half of json_store(). */
void json_put_any(struct buf *out, enum text_role role, struct str bytes,
                  struct buf *scratch);

/* Marks the bytes that need a closer look: DEL is escaped too. */
static inline unsigned json_special_mask(chunk bytes)
{
    /* Adding one makes DEL negative, and leaves all beyond ASCII below '!'. */
    const chunk raised = (chunk)((unsigned_chunk)bytes + 1);

    return chunk_mask((raised <= ' ') | (bytes == '"') | (bytes == '\\'));
}

/* Room for one call of json_store(), with a byte before it. */
#define JSON_STRING_ROOM ((size_t)2 * CHUNK_SIZE + 3)

/*
 * Writes `bytes` as a string, escaped if need be, at `room` in `out`. Returns
 * the end of it, with at least `spare` bytes of room still to follow if there
 * were that many beyond JSON_STRING_ROOM.
 */
ALWAYS_INLINE char *json_store(struct buf *out, char *room, size_t spare,
                               enum text_role role, struct str bytes,
                               struct buf *scratch)
{
    const chunk low = chunk_load(bytes.ptr);
    uint64_t special = json_special_mask(low);

    chunk_store(room + 1, low);
    /* The lengths of values are too hard to predict for a branch to pay. */
    if (role == ROLE_VALUE || bytes.len > CHUNK_SIZE) {
        const chunk high = chunk_load(bytes.ptr + CHUNK_SIZE);

        chunk_store(room + 1 + CHUNK_SIZE, high);
        special |= (uint64_t)json_special_mask(high) << CHUNK_SIZE;
    }
    if ((size_t)__builtin_ctzll(special | UINT64_C(1) << 2 * CHUNK_SIZE) <
            bytes.len ||
        bytes.ptr[0] == '_') {
        buf_commit(out, room);
        json_put_any(out, role, bytes, scratch);
        return buf_reserve(out, spare);
    }
    room[0] = room[bytes.len + 1] = '"';
    return room + bytes.len + 2;
}

/* The same, at the end of `out`. */
ALWAYS_INLINE void json_put_string(struct buf *out, enum text_role role,
                                   struct str bytes, struct buf *scratch)
{
    buf_commit(out, json_store(out, buf_reserve(out, JSON_STRING_ROOM), 0, role,
                               bytes, scratch));
}

/* Appends "name":TTL for each field that has one, with a comma before. */
void json_put_expiries(struct buf *out, const struct record *record,
                       struct buf *scratch);

/* Appends the same as a whole object. */
void json_put_expiry_map(struct buf *out, const struct record *record,
                         struct buf *scratch);

#endif
