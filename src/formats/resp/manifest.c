#include "config.h"

#include "formats/resp/manifest.h"

#include "base/number.h"
#include "base/quote.h"
#include "formats/rdb/rdb.h"
#include "formats/resp/command_read.h"

#include <dirent.h>
#include <stdlib.h>
#include <unistd.h>

struct listed_file {
    struct str name;
    int64_t sequence;
    struct str type; /* b for the base, i for an increment, h for history */
};

struct manifest {
    struct str base; /* `ptr` is NULL if there is none */
    VECTOR(struct str) increments;
    int64_t last_sequence;
    struct arena names;
};

static int is_manifest(const struct dirent *entry)
{
    const struct str name = str_from(entry->d_name);

    /* A server writes the next manifest as temp-NAME, then renames it. */
    return str_ends_with(name, STR(".manifest")) &&
           !str_starts_with(name, STR("temp-"));
}

int manifest_find(const char *directory, struct buf *path, struct error *err)
{
    struct dirent **entries = NULL;
    const int count = scandir(directory, &entries, is_manifest, NULL);

    if (count < 0)
        return error_system(err, directory, "open");
    if (count == 1)
        buf_printf(path, "%s%s%s", directory,
                   str_ends_with(str_from(directory), STR("/")) ? "" : "/",
                   entries[0]->d_name);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    if (count == 1)
        return 0;
    error_describe(err, ERROR_MALFORMED, "%s",
                   count == 0
                       ? "the directory has no manifest of append-only files; "
                         "name a server's appendonlydir, or a file"
                       : "the directory has several manifests; name one");
    return error_at(err, directory);
}

int manifest_check_not_increment(const char *path, struct error *err)
{
    const struct str suffix = STR(".incr.aof");
    const struct str name = str_from(path);
    const char *sequence = str_ends_with(name, suffix)
                               ? memrchr(path, '.', name.len - suffix.len)
                               : nullptr;
    struct buf manifest = {};
    int rc = 0;

    if (sequence)
        buf_printf(&manifest, "%.*s.manifest", (int)(sequence - path), path);
    if (sequence && access(buf_text(&manifest), F_OK) == 0)
        rc = error_usage(
            err,
            "%s is only a part of an append-only file; name its directory, or "
            "to read this part alone, redirect it with <",
            path);
    buf_release(&manifest);
    return rc;
}

static bool parse_listing(struct command_args words, struct listed_file *file)
{
    bool has_sequence = false;

    *file = (struct listed_file){0};
    for (size_t i = 0; i + 1 < words.argc; i += 2) {
        if (str_is(words.argv[i], "file"))
            file->name = words.argv[i + 1];
        else if (str_is(words.argv[i], "type"))
            file->type = words.argv[i + 1];
        else if (str_is(words.argv[i], "seq"))
            has_sequence = number_parse_int(words.argv[i + 1], &file->sequence);
    }
    return file->name.len > 0 && has_sequence && file->type.len == 1 &&
           byte_in(*file->type.ptr, "bih");
}

bool manifest_recognizes(struct str first_line)
{
    struct word_list words = {0};
    struct arena arena = {0};
    struct listed_file file;
    struct error unused;
    bool commented = false;
    const bool recognized =
        command_parse_line(first_line, 0, &words, &arena, &commented,
                           &unused) == 0 &&
        parse_listing((struct command_args){words.items, words.count}, &file);

    free(words.items);
    arena_release(&arena);
    return recognized;
}

static int add_listing(struct manifest *manifest, struct command_args words,
                       struct error *err)
{
    struct listed_file file;

    if (!parse_listing(words, &file))
        return error_malformed(err,
                               "expected 'file NAME seq NUMBER type b|i|h'");
    if (str_contains(file.name, '/') || str_contains(file.name, '\0'))
        return error_malformed(err, "%s is not a file beside the manifest",
                               quote(file.name).text);
    if (*file.type.ptr == 'b') {
        if (manifest->base.ptr)
            return error_malformed(err,
                                   "the manifest lists a second base file");
        manifest->base = arena_copy(&manifest->names, file.name);
    } else if (*file.type.ptr == 'i') {
        if (manifest->increments.count > 0 &&
            file.sequence <= manifest->last_sequence)
            return error_malformed(err, "the sequence numbers do not ascend");
        manifest->last_sequence = file.sequence;
        *VECTOR_PUSH(manifest->increments) =
            arena_copy(&manifest->names, file.name);
    }
    return 0;
}

static int parse_manifest(struct manifest *manifest, struct source *source,
                          struct error *err)
{
    struct command_reader reader = {.source = source, .syntax = SYNTAX_LINES};
    struct command_batch batch;
    int rc = 1;

    while (rc > 0 && (rc = command_reader_next(&reader, -1, &batch, err)) > 0)
        for (size_t i = 0; rc > 0 && i < batch.count; i++)
            if (add_listing(manifest, batch.commands[i], err) < 0)
                rc = error_at_location(err, batch.locations[i]);
    command_reader_release(&reader);
    return rc;
}

static void put_path(struct buf *paths, const char *manifest_path,
                     struct str name)
{
    const char *slash = strrchr(manifest_path, '/');

    buf_put(paths, slash ? str_between(manifest_path, slash + 1) : STR("./"));
    buf_put(paths, name);
    buf_put_byte(paths, '\0');
}

int manifest_read_paths(struct source *source, struct buf *paths,
                        struct error *err)
{
    struct manifest manifest = {};
    const int rc = parse_manifest(&manifest, source, err);

    if (manifest.base.ptr)
        put_path(paths, source->name, manifest.base);
    for (size_t i = 0; i < manifest.increments.count; i++)
        put_path(paths, source->name, manifest.increments.items[i]);
    free(manifest.increments.items);
    arena_release(&manifest.names);
    return rc;
}
