/* loss_report.h: what an output has dropped, or refuses to drop. */
#ifndef HASHTOOL_FORMATS_LOSS_REPORT_H
#define HASHTOOL_FORMATS_LOSS_REPORT_H

#include "base/strset.h"
#include "model/record.h"

enum loss_kind : unsigned char {
    LOSS_VALUE_ENCODING,
    LOSS_FIELD_TTL,
    LOSS_FUNCTION,
    LOSS_KEY_METADATA,
    LOSS_STREAM_BOOKKEEPING, /* always allowed */
    /* No --target avoids the rest. */
    LOSS_MODULE_DATA,
    LOSS_MODULE_VALUE,
    LOSS_OVERSIZED_VALUE,
    LOSS_LATE_METADATA,
    /* Nor does --lossy allow these. */
    LOSS_PAST_TTL,
    LOSS_STALE_TTL, /* see model/stale_ttl.h */
    LOSS_SECOND_DATABASE,
    LOSS_KIND_COUNT,
};

struct loss_list {
    uint64_t count;
    VECTOR(struct key_text) names; /* the first ones */
    struct key_text last_name;
};

/* Set `lists_all_names` for -v, and zero the rest. */
struct loss_report {
    bool lists_all_names;
    bool is_blocked;
    bool has_names;
    struct loss_list dropped[LOSS_KIND_COUNT];
    struct loss_list blocking[LOSS_KIND_COUNT];
    uint32_t required_versions; /* a bit for each RDB version that data needs */
    bool has_field_ttl;
    bool requires_valkey;
    int64_t past_ttl_ms;   /* of the first LOSS_PAST_TTL or LOSS_STALE_TTL */
    struct strset modules; /* whose data the output holds */
};

/* Leaves the report empty and ready for use. */
void loss_report_release(struct loss_report *report);

/* Consecutive equal names, as from the parts of a hash, count once. */
void loss_report_add(struct loss_report *report, enum loss_kind kind,
                     bool is_allowed, struct key_text name);

void loss_report_merge(struct loss_report *report,
                       const struct loss_report *later);

/* Refuses if blocked, with every kind of cause and a remedy for them all. */
[[nodiscard]] int loss_report_check(const struct loss_report *report,
                                    bool is_patch, struct error *err);

/* Sends one notice for each kind that was dropped. */
void loss_report_print(const struct loss_report *report, notice_fn *notice);

#endif
