#include "config.h"

#include "codec/layout.h"

#include <inttypes.h>

/* Scores from this "length" up are NaN or infinite, and have no text. */
#define FIRST_SPECIAL_SCORE 253

/* Reads a tag, and steps over the layout that `items` has for it. */
static int skip_tagged(struct cursor *cursor, const char *const items[],
                       size_t item_count, uint64_t *tag)
{
    if (cursor_length(cursor, tag) < 0)
        return -1;
    if (*tag >= item_count)
        return error_malformed(cursor->err,
                               "unknown tag %" PRIu64 " in a value", *tag);
    return layout_skip(cursor, items[*tag]);
}

static int skip_module_values(struct cursor *cursor)
{
    static const char *const items[] = {"", "L", "L", "4", "8", "S"};
    uint64_t tag = 0;

    do {
        if (skip_tagged(cursor, items, COUNT_OF(items), &tag) < 0)
            return -1;
    } while (tag != 0);
    return 0;
}

static int skip_array(struct cursor *cursor)
{
    static const char *const insert_position[] = {"", "L"};
    static const char *const items[] = {"S", "8", "8", "S"};
    uint64_t count = 0;
    uint64_t tag = 0;

    if (cursor_length(cursor, &count) < 0 ||
        skip_tagged(cursor, insert_position, COUNT_OF(insert_position), &tag) <
            0)
        return -1;
    for (; count > 0; count--)
        if (layout_skip(cursor, "L") < 0 ||
            skip_tagged(cursor, items, COUNT_OF(items), &tag) < 0)
            return -1;
    return 0;
}

static int skip_score(struct cursor *cursor)
{
    unsigned len = 0;

    if (cursor_byte(cursor, &len) < 0)
        return -1;
    return cursor_skip(cursor, len < FIRST_SPECIAL_SCORE ? len : 0);
}

/* `*layout` is at an opening parenthesis, and ends at its partner. */
static int skip_group(struct cursor *cursor, const char **layout)
{
    uint64_t count = 0;

    if (cursor_length(cursor, &count) < 0)
        return -1;
    for (; count > 0; count--)
        if (layout_skip(cursor, *layout + 1) < 0)
            return -1;
    for (int depth = 1; depth > 0;) {
        ++*layout;
        depth += (**layout == '(') - (**layout == ')');
    }
    return 0;
}

static int skip_item(struct cursor *cursor, const char **layout)
{
    uint64_t length = 0;

    switch (**layout) {
    case 'L':
        return cursor_length(cursor, &length);
    case 'D':
        return skip_score(cursor);
    case 'M':
        return skip_module_values(cursor);
    case 'A':
        return skip_array(cursor);
    case '(':
        return skip_group(cursor, layout);
    default:
        return cursor_skip(cursor, (uint64_t)(**layout - '0'));
    }
}

int layout_skip(struct cursor *cursor, const char *layout)
{
    for (; *layout != '\0' && *layout != ')'; layout++)
        if ((*layout == 'S' ? cursor_string(cursor, NULL, NULL)
                            : skip_item(cursor, &layout)) < 0)
            return -1;
    return 0;
}
