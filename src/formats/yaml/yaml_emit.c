#include "config.h"

#include "formats/yaml/yaml_emit.h"

#include "base/alloc.h"
#include "base/number.h"
#include "base/utf8.h"
#include "model/escape.h"

#include <ctype.h>
#include <stdlib.h>

static int append(void *context, unsigned char *bytes, size_t size)
{
    const struct yaml_out *out = context;

    buf_put(out->buf, (struct str){(const char *)bytes, size});
    return 1;
}

static void emit(struct yaml_out *out, int initialized, yaml_event_t *event)
{
    if (!initialized || !yaml_emitter_emit(&out->emitter, event))
        out_of_memory();
}

void yaml_out_init(struct yaml_out *out, struct buf *buf)
{
    yaml_event_t event;

    out->buf = buf;
    if (!yaml_emitter_initialize(&out->emitter))
        out_of_memory();
    yaml_emitter_set_output(&out->emitter, append, out);
    yaml_emitter_set_unicode(&out->emitter, 1);
    yaml_emitter_set_width(&out->emitter, -1);
    emit(out, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING),
         &event);
}

void yaml_out_release(struct yaml_out *out)
{
    yaml_emitter_delete(&out->emitter);
}

void yaml_out_open_document(struct yaml_out *out, bool marked)
{
    yaml_event_t event;

    emit(
        out,
        yaml_document_start_event_initialize(&event, NULL, NULL, NULL, !marked),
        &event);
}

void yaml_out_close_document(struct yaml_out *out)
{
    yaml_event_t event;

    emit(out, yaml_document_end_event_initialize(&event, 1), &event);
}

void yaml_out_open(struct yaml_out *out, bool is_map)
{
    yaml_event_t event;

    emit(out,
         is_map ? yaml_mapping_start_event_initialize(&event, NULL, NULL, 1,
                                                      YAML_BLOCK_MAPPING_STYLE)
                : yaml_sequence_start_event_initialize(
                      &event, NULL, NULL, 1, YAML_BLOCK_SEQUENCE_STYLE),
         &event);
}

void yaml_out_close(struct yaml_out *out, bool is_map)
{
    yaml_event_t event;

    emit(out,
         is_map ? yaml_mapping_end_event_initialize(&event)
                : yaml_sequence_end_event_initialize(&event),
         &event);
}

static void put_scalar(struct yaml_out *out, struct str text,
                       yaml_scalar_style_t style)
{
    /* yaml_scalar_event_initialize() would check the UTF-8 again. */
    yaml_char_t *copy = alloc_check(malloc(text.len + 1));
    yaml_event_t event = {.type = YAML_SCALAR_EVENT,
                          .data.scalar = {.value = copy,
                                          .length = text.len,
                                          .plain_implicit = 1,
                                          .quoted_implicit = 1,
                                          .style = style}};

    memcpy(copy, text.ptr, text.len);
    copy[text.len] = '\0';
    emit(out, 1, &event);
}

/* Numbers, dates and YAML's own marks all start with something else. */
static bool reads_as_string(struct str text)
{
    static const struct str keywords[] = {
        STR_INIT("y"),  STR_INIT("n"),    STR_INIT("yes"),
        STR_INIT("no"), STR_INIT("true"), STR_INIT("false"),
        STR_INIT("on"), STR_INIT("off"),  STR_INIT("null")};

    if (text.len == 0 ||
        !(isalpha((unsigned char)*text.ptr) || byte_in(*text.ptr, "_/") ||
          (signed char)*text.ptr < 0))
        return false;
    for (size_t i = 0; text.len <= 5 && i < COUNT_OF(keywords); i++)
        if ((*text.ptr | ' ') == *keywords[i].ptr &&
            str_equal_nocase(text, keywords[i]))
            return false;
    /* Unquoted at the top, this would read as the header of a table. */
    if (str_starts_with(text, reserved_name(RESERVED_KEY)))
        return false;
    /* Line breaks must be escaped. YAML 1.1 counts U+2028 and U+2029 too. */
    for (struct str rest = text; rest.len > 0; rest = str_after(rest, 1))
        if ((*rest.ptr < ' ' || *rest.ptr > '~') &&
            (utf8_is_control(rest) || str_starts_with(rest, STR("\u2028")) ||
             str_starts_with(rest, STR("\u2029"))))
            return false;
    return true;
}

void yaml_out_string(struct yaml_out *out, struct str text)
{
    put_scalar(out, text,
               reads_as_string(text) ? YAML_PLAIN_SCALAR_STYLE
                                     : YAML_DOUBLE_QUOTED_SCALAR_STYLE);
}

void yaml_out_plain(struct yaml_out *out, struct str text)
{
    put_scalar(out, text, YAML_PLAIN_SCALAR_STYLE);
}

void yaml_out_number(struct yaml_out *out, int64_t value)
{
    char digits[NUMBER_INT_SIZE];

    yaml_out_plain(out, (struct str){digits, number_format_int(value, digits)});
}
