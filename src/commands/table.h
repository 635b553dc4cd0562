/* table.h: the one list of commands, for dispatch, planning and help. */
#ifndef HASHTOOL_COMMANDS_TABLE_H
#define HASHTOOL_COMMANDS_TABLE_H

#include "model/command_args.h"
#include "model/record.h"

struct call;

enum command_flag {
    COMMAND_WRITES = 1 << 0,
    COMMAND_HASH = 1 << 1,     /* its first key must be a hash */
    COMMAND_ANY_KEY = 1 << 2,  /* it may touch keys that it does not name */
    COMMAND_OTHER_DB = 1 << 3, /* it may reach into another database */
    COMMAND_CLOCK = 1 << 4,    /* it needs the time even without TTLs */
    COMMAND_MOVES_CLOCK = 1 << 5,
    COMMAND_SESSION = 1 << 6,    /* it changes what later commands do */
    COMMAND_REMEMBERS = 1 << 7,  /* and holds on to its arguments for them */
    COMMAND_NOT_QUEUED = 1 << 8, /* it runs at once inside MULTI */
    COMMAND_SHORT_FORM = 1 << 9, /* FIELDS n may be left out */
    COMMAND_BULK = 1 << 10,      /* it selects its keys by pattern */
    COMMAND_RANDOM = 1 << 11,
    /* How its time argument or reply is to be read. */
    COMMAND_MILLISECONDS = 1 << 12,
    COMMAND_ABSOLUTE = 1 << 13,
    COMMAND_EXISTING_FIELDS = 1 << 14, /* it changes only fields that exist */
    /* What lets it run on a stream of records, or on the parts of a hash. */
    COMMAND_KEY_ONLY = 1 << 15,    /* it neither reads nor edits a value */
    COMMAND_FIELD_LOCAL = 1 << 16, /* it uses only the fields that it names */
    COMMAND_ADDITIVE = 1 << 17, /* replies for the parts add or concatenate */
    COMMAND_RENAMES = 1 << 18,
    COMMAND_COUNTS_KEYS = 1 << 19,
    COMMAND_LISTS_KEYS = 1 << 20,
    COMMAND_SHIFTS_TTLS = 1 << 21,

    /* The type that its first key must have, like COMMAND_HASH. */
    COMMAND_STRING = 1 << 22,
    COMMAND_LIST = 1 << 23,
    COMMAND_SET = 1 << 24,
    COMMAND_ZSET = 1 << 25,
    COMMAND_STREAM = 1 << 26,

    COMMAND_RETURNS_ROWS = 1 << 27,
};

/* Tells apart the commands that share a handler. */
enum command_option : unsigned short {
    OPTION_AT_END =
        1 << 0, /* the tail of a list, or the highest scores first */
    OPTION_IF_EXISTS = 1 << 1,
    OPTION_IF_ABSENT = 1 << 2,
    OPTION_STORES = 1 << 3, /* argument 1 is the destination */
    OPTION_COUNTS = 1 << 4, /* it replies with only the size of the result */
    OPTION_BY_RANK = 1 << 5,
    OPTION_BY_SCORE = 1 << 6,
    OPTION_BY_LEX = 1 << 7,
    OPTION_UNION = 1 << 8,
    OPTION_INTERSECTION = 1 << 9,
    OPTION_DIFFERENCE = 1 << 10,
    OPTION_SCORES = 1 << 11, /* its result is a sorted set */
};

/* Positions in argv. `first` is 0 if it names no key. */
struct key_range {
    unsigned char first;
    unsigned char last;        /* or KEYS_TO_END */
    unsigned char count_index; /* if not 0, as many keys as it says follow it */
    bool has_values;           /* each key is followed by its value */
    bool has_store;            /* a key may follow STORE or STOREDIST */
};

#define KEYS_TO_END UINT8_MAX

struct command {
    const char *name; /* in lower case */
    const char *sub;  /* its subcommand, or NULL */
    /* As in Redis: the number of words in all, or minus the least number. */
    int arity;
    struct key_range keys;
    unsigned flags;
    void (*run)(struct call *call);
    const char *syntax;
    const char *summary;
    unsigned options;
};

/* Rows with one name are neighbours. */
extern const struct command command_table[];
extern const size_t command_count;

/* The first row of that name, in any letter case, or NULL. */
const struct command *command_named(struct str name);

/*
 * Given the first row of a name, finds the row of the subcommand in argv[1].
 * Without subcommands, that is the row itself. Returns NULL if there is none.
 */
const struct command *command_variant(const struct command *named,
                                      const struct str *argv, size_t argc);

/* A few words for a message. */
struct phrase {
    char text[80];
};

/* "; did you mean HGET?", that it is unsupported, or "", for a name not in the
 * table. */
struct phrase command_hint(struct str typed);

/* A name from the table in capitals, as the manual spells it. */
struct phrase command_title(const char *name);

/* Whether the words leave out "FIELDS n" where that is allowed. */
bool command_is_short_form(const struct command *command,
                           const struct str *argv, size_t argc);

static inline bool command_has(const struct command *command, unsigned flags)
{
    return (command->flags & flags) != 0;
}

static inline bool command_accepts(const struct command *command, size_t argc)
{
    return command->arity < 0 ? argc >= (size_t)-command->arity
                              : argc == (size_t)command->arity;
}

/* Whether the command takes so many words, in its long form or its short. */
static inline bool command_fits(const struct command *command,
                                struct command_args args)
{
    return command_accepts(command, args.argc) ||
           command_is_short_form(command, args.argv, args.argc);
}

/* The index of the key after the one at `index`, or of the first after 0; else
 * 0. */
size_t command_next_key(const struct command *command, struct command_args args,
                        size_t index);

/* Declares `index`. The command must take so many arguments. */
#define FOR_EACH_KEY(index, command, args)                                     \
    for (size_t(index) = command_next_key(command, args, 0); (index) != 0;     \
         (index) = command_next_key(command, args, index))

/* The type that its first key must have, or TYPE_COUNT for any. */
enum value_type command_get_key_type(const struct command *command);

/* Whether Redis has a command of that name that the table lacks. */
bool command_is_unsupported(struct str name);

#endif
