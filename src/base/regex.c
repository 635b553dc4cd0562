#include "config.h"

#include "base/regex.h"

#include <ctype.h>
#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/alloc.h"

constexpr uint32_t MAX_BACKTRACK_COUNT = 10'000'000;
constexpr size_t MIN_STACK_SIZE = 32 << 10;
constexpr size_t MAX_STACK_SIZE = 8 << 20;

struct regex {
    pcre2_code *code;
    uint32_t min_length;
    int required_byte; /* every match has it; or -1 */
};

struct regex_matcher {
    pcre2_match_data *data;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
};

static uint32_t get_info(const pcre2_code *code, uint32_t what)
{
    uint32_t value = 0;

    pcre2_pattern_info(code, what, &value);
    return value;
}

/* PCRE2 does not say whether its required byte is caseless, so letters are no
 * use. */
static int find_required_byte(const pcre2_code *code)
{
    const int last = (int)get_info(code, PCRE2_INFO_LASTCODEUNIT);
    const int first = (int)get_info(code, PCRE2_INFO_FIRSTCODEUNIT);

    if (get_info(code, PCRE2_INFO_LASTCODETYPE) == 1 && isascii(last) &&
        !isalpha(last))
        return last;
    return get_info(code, PCRE2_INFO_FIRSTCODETYPE) == 1 && isascii(first) &&
                   !isalpha(first)
               ? first
               : -1;
}

struct regex *regex_compile(struct str pattern, size_t *offset,
                            struct error *err)
{
    int status = 0;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)pattern.ptr, pattern.len,
                      PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF |
                          PCRE2_NEVER_BACKSLASH_C,
                      &status, offset, nullptr);

    if (!code) {
        PCRE2_UCHAR cause[200];

        pcre2_get_error_message(status, cause, sizeof cause);
        error_describe(err, ERROR_USAGE, "invalid regular expression: %s",
                       (const char *)cause);
        return nullptr;
    }
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);

    struct regex *regex = alloc_zeroed(1, sizeof *regex);
    *regex = (struct regex){code, get_info(code, PCRE2_INFO_MINLENGTH),
                            find_required_byte(code)};
    return regex;
}

void regex_free(struct regex *regex)
{
    if (regex)
        pcre2_code_free(regex->code);
    free(regex);
}

static struct regex_matcher *create_matcher(void)
{
    struct regex_matcher *matcher = alloc_zeroed(1, sizeof *matcher);

    matcher->data =
        alloc_check(pcre2_match_data_create(REGEX_GROUP_COUNT, nullptr));
    matcher->context = alloc_check(pcre2_match_context_create(nullptr));
    matcher->stack =
        pcre2_jit_stack_create(MIN_STACK_SIZE, MAX_STACK_SIZE, nullptr);
    pcre2_set_match_limit(matcher->context, MAX_BACKTRACK_COUNT);
    pcre2_jit_stack_assign(matcher->context, nullptr, matcher->stack);
    return matcher;
}

void regex_free_matcher(struct regex_matcher *matcher)
{
    if (!matcher)
        return;
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->context);
    pcre2_jit_stack_free(matcher->stack);
    free(matcher);
}

size_t regex_count_groups(const struct regex *regex)
{
    return get_info(regex->code, PCRE2_INFO_CAPTURECOUNT);
}

bool regex_may_match(const struct regex *regex, struct str text)
{
    return text.len >= regex->min_length &&
           (regex->required_byte < 0 ||
            str_contains(text, (char)regex->required_byte));
}

int regex_find(const struct regex *regex, struct regex_matcher **matcher,
               struct str text, size_t offset,
               struct str groups[REGEX_GROUP_COUNT], struct error *err)
{
    if (!regex_may_match(regex, str_after(text, offset)))
        return 0;
    if (!*matcher)
        *matcher = create_matcher();

    const int count =
        pcre2_match(regex->code, (PCRE2_SPTR)text.ptr, text.len, offset, 0,
                    (*matcher)->data, (*matcher)->context);
    if (count == PCRE2_ERROR_NOMATCH)
        return 0;
    if (count < 0)
        return error_malformed(
            err,
            "the regular expression exceeds the limit of %s; avoid "
            "nested repetition, or use possessive quantifiers such as ++",
            count == PCRE2_ERROR_JIT_STACKLIMIT
                ? "8 MiB of backtracking stack"
                : "10,000,000 backtracking steps");

    /* A count of 0 means that there are more groups than were recorded. */
    const size_t *bounds = pcre2_get_ovector_pointer((*matcher)->data);
    for (size_t i = 0; groups && i < REGEX_GROUP_COUNT; i++)
        groups[i] =
            (count == 0 || i < (size_t)count) && bounds[2 * i] != PCRE2_UNSET
                ? str_between(text.ptr + bounds[2 * i],
                              text.ptr + bounds[2 * i + 1])
                : STR("");
    return 1;
}
