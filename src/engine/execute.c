#include "config.h"

#include "engine/execute.h"

#include "commands/other_database.h"
#include "engine/passes.h"

static bool ends_prompt(const struct job *job, struct command_args args)
{
    return job->script.is_prompt && args.argc == 1 &&
           (str_is(args.argv[0], "quit") || str_is(args.argv[0], "exit"));
}

static void report_other_database(struct job *job,
                                  const struct session *session,
                                  const struct command *command,
                                  struct command_args args)
{
    struct buf notice = {};

    if (!job->has_reported_other_database &&
        other_database_find_keys(session, command, args, &notice)) {
        job->has_reported_other_database = true;
        job->config->observer->inform("%s", buf_text(&notice));
        buf_release(&notice);
    }
}

static int report_abort(struct job *job, struct session *session,
                        const struct script_line *line, struct error *err)
{
    *err = session->abort_error;
    session->is_aborted = false;
    error_at_location(err, line->location);
    return err->kind == ERROR_COMMAND && job->script.is_prompt
               ? reply_dispatcher_fail(&job->dispatcher, err)
               : -1;
}

/* Returns 1, 0 if the script ends here, or -1. */
static int run_commands(struct job *job, struct session *session,
                        const struct command_batch *batch, struct reply *reply,
                        struct error *err)
{
    session_expect(session, batch->commands, batch->count);
    for (size_t i = 0; i < batch->count; i++) {
        const struct script_line line = {batch->commands[i],
                                         batch->locations[i]};

        if (ends_prompt(job, line.args))
            return 0;
        reply_clear(reply);
        session->failed_key.text[0] = '\0';

        if (job->outputs.tables &&
            outputs_select_writer(&job->outputs,
                                  command_named(line.args.argv[0]),
                                  &session->early, err) < 0)
            return -1;

        const struct command *command =
            session_execute(session, line.args, reply);
        if (!job->script.is_whole)
            script_profile_add_command(&job->profile, command);
        report_other_database(job, session, command, line.args);
        if (session->is_aborted
                ? report_abort(job, session, &line, err) < 0
                : reply_dispatcher_take(&job->dispatcher, &line, reply,
                                        session->failed_key.text,
                                        session->early, err) < 0)
            return -1;
    }
    return 1;
}

/* Replies are sent before a wait, so that the script can be a conversation. */
static int read_batch(struct job *job, const struct session *session,
                      struct command_batch *batch, struct error *err)
{
    const int rc = script_next(&job->script, batch, err);

    if (rc <= 0 || batch->count > 0)
        return rc;
    if (outputs_flush_replies(&job->outputs, err) < 0)
        return -1;
    if (job->script.is_prompt) {
        job->config->observer->stop_progress();
        job->config->observer->prompt(session->db);
    }
    script_wait(&job->script);
    return 1;
}

static int run_script(struct job *job, struct session *session,
                      struct error *err)
{
    struct command_batch batch;
    struct reply reply = {};
    int rc = 0;

    while ((rc = read_batch(job, session, &batch, err)) != 0) {
        if (rc > 0)
            rc = run_commands(job, session, &batch, &reply, err);
        else if (job->dispatcher.keep_going &&
                 script_has_faulty_line(&job->script))
            rc = reply_dispatcher_fail(&job->dispatcher, err) < 0 ? -1 : 1;
        if (rc <= 0)
            break;
    }
    reply_release(&reply);
    if (job->script.is_prompt)
        job->config->observer->end_prompt();
    if (rc < 0 || !session->in_transaction)
        return rc;
    error_describe(err, ERROR_COMMAND,
                   "the script ends inside MULTI, so the queued commands did "
                   "not run; add EXEC");
    return reply_dispatcher_fail(&job->dispatcher, err);
}

static int run_session(struct job *job, struct error *err)
{
    struct session session;

    session_init(&session, &job->keyspace, &job->session_config);
    session.early = job_get_reply_consumer(job);
    if (job->inputs.highest_db > session.highest_db)
        session.highest_db = job->inputs.highest_db;

    const int rc = run_script(job, &session, err);
    job->has_changed = job->keyspace.change_count > 0;
    stale_ttl_merge(&job->inputs.stale_ttl, &session.stale_ttl);
    session_release(&session);
    return rc < 0 ? -1 : job_check_save_is_intended(job, err);
}

int execute_run(struct job *job, bool skips_unused_keys, struct error *err)
{
    const struct inputs *inputs = &job->inputs;
    struct raw_value_cache raw_values = {};
    struct loader loader = {
        .keyspace = &job->keyspace,
        .merge = job->config->merge,
        .raw_values = outputs_write_rdb(&job->outputs) ? &raw_values : nullptr};

    if (inputs->count == 1 && inputs_are_rdb(inputs) &&
        source_is_plain_file(inputs->items->context.source))
        raw_values.file = inputs->items->context.source;

    int rc = pass_load(job, &loader, nullptr, skips_unused_keys, err) < 0
                 ? -1
                 : run_session(job, err);
    if (job->profile.flags & COMMAND_MOVES_CLOCK)
        outputs_allow_stale(&job->outputs);
    if (rc == 0 && outputs_take_records(&job->outputs))
        rc = pass_write_store(job, loader.raw_values, err);
    raw_value_cache_release(&raw_values);
    return rc;
}
