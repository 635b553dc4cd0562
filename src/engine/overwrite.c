#include "config.h"

#include "engine/overwrite.h"

#include "codec/version.h"
#include "formats/csv/csv_header.h"

#include <unistd.h>

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return S_ISREG(a->st_mode) && a->st_dev == b->st_dev &&
           a->st_ino == b->st_ino;
}

static bool leads_to(const char *path, const struct stat *file)
{
    struct stat status;

    return path && stat(path, &status) == 0 && is_same_file(&status, file);
}

int overwrite_lock_input(const struct run_config *config, const char *path,
                         bool may_lock, struct source **source,
                         struct error *err)
{
    struct stat status;

    if (fstat(STDOUT_FILENO, &status) == 0 &&
        is_same_file(&status, &(*source)->status))
        return error_usage(
            err,
            "%s: the input is also standard output; to change a file, use -i",
            (*source)->name);
    /* Another run may have replaced the file since it was opened. */
    if (!may_lock ||
        !(config->in_place || leads_to(config->save_path, &(*source)->status) ||
          (stat(path, &status) == 0 && leads_to(config->save_path, &status))))
        return 0;
    /* The run that held the lock may have put a new file in this one's place.
     */
    while (*source && source_lock(*source, err) == 0) {
        if (leads_to(config->save_path, &(*source)->status))
            return 1;
        source_free(*source);
        *source =
            source_open(path_is_standard(path) ? config->save_path : path, err);
    }
    return -1;
}

/* What saving over the input would lose, or null. */
static const char *find_loss(const struct run_config *config,
                             const struct reader_context *input)
{
    const struct input_info *info = &input->info;

    if (filter_is_set(&config->filter))
        return "the keys that the filter drops (to remove keys, use EACH with "
               "DEL)";
    if (config->stop_index != 0)
        return "the commands from --stop-before on";
    if (config->salvage)
        return "the damaged records";
    if (info->dialect)
        return "the format of the tool that exported it";
    if (byte_in(info->separator, RARE_SEPARATORS))
        return "its separator";
    if (config->has_row_key)
        return "the form of its plain rows";
    if (info->is_aof ||
        (info->is_log &&
         (info->rdb_version != 0 ||
          str_ends_with(str_from(input->source->name), STR(".aof")))))
        return "the history in this append-only file";
    if (info->rdb_version != 0 && info->rdb_version < RDB_OLDEST_WRITTEN)
        return "its RDB version, which is older than any that hashtool writes";
    return info->has_comments ? "its comments" : nullptr;
}

int overwrite_check(const struct run_config *config,
                    const struct reader_context *input, struct error *err)
{
    const char *loss = find_loss(config, input);

    return loss ? error_usage(err,
                              "%s: saving over the input would lose %s; save "
                              "to another file with -o",
                              input->source->name, loss)
                : 0;
}
