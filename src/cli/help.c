#include "config.h"

#include "cli/help.h"

#include "base/quote.h"
#include "cli/option_table.h"
#include "commands/table.h"
#include "expr/functions.h"
#include "formats/format.h"
#include "query/columns.h"

#define SUMMARY_COLUMN 26
#define LINE_WIDTH 79

static void put_option(struct buf *out, const struct option_row *row)
{
    const size_t start = out->len;

    if (option_has_letter(row))
        buf_printf(out, "  -%c, --%s", row->id, row->name);
    else
        buf_printf(out, "      --%s", row->name);
    if (row->argument)
        buf_printf(out, " %s", row->argument);
    buf_printf(out, "%*s%s\n", SUMMARY_COLUMN - (int)(out->len - start), "",
               row->summary);
}

void help_put_overview(struct buf *out)
{
    buf_put_text(
        out,
        "usage: hashtool [OPTION]... [DUMP]... [COMMAND [ARG]...]\n"
        "Query, edit and convert a Redis dump.\n"
        "  hashtool dump.rdb HGETALL user:1\n"
        "  hashtool dump.rdb -t yaml\n"
        "  hashtool dump.rdb -o clean.rdb -q EACH 'user:*' HDEL {} password\n"
        "\n");
    for (size_t i = 0; i < option_count; i++)
        put_option(out, &option_table[i]);
    buf_put_text(out, "\nFormats:");
    for (size_t i = 0; i < format_count; i++)
        buf_printf(out, " %s", format_table[i].name);
    buf_put_text(out, "\nFrom other tools:");
    for (size_t i = 0; i < export_dialect_count; i++)
        buf_printf(out, "%s%s", i == 5 ? "\n    " : " ",
                   export_dialects[i].name);
    buf_put_text(out, "\nManual: hashtool(1), hashtool-commands(7), "
                      "hashtool-formats(5)\n");
}

static void put_syntax(struct buf *out, const struct command *command)
{
    size_t line_start = out->len;

    buf_put_text(out, command_title(command->name).text);
    if (command->sub)
        buf_printf(out, " %s", command_title(command->sub).text);
    for (struct str rest = str_from(command->syntax); rest.len > 0;) {
        const struct str word = str_cut(&rest, ' ');

        if (out->len - line_start + 1 + word.len > LINE_WIDTH) {
            buf_put_byte(out, '\n');
            line_start = out->len;
            buf_put_text(out, "       ");
        }
        buf_put_byte(out, ' ');
        buf_put(out, word);
    }
    buf_printf(out, "\n    %s.\n", command->summary);
    if (command_has(command, COMMAND_SHORT_FORM))
        buf_put_text(out, "    FIELDS and its count may be left out.\n");
}

/* The completions read the first two words of each line. */
static void put_command_list(struct buf *out)
{
    for (size_t i = 0; i < command_count; i++) {
        const struct command *command = &command_table[i];

        buf_printf(out, "%s %-*s %s\n", command_title(command->name).text,
                   SUMMARY_COLUMN - 5 - (int)strlen(command->name),
                   command_title(command->sub ? command->sub : "").text,
                   command->summary);
    }
}

static void put_function(struct buf *out, const char *name, const char *syntax,
                         const char *summary)
{
    buf_printf(out, "%s%-*s %s\n", name, SUMMARY_COLUMN - 7 - (int)strlen(name),
               syntax, summary);
}

/* The completions read the name at the start of each line. */
static void put_function_list(struct buf *out)
{
    for (size_t i = 0; i < function_count; i++)
        put_function(out, function_table[i].name, function_table[i].syntax,
                     function_table[i].summary);
}

static void put_aggregate_list(struct buf *out)
{
    for (size_t i = AGGREGATE_COUNT; i < AGGREGATE_KIND_COUNT; i++)
        put_function(out, aggregate_table[i].name, aggregate_table[i].syntax,
                     aggregate_table[i].summary);
}

/* clang-format off */
static const struct help_topic {
    const char *name;
    const char *text; /* follows the syntax, if it is a command */
    void (*put_list)(struct buf *out);
} topics[] = {
    {"commands", "", put_command_list},
    {"functions", "", put_function_list},
    {"where",
     "WHERE condition, --where condition\n"
     "    Join comparisons with AND, OR and NOT, and group them with ( ).\n"
     "    comparison  operand [= | != | < | <= | > | >= | ~ | !~ | =~ text]\n"
     "                ~ matches a glob, and =~ a PCRE2 regular expression\n"
     "    operand     name[|function]...\n"
     "    name        a field, field.member of JSON, _key, _db, _type, _len, _ttl,\n"
     "                _value, _field or _field_ttl\n"
     "  hashtool dump.rdb --where 'age>=18 AND (city=Oslo OR email|lower~*.com)'\n"
     "\nFunctions:\n", put_function_list},
    {"each",
     "    Templates: {} or {key}, {*}, {*2}, {.name}, {field}, {value}. Functions\n"
     "    may follow, as in {.email|lower}; see --help WHERE.\n"
     "  hashtool dump.rdb -d EACH 'user:*' WHERE 'age<18' HDEL {} email\n"},
    {"query",
     "    columns is one argument: operands (see --help WHERE) or aggregates,\n"
     "    separated by commas, each with an optional AS name and, in SORTBY, DESC.\n"
     "  hashtool dump.rdb QUERY 'user:*' RETURN name,age SORTBY age DESC LIMIT 10\n"
     "  hashtool dump.rdb QUERY 'user:*' GROUPBY city RETURN 'city, avg(age) AS mean'\n"
     "\nAggregates:\n", put_aggregate_list},
    {"replace",
     "    In template, {match} is the match and {match1} its first group.\n"
     "  hashtool dump.rdb -d REPLACE '*' '[\\w.+-]+@[\\w.-]+' '{match|hmac}@x.invalid'\n"},
};
/* clang-format on */

int help_put_topic(struct buf *out, struct str name, struct error *err)
{
    const struct help_topic *topic = nullptr;

    for (size_t i = 0; i < COUNT_OF(topics); i++)
        if (str_is(name, topics[i].name))
            topic = &topics[i];
    if (!topic && !command_named(name))
        return error_usage(err, "--help: unknown command %s%s",
                           quote(name).text, command_hint(name).text);
    for (size_t i = 0; i < command_count; i++)
        if (str_is(name, command_table[i].name))
            put_syntax(out, &command_table[i]);
    if (topic)
        buf_put_text(out, topic->text);
    if (topic && topic->put_list)
        topic->put_list(out);
    return 0;
}
