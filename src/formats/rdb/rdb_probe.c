/* rdb_probe.c: what can be learnt of an RDB file before its keys are read. */
#include "config.h"

#include "base/number.h"
#include "base/quote.h"
#include "codec/checksum.h"
#include "codec/cursor.h"
#include "codec/version.h"
#include "formats/rdb/rdb.h"

/* How far leading aux fields are looked for. */
#define AUX_WINDOW ((size_t)64 << 10)

static size_t count_mismatches(struct str head, const char *pattern)
{
    size_t count = 0;

    for (size_t i = 0; i < head.len && i < RDB_HEADER_SIZE; i++)
        count += pattern[i] == '#' ? !byte_is_digit(head.ptr[i])
                                   : head.ptr[i] != pattern[i];
    return count;
}

bool rdb_recognizes(struct str head, const struct reader_context *)
{
    const size_t tolerated = head.len >= RDB_HEADER_SIZE;

    /* Text may start like a header, but these opcodes are no part of UTF-8. */
    if (head.len > RDB_HEADER_SIZE && !str_contains(head, (char)OPCODE_AUX) &&
        !str_contains(head, (char)OPCODE_SELECT) &&
        !str_contains(head, (char)OPCODE_END))
        return false;
    return head.len > 0 && (count_mismatches(head, "REDIS####") <= tolerated ||
                            count_mismatches(head, "VALKEY###") <= tolerated);
}

static int parse_header(struct str head, unsigned *version, struct error *err)
{
    const bool is_valkey = count_mismatches(head, "VALKEY###") == 0;

    if (!is_valkey && count_mismatches(head, "REDIS####") > 0)
        return error_malformed(err, "%s is not the header of an RDB file",
                               quote(str_head(head, RDB_HEADER_SIZE)).text);
    if (head.len < RDB_HEADER_SIZE)
        return error_malformed(err,
                               "unexpected end of input inside the RDB header");
    *version = 0;
    for (size_t i = is_valkey ? 6 : 5; i < RDB_HEADER_SIZE; i++)
        *version = *version * 10 + (unsigned)(head.ptr[i] - '0');
    if (!rdb_version_known(*version) || is_valkey != (*version == RDB_VALKEY))
        return error_malformed(err,
                               "unknown RDB version %u; hashtool reads Redis's "
                               "1 to 15 and Valkey's 80",
                               *version);
    return 0;
}

static void note_aux(struct input_info *info, struct str name, struct str value)
{
    int64_t number = 0;

    if (str_ends_with(name, STR("-ver")) && !info->server[0]) {
        struct buf shown = {0};

        quote_put_visible(&shown, str_head(name, name.len - 4), "");
        buf_put_byte(&shown, ' ');
        quote_put_visible(&shown, value, "");
        if (shown.len < sizeof info->server)
            memcpy(info->server, buf_text(&shown), shown.len + 1);
        buf_release(&shown);
    }
    /* hashtool 1.0 could copy a duplicate key from a damaged dump. */
    if (str_ends_with(name, STR("-ver")))
        info->has_unique_keys =
            !str_is(name, "hashtool-ver") || !str_starts_with(value, STR("1."));
    if (!number_parse_int(value, &number) || number < 0)
        return;
    if (str_is(name, "aof-preamble") || str_is(name, "aof-base"))
        info->is_log = info->declares_log = number != 0;
    else if (str_is(name, "ctime") && number <= MOMENT_LATEST_MS / 1000)
        info->recorded_ms = number * 1000;
    else if (str_is(name, AUX_CLOCK_MS) && number <= MOMENT_LATEST_MS)
        info->recorded_ms = number;
}

/* Damage ends the search quietly: the reader will come to it. */
static void read_leading_aux(struct input_info *info, struct str bytes)
{
    struct error unused;
    struct cursor cursor = cursor_over(bytes, &unused);
    struct arena arena = {0};
    unsigned opcode = 0;
    struct str name;
    struct str value;

    while (cursor_byte(&cursor, &opcode) == 0 && opcode == OPCODE_AUX &&
           cursor_string(&cursor, &arena, &name) == 0 &&
           cursor_string(&cursor, &arena, &value) == 0)
        note_aux(info, name, value);
    arena_release(&arena);
}

int rdb_probe(struct reader_context *context, struct error *err)
{
    struct source *source = context->source;
    struct input_info *info = &context->info;
    char tail[CHECKSUM_SIZE] = {};

    if (source_need(source, AUX_WINDOW, err) < 0 &&
        source_window(source).len < RDB_HEADER_SIZE)
        return -1;
    if (parse_header(source_window(source), &info->rdb_version, err) < 0)
        return error_at_offset(err, source->name, 0);
    read_leading_aux(info, str_after(source_window(source), RDB_HEADER_SIZE));
    const int has_tail = source_peek_tail(source, tail, sizeof tail, err);
    if (has_tail < 0)
        return -1;
    /* Without a checksum, damage can turn one key into another. */
    if (has_tail && little_endian((struct str){tail, sizeof tail}) == 0)
        info->has_unique_keys = false;
    /* Commands end in CRLF, but now and then so does a checksum. */
    info->is_log |= memcmp(tail + sizeof tail - 2, "\r\n", 2) == 0;
    return 0;
}
