#include "config.h"

#include "expr/functions.h"

#include <utf8proc.h>

#include "base/base64.h"
#include "base/decimal.h"
#include "base/moment.h"
#include "base/number.h"
#include "base/utf8.h"
#include "expr/evaluate.h"

constexpr int64_t DEFAULT_HMAC_DIGIT_COUNT = 16;

bool parameter_parse_integer(const struct parameter *parameter, struct str text,
                             int64_t *value)
{
    return number_parse_int(text, value) && *value >= parameter->min &&
           *value <= parameter->max;
}

/* Leaves `*value` alone if the argument is left out. */
static bool get_integer(const struct function_input *input, size_t index,
                        int64_t *value)
{
    return !input->arguments[index].ptr ||
           parameter_parse_integer(&input->call->function->parameters[index],
                                   input->arguments[index], value);
}

static bool map_characters(struct evaluator *evaluator, struct str *value,
                           int32_t (*map)(int32_t))
{
    const size_t start = evaluator->scratch.len;

    for (struct str rest = *value; rest.len > 0;) {
        const size_t length = utf8_get_step(rest);
        int32_t code_point = 0;

        if (utf8proc_iterate((const uint8_t *)rest.ptr, (ptrdiff_t)length,
                             &code_point) > 0)
            utf8_put(&evaluator->scratch, (uint32_t)map(code_point));
        else
            buf_put_byte(&evaluator->scratch, *rest.ptr);
        rest = str_after(rest, length);
    }
    *value = evaluator_pop_result(evaluator, start);
    return true;
}

static bool apply_lower(const struct function_input *input, struct str *value)
{
    size_t count = 0;

    /* Addresses and identifiers mostly need no change. */
    while (count < value->len && (signed char)value->ptr[count] >= 0 &&
           (value->ptr[count] < 'A' || value->ptr[count] > 'Z'))
        count++;
    return count == value->len ||
           map_characters(input->evaluator, value, utf8proc_tolower);
}

static bool apply_upper(const struct function_input *input, struct str *value)
{
    return map_characters(input->evaluator, value, utf8proc_toupper);
}

static bool apply_trim(const struct function_input *, struct str *value)
{
    *value = str_trim(*value);
    return true;
}

/* Removes up to `count` characters, and returns how many there were. */
static int64_t skip_characters(struct str *text, int64_t count)
{
    int64_t skipped = 0;

    for (; skipped < count && text->len > 0; skipped++)
        *text = str_after(*text, utf8_get_step(*text));
    return skipped;
}

static int64_t count_characters(struct str text)
{
    return skip_characters(&text, INT64_MAX);
}

static bool return_number(struct evaluator *evaluator, struct decimal number,
                          struct str *value)
{
    const size_t start = evaluator->scratch.len;

    if (decimal_has_overflowed(number))
        return evaluator_fail_limit(evaluator, DECIMAL_LIMIT_TEXT);
    decimal_put(&evaluator->scratch, number);
    *value = evaluator_pop_result(evaluator, start);
    return true;
}

static bool apply_len(const struct function_input *input, struct str *value)
{
    return return_number(input->evaluator,
                         (struct decimal){count_characters(*value)}, value);
}

static bool apply_substr(const struct function_input *input, struct str *value)
{
    int64_t start = 0;
    int64_t count = INT64_MAX;

    if (!get_integer(input, 0, &start) || !get_integer(input, 1, &count))
        return false;
    skip_characters(value,
                    start < 0 ? count_characters(*value) + start : start);

    struct str rest = *value;
    skip_characters(&rest, count);
    value->len -= rest.len;
    return true;
}

static bool apply_replace(const struct function_input *input, struct str *value)
{
    return template_replace_matches(&input->call->arguments[1],
                                    input->call->regex, input->context,
                                    value) >= 0;
}

static bool apply_default(const struct function_input *input, struct str *value)
{
    if (!value->ptr)
        *value = input->arguments[0];
    return value->ptr;
}

static bool calculate(const struct function_input *input, struct str *value,
                      struct decimal (*operation)(struct decimal,
                                                  struct decimal))
{
    struct decimal a;
    struct decimal b;

    return decimal_parse(*value, &a) &&
           decimal_parse(input->arguments[0], &b) &&
           (operation != decimal_divide || b.coefficient != 0 ||
            decimal_has_overflowed(b)) &&
           return_number(input->evaluator, operation(a, b), value);
}

static bool apply_add(const struct function_input *input, struct str *value)
{
    return calculate(input, value, decimal_add);
}

static bool apply_sub(const struct function_input *input, struct str *value)
{
    return calculate(input, value, decimal_subtract);
}

static bool apply_mul(const struct function_input *input, struct str *value)
{
    return calculate(input, value, decimal_multiply);
}

static bool apply_div(const struct function_input *input, struct str *value)
{
    return calculate(input, value, decimal_divide);
}

static bool apply_round(const struct function_input *input, struct str *value)
{
    struct decimal number;
    int64_t scale = 0;

    return decimal_parse(*value, &number) && get_integer(input, 0, &scale) &&
           return_number(input->evaluator, decimal_round(number, (int)scale),
                         value);
}

