#include "config.h"

#include "cli/options.h"

#include <getopt.h>
#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>

#include "base/buf.h"
#include "base/number.h"
#include "base/quote.h"
#include "base/suggest.h"
#include "cli/filter_options.h"
#include "cli/option_table.h"
#include "codec/version.h"
#include "commands/table.h"
#include "model/record.h"

/*
 * What getopt_long() returns for an operand, when told to keep them in order.
 */
#define OPERAND 1

constexpr int64_t MAX_THREADS = 256;
/* With its output, a batch fits the second-level cache. */
constexpr size_t DEFAULT_BATCH_SIZE = 128 << 10;

/* The table of options in the forms that getopt_long() takes. */
struct getopt_tables {
    struct buf letters;
    struct option *names;
};

void options_release(struct run_config *config)
{
    free(config->dumps.items);
    free(config->script_parts.items);
    free(config->command.items);
    free(config->secret);
    expr_pool_release(&config->row_key_pool);
    filter_release(&config->filter);
}

/*
 * Returns the position of `text` among `choices`, a list as in "a, b", or -1.
 */
static int parse_choice(struct str text, const char *choices, struct error *err)
{
    struct str rest = str_from(choices);

    for (int position = 0; rest.len > 0; position++)
        if (str_equal_nocase(str_trim(str_cut(&rest, ',')), text))
            return position;
    return error_usage(err, "%s is not one of: %s", quote(text).text, choices);
}

static int parse_when(struct str text, enum when *when, struct error *err)
{
    const int choice = parse_choice(text, "auto, always, never", err);

    if (choice >= 0)
        *when = (enum when)choice;
    return choice;
}

static int parse_number(struct str text, int64_t highest, int64_t *number,
                        struct error *err)
{
    if (!number_parse_int(text, number) || *number < 0 || *number > highest)
        return error_usage(err, "%s is not a number from 0 to %" PRId64,
                           quote(text).text, highest);
    return 0;
}

static int parse_format(struct str name, const struct format **format,
                        struct error *err)
{
    struct suggestion suggestion = {.typed = name};

    *format = format_named(name);
    if (*format)
        return 0;
    for (size_t i = 0; i < format_count; i++)
        suggestion_offer(&suggestion, format_table[i].name);
    if (format_of_extension(name))
        suggestion.best = format_of_extension(name)->name;
    return error_usage(err, "unknown format %s%s", quote(name).text,
                       suggestion.best ? suggestion_text(&suggestion, "")
                                       : "; --help lists them");
}

static int parse_db(struct filter *filter, struct str text, struct error *err)
{
    int64_t number = 0;

    if (filter->has_db)
        return error_usage(err, "only one database can be chosen");
    if (parse_number(text, HIGHEST_DB, &number, err) < 0)
        return -1;
    filter->has_db = true;
    filter->db = (uint32_t)number;
    return 0;
}

/* Returns a negative number on failure. */
static int set_value(struct run_config *config,
                     struct filter_options *filter_options, int id,
                     const char *argument, struct error *err)
{
    const struct str text = str_from(argument);
    int64_t number = 0;
    int rc = 0;

    switch (id) {
    case 'e':
    case 'f':
        *VECTOR_PUSH(config->script_parts) =
            (struct script_part){argument, id == 'f'};
        return 0;
    case 'm':
        *VECTOR_PUSH(config->filter.matches) = text;
        return 0;
    case 'x':
        *VECTOR_PUSH(config->filter.excludes) = text;
        return 0;
    case 'o':
        if (config->save_path)
            return error_usage(err, "only one file can be saved");
        config->dump |= path_is_standard(argument);
        config->save_path = path_is_standard(argument) ? NULL : argument;
        return 0;
    case 't':
        return parse_format(text, &config->to, err);
    case OPTION_FROM:
        config->dialect = export_dialect_find(text);
        config->from =
            config->dialect ? format_of_dialect(config->dialect) : nullptr;
        return config->dialect ? 0 : parse_format(text, &config->from, err);
    case OPTION_NOW:
        config->has_now = true;
        return moment_parse(text, &config->now, err);
    case OPTION_SEED:
        rc = parse_number(text, INT64_MAX, &number, err);
        config->has_seed = true;
        config->seed = (uint64_t)number;
        return rc;
    case OPTION_THREADS:
        if (!number_parse_int(text, &number) || number < 1 ||
            number > MAX_THREADS)
            return error_usage(err, "%s is not a number from 1 to %" PRId64,
                               quote(text).text, MAX_THREADS);
        config->thread_count = (size_t)number;
        return 0;
    case OPTION_STOP_BEFORE:
        if (!number_parse_int(text, &number) || number < 1)
            return error_usage(err,
                               "%s is not the index of a command; --history "
                               "lists them, and --now stops at a time",
                               quote(text).text);
        config->stop_index = (uint64_t)number;
        return 0;
    case OPTION_PLAN:
        rc = parse_choice(text, "auto, load", err);
        config->forces_load = rc == 1;
        return rc;
    case OPTION_MERGE:
        rc = parse_choice(text, "fields, first, last", err);
        config->merge = (enum merge_policy)(MERGE_FIELDS + rc);
        return rc;
    case OPTION_EXISTING:
        rc = parse_choice(text, "merge, replace, keep", err);
        if (rc >= 0)
            config->existing = (enum existing_policy)rc;
        return rc;
    case OPTION_KEY:
    case OPTION_WHERE:
    case OPTION_GREP:
    case OPTION_FIELDS:
    case OPTION_KEYS_FROM:
    case OPTION_SAMPLE:
    case OPTION_SECRET_FILE:
        return filter_options_add(filter_options, &config->filter, id, argument,
                                  err);
    case OPTION_DB:
        return parse_db(&config->filter, text, err);
    case OPTION_SLOTS:
        return filter_add_slots(&config->filter, text, err);
    case OPTION_TARGET:
        return rdb_version_of_server(text, &config->target_version, err);
    default:
        return parse_when(
            text, id == OPTION_COLOR ? &config->color : &config->progress, err);
    }
}

