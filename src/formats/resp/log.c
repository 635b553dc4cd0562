#include "config.h"

#include "formats/resp/log.h"

#include "formats/rdb/rdb.h"
#include "formats/resp/command_read.h"
#include "formats/resp/manifest.h"

/* How a server starts the commands of each file. */
#define SELECT_PREFIX "*2\r\n$6\r\nSELECT\r\n"
#define AOF_OPENING SELECT_PREFIX "$1\r\n0\r\n"

static struct str first_statement(struct str head)
{
    return text_cut_statement(&head);
}

bool resp_recognizes(struct str head, const struct reader_context *context)
{
    const struct str line = first_statement(head);

    if (line.len == 0)
        return str_starts_with(head, STR("#TS:"));
    return (line.ptr[0] == '*' &&
            (line.len == 1 || byte_is_digit(line.ptr[1]))) ||
           (manifest_recognizes(line) && !commands_recognize(head, context));
}

bool commands_recognize(struct str head, const struct reader_context *context)
{
    struct str line = first_statement(head);
    struct str word = str_cut(&line, ' ');

    return !context->row_key && context->is_command(str_cut(&word, '\t'));
}

int commands_probe(struct reader_context *context, struct error *)
{
    context->info.is_log = true;
    return 0;
}

int resp_probe(struct reader_context *context, struct error *err)
{
    struct input_info *info = &context->info;
    const struct str head = source_window(context->source);
    const bool has_snapshot = rdb_recognizes(head, context);

    info->is_manifest =
        !has_snapshot && manifest_recognizes(first_statement(head));
    info->is_aof = has_snapshot || info->is_manifest ||
                   str_starts_with(head, STR(AOF_OPENING));
    info->starts_with_select = str_starts_with(head, STR(SELECT_PREFIX));
    if (has_snapshot && rdb_probe(context, err) < 0)
        return -1;
    info->is_log = true;
    return 0;
}
