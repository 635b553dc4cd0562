#include "config.h"

#include "io/gate.h"

#include "base/alloc.h"
#include "io/spool.h"

struct gate {
    struct sink sink;
    bool (*is_open)(const void *context);
    const void *context;
    struct sink *spool; /* null while nothing is withheld */
};

static int write_gate(struct sink *sink, bool last, struct error *err)
{
    struct gate *gate = CONTAINER_OF(sink, struct gate, sink);

    if (!last && !gate->is_open(gate->context)) {
        if (!gate->spool)
            gate->spool = spool_new();
        buf_move(&gate->spool->buf, &sink->buf);
        return sink_pass(gate->spool, err);
    }
    if (gate->spool && spool_replay(gate->spool, sink->next, err) < 0)
        return -1;
    sink_free(gate->spool);
    gate->spool = nullptr;
    sink->next->has_flushed = true;
    return sink_take_buffer(sink->next, &sink->buf, err);
}

static void release_gate(struct sink *sink)
{
    sink_free(CONTAINER_OF(sink, struct gate, sink)->spool);
}

struct sink *gate_sink_new(bool (*is_open)(const void *context),
                           const void *context, struct sink *next)
{
    struct gate *gate = alloc_zeroed(1, sizeof *gate);

    *gate = (struct gate){
        .sink = {.write = write_gate, .release = release_gate, .next = next},
        .is_open = is_open,
        .context = context};
    return &gate->sink;
}
