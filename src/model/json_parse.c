#include "config.h"

#include "model/json_parse.h"

#include "base/number.h"
#include "base/quote.h"
#include "base/utf8.h"
#include "model/escape.h"

#include <ctype.h>

#define HIGH_SURROGATES 0xD800
#define LOW_SURROGATES 0xDC00
#define SURROGATE_COUNT 0x400

int json_unexpected(const struct json_parser *parser, const char *expected)
{
    struct str rest = str_between(parser->pos, parser->end);

    if (parser->pos >= parser->end)
        return error_malformed(
            parser->err, "unexpected end of input: expected %s in the JSON",
            expected);
    if (utf8_char_len(rest) == 0)
        return error_malformed(parser->err, UTF8_REFUSAL);
    return error_malformed(parser->err, "expected %s in the JSON", expected);
}

/* Marks quotes, backslashes, controls and bytes beyond ASCII. */
static inline unsigned special_mask(chunk bytes)
{
    return chunk_mask((bytes < ' ') | (bytes == '"') | (bytes == '\\'));
}

static inline const char *find_special(const char *pos)
{
    for (;; pos += CHUNK_SIZE) {
        const unsigned mask = special_mask(chunk_load(pos));

        if (mask != 0)
            return pos + chunk_first(mask);
    }
}

/* The same, but it passes over the characters that are plainly valid. */
static const char *find_doubtful(const char *pos)
{
    for (size_t plain = CHUNK_SIZE; plain == CHUNK_SIZE; pos += plain) {
        const chunk bytes = chunk_load(pos);

        plain = utf8_first_doubtful(bytes, CHUNK_SIZE, special_mask(bytes));
    }
    return pos;
}

/* The value of \uXXXX at `pos`, or -1. */
static int32_t code_unit_at(const char *pos)
{
    int32_t unit = 0;

    if (pos[0] != '\\' || pos[1] != 'u')
        return -1;
    for (size_t i = 2; i < 6; i++) {
        const int digit = number_hex_digit(pos[i]);

        if (digit < 0)
            return -1;
        unit = unit << 4 | digit;
    }
    return unit;
}

int json_read_escape(struct json_parser *parser, struct buf *out)
{
    static const char letters[] = "\"\\/bfnrt";

    if (byte_in(parser->pos[1], letters)) {
        buf_put_byte(
            out, "\"\\/\b\f\n\r\t"[strchr(letters, parser->pos[1]) - letters]);
        parser->pos += 2;
        return 0;
    }

    int32_t code = code_unit_at(parser->pos);

    if (code < 0)
        return json_unexpected(parser, "a valid escape");
    if (code >= HIGH_SURROGATES && code < LOW_SURROGATES + SURROGATE_COUNT) {
        const int32_t low = code_unit_at(parser->pos + 6) - LOW_SURROGATES;

        if (code >= LOW_SURROGATES || low < 0 || low >= SURROGATE_COUNT)
            return error_malformed(
                parser->err, "a \\u escape is half of a surrogate pair; write "
                             "bytes that are not text as " ESCAPE_PREFIX);
        code = 0x10000 + (code - HIGH_SURROGATES) * SURROGATE_COUNT + low;
        parser->pos += 6;
    }
    parser->pos += 6;
    utf8_put(out, (uint32_t)code);
    return 0;
}

/* A fault at the end of the window would make the reader fetch yet more. */
static int refuse_unclosed(struct json_parser *parser, const char *start)
{
    if (escape_check_length(str_between(start, parser->pos), parser->err) == 0)
        return json_unexpected(parser, "a closing quote");
    parser->pos = start;
    return -1;
}

/* Goes on from `pos`, with a string that began at `start`. */
static int read_any_string(struct json_parser *parser, const char *start,
                           struct str *text)
{
    struct buf *unescaped = parser->scratch;
    const size_t base = unescaped->len;

