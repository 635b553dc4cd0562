/* visible.h: a filter that keeps control bytes in data from a terminal. */
#ifndef HASHTOOL_IO_VISIBLE_H
#define HASHTOOL_IO_VISIBLE_H

#include "io/sink.h"

/* Takes `next`. Tabs and line ends go through; other controls are escaped. */
struct sink *visible_sink_new(struct sink *next);

#endif
