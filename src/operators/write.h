/* write.h: serializes records in the workers, and joins their output in order.
 */
#ifndef HASHTOOL_OPERATORS_WRITE_H
#define HASHTOOL_OPERATORS_WRITE_H

#include "formats/format.h"
#include "operators/operator.h"

/* `writer` is the main writer of `format`. */
struct record_operator *write_operator_new(const struct format *format,
                                           struct dump_writer *writer);

/* The same for the writer's schema pass, which writes nothing. */
struct record_operator *schema_operator_new(const struct format *format,
                                            struct dump_writer *writer);

#endif
