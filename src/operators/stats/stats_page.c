/* stats_page.c: the report of --stats as a page, for a person. */
#include "config.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/amount.h"
#include "base/buf.h"
#include "base/moment.h"
#include "base/str.h"
#include "model/record.h"
#include "operators/stats/grid.h"
#include "operators/stats/schema.h"
#include "operators/stats/stats.h"

/* The page shows the leaders; JSON and YAML have them all. */
#define SHOWN_DATABASES 16
#define SHOWN_GROUPS 10
#define SHOWN_SCHEMAS 3
#define SHOWN_FIELDS 12
#define SHOWN_HASHES 5

#define CELLS(...) ((struct grid_cells){{__VA_ARGS__}})
#define COUNT(count) amount_count(count).text
#define BYTES(bytes) amount_bytes(bytes).text

/* Only none is 0%, and only all is 100%. */
static struct amount share(uint64_t part, uint64_t whole)
{
    const unsigned percent = (unsigned)((double)part * 100 / (double)whole);
    struct amount amount = {"<1%"};

    if (percent > 0 || part == 0)
        snprintf(amount.text, sizeof amount.text, "%u%%", percent);
    return amount;
}

/* Returns `name` with a mark if it is approximate, in `scratch`. */
static struct str marked(struct buf *scratch, struct str name, bool approximate)
{
    scratch->len = 0;
    buf_put_text(scratch, approximate ? "~ " : "");
    buf_put(scratch, name);
    return buf_str(scratch);
}

static void note_rest(const struct grid *grid, size_t count, size_t shown)
{
    if (count > shown)
        grid_note(grid, "and %s more; -t json lists them",
                  COUNT(count - shown));
}

static void put_overview(const struct stats *stats, struct buf *out)
{
    const struct tally *total = &stats->total;

    buf_printf(out, "Dump    %s", stats->format ? stats->format : "none");
    if (stats->rdb_version)
        buf_printf(out, ", version %u", stats->rdb_version);
    if (stats->server)
        buf_printf(out, ", from %s", stats->server);
    buf_printf(out, "\nClock   %s\n", moment_show(*stats->clock_ms).text);
    buf_printf(out, "Data    %s key%s, %s field%s, %s\n", COUNT(total->keys),
               plural(total->keys), COUNT(total->fields), plural(total->fields),
               BYTES(total->bytes));
    buf_printf(out, "Memory  about %s in Redis 8.8\n", BYTES(total->memory));
}

static void put_count_row(const struct grid *grid, const char *label,
                          uint64_t count, uint64_t whole)
{
    if (count > 0)
        grid_row(grid, str_from(label),
                 CELLS(COUNT(count), share(count, whole).text), count, whole);
}

static void put_types(const struct stats *stats, const struct grid *grid)
{
    const size_t databases = stats->databases.count;

    grid_heading(grid, STR("Types and databases"), CELLS("keys", "share"));
    for (enum value_type type = 0; type < TYPE_COUNT; type++)
        put_count_row(grid, type_name(type), stats->types[type],
                      stats->total.keys);
    for (size_t i = 0; i < databases && i < SHOWN_DATABASES; i++) {
        struct amount label;

        snprintf(label.text, sizeof label.text, "database %" PRIu32,
                 stats->databases.items[i].db);
        put_count_row(grid, label.text, stats->databases.items[i].keys,
                      stats->total.keys);
    }
    note_rest(grid, databases, SHOWN_DATABASES);
}

static void put_groups(const struct stats *stats, const struct grid *grid,
                       struct buf *scratch)
{
    bool approximate = false;

    grid_heading(grid, STR("Key patterns"),
                 CELLS("keys", "fields", "data", "memory", "no TTL"));
    for (size_t i = 0; i < stats->groups.count && i < SHOWN_GROUPS; i++) {
        const struct key_group *group = &stats->groups.items[i];
        const struct tally *tally = &group->tally;

        approximate |= group->approximate;
        grid_row(grid, marked(scratch, group->pattern, group->approximate),
                 CELLS(COUNT(tally->keys), COUNT(tally->fields),
                       BYTES(tally->bytes), BYTES(tally->memory),
                       share(tally->untimed_keys, tally->keys).text),
                 tally->memory, stats->total.memory);
    }
    note_rest(grid, stats->groups.count, SHOWN_GROUPS);
    if (approximate)
        grid_note(grid,
                  "~ groups keys whose patterns exceed the limit of 1,000");
}

static void put_schema(const struct key_group *group, const struct grid *grid,
                       struct buf *scratch)
{
    const size_t count = group->schema.fields.count;
    bool approximate = false;

