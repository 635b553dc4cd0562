/* detect.c: detects the format of an input, and prepares the input for its
 * reader. */
#include "config.h"

#include "base/utf8.h"
#include "formats/csv/csv_header.h"
#include "formats/export/line_exports.h"
#include "formats/format.h"
#include "formats/json/json.h"
#include "formats/rdb/rdb.h"
#include "formats/yaml/yaml.h"

/* The format is detected from this many leading bytes. */
constexpr size_t HEAD_SIZE = 64 << 10;

/* These are only read. */
static const struct format payload_lines = {"csv",
                                            "",
                                            FORMAT_TEXT | FORMAT_LINES,
                                            payload_lines_recognize,
                                            .new_reader =
                                                payload_lines_reader_new,
                                            .new_dump_writer = json_writer_new};
static const struct format numbered_reply = {
    "text",
    "",
    FORMAT_TEXT | FORMAT_ROWS,
    numbered_reply_recognizes,
    .new_reader = numbered_reply_reader_new,
    .new_dump_writer = json_writer_new};

const struct format *format_of_dialect(const struct export_dialect *dialect)
{
    return dialect->layout == LAYOUT_PAYLOADS ? &payload_lines
                                              : format_named(STR("json"));
}

/* With a byte order mark, or with the NUL beside each ASCII letter. */
static bool is_utf16(struct str head)
{
    return str_starts_with(head, STR("\xFF\xFE")) ||
           str_starts_with(head, STR("\xFE\xFF")) ||
           (head.len >= 4 && (head.ptr[0] == '\0') != (head.ptr[1] == '\0') &&
            (head.ptr[0] == '\0') == (head.ptr[2] == '\0') &&
            (head.ptr[1] == '\0') == (head.ptr[3] == '\0'));
}

static int refuse_unknown(struct str head, const struct reader_context *context,
                          struct error *err)
{
    const char *container = foreign_container_of_content(head);
    const struct str line = text_cut_statement(&head);

    if (container)
        return error_malformed(err, "this is in %s format; extract it first",
                               container);
    if (context->row_key ||
        (!str_contains(line, '\0') && line.len > strcspn(line.ptr, ",;\t")))
        return utf8_valid(line) ? csv_header_refuse(context->row_key, err)
                                : error_malformed(err, UTF8_REFUSAL);
    return error_malformed(
        err, "cannot detect the format of the input; name it with --from");
}

/* Null if the format cannot be detected. */
static const struct format *detect(struct str head,
                                   const struct reader_context *context)
{
    const struct format *named = format_of_path(context->source->name);
    const struct format *yaml = format_named(STR("yaml"));

    if (payload_lines.recognizes(head, context))
        return &payload_lines;
    if (numbered_reply.recognizes(head, context))
        return &numbered_reply;
    for (const struct format *format = format_table;
         format < format_table + format_count; format++)
        if (format->recognizes && format->recognizes(head, context))
            /* YAML takes in JSON, and more. */
            return named == yaml && format_has(format, FORMAT_JSON) ? yaml
                                                                    : format;
    return !named && yaml_is_plausible(head) ? yaml : named;
}

/* What copying text from a web page or a chat leaves. Such YAML can parse, to
 * other data. */
static int check_pasted_text(struct str head, const struct format *format,
                             struct error *err)
{
    struct str rest = head;
    bool expects_indent = false;

    if (str_starts_with(text_cut_statement(&rest), STR("```")))
        return error_malformed(err, "the text is inside a Markdown code fence; "
                                    "remove the lines with ```");
    if (format && format->new_reader != yaml_reader_new)
        return 0;
    for (size_t number = 1; head.len > 0; number++) {
        const struct str line = str_cut_line(&head);

        if (expects_indent && (str_starts_with(line, STR("\t")) ||
                               str_starts_with(line, STR("\u00A0"))))
            return error_malformed(
                err, "line %zu is indented with a %s, and YAML needs spaces",
                number, *line.ptr == '\t' ? "tab" : "no-break space");
        expects_indent = line.len > 0 && !byte_in(*line.ptr, " \t#") &&
                         str_ends_with(str_trim(line), STR(":"));
    }
    return 0;
}

static int check_input(struct reader_context *context,
                       const struct format **format, struct error *err)
{
    struct str head = source_window(context->source);

    if (str_starts_with(head, STR(UTF8_BOM)))
        head = str_after(head, STR(UTF8_BOM).len);
    if (is_utf16(head))
        return error_malformed(err, UTF8_REFUSAL);
    if (context->rejects_empty && source_exhausted(context->source) &&
        text_cut_statement(&(struct str){head.ptr, head.len}).len == 0)
        return error_malformed(
            err, "the input is empty, as after a failed export; to compare "
                 "with an empty dump, name its format with --from");
    if (str_trim(head).len == 0 && source_exhausted(context->source)) {
        *format = *format ? *format : format_of_path(context->source->name);
        if (!*format || !format_has(*format, FORMAT_LINES))
            return error_malformed(err,
                                   "the input is empty; to start without a "
                                   "dump, use -n");
    }
    const bool is_detected = !*format;
    if (is_detected)
        *format = detect(head, context);
    context->info.dialect = *format == &payload_lines
                                ? export_dialect_find(STR("ardm"))
                                : context->chosen_dialect;
    if (check_pasted_text(head, *format, err) < 0 ||
        (is_detected && *format && format_has(*format, FORMAT_JSON) &&
         !context->row_key &&
         export_dialect_detect(head, &context->info.dialect, err) < 0))
        return -1;
    if (!*format) {
        refuse_unknown(head, context, err);
        return -1;
    }
    if (context->row_key && !format_has(*format, FORMAT_ROWS))
        return error_usage(
            err, "--key is for plain rows, but this is a dump in %s format",
            (*format)->name);
    return 0;
}

static int read_head(struct reader_context *context, struct error *err)
{
    /* Damage further on is the reader's to report, after what precedes it. */
    return source_need(context->source, HEAD_SIZE, err) < 0 &&
                   source_window(context->source).len < RDB_HEADER_SIZE
               ? -1
               : 0;
}

static int skip_bom(const struct reader_context *context,
                    const struct format *format, struct error *err)
{
    return format_has(format, FORMAT_TEXT)
               ? source_skip_bom(context->source, err)
               : 0;
}

int format_prepare(struct reader_context *context, const struct format **format,
                   struct error *err)
{
    context->info = (struct input_info){.recorded_ms = NO_TIME};
    if (source_decompress(context->source, err) < 0 ||
        read_head(context, err) < 0)
        return -1;
    if (check_input(context, format, err) < 0)
        return error_at_offset(err, context->source->name, 0);
    if (skip_bom(context, *format, err) < 0)
        return -1;
    return (*format)->probe ? (*format)->probe(context, err) : 0;
}

int format_rewind(struct reader_context *context, const struct format *format,
                  struct error *err)
{
    if (source_seek(context->source, 0, err) < 0 || read_head(context, err) < 0)
        return -1;
    return skip_bom(context, format, err);
}
