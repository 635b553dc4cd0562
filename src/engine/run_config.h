/* run_config.h: what a run is asked to do. The engine never changes it. */
#ifndef HASHTOOL_ENGINE_RUN_CONFIG_H
#define HASHTOOL_ENGINE_RUN_CONFIG_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/moment.h"
#include "base/str.h"
#include "expr/filter.h"
#include "expr/operand.h"
#include "formats/format.h"
#include "formats/writer_context.h"
#include "model/dump_metadata.h"

enum when {
    WHEN_AUTO,
    WHEN_ALWAYS,
    WHEN_NEVER
};
enum raw_mode {
    RAW_OFF,
    RAW_LINES,
    RAW_NUL
};

/* The argument of one -e or -f. */
struct script_part {
    const char *text;
    bool is_path;
};

/* How the engine reports. It calls these from one thread at a time. */
struct run_observer {
    notice_fn *warn;   /* of a loss or a failure */
    notice_fn *inform; /* of what -q hides */
    void (*prompt)(uint32_t db);
    void (*end_prompt)(void);
    /* `total` counts bytes or keys, and is 0 if unknown. */
    void (*begin_phase)(const char *label, uint64_t total, bool counts_bytes);
    void (*update_progress)(uint64_t done);
    void (*stop_progress)(void);
};

/* Every string is borrowed from the command line. */
struct run_config {
    const struct run_observer *observer;
    size_t thread_count;
    size_t batch_size;
    bool forces_load;

    bool help;
    const char *help_topic; /* may be NULL */
    bool version;

    VECTOR(const char *) dumps; /* none only with -n */
    bool null_input;
    size_t stdin_option_count; /* of the options whose file is standard input */
    const struct format *from; /* NULL to detect it */
    const struct export_dialect *dialect; /* if --from names another tool */
    bool has_row_key;
    struct text_template row_key;
    struct expr_pool row_key_pool;
    struct hmac_key *secret; /* may be null */
    enum merge_policy merge;
    bool salvage;
    uint64_t stop_index; /* of the first command of a log that is not replayed;
                            or 0 */
    struct filter filter;
    bool has_now;
    struct moment now;

    VECTOR(struct script_part) script_parts;
    VECTOR(struct str) command; /* the words among the operands */
    bool ends_options;          /* -- came before them */
    bool keep_going;
    bool ignore_unmatched;
    bool has_seed;
    uint64_t seed;

    const struct format *to; /* may be NULL */
    enum raw_mode raw;
    bool dump;
    const char *save_path; /* of -o or -i, or NULL */
    bool in_place;
    unsigned target_version; /* or 0 */
    enum existing_policy existing;
    bool lossy;
    bool sorts_keys;
    bool stats;
    bool diff;
    bool history;

    bool exit_status;
    bool quiet;
    bool verbose;
    enum when color;
    enum when progress;
};

static inline bool run_config_has_commands(const struct run_config *config)
{
    return config->script_parts.count > 0 || config->command.count > 0;
}

static inline bool run_config_writes_dump(const struct run_config *config)
{
    return config->save_path || config->dump ||
           !(run_config_has_commands(config) || config->stats || config->diff ||
             config->history);
}

static inline bool run_config_requires_matches(const struct run_config *config)
{
    return run_config_writes_dump(config) && !config->ignore_unmatched;
}

static inline bool path_is_standard(const char *path)
{
    return strcmp(path, "-") == 0;
}

/* How many times -f names standard input. */
static inline size_t
run_config_count_stdin_scripts(const struct run_config *config)
{
    size_t count = 0;

    for (size_t i = 0; i < config->script_parts.count; i++)
        count += config->script_parts.items[i].is_path &&
                 path_is_standard(config->script_parts.items[i].text);
    return count;
}

#endif
