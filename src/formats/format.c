#include "config.h"

#include "formats/format.h"

#include "formats/csv/csv.h"
#include "formats/json/json.h"
#include "formats/rdb/rdb.h"
#include "formats/replies.h"
#include "formats/resp/command_write.h"
#include "formats/resp/log.h"
#include "formats/yaml/yaml.h"

#define DOCUMENTS (FORMAT_TEXT | FORMAT_ROWS)

const struct format format_table[] = {
    {
        .name = "rdb",
        .extensions = "rdb",
        .flags = FORMAT_BINARY,
        .recognizes = rdb_recognizes,
        .probe = rdb_probe,
        .new_reader = rdb_reader_new,
        .new_dump_writer = rdb_writer_new,
    },
    {
        .name = "resp",
        .extensions = "resp aof",
        .flags = FORMAT_LINES | FORMAT_COMMANDS,
        .recognizes = resp_recognizes,
        .probe = resp_probe,
        .new_reader = rdb_reader_new,
        .new_dump_writer = resp_writer_new,
        .new_reply_writer = resp_reply_writer_new,
    },
    {
        .name = "jsonl",
        .extensions = "jsonl ndjson",
        .flags = DOCUMENTS | FORMAT_LINES | FORMAT_TREES | FORMAT_JSON,
        .recognizes = jsonl_recognizes,
        .new_reader = json_reader_new,
        .new_dump_writer = jsonl_writer_new,
        .new_reply_writer = jsonl_reply_writer_new,
    },
    {
        .name = "json",
        .extensions = "json",
        .flags = DOCUMENTS | FORMAT_TREES | FORMAT_JSON | FORMAT_INDENTED,
        .recognizes = json_recognizes,
        .new_reader = json_reader_new,
        .new_dump_writer = json_writer_new,
        .new_reply_writer = json_reply_writer_new,
    },
    {
        .name = "yaml",
        .extensions = "yaml yml",
        .flags = DOCUMENTS | FORMAT_TREES,
        .recognizes = yaml_recognizes,
        .new_reader = yaml_reader_new,
        .new_dump_writer = yaml_writer_new,
        .new_reply_writer = yaml_reply_writer_new,
    },
    {
        .name = "csv",
        .extensions = "csv",
        .flags = DOCUMENTS,
        .recognizes = csv_recognizes,
        .new_reader = csv_reader_new,
        .new_dump_writer = csv_writer_new,
        .new_reply_writer = csv_reply_writer_new,
    },
    {
        .name = "tsv",
        .extensions = "tsv",
        .flags = DOCUMENTS,
        .recognizes = tsv_recognizes,
        .new_reader = tsv_reader_new,
        .new_dump_writer = tsv_writer_new,
        .new_reply_writer = tsv_reply_writer_new,
    },
    {
        .name = "commands",
        .extensions = "redis commands",
        .flags = FORMAT_TEXT | FORMAT_LINES | FORMAT_COMMANDS,
        .recognizes = commands_recognize,
        .probe = commands_probe,
        .new_dump_writer = commands_writer_new,
    },
    {.name = "resp3",
     .extensions = "",
     .new_reply_writer = resp3_reply_writer_new},
    {.name = "text",
     .flags = FORMAT_PAGE,
     .extensions = "",
     .new_reply_writer = text_reply_writer_new},
};

const size_t format_count = COUNT_OF(format_table);

const struct format *format_named(struct str name)
{
    for (size_t i = 0; i < format_count; i++)
        if (str_is(name, format_table[i].name))
            return &format_table[i];
    return NULL;
}

const struct format *format_of_extension(struct str extension)
{
    for (size_t i = 0; i < format_count; i++)
        if (str_list_has(format_table[i].extensions, extension))
            return &format_table[i];
    return nullptr;
}

/* The extension before any .gz or .zst; empty if there is none. */
static struct str get_extension(const char *path)
{
    struct str name = str_from(path);

    compression_of_path(&name);
    const char *dot = memrchr(name.ptr, '.', name.len);
    return dot ? str_between(dot + 1, str_end(name)) : STR("");
}

const struct format *format_of_path(const char *path)
{
    return format_of_extension(get_extension(path));
}

int format_check_output_path(const char *path, struct error *err)
{
    static const struct {
        const char *extensions;
        const char *remedy;
    } unsupported[] = {
        {"parquet", "pipe -t csv to: duckdb -c \"COPY (FROM "
                    "read_csv('/dev/stdin')) TO 'FILE.parquet'\""},
        {"xlsx xls ods numbers", "write .csv, which spreadsheets open"},
        {"xz bz2 lz4 lzma br zip 7z rar tar tgz",
         "write .gz or .zst, or pipe the output to that program"},
        {"avro orc arrow feather sqlite sqlite3 duckdb sql xml html toml ini "
         "md pdf bson msgpack pkl",
         "--help lists the formats"},
    };
    const struct str extension = get_extension(path);

    for (size_t i = 0; i < COUNT_OF(unsupported); i++)
        if (str_list_has(unsupported[i].extensions, extension))
            return error_usage(err, "%s: hashtool does not write %.*s; %s",
                               path, (int)extension.len, extension.ptr,
                               unsupported[i].remedy);
    return 0;
}
