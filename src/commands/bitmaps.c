/* bitmaps.c: the commands that take a string for an array of bits. */
#include "config.h"

#include <stdlib.h>

#include "base/number.h"
#include "commands/collection.h"
#include "commands/handlers.h"

/* Bit 0 is the highest of the first byte. Those past the end are 0. */
static bool get_bit(struct str bytes, uint64_t offset)
{
    return offset / 8 < bytes.len &&
           (unsigned char)bytes.ptr[offset / 8] >> (7 - offset % 8) & 1;
}

static void set_bit(char *bytes, uint64_t offset, bool value)
{
    const unsigned mask = 0x80U >> offset % 8;

    bytes[offset / 8] =
        (char)(((unsigned char)bytes[offset / 8] & ~mask) | (value ? mask : 0));
}

/* With a `width`, #n stands for n times that. */
static bool parse_offset(struct call *call, size_t at, unsigned width,
                         uint64_t *offset)
{
    const bool is_scaled =
        width > 0 && str_starts_with(call->argv[at], STR("#"));
    int64_t number = 0;
    const bool is_number =
        number_parse_int(str_after(call->argv[at], is_scaled), &number);

    *offset = (uint64_t)number * (is_scaled ? width : 1);
    return (is_number && *offset / 8 < STR_LIMIT) ||
           call_fail(call, "ERR bit offset is not an integer or out of range");
}

static char *extend_bits(struct call *call, struct entry **entry,
                         uint64_t last_offset)
{
    *entry = *entry ? *entry : call_replace(call, call->database, 1);
    return database_extend_string(call->database, *entry, last_offset / 8 + 1);
}

/* GETBIT, and SETBIT, which also replies with the old bit. */
void cmd_getbit(struct call *call)
{
    struct entry *entry = nullptr;
    uint64_t offset = 0;
    struct str value;

    if (!parse_offset(call, 2, 0, &offset) ||
        (call->argc == 4 && !str_is(call->argv[3], "0") &&
         !str_is(call->argv[3], "1") &&
         !call_fail(call, "ERR bit is not an integer or out of range")) ||
        !call_string(call, 1, &entry, &value))
        return;
    reply_integer(call->reply, get_bit(value, offset));
    if (call->argc == 4)
        set_bit(extend_bits(call, &entry, offset), offset,
                *call->argv[3].ptr == '1');
}

struct bit_range {
    int64_t first;
    int64_t last;
    bool is_in_bits;
};

static bool parse_unit(struct call *call, size_t at, struct bit_range *range)
{
    range->is_in_bits = call_is_keyword(call, at, "bit", 0);
    return at >= call->argc || range->is_in_bits ||
           str_is(call->argv[at], "byte") || call_fail_syntax(call);
}

static struct span find_bits(struct bit_range range, size_t size)
{
    const size_t scale = range.is_in_bits ? 1 : 8;
    const struct span span =
        span_from_offsets(range.first, range.last, size * 8 / scale);

    return (struct span){span.start * scale, span.count * scale};
}

/* Whether 64 bits from `offset` on are whole bytes before `end`. It gives them.
 */
static bool load_word(struct str bytes, uint64_t offset, uint64_t end,
                      uint64_t *word)
{
    if (offset % 8 != 0 || end - offset < 64)
        return false;
    memcpy(word, bytes.ptr + offset / 8, sizeof *word);
    return true;
}

void cmd_bitcount(struct call *call)
{
    struct bit_range range = {0, -1};
    struct entry *entry = nullptr;
    uint64_t count = 0;
    struct str value;

    if (((call->argc == 3 || call->argc > 5) && !call_fail_syntax(call)) ||
        (call->argc > 2 && (!call_integer(call, 2, &range.first) ||
                            !call_integer(call, 3, &range.last) ||
                            !parse_unit(call, 4, &range))) ||
        !call_string(call, 1, &entry, &value))
        return;

    const struct span bits = range.first < 0 && range.first > range.last
                                 ? (struct span){}
                                 : find_bits(range, value.len);
    for (uint64_t offset = bits.start, word = 0;
         offset < bits.start + bits.count;) {
        const bool is_word =
            load_word(value, offset, bits.start + bits.count, &word);

        count += is_word ? (unsigned)__builtin_popcountll(word)
                         : get_bit(value, offset);
        offset += is_word ? 64 : 1;
    }
    reply_count(call->reply, count);
}

