#include "config.h"

#include "formats/resp/command_text.h"

#include "base/quote.h"

static bool stands_bare(struct str word)
{
    for (size_t i = 0; i < word.len; i++) {
        const signed char byte = (signed char)word.ptr[i];

        if (byte <= ' ' || byte == '"' || byte == '\'' || byte == '\\' ||
            byte == 0x7F)
            return false;
    }
    return word.len > 0 && word.ptr[0] != '#';
}

void line_put_word(struct buf *out, struct str word)
{
    buf_put_byte(out, ' ');
    if (stands_bare(word))
        buf_put(out, word);
    else
        quote_put_string(out, word, false);
}

int command_write_long_word(struct sink *sink, enum command_syntax syntax,
                            struct str word, struct error *err)
{
    const bool is_quoted = syntax == SYNTAX_LINES && !stands_bare(word);

    if (syntax == SYNTAX_RESP)
        resp_put_count(&sink->buf, '$', (int64_t)word.len);
    else
        buf_put_text(&sink->buf, is_quoted ? " \"" : " ");
    while (word.len > 0) {
        struct str piece = str_head(word, SINK_BATCH_SIZE);

        /* Keep a UTF-8 sequence in one piece. */
        for (int i = 0; i < 3 && piece.len < word.len &&
                        (word.ptr[piece.len] & 0xC0) == 0x80;
             i++)
            piece.len++;
        if (is_quoted)
            quote_put_escaped(&sink->buf, piece, false);
        else
            buf_put(&sink->buf, piece);
        word = str_after(word, piece.len);
        if (sink_pass(sink, err) < 0)
            return -1;
    }
    if (syntax == SYNTAX_RESP || is_quoted)
        buf_put_text(&sink->buf, is_quoted ? "\"" : "\r\n");
    return 0;
}

void command_put(struct buf *out, enum command_syntax syntax,
                 struct command_args words)
{
    command_put_start(out, syntax, words.argc, words.argv[0]);
    for (size_t i = 1; i < words.argc; i++) {
        if (syntax == SYNTAX_LINES)
            line_put_word(out, words.argv[i]);
        else
            resp_put_unpadded(out, words.argv[i]);
    }
    command_put_end(out, syntax);
}
