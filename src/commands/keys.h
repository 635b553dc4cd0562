/* keys.h: what other commands need to know of keys of any type. */
#ifndef HASHTOOL_COMMANDS_KEYS_H
#define HASHTOOL_COMMANDS_KEYS_H

#include "codec/kinds.h"
#include "store/entry.h"

/* The name that TYPE gives. For a module's value it is the module's own. */
struct module_name entry_type_name(const struct entry *entry);

#endif
