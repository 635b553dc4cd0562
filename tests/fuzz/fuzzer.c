/*
 * fuzzer.c: a libFuzzer target for each parser; FUZZ_TARGET chooses. Whatever a
 * parser accepts must come back the same from being written and read again.
 */
#include "config.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "../support/in_process.h"
#include "base/moment.h"
#include "codec/payload.h"
#include "codec/version.h"
#include "formats/resp/command_text.h"

#define CLOCK "--now=1000"
#define SAMPLE                                                                 \
    "{\"user:1\":{\"name\":\"x\",\"age\":\"28\",\"_ttl\":60,\"_field_ttl\":"   \
    "{\"age\":5}},\"_db1:user:2\":{\"age\":\"1e3\",\"\":\"\"},\"s\":{\"_"      \
    "string\":\"7\"}}"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static struct memory_file input, sample, first, second, third;

static void require_same(const struct memory_file *a,
                         const struct memory_file *b)
{
    struct buf left = {0};
    struct buf right = {0};

    memory_file_get(a, &left);
    memory_file_get(b, &right);
    require(str_equal(buf_str(&left), buf_str(&right)));
    buf_release(&left);
    buf_release(&right);
}

static bool contains_text(const struct memory_file *file, struct str text)
{
    struct buf content = {};

    memory_file_get(file, &content);

    const bool is_found =
        memmem(buf_str(&content).ptr, content.len, text.ptr, text.len);
    buf_release(&content);
    return is_found;
}

/* Takes the JSONL in `first` through a format that the input's length picks. */
static void check_round_trip(struct str bytes)
{
    static const char *const formats[] = {"json",     "yaml", "rdb", "resp",
                                          "commands", "csv",  "tsv"};
    const size_t choice = bytes.len % COUNT_OF(formats);

    memory_file_capture(&second, STDOUT_FILENO);

    const int status =
        HASHTOOL(CLOCK, "--from=jsonl", first.path, "-t", formats[choice]);

    /* Only JSON and YAML can hold everything. */
    if (status == 4 && choice > 1)
        return;
    require(status == 0);
    memory_file_capture(&third, STDOUT_FILENO);
    require(HASHTOOL(CLOCK, "--from", formats[choice], second.path, "-t",
                     "jsonl") == 0);
    /* Reading sorts the members that a crafted RDB value has out of order. */
    if (choice <= 1 && !contains_text(&first, STR("set\":"))) {
        require_same(&first, &third);
        return;
    }
    /* ZADD turns -0 into 0 while a sorted set is small, as in Redis. */
    if (contains_text(&first, STR("\"-0\"")))
        return;
    /* The others may reorder fields or server data, or encode a value anew. */
    memory_file_capture(&second, STDOUT_FILENO);
    require(HASHTOOL(CLOCK, "--from=jsonl", "--diff", first.path, third.path) ==
            0);
}

static void check_dump(int status, struct str bytes)
{
    require(status != 5);
    if (status == 0)
        check_round_trip(bytes);
}

/* What streams also loads, unless an RDB file's checksum vouches for a
 * duplicate key. */
static void fuzz_format(struct str bytes, const char *format)
{
    memory_file_set(&input, bytes);

    const int status =
        HASHTOOL(CLOCK, "--from", format, input.path, "-t", "jsonl");

    memory_file_capture(&second, STDOUT_FILENO);
    if (status != 0 ||
        HASHTOOL(CLOCK, "--from", format, input.path, "DBSIZE") == 0)
        check_dump(status, bytes);
    else
        require(memmem(bytes.ptr, bytes.len, "-ver", 4) &&
                strcmp(format, "rdb") == 0);
}

/* Formats are told apart by their content here, and rows are read too. */
static void fuzz_rows(struct str bytes, const char *name)
{
    (void)name;
    memory_file_set(&input, bytes);
    check_dump(HASHTOOL(CLOCK, "--key=k:{.id}", input.path, "-t", "jsonl"),
               bytes);
}

/* The format is detected, which reaches the readers of other tools' exports. */
static void fuzz_export(struct str bytes, const char *)
{
    memory_file_set(&input, bytes);
    check_dump(HASHTOOL(CLOCK, input.path, "-t", "jsonl"), bytes);
}

/* Whatever --salvage writes is a valid dump. */
static void fuzz_salvage(struct str bytes, const char *)
{
    memory_file_set(&input, bytes);
    require(HASHTOOL(CLOCK, "--salvage", input.path, "-t", "jsonl") != 5);
    memory_file_capture(&second, STDOUT_FILENO);
    require(HASHTOOL(CLOCK, "--from=jsonl", "--merge=first", first.path,
                     "DBSIZE") == 0);
}

/* The fuzzer could not guess a checksum, so it gives only what precedes one. */
static void fuzz_payload(struct str bytes, const char *name)
{
    struct buf payload = {0};
    struct buf command = {0};

    (void)name;
    buf_put(&payload, bytes);
    payload_seal(&payload, 0, bytes.len % 2 ? RDB_NEWEST : RDB_VALKEY);

    const struct str words[] = {STR("RESTORE"), STR("k"), STR("0"),
                                buf_str(&payload)};

    command_put(&command, SYNTAX_RESP,
                (struct command_args){words, COUNT_OF(words)});
    memory_file_set(&input, buf_str(&command));
    check_dump(HASHTOOL(CLOCK, "-n", "-f", input.path, "-d", "-t", "jsonl"),
               bytes);
    buf_release(&payload);
    buf_release(&command);
}