    while (*(parser->pos = find_doubtful(parser->pos)) != '"') {
        if (*parser->pos == '\\') {
            buf_put(unescaped, str_between(start, parser->pos));
            if (json_read_escape(parser, unescaped) < 0)
                return -1;
            start = parser->pos;
            continue;
        }
        if ((signed char)*parser->pos >= 0)
            return refuse_unclosed(parser, start);

        const size_t len = utf8_char_len((struct str){parser->pos, 4});

        if (len == 0)
            return json_unexpected(parser, "a character");
        parser->pos += len;
    }
    *text = str_between(start, parser->pos++);
    if (unescaped->len > base) {
        buf_put(unescaped, *text);
        *text = arena_copy(parser->arena, str_after(buf_str(unescaped), base));
        unescaped->len = base;
    }
    return escape_check_length(*text, parser->err);
}

/* Reads a string that began at `start`, and is plain as far as `special`. */
ALWAYS_INLINE int finish_string(struct json_parser *parser, const char *start,
                                const char *special, struct str *text)
{
    if (*special != '"' || (size_t)(special - start) > STR_LIMIT) {
        parser->pos = special;
        return read_any_string(parser, start, text);
    }
    *text = str_between(start, special);
    parser->pos = special + 1;
    return 0;
}

/* `pos` is at the opening quote. */
ALWAYS_INLINE int read_string(struct json_parser *parser, struct str *text)
{
    return finish_string(parser, parser->pos + 1, find_special(parser->pos + 1),
                         text);
}

static bool skip_digits(struct str *text)
{
    const size_t len = text->len;

    while (text->len > 0 && byte_is_digit(*text->ptr))
        *text = str_after(*text, 1);
    return text->len < len;
}

static bool skip_one_of(struct str *text, const char *set)
{
    const bool found = text->len > 0 && byte_in(*text->ptr, set);

    *text = str_after(*text, found);
    return found;
}

bool json_is_number(struct str text, bool loosely)
{
    skip_one_of(&text, "-");
    if (!((!loosely && skip_one_of(&text, "0")) || skip_digits(&text)) ||
        (skip_one_of(&text, ".") && !skip_digits(&text)))
        return false;
    if (!skip_one_of(&text, "eE"))
        return text.len == 0;
    skip_one_of(&text, "+-");
    return skip_digits(&text) && text.len == 0;
}

static int read_literal(struct json_parser *parser, struct str *text)
{
    const char *end = parser->pos;

    while (byte_is_digit(*end))
        end++;

    const char *digits_end = end;

    while (isalnum((unsigned char)*end) || *end == '.' || *end == '-' ||
           *end == '+')
        end++;
    *text = str_between(parser->pos, end);
    if (text->len == 0 ||
        (end != digits_end && !json_is_number(*text, true) &&
         !str_equal(*text, STR("true")) && !str_equal(*text, STR("false")) &&
         !str_equal(*text, STR("null")))) {
        /* More of it may be yet to come. */
        if (end == parser->end)
            parser->pos = end;
        return json_unexpected(parser, "a value");
    }
    parser->pos = end;
    return 0;
}

ALWAYS_INLINE int read_name(struct json_parser *parser, struct str *name)
{
    if (json_peek(parser) != '"')
        return json_unexpected(parser, "a name in double quotes");
    if (read_string(parser, name) < 0)
        return -1;
    if (json_peek(parser) != ':')
        return json_unexpected(parser, "':'");
    parser->pos++;
    return 0;
}

/* Checks a string or literal, and copies it to the scratch buffer. */
static int copy_scalar(struct json_parser *parser)
{
    const bool quoted = json_peek(parser) == '"';
    const char *start = parser->pos;
    struct str text;

    if ((quoted ? read_string(parser, &text) : read_literal(parser, &text)) < 0)
        return -1;
    buf_put(parser->scratch, str_between(start, parser->pos));
    return 0;
}

/* Copies the next byte if it is `wanted`. */
static bool copy_byte(struct json_parser *parser, char wanted)
{
    if (json_peek(parser) != wanted)
        return false;
    buf_put_byte(parser->scratch, *parser->pos++);
    return true;
}

static int copy_name(struct json_parser *parser)
{
    if (json_peek(parser) != '"')
        return json_unexpected(parser, "a name in double quotes");
    if (copy_scalar(parser) < 0)
        return -1;
    return copy_byte(parser, ':') ? 0 : json_unexpected(parser, "':'");
}