static bool parse_bitpos(struct call *call, int64_t *bit,
                         struct bit_range *range)
{
    if (!call_integer(call, 2, bit))
        return false;
    if (*bit != 0 && *bit != 1)
        return call_fail(call, "ERR The bit argument must be 1 or 0.");
    if (call->argc > 6)
        return call_fail_syntax(call);
    return (call->argc < 4 || call_integer(call, 3, &range->first)) &&
           parse_unit(call, 5, range) &&
           (call->argc < 5 || call_integer(call, 4, &range->last));
}

void cmd_bitpos(struct call *call)
{
    struct bit_range range = {0, -1};
    struct entry *entry = nullptr;
    int64_t bit = 0;
    struct str value;

    if (!parse_bitpos(call, &bit, &range) ||
        !call_string(call, 1, &entry, &value))
        return;

    const struct span bits = find_bits(range, value.len);
    const uint64_t end = bits.start + bits.count;
    uint64_t offset = bits.start;
    for (uint64_t word = 0; offset < end && get_bit(value, offset) != bit;)
        offset += load_word(value, offset, end, &word) &&
                          word == (bit ? 0 : UINT64_MAX)
                      ? 64
                      : 1;

    /* Without an end, a string counts as followed by zeros. */
    const bool is_found =
        offset < end ||
        (bit == 0 && (!entry || (call->argc < 5 && bits.count > 0)));
    reply_integer(call->reply, is_found ? (int64_t)offset : -1);
}

enum bit_operation : unsigned char {
    BIT_AND,
    BIT_OR,
    BIT_XOR,
    BIT_ONE,
    BIT_NOT,
    BIT_DIFF,
    BIT_DIFF1,
    BIT_ANDOR,
};

static unsigned combine_bytes(enum bit_operation operation,
                              const struct str *sources, size_t count,
                              size_t index)
{
    const unsigned first =
        index < sources->len ? (unsigned char)sources->ptr[index] : 0;
    unsigned in_all = first;
    unsigned parity = first;
    unsigned in_others = 0;
    unsigned in_several = 0;

    for (size_t i = 1; i < count; i++) {
        const unsigned byte =
            index < sources[i].len ? (unsigned char)sources[i].ptr[index] : 0;

        in_all &= byte;
        in_several |= (first | in_others) & byte;
        parity ^= byte;
        in_others |= byte;
    }
    return (const unsigned[]){in_all,
                              first | in_others,
                              parity,
                              parity & ~in_several,
                              ~first,
                              first & ~in_others,
                              in_others & ~first,
                              first & in_others}[operation];
}

static bool parse_operation(struct call *call, enum bit_operation *operation)
{
    static const char *const names[] = {"AND", "OR",   "XOR",   "ONE",
                                        "NOT", "DIFF", "DIFF1", "ANDOR"};

    for (*operation = BIT_AND; !str_is(call->argv[1], names[*operation]);
         ++*operation)
        if (*operation == BIT_ANDOR)
            return call_fail_syntax(call);
    if (*operation == BIT_NOT && call->argc != 4)
        return call_fail(
            call, "ERR BITOP NOT must be called with a single source key.");
    return *operation < BIT_DIFF || call->argc > 4 ||
           call_fail_with(
               call,
               "ERR BITOP %s must be called with at least two source keys.",
               str_from(names[*operation]), STR(""));
}

void cmd_bitop(struct call *call)
{
    const size_t count = call->argc - 3;
    struct str *sources = alloc_zeroed(count, sizeof *sources);
    enum bit_operation operation = BIT_AND;
    bool is_valid = parse_operation(call, &operation);
    struct buf result = {};
    size_t size = 0;

    for (size_t i = 0; is_valid && i < count; i++) {
        is_valid = call_string(call, 3 + i, &(struct entry *){}, &sources[i]);
        size = sources[i].len > size ? sources[i].len : size;
    }
    for (size_t i = 0; is_valid && i < size; i++)
        buf_put_byte(&result, (int)combine_bytes(operation, sources, count, i));
    if (result.len > 0)
        memcpy(database_extend_string(
                   call->database, call_replace(call, call->database, 2), size),
               result.data, size);
    else if (is_valid)
        database_remove_key(call->database, call->argv[2]);
    if (is_valid)
        reply_count(call->reply, size);
    buf_release(&result);
    free(sources);
}

__extension__ typedef __int128 wide_integer;

enum overflow : unsigned char {
    OVERFLOW_WRAP,
    OVERFLOW_SAT,
    OVERFLOW_FAIL
};

/* One GET, SET or INCRBY of BITFIELD. */
struct bitfield {
    enum {
        FIELD_GET,
        FIELD_SET,
        FIELD_INCREMENT
    } action;
    bool is_signed;
    unsigned width;
    uint64_t offset;
    int64_t operand;
    enum overflow overflow;
};

