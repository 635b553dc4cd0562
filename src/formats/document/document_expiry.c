#include "config.h"

#include "formats/document/document_expiry.h"

#include "base/number.h"
#include "base/quote.h"
#include "model/json_parse.h"

bool document_parse_whole(struct str text, int64_t *number)
{
    return number_parse_int(
        str_ends_with(text, STR(".0")) ? str_head(text, text.len - 2) : text,
        number);
}

static int parse_time(enum reserved name, struct str text, int64_t latest_ms,
                      int64_t *time_ms, struct error *err)
{
    if (!document_parse_whole(text, time_ms) || *time_ms < 0 ||
        *time_ms > latest_ms)
        return error_malformed(err, "%s is not a time in Unix milliseconds",
                               reserved_name(name).ptr);
    return 0;
}

/* Reads the value of one of the four names that give TTLs. */
static int set_expiry(const struct document_reader *reader,
                      const struct record *record, enum reserved name,
                      struct str text, int64_t *expire_at_ms, struct error *err)
{
    int64_t ttl_ms = 0;

    if (*expire_at_ms != NO_EXPIRY)
        return error_malformed(err, "%s repeats a TTL that is already given",
                               reserved_name(name).ptr);
    if (name != RESERVED_TTL && name != RESERVED_FIELD_TTL)
        return parse_time(name, text, INT64_MAX, expire_at_ms, err);
    if (duration_parse(text, &ttl_ms, err) < 0 || ttl_ms <= 0 ||
        ttl_ms > MOMENT_LATEST_MS)
        return error_malformed(
            err, "%s is not a positive duration, such as 90 or 1h30m",
            reserved_name(name).ptr);
    *expire_at_ms = reader->batch->clock.ms + ttl_ms;
    stale_ttl_note(&reader->batch->findings.stale_ttl,
                   reader->batch->clock.system_ms, *expire_at_ms, record->db,
                   record->key);
    return 0;
}

/*
 * Searches on from `*next`, since TTLs mostly come in the order of the
 * fields. Once they do not, it looks names up in a set.
 */
static const struct field *find_field(struct document_reader *reader,
                                      const struct record *record,
                                      struct str name, size_t *next)
{
    size_t at = 0;

    while (*next < record->field_count)
        if (str_equal(record->fields[(*next)++].name, name))
            return &record->fields[*next - 1];
    for (size_t i = reader->names.members.count; i < record->field_count; i++)
        strset_add(&reader->names, record->fields[i].name);
    return strset_find(&reader->names, name, &at) ? &record->fields[at] : NULL;
}

/* The TTL of a field that is not there goes with the field. */
static int read_field_expiries(struct document_reader *reader,
                               enum reserved name, struct str text,
                               struct record *record, struct error *err)
{
    struct json_parser parser =
        json_parser_open_copy(text, &reader->arena, &reader->scratch, err);
    size_t next = 0;

    reader->expiries.count = 0;
    if (json_parse_object(&parser, &reader->expiries) < 0 ||
        parser.pos != parser.end)
        return error_malformed(err, "%s is not a map from fields to times",
                               reserved_name(name).ptr);
    for (size_t i = 0; i < reader->expiries.count; i++) {
        struct field *given = &reader->expiries.items[i];

        if (escape_undo(&given->name, &reader->arena, &reader->scratch, err) <
            0)
            return -1;

        const struct field *found =
            find_field(reader, record, given->name, &next);
        struct field *field =
            found ? &reader->members.items[found - reader->members.items]
                  : nullptr;

        if (!field && name == RESERVED_FIELD_TTL)
            return error_malformed(
                err, "_field_ttl names %s, which is not a field of the hash",
                quote(given->name).text);
        if (field && set_expiry(reader, record, name, given->value,
                                &field->expire_at_ms, err) < 0)
            return -1;
        record->has_field_ttl |= field != NULL;
    }
    strset_release(&reader->names);
    return 0;
}

static int resolve_clock(const struct document_reader *reader, struct str text,
                         struct error *err)
{
    int64_t recorded_ms = NO_TIME;

    if (text.ptr && parse_time(RESERVED_CLOCK, text, MOMENT_LATEST_MS,
                               &recorded_ms, err) < 0)
        return -1;
    if (reader->batch->clock.is_resolved)
        return 0;
    if (!reader->records)
        return clock_start_resolve_by_record(&reader->batch->clock, recorded_ms,
                                             err);
    reader->batch->findings.needs_clock = true;
    reader->batch->findings.recorded_ms = recorded_ms;
    return error_malformed(err, "the clock is for the serial stage to resolve");
}

/* Otherwise the order of the records would decide whether data is lost. */
static int check_assumed_clock(const struct document_reader *reader,
                               struct str recorded, const struct record *record,
                               struct error *err)
{
    const struct clock_start *clock = &reader->batch->clock;

    if (!clock->is_assumed || !recorded.ptr)
        return 0;

    bool has_expired =
        record->expire_at_ms != NO_EXPIRY && record->expire_at_ms <= clock->ms;
    for (size_t i = 0; record->has_field_ttl && i < record->field_count; i++)
        has_expired |= record->fields[i].expire_at_ms != NO_EXPIRY &&
                       record->fields[i].expire_at_ms <= clock->ms;
    return has_expired ? error_malformed(
                             err,
                             "its TTL has ended in system time, which is the "
                             "clock because an earlier record has a TTL and no "
                             "_clock_ms; give --now %.*sms, or --now system",
                             (int)recorded.len, recorded.ptr)
                       : 0;
}

/* The encoded form would not have the TTLs that are about to be set. */
static void copy_payload_fields(struct document_reader *reader,
                                struct record *record)
{
    if (record->type != TYPE_HASH || !record->encoded.bytes.ptr)
        return;
    reader->members.count = 0;
    FOR_EACH_ELEMENT (field, record)
        *VECTOR_PUSH(reader->members) = *field;
    record_set_fields(record, reader->members.items, reader->members.count);
}

int document_read_expiries(struct document_reader *reader,
                           const struct str reserved[RESERVED_COUNT],
                           struct record *record, struct error *err)
{
    static const enum reserved names[] = {RESERVED_EXPIRES_AT, RESERVED_TTL,
                                          RESERVED_FIELD_EXPIRES_AT,
                                          RESERVED_FIELD_TTL};

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const enum reserved name = names[i];
        const bool of_key = name == RESERVED_EXPIRES_AT || name == RESERVED_TTL;

        if (!reserved[name].ptr)
            continue;
        if (!of_key && reserved[RESERVED_PAYLOAD].ptr)
            copy_payload_fields(reader, record);
        if (resolve_clock(reader, reserved[RESERVED_CLOCK], err) < 0 ||
            (of_key ? set_expiry(reader, record, name, reserved[name],
                                 &record->expire_at_ms, err)
                    : read_field_expiries(reader, name, reserved[name], record,
                                          err)) < 0)
            return -1;
    }
    if (check_assumed_clock(reader, reserved[RESERVED_CLOCK], record, err) < 0)
        return -1;
    /* A payload can bring field TTLs of its own. */
    return record->has_field_ttl
               ? resolve_clock(reader, reserved[RESERVED_CLOCK], err)
               : 0;
}
