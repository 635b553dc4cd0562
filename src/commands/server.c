/* server.c: the commands that ask about the server, or how it holds a key. */
#include "config.h"

#include "commands/handlers.h"
#include "model/footprint.h"
#include "model/members.h"
#include "store/value.h"

void cmd_ping(struct call *call)
{
    if (call->argc > 2)
        call_fail_arity(call);
    else if (call->argc == 2)
        reply_string(call->reply, call->argv[1]);
    else
        reply_status(call->reply, "PONG");
}

void cmd_echo(struct call *call)
{
    reply_string(call->reply, call->argv[1]);
}

/* Finds the key that follows the subcommand, or replies and returns NULL. */
static const struct entry *find_inspected(struct call *call)
{
    const struct entry *entry = database_find(call->database, call->argv[2]);

    if (!entry)
        reply_nil(call->reply);
    return call_check_known(call, entry) ? entry : NULL;
}

static const char *get_members_encoding(const struct call *call,
                                        const struct entry *entry)
{
    const bool is_known =
        entry->type != TYPE_LIST && !entry_has(entry, ENTRY_ENCODED);
    enum member_encoding encoding = is_known ? entry->encoding : MEMBERS_TABLE;

    if (!is_known && value_get_length(entry) < LIST_NODE_SIZE) {
        const struct record record = transfer_out_decoded(
            &call->session->exporter, call->database, entry);
        struct member_shape shape = {};

        member_shape_add(&shape, &record);
        encoding = member_shape_get_encoding(&shape, record.type);
    }
    if (encoding != MEMBERS_TABLE)
        return encoding == MEMBERS_INTSET ? "intset" : "listpack";
    return (const char *const[]){"quicklist", "hashtable",
                                 "skiplist"}[entry->type - TYPE_LIST];
}

static const char *encoding_name(const struct call *call,
                                 const struct entry *entry)
{
    const struct str body = entry_body(entry);

    if (entry->type == TYPE_STRING) {
        if (entry->encoding == STRING_INTEGER)
            return "int";
        return entry->encoding != STRING_RAW &&
                       string_is_embedded(entry_key(entry), body)
                   ? "embstr"
                   : "raw";
    }
    if (entry->type >= TYPE_STREAM)
        return (const char *const[]){"stream", "sliced-array",
                                     "raw"}[entry->type - TYPE_STREAM];
    if (entry->type != TYPE_HASH)
        return get_members_encoding(call, entry);
    if (entry_has(entry, ENTRY_TEMPLATE) &&
        !entry_has(entry, ENTRY_TIMED_FIELDS))
        return entry->encoding == ENCODING_HASHTABLE ? "template-array"
                                                     : "template-listpack";
    return hash_encoding_name(entry->encoding);
}

void cmd_object_encoding(struct call *call)
{
    const struct entry *entry = find_inspected(call);

    if (entry)
        reply_text(call->reply, encoding_name(call, entry));
}

/* SAMPLES is checked but has no effect: every field is counted. */
static bool check_samples(struct call *call)
{
    int64_t samples = 0;

    for (size_t at = 3; at < call->argc; at += 2) {
        if (!str_is(call->argv[at], "samples") || at + 1 == call->argc)
            return call_fail_syntax(call);
        if (!call_integer(call, at + 1, &samples))
            return false;
        if (samples < 0)
            return call_fail_syntax(call);
    }
    return true;
}

void cmd_memory_usage(struct call *call)
{
    const struct entry *entry =
        check_samples(call) ? find_inspected(call) : NULL;
    struct hash_shape shape = {0};

    if (!entry)
        return;

    const struct record record =
        transfer_out_decoded(&call->session->exporter, call->database, entry);

    if (record.type != TYPE_HASH) {
        struct member_shape members = {};

        member_shape_add(&members, &record);
        reply_count(call->reply,
                    footprint_of_other(&record, &members).reported);
        return;
    }
    hash_shape_add(&shape, record.fields, record.field_count);
    hash_shape_add_listpack(&shape, record.fields, record.field_count);
    hash_shape_add_entries(&shape, record.fields, record.field_count);
    reply_count(call->reply,
                footprint_of_hash(&record, &shape, entry->encoding).reported);
}
