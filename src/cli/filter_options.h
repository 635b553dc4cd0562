/* filter_options.h: the options that are compiled, or that name a file to read.
 */
#ifndef HASHTOOL_CLI_FILTER_OPTIONS_H
#define HASHTOOL_CLI_FILTER_OPTIONS_H

#include "engine/run_config.h"

/* Their arguments. They are applied last, since any expression may need the
 * secret. */
struct filter_options {
    const char *secret_path;
    const char *row_key;
    const char *grep;
    VECTOR(const char *) conditions;
    VECTOR(const char *) key_list_paths;
};

/* Takes the argument of such an option. Fails with ERROR_USAGE. */
[[nodiscard]] int filter_options_add(struct filter_options *options,
                                     struct filter *filter, int id,
                                     const char *argument, struct error *err);

[[nodiscard]] int filter_options_apply(const struct filter_options *options,
                                       struct run_config *config,
                                       struct error *err);
void filter_options_release(const struct filter_options *options);

#endif
