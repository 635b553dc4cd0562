#include "config.h"

#include "base/alloc.h"
#include "base/number.h"
#include "codec/packed.h"
#include "model/members.h"

#include <endian.h>

#define UNKNOWN_COUNT UINT64_MAX
#define LONG_STRING_HEADER 5

/* In ziplists and zipmaps, a size that takes four more bytes. */
#define WIDE_SIZE 254

static int fail(const struct packed *packed)
{
    static const char *const names[] = {
        [PACKING_LISTPACK] = "listpack",
        [PACKING_ZIPLIST] = "ziplist",
        [PACKING_ZIPMAP] = "zipmap",
        [PACKING_INTSET] = "intset",
    };

    return error_malformed(packed->entries.err, "damaged %s",
                           names[packed->packing]);
}

static bool read_header(struct packed *packed, size_t total_size)
{
    struct cursor *cursor = &packed->entries;
    uint64_t first = 0;
    uint64_t count = 0;

    if (packed->packing == PACKING_ZIPMAP)
        return cursor_skip(cursor, 1) == 0;
    if (cursor_unsigned(cursor, 4, &first) < 0)
        return false;
    if (packed->packing == PACKING_INTSET) {
        packed->integer_width = first;
        return (first == 2 || first == 4 || first == 8) &&
               cursor_unsigned(cursor, 4, &packed->declared_count) == 0;
    }
    if ((packed->packing == PACKING_ZIPLIST && cursor_skip(cursor, 4) < 0) ||
        cursor_unsigned(cursor, 2, &count) < 0)
        return false;
    packed->declared_count = count == UINT16_MAX ? UNKNOWN_COUNT : count;
    return first == total_size;
}

int packed_open(struct packed *packed, enum packing packing, struct str bytes,
                struct error *err)
{
    *packed = (struct packed){.entries = cursor_over(bytes, err),
                              .packing = packing,
                              .declared_count = UNKNOWN_COUNT};
    if (!read_header(packed, bytes.len))
        return fail(packed);
    if (packing != PACKING_INTSET &&
        (packed_done(packed) ||
         (unsigned char)*--packed->entries.end != PACKED_END))
        return fail(packed);
    return 0;
}

int packed_open_string(struct packed *packed, enum packing packing,
                       struct cursor *cursor, struct arena *arena)
{
    struct str bytes = STR("");

    return cursor_string(cursor, arena, &bytes) < 0
               ? -1
               : packed_open(packed, packing, bytes, cursor->err);
}

static int take_plain(struct cursor *cursor, uint64_t len,
                      struct stored_string *entry)
{
    entry->form = STORED_PLAIN;
    return cursor_take(cursor, len, &entry->bytes);
}

/* Widths vary from one value to the next, so this chooses without branching. */
ALWAYS_INLINE size_t read_listpack_integer(const char *entry, int64_t *value)
{
    const unsigned first = (unsigned char)*entry;
    const unsigned width = (first & 7) + (first == LISTPACK_INT_64 ? 4 : 1);
    const unsigned spare = (64 - 8 * width) % 64;
    uint64_t bits = 0;

    if (first < LISTPACK_SHORT_STRING) {
        *value = first;
        return 2;
    }
    memcpy(&bits, entry + 1, sizeof bits);
    bits = le64toh(bits);

    const int64_t wide = (int64_t)(bits << spare) >> spare;
    const int64_t narrow = (int64_t)((first << 8 | (bits & 0xFF)) << 51) >> 51;
    const int64_t is_wide = -(int64_t)(first >= LISTPACK_INT_16);

    *value = (wide & is_wide) | (narrow & ~is_wide);
    return 3 + ((width - 1) & (size_t)is_wide);
}

static inline bool starts_listpack_integer(unsigned first)
{
    return (first < LISTPACK_SHORT_STRING) |
           (first - LISTPACK_INT_13 <
            LISTPACK_MEDIUM_STRING - LISTPACK_INT_13) |
           (first - LISTPACK_INT_16 <= LISTPACK_INT_64 - LISTPACK_INT_16);
}

