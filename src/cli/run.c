#include "config.h"

#include "cli/run.h"

#include "base/amount.h"
#include "base/quote.h"
#include "cli/help.h"
#include "cli/message.h"
#include "cli/options.h"
#include "cli/progress.h"
#include "cli/usage.h"
#include "engine/engine.h"
#include "engine/terminal.h"

#include <inttypes.h>
#include <signal.h>

constexpr int STATUS_FALSE = 1;

static const struct run_observer observer = {
    .warn = message_say,
    .inform = message_notice,
    .prompt = message_prompt,
    .end_prompt = message_end_prompt,
    .begin_phase = progress_begin_phase,
    .update_progress = progress_update,
    .stop_progress = progress_stop,
};

static int print_help(const struct run_config *config, struct error *err)
{
    struct sink *sink = terminal_page_sink_new(config);
    int rc = 0;

    if (!config->help)
        buf_put_text(&sink->buf, PACKAGE_STRING "\n");
    else if (config->help_topic)
        rc = help_put_topic(&sink->buf, str_from(config->help_topic), err);
    else
        help_put_overview(&sink->buf);
    if (rc == 0)
        rc = sink_finish(sink, err);
    sink_free(sink);
    return rc;
}

static void report_expired(const struct job *job)
{
    const uint64_t keys = job->inputs.expired.keys;
    const uint64_t fields = job->inputs.expired.fields;
    /* Leaving them out of a saved file is a loss, which -q does not hide. */
    notice_fn *notice = job->config->save_path ? message_say : message_notice;
    struct buf counts = {};

    if (keys > 0)
        buf_printf(&counts, "%" PRIu64 " key%s", keys, plural(keys));
    if (fields > 0)
        buf_printf(&counts, "%s%" PRIu64 " field%s", keys > 0 ? " and " : "",
                   fields, plural(fields));
    if (counts.len > 0)
        notice("%s had expired by %s; see --now", buf_text(&counts),
               moment_show(job->inputs.clock.ms).text);
    buf_release(&counts);
}

/* Function libraries are no keys, but an RDB file takes them along. */
static void report_matching_functions(const struct job *job)
{
    const struct dump_metadata *metadata = &job->inputs.metadata;
    struct regex_matcher *matcher = nullptr;
    struct error unused;

    for (size_t i = 0; job->config->filter.grep && i < metadata->list.count;
         i++) {
        const struct metadata_item *item = &metadata->list.items[i];

        if (item->kind == METADATA_FUNCTION && item->bytes.ptr &&
            regex_find(job->config->filter.grep, &matcher, item->bytes, 0,
                       nullptr, &unused) != 0)
            message_say("--grep: the code of function library %s matches",
                        quote(item->name).text);
    }
    regex_free_matcher(matcher);
}

static void report_success(const struct job *job)
{
    const uint64_t failures = job->dispatcher.failures;

    report_expired(job);
    report_matching_functions(job);
    if (job->has_changed && !outputs_take_records(&job->outputs) &&
        job->inputs.count > 0)
        message_notice("the changes were not saved; use -o FILE, -i or -d");
    /* A mistyped scrub must not pass for a done one, even under -q. */
    if (!job->has_changed && job->config->save_path &&
        job->profile.flags & COMMAND_WRITES && failures == 0)
        message_say("the commands changed no key");
    if (failures > 0)
        message_say("%" PRIu64 " command%s failed", failures, plural(failures));
}

static void report_failure(const struct job *job, const struct error *err)
{
    message_say("%s", err->text);
    if (err->kind == ERROR_COMMAND && job->config->save_path)
        message_say("%s was not saved%s", job->config->save_path,
                    job->dispatcher.has_stopped
                        ? "; -k continues after a failure"
                        : "");
    if (job->inputs.can_salvage)
        message_say("--salvage keeps the undamaged records");
}

static int get_exit_status(const struct job *job)
{
    if (job->inputs.is_damaged)
        return error_status(ERROR_MALFORMED);
    if (job->dispatcher.failures > 0)
        return error_status(ERROR_COMMAND);
    const struct run_config *config = job->config;
    const bool is_false =
        (config->filter.grep && !job->filter_results.has_grep_match) ||
        ((run_config_has_commands(config) || config->history) &&
         job->dispatcher.last_is_false);
    return job->has_differences ||
                   (config->exit_status && !config->diff && is_false)
               ? STATUS_FALSE
               : 0;
}

/* Returns an exit status, or -1 with `err` set. */
static int run_job(struct job *job, struct error *err)
{
    const struct run_config *config = job->config;

    /* A closed pipe ends a filter quietly, but an unsaved file needs a word. */
    signal(SIGPIPE, config->save_path ? SIG_IGN : SIG_DFL);
    message_set_quiet(config->quiet);
    progress_start(config->progress);
    if (engine_run(job, err) < 0)
        return -1;
    progress_stop();
    /* A mistyped name in a filter drops data from a dump, which -q does not
     * hide. */
    filter_results_report(&job->filter_results, run_config_writes_dump(config)
                                                    ? message_say
                                                    : message_notice);
    if (!config->diff)
        report_success(job);
    return get_exit_status(job);
}

int run(struct job *job, int argc, char **argv)
{
    struct run_config config = {.observer = &observer};
    struct error err = {};
    int status = -1;

    job->config = &config;
    if (options_parse(&config, argc, argv, &err) < 0)
        /* What follows a mistyped command has been taken for options. */
        usage_check_dumps(&config, &err);
    else if (config.help || config.version)
        status = print_help(&config, &err);
    else if (usage_resolve(&config, &err) == 0)
        status = run_job(job, &err);
    progress_stop();
    if (status < 0)
        report_failure(job, &err);
    job_release(job);
    options_release(&config);
    return status < 0 ? error_status(err.kind) : status;
}
