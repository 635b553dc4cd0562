#include "config.h"

#include "cli/option_table.h"

/* clang-format off */
const struct option_row option_table[] = {
    {'e', "execute", "LINE", "run this command; may be repeated"},
    {'f', "file", "SCRIPT", "run the commands in SCRIPT; - is standard input"},
    {'k', "keep-going", NULL, "continue after a failed command"},
    {OPTION_IGNORE_UNMATCHED, "ignore-unmatched", NULL, "write the dump even if a bulk edit matches nothing"},
    {OPTION_SECRET_FILE, "secret-file", "FILE", "read the key of the function hmac from FILE"},
    {'n', "null-input", NULL, "start from an empty keyspace"},
    {OPTION_NOW, "now", "TIME", "start the logical clock: 2026-05-01, +1h, system"},
    {OPTION_SEED, "seed", "N", "seed random picks and --sample"},
    {OPTION_FROM, "from", "FORMAT", "do not detect the format of the input"},
    {OPTION_KEY, "key", "TEMPLATE", "make a hash of each plain row: 'user:{.id}'"},
    {OPTION_MERGE, "merge", "HOW", "resolve duplicate keys: fields, first, last"},
    {OPTION_SALVAGE, "salvage", NULL, "skip the damaged parts of a dump"},
    {OPTION_STOP_BEFORE, "stop-before", "INDEX", "replay an AOF only up to this command"},
    {'m', "match", "GLOB", "keep only the keys that match"},
    {'x', "exclude", "GLOB", "drop the keys that match"},
    {OPTION_WHERE, "where", "CONDITION", "keep only keys that match: 'age>=18'"},
    {OPTION_GREP, "grep", "REGEX", "keep only keys with a match in any name or value"},
    {OPTION_FIELDS, "fields", "GLOB,...", "keep only these fields of each hash"},
    {OPTION_KEYS_FROM, "keys-from", "FILE", "keep only the keys listed, one per line"},
    {OPTION_SAMPLE, "sample", "PERCENT", "keep a sample of keys, related keys together"},
    {OPTION_DB,  "db", "N", "keep only this database, and select it"},
    {OPTION_SLOTS, "slots", "A-B,...", "keep only keys in these cluster slots"},
    {'H', "only-hashes", NULL, "keep only hashes"},
    {'t', "to", "FORMAT", "format of standard output; json by default"},
    {'r', "raw", NULL, "print replies as bare values, one per line"},
    {'z', "raw0", NULL, "like --raw, each terminated by NUL"},
    {'d', "dump", NULL, "print the resulting dump, not the replies"},
    {'o', "output", "FILE", "save the resulting dump"},
    {'i', "in-place", NULL, "replace the input with the resulting dump"},
    {OPTION_TARGET, "target", "SERVER", "write for this server: redis-7.4, valkey-9.0"},
    {OPTION_EXISTING, "existing", "HOW", "RESP for a key that exists: merge, replace, keep"},
    {OPTION_LOSSY, "lossy", NULL, "drop what the output cannot hold"},
    {OPTION_SORT_KEYS, "sort-keys", NULL, "write keys, fields and set members in byte order"},
    {OPTION_STATS,  "stats", NULL, "describe the resulting dump"},
    {OPTION_DIFF, "diff", NULL, "compare two dumps, OLD and NEW"},
    {OPTION_HISTORY, "history", NULL, "list the commands of an append-only file"},
    {OPTION_EXIT_STATUS, "exit-status", NULL, "exit 1 if the last reply is nil, 0 or empty"},
    {'q', "quiet", NULL, "print no replies or notices"},
    {'v', "verbose", NULL, "print the execution plan and its operators"},
    {OPTION_THREADS, "threads", "N", "use N threads; by default one for each CPU"},
    {OPTION_PLAN, "plan", "PLAN", "auto, or load to hold the whole dump in memory"},
    {OPTION_COLOR, "color", "WHEN", "use color: auto, always, never"},
    {OPTION_PROGRESS, "progress", "WHEN", "show progress: auto, always, never"},
    {'h', "help", NULL, "show this, or help on a command, WHERE or functions"},
    {'V', "version", NULL, "show the version"},
};
/* clang-format on */

const size_t option_count = COUNT_OF(option_table);

const struct option_row *option_with_id(int id)
{
    for (size_t i = 0; i < option_count; i++)
        if (option_table[i].id == id)
            return &option_table[i];
    return NULL;
}

static bool is_long_option(struct str word)
{
    const struct str name = str_cut(&word, '=');

    for (size_t i = 0; i < option_count; i++)
        if (str_equal(name, str_from(option_table[i].name)))
            return true;
    return false;
}

static bool is_cluster(struct str letters)
{
    for (size_t i = 0; i < letters.len; i++) {
        const struct option_row *row =
            option_with_id((unsigned char)letters.ptr[i]);

        if (!row || (row->argument && i + 1 < letters.len))
            return false;
    }
    return letters.len > 0;
}

bool option_is_spelled_by(struct str word)
{
    if (str_starts_with(word, STR("--")))
        return is_long_option(str_after(word, 2));
    return str_starts_with(word, STR("-")) && is_cluster(str_after(word, 1));
}