static int read_listpack_string(struct cursor *cursor,
                                struct stored_string *entry)
{
    unsigned first = 0;
    uint64_t len = 0;

    if (cursor_byte(cursor, &first) < 0 || first > LISTPACK_LONG_STRING)
        return -1;
    if (first < LISTPACK_MEDIUM_STRING)
        return take_plain(cursor, first - LISTPACK_SHORT_STRING, entry);
    if (cursor_unsigned(cursor, first == LISTPACK_LONG_STRING ? 4 : 1, &len) <
        0)
        return -1;
    return take_plain(cursor, (first & 0x0F) << 8 | len, entry);
}

bool listpack_length_is_disputed(size_t len)
{
    const size_t size = len + LONG_STRING_HEADER + 1;

    return size == 1 << 14 || size == 1 << 21 || size == 1 << 28;
}

static int read_listpack_entry(struct cursor *cursor,
                               struct stored_string *entry)
{
    const char *start = cursor->pos;
    size_t back_length = 1;

    if (starts_listpack_integer((unsigned char)*start))
        return cursor_skip(cursor,
                           read_listpack_integer(start, &entry->number));
    if (read_listpack_string(cursor, entry) < 0)
        return -1;

    const size_t size = (size_t)(cursor->pos - start);

    for (size_t rest = size >> 7; rest > 0; rest >>= 7)
        back_length++;
    /* Redis up to 8.6 starts these with a needless zero. */
    if (back_length > 1 &&
        listpack_length_is_disputed(size - LONG_STRING_HEADER) &&
        *cursor->pos == '\0')
        back_length++;
    return cursor_skip(cursor, back_length);
}

static int read_narrow_or_wide(struct cursor *cursor, uint64_t *size)
{
    if (cursor_unsigned(cursor, 1, size) < 0 || *size > WIDE_SIZE)
        return -1;
    return *size == WIDE_SIZE ? cursor_unsigned(cursor, 4, size) : 0;
}

static int read_ziplist_entry(struct cursor *cursor,
                              struct stored_string *entry)
{
    uint64_t len = 0;

    if (read_narrow_or_wide(cursor, &len) < 0)
        return -1;

    /* The end byte keeps this read within bounds, and is no valid form. */
    const unsigned form = (unsigned char)*cursor->pos;

    if (form <= MARK_32_BIT)
        return cursor_length(cursor, &len) < 0 ? -1
                                               : take_plain(cursor, len, entry);
    if (cursor_skip(cursor, 1) < 0)
        return -1;
    switch (form) {
    case ZIPLIST_INT_8:
        return cursor_signed(cursor, 1, &entry->number);
    case ZIPLIST_INT_16:
        return cursor_signed(cursor, 2, &entry->number);
    case ZIPLIST_INT_24:
        return cursor_signed(cursor, 3, &entry->number);
    case ZIPLIST_INT_32:
        return cursor_signed(cursor, 4, &entry->number);
    case ZIPLIST_INT_64:
        return cursor_signed(cursor, 8, &entry->number);
    default:
        entry->number = (int64_t)form - ZIPLIST_ZERO;
        return form >= ZIPLIST_ZERO && form <= ZIPLIST_TWELVE ? 0 : -1;
    }
}

/* A value, unlike a name, says how many unused bytes follow it. */
static int read_zipmap_entry(struct cursor *cursor, bool is_value,
                             struct stored_string *entry)
{
    uint64_t len = 0;
    unsigned unused = 0;

    if (read_narrow_or_wide(cursor, &len) < 0 ||
        (is_value && cursor_byte(cursor, &unused) < 0) ||
        take_plain(cursor, len, entry) < 0)
        return -1;
    return cursor_skip(cursor, unused);
}

