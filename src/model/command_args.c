#include "config.h"

#include "model/command_args.h"

struct command_args command_args_copy(struct command_args args,
                                      struct arena *arena)
{
    struct str *argv = arena_alloc(arena, args.argc * sizeof *argv);

    for (size_t i = 0; i < args.argc; i++)
        argv[i] = arena_copy(arena, args.argv[i]);
    return (struct command_args){argv, args.argc};
}
