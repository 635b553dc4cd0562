#include "config.h"

#include "model/escape.h"

#include "base/base64.h"
#include "base/number.h"
#include "base/quote.h"
#include "base/utf8.h"

#define DB_PREFIX "_db"
#define NAME(text) {text, sizeof(text) - 1}

static const struct {
    char text[24 + STR_PADDING];
    size_t len;
} reserved_names[RESERVED_COUNT] = {
    [RESERVED_KEY] = NAME("_key"),
    [RESERVED_DB] = NAME("_db"),
    [RESERVED_STRING] = NAME("_string"),
    [RESERVED_OPAQUE] = NAME("_opaque"),
    [RESERVED_PAYLOAD] = NAME("_payload"),
    [RESERVED_EXPIRES_AT] = NAME("_expires_at_ms"),
    [RESERVED_FIELD_EXPIRES_AT] = NAME("_field_expires_at_ms"),
    [RESERVED_CLOCK] = NAME("_clock_ms"),
    [RESERVED_TTL] = NAME("_ttl"),
    [RESERVED_FIELD_TTL] = NAME("_field_ttl"),
};

struct str reserved_name(enum reserved reserved)
{
    return (struct str){reserved_names[reserved].text,
                        reserved_names[reserved].len};
}

enum reserved reserved_find(struct str name)
{
    enum reserved reserved = RESERVED_KEY;

    while (reserved < RESERVED_COUNT &&
           !str_equal(name, reserved_name(reserved)))
        reserved++;
    return reserved;
}

struct str collection_get_name(enum value_type type)
{
    static const char names[][8 + STR_PADDING] = {"_list", "_set", "_zset",
                                                  "_stream"};

    return str_from(names[type - TYPE_LIST]);
}

enum value_type collection_find_type(struct str name)
{
    for (enum value_type type = TYPE_LIST; type <= TYPE_STREAM; type++)
        if (str_equal(name, collection_get_name(type)))
            return type;
    return TYPE_COUNT;
}

enum reserved reserved_of_column(struct str heading)
{
    enum reserved reserved = RESERVED_KEY;

    if (str_starts_with(heading, STR(UTF8_BOM)))
        heading = str_after(heading, STR(UTF8_BOM).len);
    heading = str_trim(heading);
    if (!escape_is_suspect(heading))
        return RESERVED_COUNT;
    while (reserved < RESERVED_COUNT &&
           !str_equal_nocase(heading, reserved_name(reserved)))
        reserved++;
    return reserved;
}

bool escape_cut_db_prefix(struct str *name, struct str *digits)
{
    const size_t start = STR(DB_PREFIX).len;
    size_t end = start;

    if (!str_starts_with(*name, STR(DB_PREFIX)))
        return false;
    while (end < name->len && byte_is_digit(name->ptr[end]))
        end++;
    if (end == start || end == name->len || name->ptr[end] != ':')
        return false;
    *digits = (struct str){name->ptr + start, end - start};
    *name = str_after(*name, end + 1);
    return true;
}

static bool is_reserved_form(enum text_role role, struct str text)
{
    struct str digits;

    if (str_starts_with(text, STR(ESCAPE_PREFIX)))
        return true;
    switch (role) {
    case ROLE_VALUE:
        break;
    case ROLE_NAME:
        return reserved_find(text) != RESERVED_COUNT;
    case ROLE_COLUMN:
        return reserved_of_column(text) != RESERVED_COUNT;
    case ROLE_KEY:
        /* As the first name in a map, a reserved one would make it a record. */
        return reserved_find(text) != RESERVED_COUNT ||
               str_equal(text, STR(SERVER_RECORD)) ||
               escape_cut_db_prefix(&text, &digits);
    case ROLE_REPLY_NAME:
    case ROLE_REPLY_KEY:
        return str_equal(text, STR(ERROR_MEMBER)) ||
               (role == ROLE_REPLY_KEY && escape_cut_db_prefix(&text, &digits));
    }
    return false;
}

static bool needs_escape(enum text_role role, struct str bytes)
{
    return ((escape_is_suspect(bytes) || role == ROLE_COLUMN) &&
            is_reserved_form(role, bytes)) ||
           !utf8_valid(bytes);
}

static void put_escape(struct buf *out, struct str bytes)
{
    buf_put(out, STR(ESCAPE_PREFIX));
    base64_encode(out, bytes);
}

struct str escape_force(struct str bytes, struct buf *scratch)
{
    scratch->len = 0;
    put_escape(scratch, bytes);
    return buf_str(scratch);
}

struct str escape_text(enum text_role role, struct str bytes,
                       struct buf *scratch)
{
    return needs_escape(role, bytes) ? escape_force(bytes, scratch) : bytes;
}

void escape_put_db_prefix(struct buf *out, uint32_t db)
{
    buf_put(out, STR(DB_PREFIX));
    number_put_int(out, db);
    buf_put_byte(out, ':');
}

struct str escape_map_key(enum text_role role, uint32_t db, struct str key,
                          struct buf *scratch)
{
    scratch->len = 0;
    if (db != 0)
        escape_put_db_prefix(scratch, db);
    if (needs_escape(role, key))
        put_escape(scratch, key);
    else
        buf_put(scratch, key);
    return buf_str(scratch);
}

int escape_undo(struct str *text, struct arena *arena, struct buf *scratch,
                struct error *err)
{
    if (!str_starts_with(*text, STR(ESCAPE_PREFIX)))
        return 0;
    scratch->len = 0;
    if (!base64_decode(scratch, str_after(*text, STR(ESCAPE_PREFIX).len)))
        return error_malformed(err, "the text after " ESCAPE_PREFIX
                                    " is not valid base64");
    if (scratch->len > STR_LIMIT)
        return error_malformed(err, "a string is longer than " STR_LIMIT_TEXT);
    *text = arena_copy(arena, buf_str(scratch));
    return 0;
}

int escape_check_length(struct str text, struct error *err)
{
    const struct str prefix = STR(ESCAPE_PREFIX);

    if (text.len > STR_LIMIT &&
        (!str_starts_with(text, prefix) ||
         text.len > prefix.len + (STR_LIMIT + 2) / 3 * 4))
        return error_malformed(err, "a string is longer than " STR_LIMIT_TEXT);
    return 0;
}
