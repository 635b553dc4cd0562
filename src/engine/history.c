#include "config.h"

#include "engine/history.h"

#include <ctype.h>

#include "base/number.h"
#include "commands/replay.h"
#include "engine/log_replay.h"
#include "operators/members.h"

struct history {
    struct log_visitor visitor;
    const struct filter *filter;
    struct session session; /* only looks commands up */
    struct regex_matcher *matcher;
    struct buf line; /* the command as --grep sees it */
    struct reply reply;
    struct reply_consumer *out;
};

static bool matches_key_filters(struct history *history,
                                const struct logged_command *logged)
{
    const struct filter *filter = history->filter;
    const struct command *command =
        replay_resolve(&history->session, logged->args);

    if (!filter_tests_names(filter) || !command)
        return !filter_tests_names(filter);

    /* Such a command may write to the chosen database from any other. */
    const bool crosses_databases =
        command_has(command, COMMAND_OTHER_DB) ||
        str_list_has("flushall swapdb", logged->args.argv[0]);
    const uint32_t db = crosses_databases ? filter->db : logged->db;
    if (command->keys.first == 0)
        return command_has(command, COMMAND_ANY_KEY) &&
               (!filter->has_db || db == filter->db);
    FOR_EACH_KEY (index, command, logged->args)
        if (filter_admits(filter, db, TYPE_HASH, logged->args.argv[index]))
            return true;
    return false;
}

static int add_row(struct log_visitor *visitor,
                   const struct logged_command *logged, struct error *err)
{
    struct history *history = (struct history *)visitor;
    struct reply *reply = &history->reply;

    const struct regex *grep = history->filter->grep;
    int rc = !grep;

    /* Servers log a command's name in the case that the client sent. */
    history->line.len = 0;
    for (size_t i = 0; i < logged->args.argv[0].len; i++)
        buf_put_byte(&history->line,
                     toupper((unsigned char)logged->args.argv[0].ptr[i]));

    const size_t name_length = history->line.len;
    for (size_t i = 1; grep && i < logged->args.argc; i++) {
        buf_put_byte(&history->line, ' ');
        buf_put(&history->line, logged->args.argv[i]);
    }
    if (grep)
        rc = regex_find(grep, &history->matcher, buf_str(&history->line), 0,
                        nullptr, err);
    if (rc <= 0 || !matches_key_filters(history, logged))
        return rc < 0 ? -1 : 0;
    reply_open(reply, REPLY_MAP);
    member_count(reply, "index", logged->index);
    member_text(reply, "time",
                logged->time_ms == NO_TIME ? nullptr
                                           : moment_show(logged->time_ms).text);
    member_count(reply, "db", logged->db);
    member_open(reply, "command", REPLY_ARRAY);
    reply_string(reply, str_head(buf_str(&history->line), name_length));
    for (size_t i = 1; i < logged->args.argc; i++)
        reply_string(reply, logged->args.argv[i]);
    reply_close(reply);
    reply_close(reply);
    return reply_send_early(reply, history->out, err);
}

int history_run(struct job *job, struct error *err)
{
    struct history history = {
        {add_row}, &job->config->filter, .out = job_get_reply_consumer(job)};

    session_init(&history.session, nullptr, &(struct session_config){});
    reply_open_table(&history.reply, STR("\5index\4time\2db\7command"));

    int rc = log_visit(&job->inputs, job->inputs.items, &history.visitor, err);
    reply_close(&history.reply);
    job->dispatcher.last_is_false = reply_is_false(&history.reply);
    job->filter_results.has_grep_match = !job->dispatcher.last_is_false;
    regex_free_matcher(history.matcher);
    if (rc == 0)
        rc = history.out->put(history.out, &history.reply, err);
    buf_release(&history.line);
    reply_release(&history.reply);
    session_release(&history.session);
    return rc;
}
