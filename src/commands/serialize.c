/* serialize.c: DUMP and RESTORE. */
#include "config.h"

#include "codec/payload.h"
#include "codec/version.h"
#include "commands/handlers.h"
#include "commands/timing.h"
#include "store/expiry.h"

void cmd_dump(struct call *call)
{
    const struct entry *entry = database_find(call->database, call->argv[1]);
    struct buf *payload = &call->session->scratch;
    struct error err;

    if (!entry) {
        reply_nil(call->reply);
        return;
    }
    if (!call_check_known(call, entry))
        return;

    struct record record =
        transfer_out_decoded(&call->session->exporter, call->database, entry);
    struct encoder encoder = {.version = call->session->payload_version,
                              .never_pack =
                                  record.type == TYPE_HASH && !record.packed};
    const struct str metadata = dump_metadata_key_metadata(
        call->keyspace->dump_metadata, record.db, record.key);
    const unsigned required_version =
        record.stream && call->session->has_target && !metadata.ptr
            ? encoder.version
            : encoder_get_required_version(encoder.version, &record,
                                           metadata.ptr);

    if (required_version != encoder.version && call->session->has_target) {
        call_fail_with(
            call,
            "ERR the target server cannot restore this key; use --target %s",
            str_from(rdb_version_first_server(required_version)), STR(""));
        return;
    }
    encoder.version = required_version;

    payload->len = 0;
    if (payload_write(&encoder, &record, metadata, false, payload, &err) < 0)
        call_fail_with(call, "ERR %s", str_from(err.text), STR(""));
    else
        reply_string(call->reply, buf_str(payload));
    encoder_release(&encoder);
}

struct restore_options {
    bool replace;
    bool absolute;
    bool idle_time_given;
    bool frequency_given;
};

/* IDLETIME and FREQ are checked, but eviction hints are not kept. */
static bool parse_restore_option(struct call *call, size_t *at,
                                 struct restore_options *options)
{
    const struct str word = call->argv[*at];
    const bool has_value = *at + 1 < call->argc;
    int64_t hint = 0;

    if (str_is(word, "replace")) {
        options->replace = true;
    } else if (str_is(word, "absttl")) {
        options->absolute = true;
    } else if (has_value && !options->frequency_given &&
               str_is(word, "idletime")) {
        options->idle_time_given = true;
        return call_integer(call, ++*at, &hint) &&
               (hint >= 0 ||
                call_fail(call, "ERR Invalid IDLETIME value, must be >= 0"));
    } else if (has_value && !options->idle_time_given && str_is(word, "freq")) {
        options->frequency_given = true;
        return call_integer(call, ++*at, &hint) &&
               ((hint >= 0 && hint <= UINT8_MAX) ||
                call_fail(call,
                          "ERR Invalid FREQ value, must be >= 0 and <= 255"));
    } else {
        return call_fail_syntax(call);
    }
    return true;
}

/* Checks everything but the payload, and finds the key's TTL. */
static bool parse_restore(struct call *call, int64_t *expire_at_ms)
{
    const struct entry *old = database_find(call->database, call->argv[1]);
    struct restore_options options = {0};
    int64_t ttl_ms = 0;

    for (size_t at = 4; at < call->argc; at++)
        if (!parse_restore_option(call, &at, &options))
            return false;
    if (old && !options.replace && !entry_has(old, ENTRY_DOUBTFUL))
        return call_conflict(call, "BUSYKEY Target key name already exists.");
    if (!call_integer(call, 2, &ttl_ms))
        return false;
    if (ttl_ms < 0)
        return call_fail(call, "ERR Invalid TTL value, must be >= 0");
    if (ttl_ms > 0 &&
        !timing_resolve(call, ttl_ms,
                        COMMAND_MILLISECONDS |
                            (options.absolute ? COMMAND_ABSOLUTE : 0),
                        expire_at_ms))
        return call_fail_expire_time(call);
    return true;
}

static bool decode_payload(struct call *call, struct record *record,
                           struct str *metadata)
{
    struct buf *padded = &call->session->scratch;
    unsigned version = 0;
    struct error err;
    struct str body;

    padded->len = 0;
    buf_put(padded, call->argv[3]);
    if (payload_unseal(buf_str(padded), &body, &version, &err) < 0)
        return call_fail(call,
                         "ERR DUMP payload version or checksum are wrong");
    if (payload_read(&call->session->decoder, body, version, record, metadata,
                     &err) < 0)
        return call_fail(call, "ERR Bad data format");
    return true;
}

void cmd_restore(struct call *call)
{
    struct record record = {.key = call->argv[1], .expire_at_ms = NO_EXPIRY};
    struct keyspace *keyspace = call->keyspace;
    struct str metadata = {0};

    if (!parse_restore(call, &record.expire_at_ms) ||
        !decode_payload(call, &record, &metadata))
        return;
    if (!keyspace->suspends_expiry &&
        !record_expire(&record, keyspace->clock_ms,
                       &call->session->exporter.fields,
                       &keyspace->expired_on_write)) {
        database_remove_key(call->database, record.key);
    } else {
        transfer_in(call->database, call_replace(call, call->database, 1),
                    &record);
        dump_metadata_set_key_metadata(keyspace->dump_metadata,
                                       call->database->number, record.key,
                                       metadata);
    }
    call_ok(call);
}