/* As an offset, a number of 7 to 10 digits would create a value of up to 512
 * MiB. */
static void negate_large_numbers(struct buf *text)
{
    size_t digit_count = 0;

    for (size_t i = 0; i <= text->len; i++) {
        const bool is_digit = i < text->len && byte_is_digit(text->data[i]);

        if (!is_digit && digit_count >= 7 && digit_count <= 10)
            text->data[i - digit_count] = '-';
        digit_count = is_digit ? digit_count + 1 : 0;
    }
}

/* The clock is moved back, since the round trip uses CLOCK. */
static void fuzz_script(struct str bytes, const char *)
{
    struct buf script = {};

    buf_put(&script, bytes);
    negate_large_numbers(&script);
    memory_file_set(&input, buf_str(&script));
    buf_release(&script);

    const int status =
        HASHTOOL(CLOCK, sample.path, "-k", "--ignore-unmatched", "-f",
                 input.path, "-d", "-t", "jsonl", "CLOCK", "SHIFT", "1000");

    check_dump(status == 3 ? 0 : status, bytes);
}

/* A filter and EACH must select the same keys. Only EACH has a {*}. */
static void fuzz_condition(struct str bytes, const char *)
{
    if (memmem(bytes.ptr, bytes.len, "{*", 2))
        return;

    char *text = strndup(bytes.ptr, bytes.len);

    const int status = HASHTOOL(CLOCK, sample.path, "--where", text, "EACH",
                                "*", "TYPE", "{}");

    memory_file_capture(&second, STDOUT_FILENO);
    require(HASHTOOL(CLOCK, sample.path, "--", "EACH", "*", "WHERE", text,
                     "TYPE", "{}") == status);
    require_same(&first, &second);
    free(text);
}

/* A stream and a loaded keyspace must fill in a template alike. */
static void fuzz_template(struct str bytes, const char *name)
{
    char *text = strndup(bytes.ptr, bytes.len);

    (void)name;

    const int status = HASHTOOL(CLOCK, sample.path, "--", "EACH", "*:*",
                                "FIELD", "*", "ECHO", text);

    memory_file_capture(&second, STDOUT_FILENO);
    require(HASHTOOL(CLOCK, sample.path, "--merge=first", "--", "EACH", "*:*",
                     "FIELD", "*", "ECHO", text) == status);
    require_same(&first, &second);
    free(text);
}

/* The lines are the arguments of QUERY, whose rows must not depend on the plan.
 */
static void fuzz_query(struct str bytes, const char *)
{
    struct str arguments[16] = {STR("QUERY"), STR("*")};
    size_t count = 2;
    struct buf command = {};

    while (bytes.len > 0 && count < COUNT_OF(arguments))
        arguments[count++] = str_cut(&bytes, '\n');
    command_put(&command, SYNTAX_RESP, (struct command_args){arguments, count});
    memory_file_set(&input, buf_str(&command));
    buf_release(&command);

    const int status = HASHTOOL(CLOCK, sample.path, "-f", input.path);
    memory_file_capture(&second, STDOUT_FILENO);
    require(HASHTOOL(CLOCK, sample.path, "--plan=load", "-f", input.path) ==
            status);
    require_same(&first, &second);
}

static bool read_time(struct str text, int64_t *time_ms)
{
    struct moment moment;
    struct error err;

    return moment_parse(text, &moment, &err) == 0 &&
           moment_resolve(moment, MOMENT_LATEST_MS / 2, 0, time_ms, &err) == 0;
}

static void fuzz_time(struct str bytes, const char *name)
{
    int64_t time_ms = 0;
    int64_t again_ms = 0;

    (void)name;
    if (read_time(bytes, &time_ms))
        require(read_time(str_from(moment_show(time_ms).text), &again_ms) &&
                again_ms == time_ms);
}

static const struct target {
    const char *name;
    void (*fuzz)(struct str bytes, const char *name);
} targets[] = {
    {"rdb", fuzz_format},          {"resp", fuzz_format},
    {"json", fuzz_format},         {"yaml", fuzz_format},
    {"csv", fuzz_format},          {"rows", fuzz_rows},
    {"payload", fuzz_payload},     {"script", fuzz_script},
    {"condition", fuzz_condition}, {"template", fuzz_template},
    {"query", fuzz_query},         {"time", fuzz_time},
    {"commands", fuzz_script},     {"export", fuzz_export},
    {"salvage", fuzz_salvage},
};

static const struct target *set_up(void)
{
    const char *name = getenv("FUZZ_TARGET");
    struct memory_file *const files[] = {&input, &sample, &first, &second,
                                         &third};

    for (size_t i = 0; i < COUNT_OF(files); i++)
        *files[i] = memory_file_new();
    memory_file_set(&sample, STR(SAMPLE));
    for (size_t i = 0; name && i < COUNT_OF(targets); i++)
        if (strcmp(name, targets[i].name) == 0)
            return &targets[i];
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct target *target;

    if (!target)
        target = set_up();
    memory_file_capture(&first, STDOUT_FILENO);
    target->fuzz((struct str){(const char *)data, size}, target->name);
    return 0;
}
