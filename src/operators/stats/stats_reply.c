/* stats_reply.c: the report of --stats as a tree, for JSON and YAML. */
#include "config.h"

#include "base/buf.h"
#include "model/record.h"
#include "model/reply.h"
#include "operators/members.h"
#include "operators/stats/schema.h"
#include "operators/stats/stats.h"

static void put_tally(struct reply *reply, const struct tally *tally)
{
    member_count(reply, "keys", tally->keys);
    member_count(reply, "fields", tally->fields);
    member_count(reply, "bytes", tally->bytes);
    member_count(reply, "estimated_memory_bytes", tally->memory);
    member_count(reply, "keys_without_deadline", tally->untimed_keys);
}

static void put_overview(const struct stats *stats, struct reply *reply)
{
    member_text(reply, "format", stats->format);
    member_text(reply, "server", stats->server);
    member_optional(reply, "rdb_version",
                    stats->rdb_version ? (int64_t)stats->rdb_version : -1);
    member_optional(reply, "clock_ms", *stats->clock_ms);
    put_tally(reply, &stats->total);
    member_open(reply, "databases", REPLY_ARRAY);
    for (size_t i = 0; i < stats->databases.count; i++) {
        reply_open(reply, REPLY_MAP);
        member_count(reply, "db", stats->databases.items[i].db);
        member_count(reply, "keys", stats->databases.items[i].keys);
        reply_close(reply);
    }
    reply_close(reply);
    member_open(reply, "types", REPLY_MAP);
    for (enum value_type type = 0; type < TYPE_COUNT; type++)
        member_count(reply, type_name(type), stats->types[type]);
    reply_close(reply);
}

static void put_group(struct reply *reply, const struct key_group *group)
{
    reply_open(reply, REPLY_MAP);
    member_string(reply, "pattern", group->pattern);
    member_flag(reply, "approximate", group->approximate);
    put_tally(reply, &group->tally);
    member_count(reply, "hashes", group->hashes);
    member_open(reply, "schema", REPLY_ARRAY);
    for (size_t i = 0; i < group->schema.fields.count; i++) {
        const struct schema_field *field = &group->schema.fields.items[i];

        reply_open(reply, REPLY_MAP);
        member_string(reply, "field", field->name);
        member_flag(reply, "approximate", field->approximate);
        member_count(reply, "hashes", field->hashes);
        member_count(reply, "bytes", field->bytes);
        reply_close(reply);
    }
    reply_close(reply);
    reply_close(reply);
}

static void put_ranking(struct reply *reply, const char *name,
                        const struct ranking *ranking, bool is_by_memory)
{
    member_open(reply, name, REPLY_ARRAY);
    for (size_t i = 0; i < ranking->count; i++) {
        const struct big_key *hash = &ranking->items[i];

        reply_open(reply, REPLY_MAP);
        member_count(reply, "db", hash->db);
        member_string(reply, "key", buf_str(&hash->key));
        member_count(reply, is_by_memory ? "elements" : "fields", hash->fields);
        member_count(reply, "bytes", hash->bytes);
        if (is_by_memory)
            member_count(reply, "estimated_memory_bytes", hash->memory);
        reply_close(reply);
    }
    reply_close(reply);
}

static void put_raises(struct reply *reply, const struct excess *excess)
{
    for (size_t i = 0; i < RAISE_COUNT; i++) {
        reply_open(reply, REPLY_MAP);
        member_text(reply, "setting", excess->setting);
        member_count(reply, "value", excess->raises[i].value);
        member_count(reply, "hashes", excess->raises[i].hashes);
        member_count(reply, "estimated_saved_bytes",
                     excess->raises[i].saved_bytes);
        reply_close(reply);
    }
}

static void put_encodings(const struct stats *stats, struct reply *reply)
{
    member_open(reply, "encodings", REPLY_MAP);
    for (enum hash_encoding encoding = 0; encoding <= ENCODING_HASHTABLE;
         encoding++)
        member_count(reply, hash_encoding_name(encoding),
                     stats->encodings[encoding]);
    member_count(reply, "past_entries_only", stats->too_many_fields.hashes);
    member_count(reply, "past_value_only", stats->too_long_value.hashes);
    member_count(reply, "past_both", stats->past_both);
    member_open(reply, "raises", REPLY_ARRAY);
    put_raises(reply, &stats->too_many_fields);
    put_raises(reply, &stats->too_long_value);
    reply_close(reply);
    reply_close(reply);
}

void stats_reply(const struct stats *stats, struct reply *reply)
{
    reply_open(reply, REPLY_MAP);
    put_overview(stats, reply);
    member_open(reply, "patterns", REPLY_ARRAY);
    for (size_t i = 0; i < stats->groups.count; i++)
        put_group(reply, &stats->groups.items[i]);
    reply_close(reply);
    put_ranking(reply, "biggest_by_fields", &stats->most_fields, false);
    put_ranking(reply, "biggest_by_bytes", &stats->most_bytes, false);
    member_open(reply, "biggest_by_type", REPLY_MAP);
    for (enum value_type type = 0; type < TYPE_COUNT; type++)
        put_ranking(reply, type_name(type), &stats->most_memory[type], true);
    reply_close(reply);
    put_encodings(stats, reply);
    member_open(reply, "expiry", REPLY_ARRAY);
    for (size_t i = 0; i < HORIZON_COUNT; i++) {
        reply_open(reply, REPLY_MAP);
        member_text(reply, "within", stats->horizons[i].name);
        member_count(reply, "keys", stats->horizons[i].keys);
        member_count(reply, "fields", stats->horizons[i].fields);
        reply_close(reply);
    }
    reply_close(reply);
    reply_close(reply);
}
