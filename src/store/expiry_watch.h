/* expiry_watch.h: sets the timers of an entry. For use within the store. */
#ifndef HASHTOOL_STORE_EXPIRY_WATCH_H
#define HASHTOOL_STORE_EXPIRY_WATCH_H

#include "store/keyspace.h"

/* Call for an entry that is new, or has moved. */
void expiry_watch(struct database *database, const struct entry *entry);

#endif
