/* string_options.h: the options that SET, GETEX, MSETEX and INCREX share. */
#ifndef HASHTOOL_COMMANDS_STRING_OPTIONS_H
#define HASHTOOL_COMMANDS_STRING_OPTIONS_H

#include "commands/call.h"

enum string_option {
    IF_ABSENT = 1 << 0,
    IF_PRESENT = 1 << 1,
    GET_OLD = 1 << 2,
    KEEP_TTL = 1 << 3,
    PERSIST = 1 << 4,
    /* These take a value. */
    IF_EQUAL = 1 << 5,
    IF_UNEQUAL = 1 << 6,
    IF_DIGEST_EQUAL = 1 << 7,
    IF_DIGEST_UNEQUAL = 1 << 8,
    COMPARISONS = IF_EQUAL | IF_UNEQUAL | IF_DIGEST_EQUAL | IF_DIGEST_UNEQUAL,
    CONDITIONS = IF_ABSENT | IF_PRESENT | COMPARISONS,
};

struct string_options {
    unsigned given;
    struct str compared;
    size_t time_index; /* 0 without EX, PX, EXAT or PXAT */
    unsigned unit;
    int64_t expire_at_ms; /* once resolved; or NO_EXPIRY */
};

/* The option that `word` names, or 0. */
unsigned string_option_find(struct str word);

/* Reads the arguments from `at` on: a time, and the `allowed` options. */
bool string_options_parse(struct call *call, size_t at, unsigned allowed,
                          struct string_options *options);

bool string_options_resolve_time(struct call *call,
                                 struct string_options *options);

/* Applies a resolved time or PERSIST, if either was given. The key may go. */
void string_options_apply_time(struct call *call,
                               const struct string_options *options,
                               struct entry *entry);

#endif
