/* json_parse.h: JSON text into names and values. */
#ifndef HASHTOOL_MODEL_JSON_PARSE_H
#define HASHTOOL_MODEL_JSON_PARSE_H

#include "base/arena.h"
#include "base/buf.h"
#include "base/chunk.h"
#include "base/error.h"
#include "model/escape.h"

/*
 * The text is padded, and has a NUL at or after `end`. Results borrow it or
 * lie in `arena`. After a failure `pos` is at the fault.
 */
struct json_parser {
    const char *pos;
    const char *end;
    uint64_t line;
    struct arena *arena;
    struct buf *scratch;
    struct error *err;
};

/* Parses a copy of `text`, since the parser needs a NUL at the end. */
static inline struct json_parser json_parser_open_copy(struct str text,
                                                       struct arena *arena,
                                                       struct buf *scratch,
                                                       struct error *err)
{
    text = arena_copy(arena, text);
    return (struct json_parser){text.ptr, str_end(text), 0,
                                arena,    scratch,       err};
}

/* Steps over white space, and returns the byte that follows. */
static inline char json_peek(struct json_parser *parser)
{
    for (;; parser->pos++) {
        const char byte = *parser->pos;

        if ((unsigned char)byte > ' ' || !byte_in(byte, " \n\r\t"))
            return byte;
        parser->line += byte == '\n';
    }
}

/* Fails, saying what was expected and what is there. */
int json_unexpected(const struct json_parser *parser, const char *expected)
    __attribute__((cold));

/* Appends the character for the escape at `pos`. */
int json_read_escape(struct json_parser *parser, struct buf *out);

/* Reads a string and the colon after it. */
int json_parse_name(struct json_parser *parser, struct str *name);

/*
 * A number or boolean keeps its text, and an object or array becomes compact
 * JSON. For null, `ptr` is NULL.
 */
int json_parse_value(struct json_parser *parser, struct str *value);

/* In `expire_at_ms` of a member such as _list, if its value is an array or
 * object. */
constexpr int64_t MEMBER_IS_COLLECTION = -2;

/*
 * For a loop over an array or object, which `opener` starts. `*count` starts at
 * 0. Returns 1 before each item, 0 after the end, or -1.
 */
[[nodiscard]] int json_next_item(struct json_parser *parser, char opener,
                                 size_t *count);

/* Appends the members of an object that are not null. */
int json_parse_object(struct json_parser *parser, struct fields *members);

/* Whether `text` is a JSON number; with `loosely`, one like 007 is too. */
bool json_is_number(struct str text, bool loosely);

#endif