static void set_flag(struct run_config *config, int id)
{
    config->keep_going |= id == 'k';
    config->null_input |= id == 'n';
    config->salvage |= id == OPTION_SALVAGE;
    config->filter.only_hashes |= id == 'H';
    config->dump |= id == 'd';
    config->in_place |= id == 'i';
    config->lossy |= id == OPTION_LOSSY;
    config->ignore_unmatched |= id == OPTION_IGNORE_UNMATCHED;
    config->sorts_keys |= id == OPTION_SORT_KEYS;
    config->stats |= id == OPTION_STATS;
    config->history |= id == OPTION_HISTORY;
    config->diff |= id == OPTION_DIFF;
    config->exit_status |= id == OPTION_EXIT_STATUS;
    config->quiet |= id == 'q';
    config->verbose |= id == 'v';
    config->help |= id == 'h';
    config->version |= id == 'V';
    if (id == 'r' || id == 'z')
        config->raw = id == 'r' ? RAW_LINES : RAW_NUL;
}

/* `word` is the last argument that getopt_long() got to the end of. */
static int refuse_option(struct str word, struct error *err)
{
    const struct option_row *row = option_with_id(optopt);
    const char letter[] = {'-', (char)optopt};
    const struct str typed =
        optopt ? (struct str){letter, sizeof letter} : str_cut(&word, '=');
    struct suggestion suggestion = {.typed = str_after(typed, 2)};

    if (row && row->argument)
        return error_usage(err, "--%s needs an argument: %s", row->name,
                           row->argument);
    if (row)
        return error_usage(err, "--%s takes no argument", row->name);
    for (size_t i = 0; !optopt && i < option_count; i++)
        suggestion_offer(&suggestion, option_table[i].name);
    return error_usage(err, "unknown option %s%s", quote(typed).text,
                       suggestion.best ? suggestion_text(&suggestion, "--")
                                       : "; --help lists them");
}

static void build_tables(struct getopt_tables *tables)
{
    tables->names = alloc_zeroed(option_count + 1, sizeof *tables->names);
    buf_put_byte(&tables->letters, '-');
    for (size_t i = 0; i < option_count; i++) {
        const struct option_row *row = &option_table[i];

        tables->names[i] = (struct option){
            row->name, row->argument ? required_argument : no_argument, NULL,
            row->id};
        if (option_has_letter(row))
            buf_printf(&tables->letters, "%c%s", row->id,
                       row->argument ? ":" : "");
    }
}

/* Returns 1 with `optind` at the command, 0 after `--` or the end, or -1. */
static int parse_options(struct run_config *config,
                         struct filter_options *filter_options,
                         struct getopt_tables *tables, int argc, char **argv,
                         struct error *err)
{
    const char *letters = buf_text(&tables->letters);

    opterr = optind = 0;
    for (int id = 0;
         (id = getopt_long(argc, argv, letters, tables->names, NULL)) != -1;) {
        const struct option_row *row = option_with_id(id);

        if (id == OPERAND && command_named(str_from(optarg))) {
            optind--;
            return 1;
        }
        if (id == OPERAND)
            *VECTOR_PUSH(config->dumps) = optarg;
        else if (!row)
            return refuse_option(str_from(argv[optind - 1]), err);
        else if (!row->argument)
            set_flag(config, id);
        else if (set_value(config, filter_options, id, optarg, err) < 0)
            return error_context(err, "--%s", row->name);
    }
    return 0;
}

static void set_defaults(struct run_config *config)
{
    const char *batch_size = getenv("HASHTOOL_BATCH_SIZE");
    int64_t size = 0;
    cpu_set_t cpus;
    const int cpu_count = sched_getaffinity(0, sizeof cpus, &cpus) == 0
                              ? CPU_COUNT(&cpus)
                              : MAX_THREADS;

    config->thread_count =
        (size_t)(cpu_count < MAX_THREADS ? cpu_count : MAX_THREADS);
    config->batch_size =
        batch_size && number_parse_int(str_from(batch_size), &size) && size > 0
            ? (size_t)size
            : DEFAULT_BATCH_SIZE;
}

int options_parse(struct run_config *config, int argc, char **argv,
                  struct error *err)
{
    struct getopt_tables tables = {};
    struct filter_options filter_options = {};

    set_defaults(config);

    build_tables(&tables);

    int at_command =
        parse_options(config, &filter_options, &tables, argc, argv, err);
    if (at_command >= 0 &&
        filter_options_apply(&filter_options, config, err) < 0)
        at_command = -1;
    filter_options_release(&filter_options);

    buf_release(&tables.letters);
    free(tables.names);
    if (at_command < 0)
        return -1;
    for (int i = optind; i < argc; i++) {
        if (config->command.count > 0 || command_named(str_from(argv[i])))
            *VECTOR_PUSH(config->command) = str_from(argv[i]);
        else
            *VECTOR_PUSH(config->dumps) = argv[i];
    }
    if (config->help && config->command.count > 0)
        config->help_topic = config->command.items[0].ptr;
    else if (config->help && config->dumps.count > 0)
        config->help_topic = config->dumps.items[0];
    config->ends_options = !at_command;
    return 0;
}
