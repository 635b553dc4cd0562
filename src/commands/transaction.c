/* transaction.c: MULTI, EXEC and DISCARD. */
#include "config.h"

#include "commands/handlers.h"

void cmd_multi(struct call *call)
{
    struct session *session = call->session;

    if (session->in_transaction) {
        call_fail(call, "ERR MULTI calls can not be nested");
        return;
    }
    session_begin_transaction(session);
    call_ok(call);
}

void cmd_exec(struct call *call)
{
    struct session *session = call->session;

    if (!session->in_transaction) {
        call_fail(call, "ERR EXEC without MULTI");
        return;
    }
    session->in_transaction = false;
    if (session->transaction_spoiled) {
        call_fail(
            call,
            "EXECABORT Transaction discarded because of previous errors.");
        return;
    }
    reply_open(call->reply, REPLY_ARRAY);
    for (size_t i = 0; i < session->queue.count; i++)
        session_execute(session, session->queue.items[i], call->reply);
    reply_close(call->reply);
}

void cmd_discard(struct call *call)
{
    if (!call->session->in_transaction) {
        call_fail(call, "ERR DISCARD without MULTI");
        return;
    }
    call->session->in_transaction = false;
    call_ok(call);
}
