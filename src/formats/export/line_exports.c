#include "config.h"

#include "formats/export/line_exports.h"

#include <inttypes.h>
#include <nettle/base16.h>
#include <stdlib.h>

#include "base/number.h"
#include "codec/payload.h"
#include "formats/document/document_expiry.h"
#include "formats/resp/command_parse.h"

struct line_reader {
    struct reader base;
    struct document_reader document;
    struct word_list words;
};

/* Returns 1 with a trimmed line that is not empty, 0 at the end of the input,
 * or -1. */
static int read_line(struct reader *reader, struct str *line, struct error *err)
{
    struct source *source = reader->context->source;

    for (;;) {
        struct str rest = source_window(source);

        if (!str_contains(rest, '\n') && !source_exhausted(source)) {
            if (source_extend(source, err) < 0)
                return -1;
            continue;
        }
        if (rest.len == 0)
            return 0;
        reader->item_offset = source_offset(source);
        *line = str_trim(str_cut_line(&rest));
        source->pos = rest.ptr;
        reader->line++;
        if (line->len > 0)
            return 1;
    }
}

static bool decode_hex(struct str *text, struct arena *arena)
{
    const struct str digits = *text;
    char *bytes = arena_alloc(arena, BASE16_DECODE_LENGTH(digits.len));
    struct base16_decode_ctx decoder;

    base16_decode_init(&decoder);
    text->ptr = bytes;
    return base16_decode_update(&decoder, &text->len, (uint8_t *)bytes,
                                digits.len, digits.ptr) &&
           text->len * 2 == digits.len;
}

static int read_payload_line(struct document_reader *document, struct str line,
                             uint64_t position, struct error *err)
{
    struct record record = {.key = str_cut(&line, ','),
                            .expire_at_ms = NO_EXPIRY,
                            .position = position};
    struct str payload = str_cut(&line, ',');
    struct str reserved[RESERVED_COUNT] = {};
    unsigned version = 0;
    int64_t ttl_ms = 0;

    document_reader_clear(document);
    decoder_reset(&document->decoder);
    if (!decode_hex(&record.key, &document->arena) ||
        !decode_hex(&payload, &document->arena) ||
        !number_parse_int(line, &ttl_ms))
        return error_malformed(
            err, "expected a key in hex, a payload in hex and a TTL");
    /* PTTL gives -2 for a key that has expired, and 0 just before that. */
    if (ttl_ms == -2)
        return 0;
    document->key.len = 0;
    buf_printf(&document->key, "%" PRId64 "ms", ttl_ms + (ttl_ms == 0));
    reserved[RESERVED_TTL] =
        ttl_ms >= 0 ? buf_str(&document->key) : (struct str){};
    if (payload_unseal(payload, &payload, &version, err) < 0 ||
        payload_read(&document->decoder, payload, version, &record,
                     &record.metadata, err) < 0 ||
        document_read_expiries(document, reserved, &record, err) < 0)
        return error_context(err, "%s",
                             key_describe(record.db, record.key).text);
    return document_emit_record(document, &record, err);
}

static int read_payload_batch(struct reader *base, struct input_batch *batch,
                              struct error *err)
{
    struct line_reader *reader = (struct line_reader *)base;
    struct str line;
    int rc = 1;

    reader->document.batch = batch;
    while (!input_batch_is_full(batch, base->context->batch_size) &&
           (rc = read_line(base, &line, err)) > 0)
        if (read_payload_line(&reader->document, line, base->line, err) < 0)
            return error_at_line(err, base->context->source->name, base->line);
    return rc;
}

/* The damaged line has been consumed. */
static bool skip_damage(struct reader *reader, bool *)
{
    return !reader->context->source->failed;
}

bool payload_lines_recognize(struct str head,
                             const struct reader_context *context)
{
    constexpr size_t min_payload_digits = 24;
    const size_t key_digits = strspn(head.ptr, "0123456789abcdef");

    if (context->row_key || key_digits % 2 != 0 || head.ptr[key_digits] != ',')
        return false;

    const struct str rest = str_after(head, key_digits + 1);
    const size_t payload_digits = strspn(rest.ptr, "0123456789abcdef");
    return payload_digits >= min_payload_digits &&
           (payload_digits == rest.len || rest.ptr[payload_digits] == ',');
}

/* The line is `1) "text"` or, from RESP3, `1# "name" => "value"`. */
static int read_numbered_line(struct line_reader *reader, struct str line,
                              struct error *err)
{
    struct word_list *words = &reader->words;
    const size_t first = words->count;
    const struct str number = str_cut(&line, ' ');
    const bool is_pair = str_ends_with(number, STR("#"));
    const size_t expected_number = (is_pair ? first / 2 : first) + 1;
    bool has_comment = false;

    if (command_parse_line(arena_copy(&reader->document.arena, line), SIZE_MAX,
                           words, &reader->document.arena, &has_comment,
                           err) < 0)
        return -1;
    if (strtoull(number.ptr, nullptr, 10) != expected_number ||
        !str_ends_with(line, STR("\"")) ||
        words->count - first != (is_pair ? 3 : 1))
        return error_malformed(
            err, "expected item %zu of redis-cli's reply, in double quotes",
            expected_number);
    if (is_pair)
        words->items[first + 1] = words->items[--words->count];
    return 0;
}

static int read_numbered_batch(struct reader *base, struct input_batch *batch,
                               struct error *err)
{
    struct line_reader *reader = (struct line_reader *)base;
    struct str line;
    int rc = 0;

    reader->document.batch = batch;
    while (rc == 0 && (rc = read_line(base, &line, err)) > 0)
        rc = read_numbered_line(reader, line, err);
    if (rc == 0 && reader->words.count % 2 != 0)
        rc = error_malformed(err, "the last field has no value");
    for (size_t i = 0; rc == 0 && i < reader->words.count; i += 2)
        document_add_member(&reader->document.members, reader->words.items[i],
                            reader->words.items[i + 1]);
    return rc < 0 ||
                   document_read(&reader->document, (struct str){}, 1, err) < 0
               ? error_at_line(err, base->context->source->name, base->line)
               : 0;
}

bool numbered_reply_recognizes(struct str head, const struct reader_context *)
{
    const struct str line = text_cut_statement(&head);

    return str_starts_with(line, STR("1) \"")) ||
           str_starts_with(line, STR("1# \""));
}

static void release_reader(struct reader *base)
{
    document_reader_release(&((struct line_reader *)base)->document);
    free(((struct line_reader *)base)->words.items);
}

static struct reader *create_reader(struct reader base)
{
    struct line_reader *reader = alloc_zeroed(1, sizeof *reader);

    reader->base = base;
    reader->base.release = release_reader;
    reader->document.context = base.context;
    return &reader->base;
}

struct reader *payload_lines_reader_new(struct reader_context *context)
{
    return create_reader((struct reader){
        context, .read_batch = read_payload_batch, .skip_damage = skip_damage});
}

struct reader *numbered_reply_reader_new(struct reader_context *context)
{
    return create_reader(
        (struct reader){context, .read_batch = read_numbered_batch});
}