    scratch->len = 0;
    buf_put_text(scratch, "Fields of ");
    buf_put(scratch, group->pattern);
    grid_heading(grid, buf_str(scratch), CELLS("hashes", "share", "data"));
    for (size_t i = 0; i < count && i < SHOWN_FIELDS; i++) {
        const struct schema_field *field = &group->schema.fields.items[i];

        approximate |= field->approximate;
        grid_row(grid, marked(scratch, field->name, field->approximate),
                 CELLS(COUNT(field->hashes),
                       share(field->hashes, group->hashes).text,
                       BYTES(field->bytes)),
                 field->hashes, group->hashes);
    }
    note_rest(grid, count, SHOWN_FIELDS);
    if (approximate)
        grid_note(
            grid,
            "~ groups many field names; the count of hashes is a lower bound");
}

static void put_ranking(const struct grid *grid, struct str title,
                        const char *count_name, const struct ranking *ranking,
                        struct buf *scratch)
{
    grid_heading(grid, title, CELLS(count_name, "data", "memory"));
    for (size_t i = 0; i < ranking->count && i < SHOWN_HASHES; i++) {
        const struct big_key *hash = &ranking->items[i];

        scratch->len = 0;
        if (hash->db != 0)
            buf_printf(scratch, "_db%" PRIu32 ":", hash->db);
        buf_put(scratch, buf_str(&hash->key));
        grid_row(
            grid, buf_str(scratch),
            CELLS(COUNT(hash->fields), BYTES(hash->bytes), BYTES(hash->memory)),
            hash->rank, ranking->items[0].rank);
    }
}

static void note_raises(const struct grid *grid, const struct excess *excess)
{
    for (size_t i = 0; i < RAISE_COUNT; i++) {
        const struct raise *raise = &excess->raises[i];

        if (raise->hashes > (i > 0 ? raise[-1].hashes : 0))
            grid_note(grid,
                      "%s %" PRIu64 " would make listpacks of %s and save %s",
                      excess->setting, raise->value, COUNT(raise->hashes),
                      BYTES(raise->saved_bytes));
    }
}

static void put_encodings(const struct stats *stats, const struct grid *grid)
{
    const uint64_t hashes = stats->types[TYPE_HASH];

    grid_heading(grid, STR("Encodings"), CELLS("hashes", "share"));
    for (enum hash_encoding encoding = 0; encoding <= ENCODING_HASHTABLE;
         encoding++)
        put_count_row(grid, hash_encoding_name(encoding),
                      stats->encodings[encoding], hashes);
    put_count_row(grid, "  too many fields", stats->too_many_fields.hashes,
                  hashes);
    put_count_row(grid, "  too long a value", stats->too_long_value.hashes,
                  hashes);
    put_count_row(grid, "  both", stats->past_both, hashes);
    note_raises(grid, &stats->too_many_fields);
    note_raises(grid, &stats->too_long_value);
}

static void put_expiry(const struct stats *stats, const struct grid *grid)
{
    const struct horizon *end = stats->horizons + HORIZON_COUNT;
    uint64_t expiries = 0;

    for (const struct horizon *horizon = stats->horizons; horizon < end;
         horizon++)
        expiries += horizon->keys + horizon->fields;
    if (expiries == 0) {
        buf_put_text(grid->out, "\nNo key or field has a TTL.\n");
        return;
    }
    grid_heading(grid, STR("Expiring within"), CELLS("keys", "fields"));
    for (const struct horizon *horizon = stats->horizons; horizon < end;
         horizon++)
        grid_row(grid, str_from(horizon->name),
                 CELLS(COUNT(horizon->keys), COUNT(horizon->fields)),
                 horizon->keys + horizon->fields, expiries);
}

void stats_page(const struct stats *stats, bool color, struct buf *out)
{
    const struct grid grid = {out, color};
    struct buf scratch = {0};

    put_overview(stats, out);
    if (stats->total.keys == 0)
        return;
    put_types(stats, &grid);
    put_groups(stats, &grid, &scratch);
    for (size_t i = 0, shown = 0;
         i < stats->groups.count && shown < SHOWN_SCHEMAS; i++) {
        if (stats->groups.items[i].hashes > 0) {
            put_schema(&stats->groups.items[i], &grid, &scratch);
            shown++;
        }
    }
    if (stats->types[TYPE_HASH] > 0) {
        put_ranking(&grid, STR("Most fields"), "fields", &stats->most_fields,
                    &scratch);
        put_ranking(&grid, STR("Most data"), "fields", &stats->most_bytes,
                    &scratch);
        put_encodings(stats, &grid);
    }
    for (enum value_type type = TYPE_STRING; type < TYPE_COUNT; type++) {
        struct amount title;

        snprintf(title.text, sizeof title.text, "Biggest %ss", type_name(type));
        if (stats->types[type] > 0)
            put_ranking(&grid, str_from(title.text), "elements",
                        &stats->most_memory[type], &scratch);
    }
    put_expiry(stats, &grid);
    buf_release(&scratch);
}