static bool apply_date(const struct function_input *input, struct str *value)
{
    struct decimal time;

    if (!decimal_parse(*value, &time) || decimal_has_overflowed(time))
        return false;

    const bool is_seconds =
        decimal_compare(time, (struct decimal){MAX_UNIX_SECONDS}) < 0;
    time = decimal_round(time, is_seconds ? 3 : 0);
    if (decimal_has_overflowed(time) || time.coefficient < MOMENT_EARLIEST_MS ||
        time.coefficient > MOMENT_LATEST_MS)
        return false;
    *value = arena_copy(&input->evaluator->arena,
                        str_from(moment_show((int64_t)time.coefficient).text));
    return true;
}

static bool apply_epoch(const struct function_input *input, struct str *value)
{
    int64_t time_ms = 0;

    return iso_8601_scan(*value, &time_ms) &&
           return_number(input->evaluator,
                         decimal_divide((struct decimal){time_ms},
                                        (struct decimal){1000}),
                         value);
}

static bool apply_base64(const struct function_input *input, struct str *value)
{
    const size_t start = input->evaluator->scratch.len;

    base64_encode(&input->evaluator->scratch, *value);
    *value = evaluator_pop_result(input->evaluator, start);
    return true;
}

static bool apply_unbase64(const struct function_input *input,
                           struct str *value)
{
    const size_t start = input->evaluator->scratch.len;
    const bool is_valid = base64_decode(&input->evaluator->scratch, *value);

    *value = evaluator_pop_result(input->evaluator, start);
    return is_valid;
}

static bool apply_sha256(const struct function_input *input, struct str *value)
{
    char *hex = arena_alloc(&input->evaluator->arena, DIGEST_HEX_SIZE);

    digest_compute_sha256(*value, hex);
    *value = (struct str){hex, DIGEST_HEX_SIZE};
    return true;
}

static bool apply_hmac(const struct function_input *input, struct str *value)
{
    char *hex = arena_alloc(&input->evaluator->arena, DIGEST_HEX_SIZE);
    int64_t digit_count = DEFAULT_HMAC_DIGIT_COUNT;

    if (!get_integer(input, 0, &digit_count))
        return false;
    digest_compute_hmac(input->call->secret, *value, (size_t)digit_count, hex);
    *value = (struct str){hex, (size_t)digit_count};
    return true;
}

/* clang-format off */
const struct function function_table[] = {
    {"lower", "", "Convert to lower case", apply_lower},
    {"upper", "", "Convert to upper case", apply_upper},
    {"trim", "", "Remove leading and trailing white space", apply_trim},
    {"len", "", "Count the characters", apply_len, FUNCTION_RETURNS_NUMBER},
    {"substr", "(start[,count])", "Take characters from index start; negative counts from the end",
     apply_substr, 0, 1,
     {{PARAMETER_INTEGER, INT32_MIN, INT32_MAX}, {PARAMETER_INTEGER, 0, INT32_MAX}}},
    {"replace", "(regex,text)", "Replace every match; text may contain {match} or {match1}",
     apply_replace, 0, 2, {{PARAMETER_REGEX}, {PARAMETER_TEXT}}},
    {"default", "(text)", "Use text if the value is missing",
     apply_default, FUNCTION_TAKES_MISSING, 1, {{PARAMETER_TEXT}}},
    {"add", "(number)", "Add", apply_add, FUNCTION_RETURNS_NUMBER, 1, {{PARAMETER_NUMBER}}},
    {"sub", "(number)", "Subtract", apply_sub, FUNCTION_RETURNS_NUMBER, 1, {{PARAMETER_NUMBER}}},
    {"mul", "(number)", "Multiply", apply_mul, FUNCTION_RETURNS_NUMBER, 1, {{PARAMETER_NUMBER}}},
    {"div", "(number)", "Divide, to 17 significant digits",
     apply_div, FUNCTION_RETURNS_NUMBER, 1, {{PARAMETER_NUMBER}}},
    {"round", "[(digits)]", "Round to that many decimal places, by default 0",
     apply_round, FUNCTION_RETURNS_NUMBER, 0, {{PARAMETER_INTEGER, -38, 38}}},
    {"date", "", "Convert Unix time to ISO 8601 in UTC", apply_date},
    {"epoch", "", "Convert ISO 8601 to Unix seconds", apply_epoch, FUNCTION_RETURNS_NUMBER},
    {"base64", "", "Encode as base64", apply_base64},
    {"unbase64", "", "Decode base64", apply_unbase64},
    {"sha256", "", "Compute SHA-256, in hex", apply_sha256},
    {"hmac", "[(digits)]", "Compute HMAC-SHA-256 in hex, by default 16 digits",
     apply_hmac, FUNCTION_NEEDS_SECRET, 0, {{PARAMETER_INTEGER, 1, DIGEST_HEX_SIZE}}},
};
/* clang-format on */

const size_t function_count = COUNT_OF(function_table);

const struct function *function_find(struct str name)
{
    for (size_t i = 0; i < function_count; i++)
        if (str_is(name, function_table[i].name))
            return &function_table[i];
    return nullptr;
}