/* Reads an entry, which is plain or an integer. */
static int read_entry(struct packed *packed, struct stored_string *entry)
{
    struct cursor *cursor = &packed->entries;
    int rc = 0;

    entry->form = STORED_INTEGER;
    if (packed->packing == PACKING_LISTPACK)
        rc = read_listpack_entry(cursor, entry);
    else if (packed->packing == PACKING_ZIPLIST)
        rc = read_ziplist_entry(cursor, entry);
    else if (packed->packing == PACKING_ZIPMAP)
        rc = read_zipmap_entry(cursor, packed->count % 2 == 1, entry);
    else
        rc = cursor_signed(cursor, packed->integer_width, &entry->number);
    packed->count++;
    return rc < 0 ? fail(packed) : 0;
}

int packed_next_text(struct packed *packed, struct arena *arena,
                     struct str *text)
{
    struct stored_string entry = {0};

    if (read_entry(packed, &entry) < 0)
        return -1;
    return stored_string_expand(&entry, arena, text, packed->entries.err);
}

/*
 * Reads a listpack entry of one of the usual forms, and returns its size. For
 * any other it returns 0. The end byte and the padding keep it within bounds.
 */
ALWAYS_INLINE size_t read_usual_entry(const char *entry, struct arena *arena,
                                      struct str *text)
{
    const size_t len = (unsigned char)*entry ^ LISTPACK_SHORT_STRING;
    int64_t number = 0;

    if (len < 64) {
        *text = (struct str){entry + 1, len};
        return len + 2;
    }
    if (!starts_listpack_integer((unsigned char)*entry))
        return 0;

    const size_t size = read_listpack_integer(entry, &number);
    char *digits = arena_alloc(arena, NUMBER_INT_SIZE);

    *text = (struct str){digits, number_format_int(number, digits)};
    return size;
}

/* `*pos` stands in for the cursor, which a compiler must keep in memory. */
ALWAYS_INLINE int next_text_at(struct packed *packed, const char **pos,
                               struct arena *arena, struct str *text)
{
    const size_t size = packed->packing == PACKING_LISTPACK
                            ? read_usual_entry(*pos, arena, text)
                            : 0;

    if (size > 0 && size <= (size_t)(packed->entries.end - *pos)) {
        *pos += size;
        packed->count++;
        return 0;
    }
    packed->entries.pos = *pos;

    const int rc = packed_next_text(packed, arena, text);

    *pos = packed->entries.pos;
    return rc;
}

int packed_read_fields(struct packed *packed, struct arena *arena, bool timed,
                       struct fields *fields)
{
    const char *pos = packed->entries.pos;

    while (pos < packed->entries.end) {
        struct field *field = VECTOR_PUSH(*fields);

        field->expire_at_ms = NO_EXPIRY;
        if (next_text_at(packed, &pos, arena, &field->name) < 0 ||
            next_text_at(packed, &pos, arena, &field->value) < 0)
            return -1;
        packed->entries.pos = pos;
        if (!timed)
            continue;
        if (packed_next_integer(packed, &field->expire_at_ms) < 0)
            return -1;
        pos = packed->entries.pos;
    }
    return 0;
}

int packed_read_members(struct packed *packed, struct arena *arena,
                        struct fields *members)
{
    const char *pos = packed->entries.pos;

    while (pos < packed->entries.end) {
        struct field *member = VECTOR_PUSH(*members);

        *member = member_create((struct str){});
        if (next_text_at(packed, &pos, arena, &member->name) < 0)
            return -1;
    }
    packed->entries.pos = pos;
    return 0;
}

int packed_next_integer(struct packed *packed, int64_t *value)
{
    struct stored_string entry = {0};

    if (read_entry(packed, &entry) < 0)
        return -1;
    if (entry.form != STORED_INTEGER)
        return fail(packed);
    *value = entry.number;
    return 0;
}

int packed_close(const struct packed *packed)
{
    if (!packed_done(packed) || (packed->declared_count != UNKNOWN_COUNT &&
                                 packed->declared_count != packed->count))
        return fail(packed);
    return 0;
}