static bool parse_bitfield(struct call *call, size_t *at,
                           struct bitfield *field)
{
    const struct str type = call->argv[*at + 1];
    int64_t width = 0;

    field->is_signed = str_starts_with(type, STR("i"));
    if ((!field->is_signed && !str_starts_with(type, STR("u"))) ||
        !number_parse_int(str_after(type, 1), &width) || width < 1 ||
        width > 63 + field->is_signed)
        return call_fail(call,
                         "ERR Invalid bitfield type. Use something like i16 "
                         "u8. Note that u64 is not supported but i64 is.");
    field->width = (unsigned)width;
    *at += field->action == FIELD_GET ? 3 : 4;
    if (field->action == FIELD_GET)
        return parse_offset(call, *at - 1, field->width, &field->offset);
    return parse_offset(call, *at - 2, field->width, &field->offset) &&
           call_integer(call, *at - 1, &field->operand);
}

/* Reads the next action, after any OVERFLOW. Its width is 0 if there is none.
 */
static bool parse_action(struct call *call, size_t *at, struct bitfield *field)
{
    static const char *const overflows[] = {"wrap", "sat", "fail"};

    for (; call_is_keyword(call, *at, "overflow", 1); *at += 2)
        for (field->overflow = OVERFLOW_WRAP;
             !str_is(call->argv[*at + 1], overflows[field->overflow]);
             field->overflow++)
            if (field->overflow == OVERFLOW_FAIL)
                return call_fail(call, "ERR Invalid OVERFLOW type specified");
    field->width = 0;
    if (call_is_keyword(call, *at, "get", 2))
        field->action = FIELD_GET;
    else if (call_is_keyword(call, *at, "set", 3))
        field->action = FIELD_SET;
    else if (call_is_keyword(call, *at, "incrby", 3))
        field->action = FIELD_INCREMENT;
    else
        return *at == call->argc || call_fail_syntax(call);
    return parse_bitfield(call, at, field);
}

/* The value of the field's type that has the low bits of `value`. */
static int64_t wrap_value(const struct bitfield *field, uint64_t value)
{
    const unsigned spare = 64 - field->width;

    return field->is_signed ? (int64_t)(value << spare) >> spare
                            : (int64_t)(value << spare >> spare);
}

static void apply_bitfield(struct call *call, const struct bitfield *field,
                           struct entry *entry)
{
    const wide_integer max =
        ((wide_integer)1 << (field->width - field->is_signed)) - 1;
    const wide_integer min = field->is_signed ? -max - 1 : 0;
    uint64_t bits = 0;

    for (unsigned i = 0; entry && i < field->width; i++)
        bits = bits << 1 | get_bit(entry_body(entry), field->offset + i);

    const int64_t old = wrap_value(field, bits);
    wide_integer value = field->is_signed
                             ? field->operand
                             : (wide_integer)(uint64_t)field->operand;
    if (field->action == FIELD_INCREMENT)
        value = (wide_integer)old + field->operand;
    if (field->action != FIELD_GET && (value < min || value > max)) {
        if (field->overflow == OVERFLOW_FAIL) {
            reply_nil(call->reply);
            return;
        }
        if (field->overflow == OVERFLOW_SAT)
            value = value < min ? min : max;
    }
    reply_integer(call->reply, field->action == FIELD_INCREMENT
                                   ? wrap_value(field, (uint64_t)value)
                                   : old);
    if (field->action == FIELD_GET)
        return;

    char *bytes = extend_bits(call, &entry, 0);
    for (unsigned i = 0; i < field->width; i++)
        set_bit(bytes, field->offset + i,
                (uint64_t)value >> (field->width - 1 - i) & 1);
}

void cmd_bitfield(struct call *call)
{
    struct bitfield field = {};
    struct entry *entry = nullptr;
    uint64_t write_end = 0;

    for (size_t at = 2; at < call->argc;) {
        if (!parse_action(call, &at, &field))
            return;
        if (field.width > 0 && field.action != FIELD_GET &&
            field.offset + field.width > write_end)
            write_end = field.offset + field.width;
    }
    if ((write_end > 0 && !command_has(call->command, COMMAND_WRITES) &&
         !call_fail(call,
                    "ERR BITFIELD_RO only supports the GET subcommand")) ||
        !call_entry(call, 1, TYPE_STRING, &entry))
        return;
    if (write_end > 0)
        extend_bits(call, &entry, write_end - 1);
    field = (struct bitfield){};
    reply_open(call->reply, REPLY_ARRAY);
    for (size_t at = 2; parse_action(call, &at, &field) && field.width > 0;)
        apply_bitfield(call, &field, entry);
    reply_close(call->reply);
}
