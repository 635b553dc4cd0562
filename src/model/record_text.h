/* record_text.h: visits, and can replace, all the text that a record stores. */
#ifndef HASHTOOL_MODEL_RECORD_TEXT_H
#define HASHTOOL_MODEL_RECORD_TEXT_H

#include "base/arena.h"
#include "model/record.h"

enum text_action : signed char {
    TEXT_FAILED = -1,
    TEXT_KEPT,
    TEXT_REPLACED,
    TEXT_STOPPED, /* ends the traversal */
};

/* Set `visit`, and zero the rest. */
struct text_visitor {
    /* `field` is set for the value of a hash field. A replacement must be
     * padded. */
    enum text_action (*visit)(struct text_visitor *visitor,
                              const struct field *field, struct str *text,
                              struct error *err);
    bool visits_only_values; /* of hash fields */
    bool has_replaced_name;  /* in the last record: of a field, member, group or
                                consumer */
    struct arena arena;      /* holds the last record's replaced parts */
};

/* Fails with `kind` if record_visit_text() would miss an opaque value or module
 * metadata. */
[[nodiscard]] int record_check_inspectable(const struct record *record,
                                           enum error_kind kind,
                                           struct error *err);

/*
 * Visits the key, and every name, value and member of a decoded, whole record,
 * but no score or ID. Returns the greatest action, or TEXT_FAILED.
 */
[[nodiscard]] enum text_action record_visit_text(struct record *record,
                                                 struct text_visitor *visitor,
                                                 struct error *err);

#endif
