#include "config.h"

#include "cli/usage.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/number.h"
#include "base/quote.h"
#include "base/str.h"
#include "cli/option_table.h"
#include "commands/replay.h"
#include "commands/table.h"
#include "formats/writer_context.h"
#include "model/command_args.h"
#include "model/dump_metadata.h"

static int refuse_pair(const char *one, const char *other, struct error *err)
{
    return error_usage(err, "%s cannot be used with %s", one, other);
}

static bool could_be_command(const char *operand)
{
    return !strchr(operand, '/') && !strchr(operand, '.');
}

/* Any operand that is no command is taken for a dump, a mistyped one too. */
static int check_dump_exists(const struct run_config *config, const char *path,
                             struct error *err)
{
    struct str rest = str_from(path);
    int64_t number = 0;

    if (path_is_standard(path) || access(path, F_OK) == 0)
        return 0;
    if (errno == ENOENT && command_named(str_cut(&rest, ' ')))
        return error_usage(err,
                           "%s is one argument; remove the quotes, or use -e",
                           quote(str_from(path)).text);
    if (errno != ENOENT || !could_be_command(path))
        return error_system(err, path, "open");
    if (config->null_input && number_parse_int(str_from(path), &number))
        return error_usage(err,
                           "-n starts from an empty keyspace; to choose a "
                           "database, use --db %s",
                           path);

    const struct phrase hint = command_hint(str_from(path));
    if (command_is_unsupported(str_from(path)))
        return error_usage(err,
                           "%s is a Redis command that hashtool does not "
                           "support; see man hashtool-commands",
                           quote(str_from(path)).text);
    return error_usage(
        err, "%s is neither a file nor a command%s", quote(str_from(path)).text,
        *hint.text ? hint.text : " of hashtool's; see man hashtool-commands");
}

static const struct str *find_late_option(const struct run_config *config)
{
    for (size_t i = 1; !config->ends_options && i < config->command.count; i++)
        if (option_is_spelled_by(config->command.items[i]))
            return &config->command.items[i];
    return NULL;
}

static int check_command(const struct run_config *config, struct error *err)
{
    const struct command_args args = {config->command.items,
                                      config->command.count};
    const struct str *option = find_late_option(config);
    const char *name = args.argv[0].ptr;

    /* A file of that name is then more likely meant than the command. */
    if (config->dumps.count == 0 && !config->null_input &&
        access(name, F_OK) == 0 &&
        (option || isatty(STDIN_FILENO) ||
         !command_accepts(command_named(args.argv[0]), args.argc) ||
         (args.argc > 1 && command_named(args.argv[1]))))
        return error_usage(err,
                           "%s is parsed as a command; to read the file of "
                           "that name, write ./%s",
                           name, name);
    if (option)
        return error_usage(err,
                           "%s follows the command; put options before it, or, "
                           "if this is data, put -- before the command",
                           quote(*option).text);
    return 0;
}

static int check_standard_input(const struct run_config *config,
                                struct error *err)
{
    size_t dumps = 0;

    for (size_t i = 0; i < config->dumps.count; i++)
        dumps += path_is_standard(config->dumps.items[i]);

    if (dumps + run_config_count_stdin_scripts(config) +
            config->stdin_option_count >
        1)
        return error_usage(err, "standard input can be read only once; name "
                                "the dump's file, or use -n for none");
    if (dumps > 0 && isatty(STDIN_FILENO))
        return error_usage(err, "no dump to read; name a file, as in 'hashtool "
                                "dump.rdb HGETALL user:1', or see --help");
    return 0;
}

int usage_check_dumps(const struct run_config *config, struct error *err)
{
    for (size_t i = 0; i < config->dumps.count; i++)
        if (check_dump_exists(config, config->dumps.items[i], err) < 0)
            return -1;
    return 0;
}

static int resolve_dumps(struct run_config *config, struct error *err)
{
    if (usage_check_dumps(config, err) < 0)
        return -1;
    if (config->command.count > 0 && check_command(config, err) < 0)
        return -1;
    if (config->null_input && config->dumps.count > 0)
        return refuse_pair("-n", "a dump to read", err);
    if (!config->null_input && config->dumps.count == 0)
        *VECTOR_PUSH(config->dumps) = "-";
    if (config->dialect && config->has_row_key)
        return refuse_pair("--key",
                           "another tool's export, which names its keys", err);
    if (config->from && !config->from->new_dump_writer)
        return error_usage(err,
                           "--from: %s is a reply format, not a dump format",
                           config->from->name);
    return check_standard_input(config, err);
}

static int resolve_in_place(struct run_config *config, struct error *err)
{
    if (config->save_path)
        return refuse_pair("-i", "-o", err);
    if (config->dumps.count != 1 || path_is_standard(config->dumps.items[0]))
        return error_usage(err, "-i needs exactly one input file");
    if (config->to && !run_config_has_commands(config) && !config->dump &&
        !config->stats)
        return error_usage(err,
                           "-i keeps the file's format; to convert it, use -o");
    config->save_path = config->dumps.items[0];
    return 0;
}

static int check_diff(const struct run_config *config, struct error *err)
{
    if (config->dumps.count != 2)
        return error_usage(err, "--diff needs two dumps: OLD and NEW");
    if (run_config_has_commands(config))
        return refuse_pair("--diff", "commands", err);
    if (config->save_path || config->dump)
        return refuse_pair("--diff", "-d or -o; save its output with >", err);
    if (config->stats)
        return refuse_pair("--diff", "--stats", err);
    if (config->merge != MERGE_REFUSE)
        return refuse_pair("--diff", "--merge", err);
    if (config->existing != EXISTING_MERGE)
        return refuse_pair("--diff", "--existing", err);
    return 0;
}

static int check_history(const struct run_config *config, struct error *err)
{
    if (config->dumps.count != 1)
        return error_usage(err, "--history needs exactly one log");
    if (run_config_has_commands(config))
        return refuse_pair("--history", "commands", err);
    if (config->save_path || config->dump || config->stats)
        return refuse_pair("--history",
                           "-d, -o or --stats; save its output with >", err);
    if (config->filter.only_hashes ||
        !condition_is_empty(&config->filter.condition) ||
        config->filter.field_globs.count > 0)
        return refuse_pair(
            "--history",
            "-H, --where or --fields, which need the values of keys", err);
    return 0;
}

int usage_resolve(struct run_config *config, struct error *err)
{
    if (resolve_dumps(config, err) < 0 ||
        (config->in_place && resolve_in_place(config, err) < 0) ||
        (config->diff && check_diff(config, err) < 0) ||
        (config->history && check_history(config, err) < 0))
        return -1;
    if (config->save_path && !config->in_place &&
        format_check_output_path(config->save_path, err) < 0)
        return -1;
    if (config->sorts_keys && !run_config_writes_dump(config))
        return error_usage(err,
                           "--sort-keys orders a dump, and this run writes "
                           "none; to order rows, use QUERY with SORTBY");
    if (config->stats && config->dump)
        return refuse_pair("--stats", "-d", err);
    if (config->raw != RAW_OFF && !config->history &&
        (!run_config_has_commands(config) || config->dump || config->stats))
        return error_usage(err, "-r and -z are for replies, and this run "
                                "prints none; to list keys, add KEYS '*'");
    if (config->exit_status && !run_config_has_commands(config) &&
        !config->history && !config->diff && !config->filter.grep)
        return error_usage(err, "--exit-status needs a command or --grep");
    return 0;
}
