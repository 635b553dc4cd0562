/* tables.c: prints the program's tables, for holding the documents to them. */
#include "config.h"

#include <stdio.h>

#include "cli/option_table.h"
#include "codec/version.h"
#include "commands/table.h"
#include "formats/format.h"

int main(void)
{
    for (size_t i = 0; i < option_count; i++) {
        const struct option_row *row = &option_table[i];

        printf("option\t%s\t%c\n", row->name,
               option_has_letter(row) ? row->id : '-');
    }
    for (size_t i = 0; i < command_count; i++) {
        const struct command *row = &command_table[i];

        printf("command\t%s\t%s\t%s\t%s\n", command_title(row->name).text,
               command_title(row->sub ? row->sub : "").text, row->syntax,
               row->summary);
    }
    for (size_t i = 0; i < format_count; i++)
        printf("format\t%s\n", format_table[i].name);
    for (size_t i = 0; rdb_server_name(i); i++)
        printf("target\t%s\n", rdb_server_name(i));
    return 0;
}
