#include "config.h"

#include "formats/resp/command_parse.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/number.h"
#include "base/quote.h"

#define LONG_ARGUMENT_REFUSAL "an argument is longer than " STR_LIMIT_TEXT
constexpr int ARGUMENT_TOO_LONG = -2;
#define LONGEST_COUNT 10
#define SHORTEST_ARGUMENT (sizeof "$0\r\n\r\n" - 1)

/* Reads "*3\r\n" or "$5\r\n". Returns like command_parse_resp(). */
static inline int parse_count(const char **pos, const char *end, char mark,
                              size_t *count)
{
    const char *at = *pos;
    size_t value = 0;

    if (*at != mark)
        return at == end ? 0 : -1;

    const char *digits = ++at;

    while (byte_is_digit(*at))
        value = value * 10 + (size_t)(*at++ - '0');
    if (at - digits > LONGEST_COUNT)
        return -1;
    if (at[0] != '\r' || at[1] != '\n' || at == digits)
        return at == end || (at + 1 == end && at[0] == '\r') ? 0 : -1;
    *pos = at + 2;
    *count = value;
    return 1;
}

int command_parse_resp(const char **pos, const char *end,
                       struct word_list *words, size_t *lacking,
                       struct error *err)
{
    const char *at = *pos;
    size_t count = 0;
    size_t len = 0;
    int rc = parse_count(&at, end, '*', &count);

    *lacking = 1;
    if (rc < 0 || (rc > 0 && count == 0))
        return error_malformed(
            err, "expected a command as a RESP array, such as *3");
    for (; rc > 0 && count > 0; count--) {
        *pos = at;
        rc = parse_count(&at, end, '$', &len);
        if (rc < 0)
            return error_malformed(err,
                                   "expected an argument's length, such as $5");
        if (rc > 0 && len > STR_LIMIT)
            return error_malformed(err, LONG_ARGUMENT_REFUSAL);
        if (rc == 0 || len + 2 > (size_t)(end - at)) {
            *lacking = (rc == 0 ? 1 : len + 2 - (size_t)(end - at)) +
                       (count - 1) * SHORTEST_ARGUMENT;
            return 0;
        }
        if (memcmp(at + len, "\r\n", 2) != 0)
            return error_malformed(err,
                                   "an argument does not end after the %zu "
                                   "bytes that it declares",
                                   len);
        *VECTOR_PUSH(*words) = (struct str){at, len};
        at += len + 2;
    }
    *pos = at;
    return rc;
}

static bool is_blank(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

/* `*pos` is after a backslash in double quotes, with at least a byte to go. */
static char unescape(const char **pos, const char *end)
{
    static const char letters[] = "nrtba";
    const char *at = (*pos)++;

    if (*at == 'x' && end - at > 2 && number_hex_digit(at[1]) >= 0 &&
        number_hex_digit(at[2]) >= 0) {
        *pos += 2;
        return (char)(number_hex_digit(at[1]) * 16 + number_hex_digit(at[2]));
    }
    if (byte_in(*at, letters))
        return "\n\r\t\b\a"[strchr(letters, *at) - letters];
    return *at;
}

/* Copies the quoted text at `*pos` to `*out`, and advances both. */
static int unquote(const char **pos, const char *end, char **out,
                   struct error *err)
{
    const char mark = *(*pos)++;

    while (*pos < end && **pos != mark) {
        char byte = *(*pos)++;

        if (byte == '\\' && *pos < end && (mark == '"' || **pos == mark))
            byte = unescape(pos, end);
        *(*out)++ = byte;
    }
    if (*pos == end)
        return error_malformed(err, "a quote (%c) is not closed", mark);
    ++*pos;
    if (*pos < end && !is_blank(**pos))
        return error_malformed(err, "a space must follow a closing quote (%c)",
                               mark);
    return 0;
}

static const char *skip_bare_text(const char *pos, const char *end)
{
    while (pos < end &&
           (*pos > '\'' || (!is_blank(*pos) && !byte_in(*pos, "\"'"))))
        pos++;
    return pos;
}

int command_parse_line(struct str line, size_t literal_hash_count,
                       struct word_list *words, struct arena *arena,
                       bool *has_comment, struct error *err)
{
    const size_t first = words->count;
    const char *end = str_end(line);
    char *room = NULL; /* for all the quoted words of the line */

    for (const char *pos = line.ptr; pos < end; pos += pos < end) {
        struct str word = {pos, 0};
        int rc = 0;

        if (is_blank(*pos))
            continue;
        if (*pos == '#' &&
            (words->count == first || ((pos + 1 == end || is_blank(pos[1])) &&
                                       literal_hash_count-- == 0))) {
            *has_comment = true;
            break;
        }
        pos = skip_bare_text(pos, end);
        word.len = (size_t)(pos - word.ptr);
        if (pos < end && !is_blank(*pos)) {
            room = room ? room : arena_alloc(arena, (size_t)(end - word.ptr));
            word.ptr = memcpy(room, word.ptr, word.len);
            room += word.len;
            rc = unquote(&pos, end, &room, err);
            word = str_between(word.ptr, room);
        }
        if (word.len > STR_LIMIT) {
            error_describe(err, ERROR_MALFORMED, LONG_ARGUMENT_REFUSAL);
            return ARGUMENT_TOO_LONG;
        }
        if (rc < 0)
            return -1;
        *VECTOR_PUSH(*words) = word;
    }
    return 0;
}

int command_check_line_start(struct str start, struct error *err)
{
    struct word_list words = {0};
    struct arena arena = {0};
    bool has_comment = false;
    const int rc =
        command_parse_line(start, 0, &words, &arena, &has_comment, err);

    free(words.items);
    arena_release(&arena);
    return rc == ARGUMENT_TOO_LONG ? -1 : 0;
}
