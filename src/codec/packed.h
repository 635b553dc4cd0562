/*
 * packed.h: reads the containers that Redis packs small values into.
 *
 *     listpack  u32 size, u16 count,               entries, 0xFF
 *     ziplist   u32 size, u32 last entry, u16 count, entries, 0xFF
 *     zipmap    u8 pairs,                          entries, 0xFF
 *     intset    u32 width, u32 count,              integers
 */
#ifndef HASHTOOL_CODEC_PACKED_H
#define HASHTOOL_CODEC_PACKED_H

#include "codec/cursor.h"
#include "codec/kinds.h"
#include "model/record.h"

#define PACKED_END 0xFF

/* The first byte of a listpack entry. Below these it is a 7-bit integer. */
enum {
    LISTPACK_SHORT_STRING = 0x80,
    LISTPACK_INT_13 = 0xC0,
    LISTPACK_MEDIUM_STRING = 0xE0,
    LISTPACK_LONG_STRING = 0xF0,
    LISTPACK_INT_16 = 0xF1,
    LISTPACK_INT_64 = 0xF4,
};

/* The byte that follows the previous entry's size in a ziplist entry. */
enum {
    ZIPLIST_INT_16 = 0xC0,
    ZIPLIST_INT_32 = 0xD0,
    ZIPLIST_INT_64 = 0xE0,
    ZIPLIST_INT_24 = 0xF0,
    ZIPLIST_ZERO = 0xF1,
    ZIPLIST_TWELVE = 0xFD,
    ZIPLIST_INT_8 = 0xFE,
};

struct packed {
    struct cursor entries;
    enum packing packing;
    size_t integer_width;    /* of an intset */
    uint64_t declared_count; /* UINT64_MAX if unknown */
    uint64_t count;          /* of entries read */
};

/* `bytes` are padded. Later failures are reported in `err` too. */
int packed_open(struct packed *packed, enum packing packing, struct str bytes,
                struct error *err);

/* Opens the container that the next string holds. */
int packed_open_string(struct packed *packed, enum packing packing,
                       struct cursor *cursor, struct arena *arena);

static inline bool packed_done(const struct packed *packed)
{
    return packed->entries.pos == packed->entries.end;
}

/* Reads an entry as text, which borrows the container or lies in `arena`. */
int packed_next_text(struct packed *packed, struct arena *arena,
                     struct str *text);

/*
 * Reads the remaining entries as names and values, and appends them to
 * `fields`. With `timed`, an integer follows each value and is left in
 * `expire_at_ms` as it is.
 */
int packed_read_fields(struct packed *packed, struct arena *arena, bool timed,
                       struct fields *fields);

/* Reads the remaining entries as members, and appends them to `members`. */
int packed_read_members(struct packed *packed, struct arena *arena,
                        struct fields *members);

int packed_next_integer(struct packed *packed, int64_t *value);

/* After the last entry: checks that there were as many as declared. */
int packed_close(const struct packed *packed);

/*
 * Whether servers disagree on the back-length of a listpack entry that holds
 * `len` bytes. Each crashes on the other's form, so it is avoided where the
 * type allows.
 */
bool listpack_length_is_disputed(size_t len);

#endif
