#include "config.h"

#include "formats/yaml/yaml_check.h"

#include <ctype.h>
#include <stdlib.h>

#define STANDARD_TAG_PREFIX "tag:yaml.org,2002:"

void yaml_check_release(struct yaml_check *check)
{
    free(check->question_marks.indexes.items);
    free(check->hash_marks.indexes.items);
}

static size_t count_characters(struct str text)
{
    size_t count = 0;

    for (size_t i = 0; i < text.len; i++)
        count += (text.ptr[i] & 0xC0) != 0x80;
    return count;
}

/* Lists where a scalar would start that follows a ?, or that a # has turned
 * into a comment. */
static void add_marks(struct mark_list *marks, size_t index, struct str text,
                      char byte)
{
    const char *counted = text.ptr;

    if (marks->next == marks->indexes.count)
        marks->next = marks->indexes.count = 0;
    for (const char *pos = text.ptr;
         (pos = memchr(pos, byte, (size_t)(str_end(text) - pos))); pos++) {
        index += count_characters(str_between(counted, pos));
        counted = pos;
        if (byte == '?')
            *VECTOR_PUSH(marks->indexes) = index + 1;
        else if (pos - text.ptr >= 2 && pos[-2] == ':' && pos[-1] == ' ' &&
                 pos + 1 < str_end(text) && isalnum((unsigned char)pos[1]))
            *VECTOR_PUSH(marks->indexes) = index - 1;
    }
}

void yaml_check_add_text(struct yaml_check *check, struct str text)
{
    add_marks(&check->question_marks, check->character_count, text, '?');
    add_marks(&check->hash_marks, check->character_count, text, '#');
    check->character_count += count_characters(text);
}

/* `index` never decreases. */
static bool is_marked(struct mark_list *marks, size_t index)
{
    while (marks->next < marks->indexes.count &&
           marks->indexes.items[marks->next] < index)
        marks->next++;
    return marks->next < marks->indexes.count &&
           marks->indexes.items[marks->next] == index;
}

static const char *check_tag(const yaml_char_t *tag)
{
    static const char *const supported[] = {"str",       "int",  "float",
                                            "bool",      "null", "binary",
                                            "timestamp", "map",  "seq"};
    const struct str name = tag ? str_from((const char *)tag) : STR("!");

    if (str_equal(name, STR("!")))
        return nullptr;
    if (!str_starts_with(name, STR(STANDARD_TAG_PREFIX)))
        return "a custom tag is not supported; quote text that starts with !";

    const struct str suffix = str_after(name, STR(STANDARD_TAG_PREFIX).len);
    for (size_t i = 0; i < COUNT_OF(supported); i++)
        if (str_is(suffix, supported[i]))
            return nullptr;
    return "only the !! tags of scalars, maps, lists and sets are supported";
}

bool yaml_event_opens_set(const yaml_event_t *event)
{
    return event->type == YAML_MAPPING_START_EVENT &&
           event->data.mapping_start.tag &&
           strcmp((const char *)event->data.mapping_start.tag,
                  STANDARD_TAG_PREFIX "set") == 0;
}

const char *yaml_check_event(struct yaml_check *check,
                             const yaml_parser_t *parser,
                             const yaml_event_t *event)
{
    if (event->type == YAML_MAPPING_START_EVENT ||
        event->type == YAML_MAPPING_END_EVENT)
        check->is_in_set = yaml_event_opens_set(event);
    if (event->type == YAML_MAPPING_START_EVENT)
        return check->is_in_set ? nullptr
                                : check_tag(event->data.mapping_start.tag);
    if (event->type == YAML_SEQUENCE_START_EVENT)
        return check_tag(event->data.sequence_start.tag);
    if (event->type != YAML_SCALAR_EVENT)
        return nullptr;

    const size_t length = event->data.scalar.length;
    if (is_marked(&check->hash_marks, event->start_mark.index) && length == 0)
        return "the value is empty, because # starts a comment; quote text "
               "that starts with #, or put a space after it";
    if (is_marked(&check->question_marks, event->start_mark.index) &&
        length > 0)
        return "inside { } or [ ], text that starts with ? must be quoted";
    if (parser->state == YAML_PARSE_FLOW_MAPPING_EMPTY_VALUE_STATE &&
        !check->is_in_set)
        return "an entry inside { } has no value; write a colon and a space "
               "after its name";
    /* libyaml ends an anchor's name at such a character, but YAML 1.2 does not.
     */
    if (event->data.scalar.anchor &&
        event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE && length > 0 &&
        byte_in((char)*event->data.scalar.value, ":?"))
        return "an anchor's name may have only letters, digits, - and _";
    return check_tag(event->data.scalar.tag);
}
