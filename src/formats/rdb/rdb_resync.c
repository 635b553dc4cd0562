#include "config.h"

#include "formats/rdb/rdb_resync.h"

#include "codec/checksum.h"
#include "codec/layout.h"
#include "codec/payload.h"
#include "codec/version.h"
#include "formats/rdb/rdb.h"

/* A false start soon joins the true series of items, so the first keys are not
 * trusted. */
constexpr size_t UNTRUSTED_KEY_COUNT = 3;
constexpr size_t CONFIRMING_KEY_COUNT = 3;
constexpr size_t MAX_PREFIX_COUNT = 8;

/* Probes that fail may read this many bytes for each one skipped, which keeps
 * the time linear. */
constexpr size_t LOOKAHEAD = 8 << 20;
constexpr size_t SHORT_LOOKAHEAD = 1 << 10;
constexpr int64_t BUDGET_PER_BYTE = 256;

enum probe_result : unsigned char {
    PROBE_INVALID,
    PROBE_KEY,
    PROBE_CHECKED_KEY, /* its encoding has redundancy that chance does not
                          satisfy */
    PROBE_ANCHOR,      /* the start of a database, or the end of the file */
};

static const char *find_prefix_layout(unsigned opcode)
{
    switch (opcode) {
    case OPCODE_EXPIRY_MS:
        return "8";
    case OPCODE_EXPIRY_SECONDS:
    case OPCODE_DRAGONFLY_FLAGS:
        return "4";
    case OPCODE_IDLE_TIME:
    case OPCODE_ENTERPRISE_IDLE_TIME:
    case OPCODE_ENTERPRISE_SLOT:
        return "L";
    case OPCODE_KEY_METADATA:
        return KEY_METADATA_LAYOUT;
    case OPCODE_MODULE_DATA:
        return MODULE_DATA_LAYOUT;
    case OPCODE_AUX:
        return "SS";
    case OPCODE_SLOT_SIZE:
        return "LLL";
    default:
        return opcode == OPCODE_FREQUENCY ? "" : nullptr;
    }
}

/* Whether `rest` is a checksum, and then nothing or the commands of a log. */
static bool is_trailer(struct str rest, unsigned version)
{
    const size_t size = version >= RDB_SINCE_CHECKSUM ? CHECKSUM_SIZE : 0;

    return rest.len == size ||
           (rest.len > size &&
            (str_starts_with(str_after(rest, size), STR("*2\r\n")) ||
             str_starts_with(str_after(rest, size), STR("#TS:"))));
}

/* Steps over a key with what precedes it. At an anchor, the cursor stays before
 * that. */
static enum probe_result probe_key(struct cursor *cursor, unsigned version,
                                   struct decoder *decoder)
{
    struct record record = {.key = STR("")};
    unsigned opcode = 0;
    unsigned code = 0;

    for (size_t i = 0;
         cursor_byte(cursor, &opcode) == 0 && find_prefix_layout(opcode); i++)
        if (i == MAX_PREFIX_COUNT ||
            layout_skip(cursor, find_prefix_layout(opcode)) < 0 ||
            cursor_skip(cursor, opcode == OPCODE_FREQUENCY) < 0)
            return PROBE_INVALID;
    if (cursor->starved)
        return PROBE_INVALID;

    struct cursor next = *cursor;
    if (opcode == OPCODE_END
            ? is_trailer(str_between(next.pos, next.end), version)
            : opcode == OPCODE_SELECT && layout_skip(&next, "L") == 0 &&
                  cursor_byte(&next, &code) == 0 && code == OPCODE_DB_SIZE &&
                  layout_skip(&next, "LL") == 0 && next.pos < next.end) {
        cursor->pos--;
        return PROBE_ANCHOR;
    }
    /* Zeros would pass for keys with an empty name. */
    decoder_reset(decoder);
    if (*cursor->pos == 0 ||
        value_code(opcode, version, &code, cursor->err) < 0 ||
        !value_kind(code)->layout || layout_skip(cursor, "S") < 0 ||
        decoder_read(decoder, cursor, code, &record) < 0)
        return PROBE_INVALID;
    if (!record.packed || record.encoded.bytes.len > SHORT_LOOKAHEAD)
        return PROBE_KEY;
    return record_decode(&record, cursor->err) == 0 && record.field_count > 0
               ? PROBE_CHECKED_KEY
               : PROBE_INVALID;
}

/* The first boundary that can be trusted if a key starts at the cursor; or
 * null. */
static const char *probe_series(struct cursor *cursor, unsigned version,
                                struct decoder *decoder)
{
    const char *trusted = nullptr;

    for (size_t count = 1, confirming_count = 0;
         confirming_count < CONFIRMING_KEY_COUNT; count++) {
        const enum probe_result result = probe_key(cursor, version, decoder);

        if (result == PROBE_INVALID)
            return nullptr;
        if (result == PROBE_ANCHOR)
            return trusted ? trusted : cursor->pos;
        confirming_count += trusted != nullptr;
        /* Even a true first key may have lost the TTL that preceded it. */
        if (!trusted &&
            (result == PROBE_CHECKED_KEY || count == UNTRUSTED_KEY_COUNT))
            trusted = cursor->pos;
    }
    return trusted;
}

bool rdb_find_boundary(struct source *source, unsigned version)
{
    struct decoder decoder = {};
    struct error unused;
    int64_t budget = 4 * (int64_t)LOOKAHEAD;
    uint64_t best_offset = UINT64_MAX;

    /* A false start may jump over many true keys, so the search goes on up to
     * its end. */
    for (; source_offset(source) < best_offset && source->pos < source->end;
         budget += BUDGET_PER_BYTE) {
        source->pos++;
        if (source_window(source).len < LOOKAHEAD &&
            !source_exhausted(source) && !source->failed)
            source_need(source, 2 * LOOKAHEAD, &unused);

        struct cursor cursor =
            cursor_over(str_head(source_window(source),
                                 budget > 0 ? LOOKAHEAD : SHORT_LOOKAHEAD),
                        &unused);
        const char *trusted = probe_series(&cursor, version, &decoder);
        budget -= cursor.pos - source->pos;
        if (trusted &&
            source_offset(source) + (uint64_t)(trusted - source->pos) <
                best_offset)
            best_offset =
                source_offset(source) + (uint64_t)(trusted - source->pos);
    }
    decoder_release(&decoder);
    return best_offset != UINT64_MAX;
}

bool rdb_ends_in_zero_run(struct str item, struct str rest, unsigned version)
{
    /* Shorter runs are common: the integer 0, and then a string's type. */
    constexpr size_t min_run_length = 8;
    size_t before = 0;
    size_t after = 0;

    while (before < item.len && item.ptr[item.len - before - 1] == 0)
        before++;
    while (after < rest.len && after < min_run_length && rest.ptr[after] == 0)
        after++;

    struct decoder decoder = {};
    struct error unused;
    struct cursor cursor = cursor_over(rest, &unused);
    const bool is_suspect =
        before > 0 && after > 0 && before + after >= min_run_length &&
        !probe_series(&cursor, version, &decoder) &&
        (rest.ptr[1] == 0 || !cursor.starved || cursor.pos <= rest.ptr + 3);

    decoder_release(&decoder);
    return is_suspect;
}
