/* field_list.h: the "FIELDS count field..." part of a command. */
#ifndef HASHTOOL_COMMANDS_FIELD_LIST_H
#define HASHTOOL_COMMANDS_FIELD_LIST_H

#include "commands/call.h"

struct field_list {
    const struct str *words; /* NULL until one has been read */
    size_t count; /* of words, so twice the fields if values follow */
};

/* Reads a list that must follow the key and end the command. */
bool field_list_parse_fixed(struct call *call, struct field_list *list);

/*
 * Reads a list that starts at `*at` among options, with `width` words to a
 * field, and moves `*at` to its last word. `bad_count` is the error for a
 * count that is not a positive integer.
 */
bool field_list_parse_at(struct call *call, size_t *at, size_t width,
                         const char *bad_count, struct field_list *list);

/* Converts the hash, as Redis does before it sets these fields and values. */
void field_list_expect(struct hash hash, struct field_list pairs);

#endif
