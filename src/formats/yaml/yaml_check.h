/*
 * yaml_check.h: finds YAML that a dump cannot represent, or that libyaml reads
 * otherwise than YAML 1.2 does.
 */
#ifndef HASHTOOL_FORMATS_YAML_YAML_CHECK_H
#define HASHTOOL_FORMATS_YAML_YAML_CHECK_H

#include "base/alloc.h"
#include "base/str.h"

#include <yaml.h>

struct mark_list {
    VECTOR(size_t) indexes; /* of characters, ascending */
    size_t next;
};

/* Zeroed storage is ready for use. */
struct yaml_check {
    bool
        is_in_set; /* the innermost map is one, so its entries need no values */
    size_t character_count;
    struct mark_list question_marks;
    struct mark_list hash_marks;
};

void yaml_check_release(struct yaml_check *check);

/* Takes the input before the parser does. */
void yaml_check_add_text(struct yaml_check *check, struct str text);

/* Why the event that `parser` has just produced is refused, or null. */
const char *yaml_check_event(struct yaml_check *check,
                             const yaml_parser_t *parser,
                             const yaml_event_t *event);
/* Whether the event starts a map with the tag !!set. */
bool yaml_event_opens_set(const yaml_event_t *event);

#endif
