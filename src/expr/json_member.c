#include "config.h"

#include "expr/json_member.h"

#include "base/number.h"
#include "model/json_parse.h"

/* Moves the parser to the value that the start of `*path` names, and cuts that
 * off. */
static bool enter_member(struct json_parser *parser, struct str *path,
                         bool *is_last)
{
    const char opener = json_peek(parser);
    char digits[NUMBER_INT_SIZE];

    for (size_t count = 0;
         byte_in(opener, "[{") && json_next_item(parser, opener, &count) > 0;) {
        struct str name =
            opener == '[' ? number_to_str((int64_t)count - 1, digits) : STR("");
        struct str skipped;

        if (opener == '{' && json_parse_name(parser, &name) < 0)
            break;
        *is_last = path->len == name.len;
        if (str_starts_with(*path, name) &&
            (*is_last || path->ptr[name.len] == '.')) {
            *path = str_after(*path, name.len + !*is_last);
            return true;
        }
        if (json_parse_value(parser, &skipped) < 0)
            break;
    }
    return false;
}

bool json_find_member(struct arena *arena, struct str path, struct str *text)
{
    struct buf scratch = {};
    struct error unused;
    struct json_parser parser =
        json_parser_open_copy(*text, arena, &scratch, &unused);
    bool is_last = false;
    bool is_found = true;

    while (is_found && !is_last)
        is_found = enter_member(&parser, &path, &is_last);
    is_found = is_found && json_parse_value(&parser, text) == 0 && text->ptr;
    buf_release(&scratch);
    return is_found;
}
