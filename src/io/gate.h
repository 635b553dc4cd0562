/* gate.h: a sink that withholds output until it is known to be valid. */
#ifndef HASHTOOL_IO_GATE_H
#define HASHTOOL_IO_GATE_H

#include "io/sink.h"

/*
 * Takes `next`. Output is spooled until `is_open` returns true or the sink is
 * finished, so that of a failed run none is delivered.
 */
struct sink *gate_sink_new(bool (*is_open)(const void *context),
                           const void *context, struct sink *next);

#endif
