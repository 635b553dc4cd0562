/* kinds.h: the table of RDB value types. */
#ifndef HASHTOOL_CODEC_KINDS_H
#define HASHTOOL_CODEC_KINDS_H

#include "model/record.h"

/* Valkey's type 22 and Dragonfly's 31 are not Redis's, so their codes have a
 * ninth bit. */
#define CODE_FOREIGN_BIT 0x100

enum {
    CODE_STRING = 0,
    CODE_LIST = 1,
    CODE_SET = 2,
    CODE_ZSET_TEXT = 3,
    CODE_HASH = 4,
    CODE_ZSET_BINARY = 5,
    CODE_MODULE_UNDELIMITED = 6,
    CODE_HASH_ZIPMAP = 9,
    CODE_ZSET_ZIPLIST = 12,
    CODE_HASH_ZIPLIST = 13,
    CODE_STREAM = 15,
    CODE_HASH_LISTPACK = 16,
    CODE_ZSET_LISTPACK = 17,
    CODE_LIST_NODES = 18,
    CODE_STREAM_COUNTERS = 19,
    CODE_SET_LISTPACK = 20,
    CODE_STREAM_ACTIVE_TIMES = 21,
    CODE_HASH_TIMED_DRAFT = 22,
    CODE_HASH_TIMED_LISTPACK_DRAFT = 23,
    CODE_HASH_TIMED = 24,
    CODE_HASH_TIMED_LISTPACK = 25,
    CODE_STREAM_IDMP = 26,
    CODE_STREAM_RELEASED = 27,
    CODE_HASH_NAMES_LISTPACK = 29,
    CODE_HASH_TEMPLATE_LISTPACK = 30,
    CODE_HASH_NAMES_ARRAY = 31,
    CODE_HASH_TEMPLATE_ARRAY = 32,
    CODE_HASH_TIMED_VALKEY = CODE_FOREIGN_BIT | 22,
    CODE_HASH_TIMED_DRAGONFLY = CODE_FOREIGN_BIT | 31,
};

/* The version that KeyDB and Dragonfly declare. */
constexpr unsigned RDB_OF_FORKS = 9;

/* What precedes each node of CODE_LIST_NODES. */
enum {
    NODE_PLAIN = 1, /* one member */
    NODE_PACKED = 2,
};

enum packing {
    PACKING_NONE,
    PACKING_LISTPACK,
    PACKING_ZIPLIST,
    PACKING_ZIPMAP,
    PACKING_INTSET,
};

struct value_kind {
    /* How to step over the value, in the notation of layout.h; NULL if not. */
    const char *layout;
    enum value_type type;
    enum packing packing; /* of the strings inside */
    unsigned since;       /* the first version that holds it */
    bool timed;           /* it can hold field TTLs */
    bool rewritten;       /* it is read, but never copied to the output */
};

/* `code` must have come from value_code(). */
const struct value_kind *value_kind(unsigned code);

/* Interprets the type byte of a file or payload of `version`. */
int value_code(unsigned type_byte, unsigned version, unsigned *code,
               struct error *err);

/* Whether `version` holds values of that code. */
bool value_code_is_held(unsigned code, unsigned version);

/* The name of a module, from its 64-bit id. */
struct module_name {
    char text[10];
};

struct module_name module_name(uint64_t id);

#endif
