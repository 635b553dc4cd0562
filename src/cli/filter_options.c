#include "config.h"

#include "cli/filter_options.h"

#include <stdlib.h>

#include "base/double.h"
#include "base/quote.h"
#include "base/utf8.h"
#include "cli/option_table.h"
#include "expr/operand_parse.h"
#include "io/source.h"

static int set_once(const char **option, const char *argument,
                    struct error *err)
{
    if (*option)
        return error_usage(err, "the option can be given only once");
    *option = argument;
    return 0;
}

/* A backslash keeps a comma in a glob. */
static int add_field_globs(struct filter *filter, struct str list,
                           struct error *err)
{
    for (const char *start = list.ptr, *pos = start; pos <= str_end(list);
         pos++) {
        if (*pos == '\\' && pos + 1 < str_end(list)) {
            pos++;
        } else if (pos == str_end(list) || *pos == ',') {
            *VECTOR_PUSH(filter->field_globs) =
                str_trim(str_between(start, pos));
            if (str_trim(str_between(start, pos)).len == 0)
                return error_usage(err, "%s has an empty name at column %td",
                                   quote(list).text, start - list.ptr + 1);
            start = pos + 1;
        }
    }
    return 0;
}

/* Without the sign, 0.1 could be meant as a tenth. */
static int set_sample(struct filter *filter, struct str text, struct error *err)
{
    double percent = 0;

    if (filter->has_sample)
        return error_usage(err, "the option can be given only once");
    if (!str_ends_with(text, STR("%")) ||
        !double_parse(str_head(text, text.len - 1), &percent) || percent < 0 ||
        percent > 100)
        return error_usage(
            err, "%s is not a percentage from 0%% to 100%%, such as 2.5%%",
            quote(text).text);
    filter->has_sample = true;
    filter->sample_share = percent / 100;
    return 0;
}

int filter_options_add(struct filter_options *options, struct filter *filter,
                       int id, const char *argument, struct error *err)
{
    switch (id) {
    case OPTION_SECRET_FILE:
        return set_once(&options->secret_path, argument, err);
    case OPTION_KEY:
        return set_once(&options->row_key, argument, err);
    case OPTION_GREP:
        return set_once(&options->grep, argument, err);
    case OPTION_FIELDS:
        return add_field_globs(filter, str_from(argument), err);
    case OPTION_SAMPLE:
        return set_sample(filter, str_from(argument), err);
    case OPTION_KEYS_FROM:
        *VECTOR_PUSH(options->key_list_paths) = argument;
        return 0;
    default:
        *VECTOR_PUSH(options->conditions) = argument;
        return 0;
    }
}

/* Returns a source whose window holds the whole file, or null. */
static struct source *read_file(struct run_config *config, const char *path,
                                struct error *err)
{
    struct source *source = source_open(path, err);

    config->stdin_option_count += path_is_standard(path);
    if (source && source_need(source, STR_LIMIT + 1, err) == 0)
        return source;
    if (source && source_window(source).len > STR_LIMIT)
        error_describe(err, ERROR_MALFORMED,
                       "%s: the file is larger than " STR_LIMIT_TEXT,
                       source->name);
    source_free(source);
    return nullptr;
}

static int load_secret(const char *path, struct run_config *config,
                       struct error *err)
{
    const char *variable = getenv("HASHTOOL_SECRET");
    struct source *source = path ? read_file(config, path, err) : nullptr;
    struct str secret =
        source ? source_window(source) : str_from(variable ? variable : "");

    if (path && !source)
        return -1;
    secret.len -= source && str_ends_with(secret, STR("\n"));
    config->secret = secret.len > 0 ? digest_create_key(secret) : nullptr;
    source_free(source);
    return path && !config->secret
               ? error_usage(err, "--secret-file: %s is empty", path)
               : 0;
}

static int load_key_list(const char *path, struct run_config *config,
                         struct error *err)
{
    struct source *source = read_file(config, path, err);

    if (!source)
        return -1;

    struct str rest = source_window(source);
    const bool is_utf16 = str_starts_with(rest, STR("\xFF\xFE")) ||
                          str_starts_with(rest, STR("\xFE\xFF"));
    if (str_starts_with(rest, STR(UTF8_BOM)))
        rest = str_after(rest, STR(UTF8_BOM).len);
    config->filter.has_key_list = true;
    while (rest.len > 0) {
        const struct str line = str_cut_line(&rest);

        if (line.len > 0)
            strset_add(&config->filter.key_list, line);
    }
    source_free(source);
    return is_utf16 ? error_malformed(err, "%s: " UTF8_REFUSAL, path) : 0;
}

static int compile_row_key(struct str text, struct run_config *config,
                           struct error *err)
{
    config->has_row_key = true;
    return template_compile(&config->row_key, text,
                            (struct expr_scope){.secret = config->secret},
                            &config->row_key_pool, err);
}

int filter_options_apply(const struct filter_options *options,
                         struct run_config *config, struct error *err)
{
    struct filter *filter = &config->filter;

    filter->sample_seed = config->seed;
    if (load_secret(options->secret_path, config, err) < 0)
        return -1;
    if (options->row_key &&
        compile_row_key(str_from(options->row_key), config, err) < 0)
        return error_context(err, "--key");
    for (size_t i = 0; i < options->conditions.count; i++)
        if (condition_add_clause(
                &filter->condition, str_from(options->conditions.items[i]),
                (struct expr_scope){.has_key = true, .secret = config->secret},
                err) < 0)
            return error_context(err, "--where");
    if (options->grep) {
        filter->grep = regex_compile_argument(str_from(options->grep),
                                              &filter->condition.pool, err);
        if (!filter->grep)
            return error_context(err, "--grep");
    }
    for (size_t i = 0; i < options->key_list_paths.count; i++)
        if (load_key_list(options->key_list_paths.items[i], config, err) < 0)
            return -1;
    return 0;
}

void filter_options_release(const struct filter_options *options)
{
    free((void *)options->conditions.items);
    free((void *)options->key_list_paths.items);
}
