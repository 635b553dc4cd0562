#include "config.h"

#include "commands/other_database.h"

#include "base/quote.h"
#include "store/database.h"

#include <inttypes.h>

/* Bounds the cost for each command that misses its key. */
constexpr size_t MAX_SEARCHED_DATABASES = 17;

void other_database_describe(const struct command *command,
                             const struct str *key, uint32_t db,
                             struct buf *notice)
{
    buf_printf(notice, "%s read database 0, but ",
               command_title(command->name).text);
    if (key)
        buf_printf(notice, "database %" PRIu32 " holds %s", db,
                   quote(*key).text);
    else
        buf_put_text(notice, "another database holds keys");
    buf_put_text(notice, "; choose one with --db");
}

bool other_database_find_keys(const struct session *session,
                              const struct command *command,
                              struct command_args args, struct buf *notice)
{
    struct keyspace *keyspace = session->keyspace;

    if (keyspace->databases.count < 2 || session->db_chosen || !command ||
        command_has(command, COMMAND_WRITES))
        return false;

    const struct str *key =
        command->keys.first ? &args.argv[command->keys.first] : nullptr;
    if (key ? database_find(keyspace_database(keyspace, 0), *key) != nullptr
            : !command_has(command, COMMAND_ANY_KEY))
        return false;
    for (size_t i = 0;
         i < keyspace->databases.count && i < MAX_SEARCHED_DATABASES; i++) {
        const struct database *database = keyspace->databases.items[i];

        if (database->number != 0 &&
            (key ? database_find(database, *key) != nullptr
                 : database->key_count > 0)) {
            other_database_describe(command, key, database->number, notice);
            return true;
        }
    }
    return false;
}