static int copy_value(struct json_parser *parser, unsigned depth)
{
    const bool is_object = copy_byte(parser, '{');
    const char closer = is_object ? '}' : ']';

    if (!is_object && !copy_byte(parser, '['))
        return copy_scalar(parser);
    if (depth == NESTING_LIMIT)
        return error_malformed(parser->err, NESTING_REFUSAL);
    if (copy_byte(parser, closer))
        return 0;
    do {
        if ((is_object && copy_name(parser) < 0) ||
            copy_value(parser, depth + 1) < 0)
            return -1;
    } while (copy_byte(parser, ','));
    if (copy_byte(parser, closer))
        return 0;
    return json_unexpected(parser, is_object ? "',' or '}'" : "',' or ']'");
}

static int read_unquoted(struct json_parser *parser, struct str *value,
                         bool is_limited)
{
    if (*parser->pos != '{' && *parser->pos != '[') {
        if (read_literal(parser, value) < 0)
            return -1;
        if (*value->ptr == 'n')
            *value = (struct str){0};
        return 0;
    }
    parser->scratch->len = 0;
    if (copy_value(parser, 0) < 0)
        return -1;
    *value = arena_copy(parser->arena, buf_str(parser->scratch));
    return is_limited ? escape_check_length(*value, parser->err) : 0;
}

ALWAYS_INLINE int read_value(struct json_parser *parser, struct str *value)
{
    return json_peek(parser) == '"' ? read_string(parser, value)
                                    : read_unquoted(parser, value, true);
}

int json_parse_name(struct json_parser *parser, struct str *name)
{
    return read_name(parser, name);
}

int json_parse_value(struct json_parser *parser, struct str *value)
{
    return read_value(parser, value);
}

int json_next_item(struct json_parser *parser, char opener, size_t *count)
{
    const bool is_object = opener == '{';

    if (*count == 0 && json_peek(parser) != opener)
        return json_unexpected(parser, is_object ? "an object" : "an array");
    parser->pos += *count == 0;
    if (json_peek(parser) == (is_object ? '}' : ']')) {
        parser->pos++;
        return 0;
    }
    if (*count > 0 && *parser->pos != ',')
        return json_unexpected(parser, is_object ? "',' or '}'" : "',' or ']'");
    parser->pos += *count > 0;
    ++*count;
    return 1;
}

static int read_any_member(struct json_parser *parser, struct field *member)
{
    if (read_name(parser, &member->name) < 0)
        return -1;
    if (!byte_in(json_peek(parser), "[{") ||
        collection_find_type(member->name) == TYPE_COUNT)
        return read_value(parser, &member->value);
    member->expire_at_ms = MEMBER_IS_COLLECTION;
    return read_unquoted(parser, &member->value, false);
}

/* In "name":"value" with no spaces, one look mostly finds the ends of both. */
ALWAYS_INLINE int read_member(struct json_parser *parser, struct field *member)
{
    const char *start = parser->pos;
    const uint32_t specials = special_mask(chunk_load(start)) |
                              special_mask(chunk_load(start + CHUNK_SIZE))
                                  << CHUNK_SIZE;
    const uint32_t from_second = specials & (specials - 1);
    const uint32_t from_third = from_second & (from_second - 1);
    const uint32_t from_fourth = from_third & (from_third - 1);
    const char *name_end =
        from_third ? start + __builtin_ctz(from_second) : start;

    if (*start != '"' || !from_third || memcmp(name_end, "\":\"", 3) != 0)
        return read_any_member(parser, member);
    member->name = str_between(start + 1, name_end);
    return finish_string(parser, name_end + 3,
                         from_fourth
                             ? start + __builtin_ctz(from_fourth)
                             : find_special(start + (size_t)2 * CHUNK_SIZE),
                         &member->value);
}

int json_parse_object(struct json_parser *parser, struct fields *members)
{
    if (json_peek(parser) != '{')
        return json_unexpected(parser, "an object");
    parser->pos++;
    if (json_peek(parser) == '}') {
        parser->pos++;
        return 0;
    }
    for (;; parser->pos++) {
        struct field *member = VECTOR_PUSH(*members);

        member->expire_at_ms = NO_EXPIRY;
        if (read_member(parser, member) < 0)
            return -1;
        members->count -= !member->value.ptr;
        if (json_peek(parser) != ',')
            break;
    }
    if (*parser->pos != '}')
        return json_unexpected(parser, "',' or '}'");
    parser->pos++;
    return 0;
}
