#include "config.h"

#include "formats/loss_report.h"

#include "base/buf.h"
#include "base/moment.h"
#include "codec/version.h"

#include <inttypes.h>
#include <stdlib.h>

constexpr size_t NOTICE_NAME_COUNT = 10;
/* So that every kind fits into one error message. */
constexpr size_t ERROR_NAMES_SIZE = 100;

static const struct {
    const char *noun;
    const char *remedy;
} kinds[LOSS_KIND_COUNT] = {
    [LOSS_VALUE_ENCODING] = {"values of a newer type"},
    [LOSS_FIELD_TTL] = {"field TTLs"},
    [LOSS_FUNCTION] = {"functions"},
    [LOSS_KEY_METADATA] = {"key metadata"},
    [LOSS_STREAM_BOOKKEEPING] =
        {"stream metadata that the target does not have"},
    [LOSS_MODULE_DATA] = {"module data", "write RDB, or use -H"},
    [LOSS_MODULE_VALUE] = {"module values"},
    [LOSS_OVERSIZED_VALUE] = {"values over " STR_LIMIT_TEXT " for RESTORE",
                              "write RDB"},
    [LOSS_LATE_METADATA] =
        {"key metadata that follows the first fields of its key",
         "use --merge last"},
};

void loss_report_release(struct loss_report *report)
{
    for (size_t kind = 0; kind < LOSS_KIND_COUNT; kind++) {
        free(report->dropped[kind].names.items);
        free(report->blocking[kind].names.items);
    }
    strset_release(&report->modules);
    *report = (struct loss_report){.lists_all_names = report->lists_all_names};
}

void loss_report_add(struct loss_report *report, enum loss_kind kind,
                     bool is_allowed, struct key_text name)
{
    struct loss_list *list =
        is_allowed ? &report->dropped[kind] : &report->blocking[kind];

    report->has_names = true;
    report->is_blocked |= !is_allowed;
    if (strcmp(list->last_name.text, name.text) == 0)
        return;
    list->last_name = name;
    if (list->count++ < NOTICE_NAME_COUNT ||
        (is_allowed && report->lists_all_names))
        *VECTOR_PUSH(list->names) = name;
}

static void merge_list(struct loss_report *report, enum loss_kind kind,
                       bool is_allowed, const struct loss_list *later)
{
    for (size_t i = 0; i < later->names.count; i++)
        loss_report_add(report, kind, is_allowed, later->names.items[i]);
    (is_allowed ? report->dropped : report->blocking)[kind].count +=
        later->count - later->names.count;
}

void loss_report_merge(struct loss_report *report,
                       const struct loss_report *later)
{
    if (report->blocking[LOSS_PAST_TTL].count == 0)
        report->past_ttl_ms = later->past_ttl_ms;
    report->required_versions |= later->required_versions;
    report->has_field_ttl |= later->has_field_ttl;
    report->requires_valkey |= later->requires_valkey;
    for (size_t i = 0; i < later->modules.members.count; i++)
        strset_add(&report->modules, later->modules.members.items[i]);
    for (enum loss_kind kind = 0; later->has_names && kind < LOSS_KIND_COUNT;
         kind++) {
        merge_list(report, kind, true, &later->dropped[kind]);
        merge_list(report, kind, false, &later->blocking[kind]);
    }
}

static void put_names(struct buf *out, const struct loss_list *list,
                      size_t max_size)
{
    const size_t start = out->len;
    size_t count = 0;

    for (; count < list->names.count && out->len - start < max_size; count++)
        buf_printf(out, "%s%s", count > 0 ? ", " : "",
                   list->names.items[count].text);
    if (count < list->count)
        buf_printf(out, " and %" PRIu64 " more", list->count - count);
}

/* Names a server that holds all of the data, not only what blocks. */
static void put_target_remedy(struct buf *out, const struct loss_report *report)
{
    unsigned version =
        31 - (unsigned)__builtin_clz(report->required_versions | 1);
    const bool valkey_fits = version <= RDB_LAST_SHARED;

    if (report->has_field_ttl && valkey_fits)
        version = RDB_SINCE_FIELD_TTLS;
    if (!report->requires_valkey)
        buf_printf(
            out, "use --target %s%s, or ", rdb_version_first_server(version),
            report->has_field_ttl && valkey_fits ? " or valkey-9.0" : "");
    else if (valkey_fits)
        buf_put_text(out, "use --target valkey-9.0, or ");
}

static void put_unsupported(struct buf *out, const struct loss_report *report)
{
    bool depends_on_target = false;

    for (size_t kind = 0; kind < LOSS_PAST_TTL; kind++) {
        if (report->blocking[kind].count == 0)
            continue;
        depends_on_target |= kind < LOSS_MODULE_DATA;
        buf_printf(out, "%s%s (",
                   out->len > 0 ? ", nor " : "the output cannot hold ",
                   kinds[kind].noun);
        put_names(out, &report->blocking[kind], ERROR_NAMES_SIZE);
        buf_printf(out, "%s%s)", kinds[kind].remedy ? "; " : "",
                   kinds[kind].remedy ? kinds[kind].remedy : "");
    }
    if (out->len == 0)
        return;
    buf_put_text(out, "; ");
    if (depends_on_target)
        put_target_remedy(out, report);
    buf_put_text(out, "use --lossy to drop all that");
}

int loss_report_check(const struct loss_report *report, bool is_patch,
                      struct error *err)
{
    const struct loss_list *past = &report->blocking[LOSS_PAST_TTL];
    const struct loss_list *second = &report->blocking[LOSS_SECOND_DATABASE];
    const struct loss_list *stale = &report->blocking[LOSS_STALE_TTL];
    struct buf text = {};

    if (!report->is_blocked)
        return 0;
    put_unsupported(&text, report);
    if (past->count > 0)
        buf_printf(
            &text,
            "%s%s has a TTL that ended in the past (%s), so a live server "
            "would delete it; use --now system to omit what has expired%s",
            text.len > 0 ? ". Also, " : "", past->names.items->text,
            moment_show(report->past_ttl_ms).text,
            is_patch
                ? ""
                : ", or -d -e 'CLOCK SHIFT system' to keep the remaining TTLs");
    if (stale->count > 0)
        buf_printf(&text,
                   "%sthe TTL that this run set on %s counts from the dump's "
                   "clock and ended in the past (%s), so a server would delete "
                   "it; use -e 'CLOCK SHIFT system' to count every TTL from "
                   "now, or --now +0s to keep the dump's clock",
                   text.len > 0 ? ". Also, " : "", stale->names.items->text,
                   moment_show(report->past_ttl_ms).text);
    if (second->count > 0)
        buf_printf(&text,
                   "%s%s is in a second database, and a cluster node has only "
                   "one; choose a database with --db",
                   text.len > 0 ? ". Also, " : "", second->names.items->text);
    error_describe(err, ERROR_REFUSED, "%s", buf_text(&text));
    err->placed = true;
    buf_release(&text);
    return -1;
}

void loss_report_print(const struct loss_report *report, notice_fn *notice)
{
    struct buf text = {};

    for (size_t kind = 0; kind < LOSS_PAST_TTL; kind++) {
        text.len = 0;
        put_names(&text, &report->dropped[kind], SIZE_MAX);
        if (text.len > 0)
            notice("dropped %s: %s", kinds[kind].noun, buf_text(&text));
    }
    buf_release(&text);
}
