/*
 * usage: damage refused|survived STEP DUMP
 *
 * Converts every truncation of DUMP, and DUMP with each byte changed to every
 * STEPth other value. Each must be refused with an offset and save nothing or,
 * if it need only be survived, may also be accepted.
 */
#include "config.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "in_process.h"
#include "io/source.h"

#define SAVED "damaged.json"

struct trial {
    struct memory_file input;
    struct memory_file messages;
    struct buf said;
    bool must_refuse;
    unsigned long count;
};

static void try_dump(struct trial *trial, struct str dump, size_t position)
{
    memory_file_set(&trial->input, dump);
    memory_file_capture(&trial->messages, STDERR_FILENO);

    const int status =
        HASHTOOL(trial->input.path, "-o",
                 trial->must_refuse ? SAVED : "/dev/null", "-t", "json");

    memory_file_get(&trial->messages, &trial->said);
    trial->count++;
    if (status == 4 ? strstr(buf_text(&trial->said), "byte offset") &&
                          access(SAVED, F_OK) < 0
                    : status == 0 && !trial->must_refuse)
        return;
    printf("%zu bytes, damaged at %zu: status %d: %s\n", dump.len, position,
           status, buf_text(&trial->said));
    exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    struct trial trial = {.input = memory_file_new(),
                          .messages = memory_file_new()};
    struct buf dump = {0};
    struct error err;
    struct source *source = argc == 4 ? source_open(argv[3], &err) : NULL;

    if (!source || source_need(source, SIZE_MAX, &err) < 0)
        return EXIT_FAILURE;
    buf_put(&dump, source_window(source));
    source_free(source);
    trial.must_refuse = strcmp(argv[1], "refused") == 0;

    const size_t step = strtoul(argv[2], NULL, 10);

    for (size_t at = 0; at < dump.len; at++) {
        const char raw_value = dump.data[at];

        try_dump(&trial, str_head(buf_str(&dump), at), at);
        for (size_t flip = 1 + at % step; flip <= UINT8_MAX; flip += step) {
            dump.data[at] = (char)(raw_value ^ (char)flip);
            try_dump(&trial, buf_str(&dump), at);
        }
        dump.data[at] = raw_value;
    }
    printf("%lu damaged inputs\n", trial.count);
    buf_release(&dump);
    buf_release(&trial.said);
    return EXIT_SUCCESS;
}
