/* command_batcher.h: gathers the elements of one key into commands of bounded
 * size. */
#ifndef HASHTOOL_FORMATS_RESP_COMMAND_BATCHER_H
#define HASHTOOL_FORMATS_RESP_COMMAND_BATCHER_H

#include "formats/resp/command_text.h"
#include "model/record.h"

/* Set the first two, and zero the rest. */
struct command_batcher {
    struct sink *sink;
    enum command_syntax syntax;
    struct buf arguments;
    size_t argument_count;
    struct buf followers; /* whole commands that must follow this one */
};

#define COMMAND_PUT(out, syntax, ...)                                          \
    command_put(                                                               \
        out, syntax,                                                           \
        (struct command_args){(const struct str[]){__VA_ARGS__},               \
                              COUNT_OF(((const struct str[]){__VA_ARGS__}))})

/* For an argument of COMMAND_PUT. */
#define NUMBER_ARGUMENT(value) number_to_str(value, (char[NUMBER_INT_SIZE]){})

/* A command takes no more once it has this many arguments or bytes. */
constexpr size_t MAX_BATCH_ARGUMENTS = 1024;
constexpr size_t MAX_BATCH_SIZE = 64 << 10;

void command_batcher_release(struct command_batcher *batcher);

/* Writes what has been gathered, if anything, followed by `last`. */
[[nodiscard]] int command_batcher_flush(struct command_batcher *batcher,
                                        struct str name, struct str key,
                                        struct command_args last,
                                        struct error *err);

/* Adds one padded argument, or two if `second.ptr` is set. */
[[nodiscard]] ALWAYS_INLINE int
command_batcher_add(struct command_batcher *batcher, struct str name,
                    struct str key, struct str first, struct str second,
                    struct error *err)
{
    const size_t count = second.ptr ? 2 : 1;

    /* A long element ends its command, and so need not be copied. */
    if (first.len + second.len >= MAX_BATCH_SIZE)
        return command_batcher_flush(
            batcher, name, key,
            (struct command_args){(const struct str[]){first, second}, count},
            err);
    if (second.ptr)
        command_put_pair(&batcher->arguments, batcher->syntax, first, second);
    else
        command_put_word(&batcher->arguments, batcher->syntax, first);
    batcher->argument_count += count;
    return batcher->argument_count >= MAX_BATCH_ARGUMENTS ||
                   batcher->arguments.len >= MAX_BATCH_SIZE
               ? command_batcher_flush(batcher, name, key,
                                       (struct command_args){}, err)
               : 0;
}

#endif
