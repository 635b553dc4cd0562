#include "config.h"

#include "formats/export/dialect.h"

#include "model/json_parse.h"

/* clang-format off */
const struct export_dialect export_dialects[] = {
    {"riot", LAYOUT_RECORDS, "key type ttl value time timestamp memoryUsage mem event",
     "ttl", UNIT_UNIX_MS, .stream_fields = "body"},
    {"redis-dump", LAYOUT_RECORDS, "key type ttl value db size",
     "ttl", UNIT_SECONDS_LEFT},
    {"redis-rdb-cli", LAYOUT_RECORDS, "key type expiry value db",
     "expiry", UNIT_UNIX_MS},
    {"hdt3213-rdb", LAYOUT_RECORDS,
     "key type expiration value db size encoding hash expire values members entries",
     "expiration", UNIT_ISO_8601},
    {"node-redis-dump", LAYOUT_MAP, "type ttl value",
     "ttl", UNIT_SECONDS_LEFT, .is_score_first = true},
    {"redis-dump-load", LAYOUT_MAP, "type ttl value expireat",
     "ttl", UNIT_SECONDS_LEFT},
    {"librdb", LAYOUT_DATABASES, .escapes_bytes = true},
    {"rdbtools", LAYOUT_DATABASES},
    {"ardm", LAYOUT_PAYLOADS},
};
/* clang-format on */

const size_t export_dialect_count = COUNT_OF(export_dialects);

const struct export_dialect *export_dialect_find(struct str name)
{
    for (size_t i = 0; i < export_dialect_count; i++)
        if (str_is(name, export_dialects[i].name))
            return &export_dialects[i];
    return nullptr;
}

/* What the start of the text shows of some objects. */
struct survey {
    unsigned candidates; /* a bit for each dialect that has all their members */
    bool has_key;
    bool has_type; /* whose value is the name of one */
    bool has_value;
    bool has_own_name;
    bool has_row_name; /* a usual column, and an unusual key */
    bool has_object;
    bool has_array;
    bool has_literal;
    struct str first_name;
};

static void note_member(struct survey *survey, struct str name, char opener)
{
    for (size_t i = 0; i < export_dialect_count; i++)
        if (!export_dialects[i].members ||
            !str_list_has(export_dialects[i].members, name))
            survey->candidates &= ~(1U << i);
    survey->first_name = survey->first_name.ptr ? survey->first_name : name;
    survey->has_key |= str_equal(name, STR("key"));
    survey->has_value |=
        str_list_has("value hash values members entries", name);
    survey->has_own_name |= reserved_find(name) != RESERVED_COUNT;
    survey->has_row_name |= str_list_has("id _id name", name);
    survey->has_object |= opener == '{';
    survey->has_array |= opener == '[';
    survey->has_literal |= !byte_in(opener, "{[\"");
}

/* Returns false if the text ends, or is faulty, before the object does. */
static bool survey_object(struct json_parser *parser, struct survey *survey)
{
    struct str name;
    struct str value;
    int rc = 0;

    for (size_t count = 0; (rc = json_next_item(parser, '{', &count)) > 0;) {
        if (json_parse_name(parser, &name) < 0)
            return false;
        note_member(survey, name, json_peek(parser));
        if (json_parse_value(parser, &value) < 0)
            return false;
        survey->has_type |=
            value.ptr && str_equal(name, STR("type")) &&
            str_list_has(
                "string hash list set zset sortedset stream none json aux",
                value);
    }
    return rc == 0;
}

static const struct export_dialect *choose_dialect(const struct survey *survey,
                                                   enum export_layout layout)
{
    for (size_t i = 0; i < export_dialect_count; i++)
        if (survey->candidates >> i & 1 && export_dialects[i].layout == layout)
            return &export_dialects[i];
    return nullptr;
}

static const struct export_dialect *detect_records(struct json_parser *parser)
{
    const bool is_list = json_peek(parser) == '[';
    struct survey first = {~0U};

    parser->pos += is_list;

    bool is_whole = survey_object(parser, &first);
    struct survey all = first;
    bool has_repeated_name = false;
    while (is_whole && byte_in(json_peek(parser), is_list ? "," : "{")) {
        parser->pos += is_list;
        all.first_name = (struct str){};
        is_whole = survey_object(parser, &all);
        has_repeated_name |= all.first_name.ptr && first.first_name.ptr &&
                             str_equal(all.first_name, first.first_name);
    }
    if (all.has_own_name)
        return nullptr;
    if (all.has_key && (all.has_type || !is_whole) && all.has_value)
        return choose_dialect(&all, LAYOUT_RECORDS);
    /* Plain rows have the same names again, or numbers. */
    return is_list && all.has_object && !all.has_literal &&
                   !has_repeated_name && !all.has_row_name
               ? export_dialect_find(STR("librdb"))
               : nullptr;
}

/* hashtool writes only strings, and each record on a line of its own. */
static int detect_map(struct json_parser *parser,
                      const struct export_dialect **dialect)
{
    struct survey all = {~0U};
    size_t count = 0;
    struct str name;
    bool is_own_layout = true;

    while (json_next_item(parser, '{', &count) > 0) {
        struct survey entry = {all.candidates};

        const size_t line_end_size = strspn(parser->pos, "\r\n");

        is_own_layout &= count == 1 || (line_end_size > 0 &&
                                        parser->pos[line_end_size] == '"');
        if (json_parse_name(parser, &name) < 0 || json_peek(parser) != '{')
            break;

        const bool is_whole = survey_object(parser, &entry);
        if (entry.candidates == 0 ||
            (is_whole && !(entry.has_type && entry.has_value)))
            return 0;
        all.candidates = entry.candidates;
        /* The type may follow a collection that is longer than the head. */
        all.has_type |=
            entry.has_type ||
            (entry.has_value && (entry.has_object || entry.has_array));
        all.has_literal |=
            entry.has_literal || entry.has_object || entry.has_array;
        if (!is_whole)
            break;
    }
    if (all.has_type && all.has_literal)
        *dialect = choose_dialect(&all, LAYOUT_MAP);
    if (!all.has_type || all.has_literal || is_own_layout ||
        !choose_dialect(&all, LAYOUT_MAP))
        return 0;
    return error_malformed(
        parser->err,
        "the entries may be hashes with the fields type and value, or strings "
        "that another "
        "tool exported; choose with --from json or --from node-redis-dump");
}

int export_dialect_detect(struct str head,
                          const struct export_dialect **dialect,
                          struct error *err)
{
    struct arena arena = {};
    struct buf scratch = {};
    const struct json_parser start = {head.ptr, str_end(head), 1,
                                      &arena,   &scratch,      err};
    struct json_parser parser = start;
    int rc = 0;

    /* Most inputs are hashtool's own, and need no closer look. */
    *dialect = nullptr;
    if (!memmem(head.ptr, head.len, "\"_key\"", 6) ||
        memmem(head.ptr, head.len, "\"type\"", 6))
        *dialect = detect_records(&parser);
    parser = start;
    if (!*dialect && json_peek(&parser) == '{')
        rc = detect_map(&parser, dialect);
    arena_release(&arena);
    buf_release(&scratch);
    return rc;
}
