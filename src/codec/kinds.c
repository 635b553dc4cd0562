#include "config.h"

#include "codec/kinds.h"

#include "codec/version.h"

#define STREAM(id_fields, group_fields, seen_times, released)                  \
    "(SS)LLL" id_fields "(SLL" group_fields "(888L)(S" seen_times              \
    "(88))" released ")"
#define IDEMPOTENT_PRODUCERS "LL(S(SLL))LL"

#define KIND(type, since, layout, packing)                                     \
    {layout, TYPE_##type, PACKING_##packing, since}
#define HASH(first_version, ...)                                               \
    {.type = TYPE_HASH, .since = first_version, __VA_ARGS__}

/* clang-format off */
static const struct value_kind kinds[] = {
    [0]  = {.layout = "S", .type = TYPE_STRING, .since = 1},
    [1]  = KIND(LIST,   1,  "(S)",    NONE),
    [2]  = KIND(SET,    1,  "(S)",    NONE),
    [3]  = KIND(ZSET,   1,  "(SD)",   NONE),
    [5]  = KIND(ZSET,   8,  "(S8)",   NONE),
    [7]  = KIND(MODULE, 8,  "LM",     NONE),
    [10] = KIND(LIST,   2,  "S",      ZIPLIST),
    [11] = KIND(SET,    2,  "S",      INTSET),
    [12] = KIND(ZSET,   2,  "S",      ZIPLIST),
    [14] = KIND(LIST,   7,  "(S)",    ZIPLIST),
    [17] = KIND(ZSET,   10, "S",      LISTPACK),
    [18] = KIND(LIST,   10, "(LS)",   LISTPACK),
    [20] = KIND(SET,    11, "S",      LISTPACK),
    [28] = KIND(ARRAY,  14, "A",      NONE),

    [15] = KIND(STREAM, 9,  STREAM("", "", "8", ""),        NONE),
    [19] = KIND(STREAM, 10, STREAM("LLLLL", "L", "8", ""),  NONE),
    [21] = KIND(STREAM, 11, STREAM("LLLLL", "L", "88", ""), NONE),
    [26] = KIND(STREAM, 13, STREAM("LLLLL", "L", "88", "")
                             IDEMPOTENT_PRODUCERS,           NONE),
    [27] = KIND(STREAM, 14, STREAM("LLLLL", "L", "88", "(88)")
                             IDEMPOTENT_PRODUCERS,           NONE),

    [4]  = HASH(1,  .layout = "(SS)"),
    [9]  = HASH(2,  .layout = "S", .packing = PACKING_ZIPMAP, .rewritten = true),
    [13] = HASH(4,  .layout = "S", .packing = PACKING_ZIPLIST),
    [16] = HASH(10, .layout = "S", .packing = PACKING_LISTPACK),
    [22] = HASH(12, .layout = "(LSS)", .timed = true, .rewritten = true),
    [23] = HASH(12, .layout = "S", .packing = PACKING_LISTPACK, .timed = true,
                    .rewritten = true),
    [24] = HASH(12, .layout = "8(LSS)", .timed = true),
    [25] = HASH(12, .layout = "8S", .packing = PACKING_LISTPACK, .timed = true),

    /* Templates. Where the names give the length, only decoding finds it. */
    [29] = HASH(15, .packing = PACKING_LISTPACK, .rewritten = true),
    [30] = HASH(15, .packing = PACKING_LISTPACK, .rewritten = true,
                    .layout = "S"),
    [31] = HASH(15, .rewritten = true),
    [32] = HASH(15, .rewritten = true),
};

static const struct value_kind valkey_timed_hash =
    HASH(RDB_VALKEY, .layout = "(SS8)", .timed = true);
static const struct value_kind dragonfly_timed_hash =
    HASH(12, .layout = "(SSS)", .timed = true, .rewritten = true);
/* clang-format on */

const struct value_kind *value_kind(unsigned code)
{
    if (code < CODE_FOREIGN_BIT)
        return &kinds[code];
    return code == CODE_HASH_TIMED_VALKEY ? &valkey_timed_hash
                                          : &dragonfly_timed_hash;
}

bool value_code_is_held(unsigned code, unsigned version)
{
    return rdb_version_holds(version, value_kind(code)->since);
}

/* What a type byte means in the files of KeyDB and Dragonfly, which declare
 * version 9. */
static const char *find_foreign_type(unsigned type_byte)
{
    static const struct {
        unsigned char first;
        unsigned char last;
        const char *description;
    } types[] = {
        {22, 22,
         "a Dragonfly hash with field TTLs in an encoding that is unconfirmed"},
        {30, 30, "a Dragonfly JSON document"},
        {32, 32, "a Dragonfly set with member TTLs"},
        {33, 37, "a Dragonfly filter or sketch"},
        {64, 64, "a KeyDB cron job"},
        {200, 212, "part of Dragonfly's own snapshot format (use SAVE RDB)"},
    };

    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (type_byte >= types[i].first && type_byte <= types[i].last)
            return types[i].description;
    return nullptr;
}

int value_code(unsigned type_byte, unsigned version, unsigned *code,
               struct error *err)
{
    *code = type_byte;
    if ((version == RDB_VALKEY &&
         (type_byte | CODE_FOREIGN_BIT) == CODE_HASH_TIMED_VALKEY) ||
        (version == RDB_OF_FORKS &&
         (type_byte | CODE_FOREIGN_BIT) == CODE_HASH_TIMED_DRAGONFLY)) {
        *code |= CODE_FOREIGN_BIT;
        return 0;
    }
    if (version == RDB_OF_FORKS && find_foreign_type(type_byte))
        return error_malformed(
            err, "type %u is either damage or %s, which hashtool does not read",
            type_byte, find_foreign_type(type_byte));
    if (type_byte == CODE_MODULE_UNDELIMITED)
        return error_malformed(err,
                               "type 6 is a module value from before "
                               "Redis 4.0, which only its module can read");
    /* Redis does not check its own types against the version either. */
    if (type_byte >= COUNT_OF(kinds) || kinds[type_byte].since == 0 ||
        (version == RDB_VALKEY && kinds[type_byte].since > RDB_LAST_SHARED))
        return error_malformed(err,
                               "unknown type %u; the dump is damaged, or from "
                               "a newer server",
                               type_byte);
    return 0;
}

struct module_name module_name(uint64_t id)
{
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    struct module_name name = {{0}};

    for (size_t i = 0; i + 1 < sizeof name.text; i++)
        name.text[i] = alphabet[id >> (58 - 6 * i) & 63];
    return name;
}
