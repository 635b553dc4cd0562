/* change_list.h: the changes that --diff finds, as maps for JSON and YAML. */
#ifndef HASHTOOL_OPERATORS_DIFF_CHANGE_LIST_H
#define HASHTOOL_OPERATORS_DIFF_CHANGE_LIST_H

#include "model/change.h"
#include "model/reply.h"

/*
 * Appends a map for the key, if it has itself changed, and one for each field.
 */
void change_list_add(struct reply *list, const struct change *change);

#endif
