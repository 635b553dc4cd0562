/* command_text.h: writes commands as RESP or as script lines. */
#ifndef HASHTOOL_FORMATS_RESP_COMMAND_TEXT_H
#define HASHTOOL_FORMATS_RESP_COMMAND_TEXT_H

#include "base/chunk.h"
#include "base/number.h"
#include "formats/resp/command_parse.h"
#include "io/sink.h"
#include "model/command_args.h"

/* Writes "$5\r\n" and the like in at most this many bytes. */
#define RESP_COUNT_ROOM (NUMBER_INT_SIZE + 3)
#define RESP_BULK_ROOM ((size_t)RESP_COUNT_ROOM + 2)

ALWAYS_INLINE char *resp_store_line_end(char *room)
{
    room[0] = '\r';
    room[1] = '\n';
    return room + 2;
}

ALWAYS_INLINE char *resp_store_count(char *room, char mark, int64_t count)
{
    *room++ = mark;
    room += (uint64_t)count < 100 ? number_format_small((size_t)count, room)
                                  : number_format_int(count, room);
    return resp_store_line_end(room);
}

static inline void resp_put_count(struct buf *out, char mark, int64_t count)
{
    buf_commit(
        out, resp_store_count(buf_reserve(out, RESP_COUNT_ROOM), mark, count));
}

/* `bytes` are padded. */
ALWAYS_INLINE char *resp_store_bulk(char *room, struct str bytes)
{
    room = chunk_copy(resp_store_count(room, '$', (int64_t)bytes.len), bytes);
    return resp_store_line_end(room);
}

static inline void resp_put_bulk(struct buf *out, struct str bytes)
{
    buf_commit(out, resp_store_bulk(
                        buf_reserve(out, RESP_BULK_ROOM + bytes.len), bytes));
}

/* Like resp_put_bulk(), for bytes that need not be padded. */
ALWAYS_INLINE void resp_put_unpadded(struct buf *out, struct str bytes)
{
    char *room = resp_store_count(buf_reserve(out, RESP_BULK_ROOM + bytes.len),
                                  '$', (int64_t)bytes.len);

    memcpy(room, bytes.ptr, bytes.len);
    buf_commit(out, resp_store_line_end(room + bytes.len));
}

/* Starts a command that will have `argc` words, with the first of them. */
ALWAYS_INLINE void command_put_start(struct buf *out,
                                     enum command_syntax syntax, size_t argc,
                                     struct str name)
{
    if (syntax == SYNTAX_LINES) {
        buf_put(out, name);
        return;
    }
    resp_put_count(out, '*', (int64_t)argc);
    resp_put_unpadded(out, name);
}

/* Appends a word, with a space before it and in quotes if it needs them. */
void line_put_word(struct buf *out, struct str word);

/* `word` is padded. */
static inline void command_put_word(struct buf *out, enum command_syntax syntax,
                                    struct str word)
{
    if (syntax == SYNTAX_RESP)
        resp_put_bulk(out, word);
    else
        line_put_word(out, word);
}

/* line_put_word(), but quick for the words of plain letters that most are. */
ALWAYS_INLINE void line_put_padded_word(struct buf *out, struct str word)
{
    size_t plain = 0;

    for (size_t run = CHUNK_SIZE; run == CHUNK_SIZE && plain < word.len;
         plain += run) {
        const chunk bytes = chunk_load(word.ptr + plain);

        run = chunk_first(
            chunk_mask((bytes <= '\'') | (bytes == '\\') | (bytes == 0x7F)));
    }
    if (plain < word.len || word.len == 0) {
        line_put_word(out, word);
        return;
    }

    char *room = buf_reserve(out, word.len + 1);

    *room = ' ';
    buf_commit(out, chunk_copy(room + 1, word));
}

/* Two padded words. */
ALWAYS_INLINE void command_put_pair(struct buf *out, enum command_syntax syntax,
                                    struct str first, struct str second)
{
    if (syntax == SYNTAX_LINES) {
        line_put_padded_word(out, first);
        line_put_padded_word(out, second);
        return;
    }

    char *room = buf_reserve(out, 2 * RESP_BULK_ROOM + first.len + second.len);

    buf_commit(out, resp_store_bulk(resp_store_bulk(room, first), second));
}

static inline void command_put_end(struct buf *out, enum command_syntax syntax)
{
    if (syntax == SYNTAX_LINES)
        buf_put_byte(out, '\n');
}

/* Writes a word in pieces, so that its escaped form is never in memory whole.
 */
[[nodiscard]] int command_write_long_word(struct sink *sink,
                                          enum command_syntax syntax,
                                          struct str word, struct error *err);

void command_put(struct buf *out, enum command_syntax syntax,
                 struct command_args words);

#endif
