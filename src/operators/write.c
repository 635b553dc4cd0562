#include "config.h"

#include "operators/write.h"

#include <stdio.h>

struct write_operator {
    struct record_operator base;
    const struct format *format;
    struct dump_writer *writer;
    bool is_schema_pass;
    struct writer_context options; /* a copy that no commit changes */
    char name[32];
};

struct write_state {
    struct operator_state base;
    struct dump_writer *fragment;
    struct writer_context context;
    struct sink buffer;
};

static void begin_batch(struct operator_state *base)
{
    struct write_state *state = (struct write_state *)base;
    const struct write_operator *self = (struct write_operator *)base->owner;

    if (!state->fragment) {
        state->context = self->options;
        state->context.sink = &state->buffer;
        state->context.clock_ms = &base->batch->output_clock_ms;
        state->fragment = self->format->new_dump_writer(&state->context);
    }
    state->buffer.buf.len = 0;
    loss_report_release(&state->context.losses);
    if (state->fragment->begin_fragment)
        state->fragment->begin_fragment(state->fragment);
}

static int push_record(struct record_consumer *input, struct record *record,
                       struct error *err)
{
    const struct write_state *state = (struct write_state *)input;
    const struct write_operator *self =
        (struct write_operator *)state->base.owner;
    struct dump_writer *writer =
        state->base.batch->is_exclusive ? self->writer : state->fragment;
    struct record_consumer *consumer =
        self->is_schema_pass ? &writer->schema_pass : &writer->records;

    writer->context->is_inside_edited_key =
        record->has_more_parts && !record->encoded.bytes.ptr;
    if (!state->base.next)
        return consumer_push(consumer, record, err);

    /* A writer may drop field TTLs, which the next one must still see. */
    struct record copy = *record;
    return consumer_push(consumer, &copy, err) < 0
               ? -1
               : operator_push_next(&state->base, record, err);
}

static void end_batch(struct operator_state *base)
{
    struct dump_writer *fragment = ((struct write_state *)base)->fragment;

    if (fragment->end_fragment)
        fragment->end_fragment(fragment);
}

/* Merging a schema twice, as after an exclusive run, changes nothing. */
static bool validate(struct operator_state *base)
{
    const struct write_operator *self = (struct write_operator *)base->owner;

    /* The main writer needs no buffer for the output of a huge value. */
    if (((struct write_state *)base)->buffer.buf.len > MAX_GATHERED_SIZE) {
        buf_release(&((struct write_state *)base)->buffer.buf);
        return false;
    }
    return !self->is_schema_pass || !self->writer->merge_schema ||
           self->writer->merge_schema(self->writer,
                                      ((struct write_state *)base)->fragment);
}

static int commit(struct operator_state *base, struct error *err)
{
    const struct write_state *state = (struct write_state *)base;
    struct dump_writer *writer = ((struct write_operator *)base->owner)->writer;

    if (state->buffer.buf.len > 0 && !writer->context->losses.is_blocked &&
        writer->append_fragment(writer, state->fragment, err) < 0)
        return -1;
    loss_report_merge(&writer->context->losses, &state->context.losses);
    return 0;
}

static void release_state(struct operator_state *base)
{
    struct write_state *state = (struct write_state *)base;

    if (state->fragment)
        state->fragment->free(state->fragment);
    writer_context_release(&state->context);
    buf_release(&state->buffer.buf);
}

static struct record_operator *create_operator(const struct format *format,
                                               struct dump_writer *writer,
                                               bool is_schema_pass)
{
    static const struct operator_type type = {
        nullptr,     sizeof(struct write_state),
        begin_batch, push_record,
        end_batch,   validate,
        commit,      .release_state = release_state};
    struct write_operator *self = alloc_zeroed(1, sizeof *self);

    *self =
        (struct write_operator){{&type, self->name}, format,           writer,
                                is_schema_pass,      *writer->context, ""};
    self->options.main_writer = writer;
    self->options.losses = (struct loss_report){
        .lists_all_names = writer->context->losses.lists_all_names};
    self->options.fitted = (struct fields){};
    snprintf(self->name, sizeof self->name,
             is_schema_pass ? "%s schema" : "write %s", format->name);
    return &self->base;
}

struct record_operator *write_operator_new(const struct format *format,
                                           struct dump_writer *writer)
{
    return create_operator(format, writer, false);
}

struct record_operator *schema_operator_new(const struct format *format,
                                            struct dump_writer *writer)
{
    return create_operator(format, writer, true);
}
