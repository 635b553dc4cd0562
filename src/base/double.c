/*
 * double.c: Redis prints with Loitsch's Grisu2, whose digits are not always the
 * fewest. No packaged library gives the same text, so the algorithm is here.
 */
#include "config.h"

#include "base/double.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/buf.h"
#include "base/number.h"

/* So many digits, and a power of ten up to that, are exact in a double. */
constexpr size_t EXACT_DIGIT_COUNT = 15;

static const uint64_t powers_of_ten[] = {1,
                                         10,
                                         100,
                                         1000,
                                         10000,
                                         100000,
                                         1000000,
                                         10000000,
                                         100000000,
                                         1000000000,
                                         10000000000,
                                         100000000000,
                                         1000000000000,
                                         10000000000000,
                                         100000000000000,
                                         1000000000000000};

/* The top 64 bits of 1e-348, 1e-340 and so on, to 1e340. */
static const uint64_t cached_powers[] = {
    0xFA8FD5A0081C0288, 0xBAAEE17FA23EBF76, 0x8B16FB203055AC76,
    0xCF42894A5DCE35EA, 0x9A6BB0AA55653B2D, 0xE61ACF033D1A45DF,
    0xAB70FE17C79AC6CA, 0xFF77B1FCBEBCDC4F, 0xBE5691EF416BD60C,
    0x8DD01FAD907FFC3C, 0xD3515C2831559A83, 0x9D71AC8FADA6C9B5,
    0xEA9C227723EE8BCB, 0xAECC49914078536D, 0x823C12795DB6CE57,
    0xC21094364DFB5637, 0x9096EA6F3848984F, 0xD77485CB25823AC7,
    0xA086CFCD97BF97F4, 0xEF340A98172AACE5, 0xB23867FB2A35B28E,
    0x84C8D4DFD2C63F3B, 0xC5DD44271AD3CDBA, 0x936B9FCEBB25C996,
    0xDBAC6C247D62A584, 0xA3AB66580D5FDAF6, 0xF3E2F893DEC3F126,
    0xB5B5ADA8AAFF80B8, 0x87625F056C7C4A8B, 0xC9BCFF6034C13053,
    0x964E858C91BA2655, 0xDFF9772470297EBD, 0xA6DFBD9FB8E5B88F,
    0xF8A95FCF88747D94, 0xB94470938FA89BCF, 0x8A08F0F8BF0F156B,
    0xCDB02555653131B6, 0x993FE2C6D07B7FAC, 0xE45C10C42A2B3B06,
    0xAA242499697392D3, 0xFD87B5F28300CA0E, 0xBCE5086492111AEB,
    0x8CBCCC096F5088CC, 0xD1B71758E219652C, 0x9C40000000000000,
    0xE8D4A51000000000, 0xAD78EBC5AC620000, 0x813F3978F8940984,
    0xC097CE7BC90715B3, 0x8F7E32CE7BEA5C70, 0xD5D238A4ABE98068,
    0x9F4F2726179A2245, 0xED63A231D4C4FB27, 0xB0DE65388CC8ADA8,
    0x83C7088E1AAB65DB, 0xC45D1DF942711D9A, 0x924D692CA61BE758,
    0xDA01EE641A708DEA, 0xA26DA3999AEF774A, 0xF209787BB47D6B85,
    0xB454E4A179DD1877, 0x865B86925B9BC5C2, 0xC83553C5C8965D3D,
    0x952AB45CFA97A0B3, 0xDE469FBD99A05FE3, 0xA59BC234DB398C25,
    0xF6C69A72A3989F5C, 0xB7DCBF5354E9BECE, 0x88FCF317F22241E2,
    0xCC20CE9BD35C78A5, 0x98165AF37B2153DF, 0xE2A0B5DC971F303A,
    0xA8D9D1535CE3B396, 0xFB9B7CD9A4A7443C, 0xBB764C4CA7A44410,
    0x8BAB8EEFB6409C1A, 0xD01FEF10A657842C, 0x9B10A4E5E9913129,
    0xE7109BFBA19C0C9D, 0xAC2820D9623BF429, 0x80444B5E7AA7CF85,
    0xBF21E44003ACDD2D, 0x8E679C2F5E44FF8F, 0xD433179D9C8CB841,
    0x9E19DB92B4E31BA9, 0xEB96BF6EBADF77D9, 0xAF87023B9BF0EE6B};

/* One correctly rounded division gives the value of a short decimal. */
static bool parse_short_decimal(struct str text, double *value)
{
    const bool is_negative = text.len > 0 && *text.ptr == '-';
    const struct str digits = str_after(text, is_negative);
    size_t decimal_count = 0;
    int64_t mantissa = 0;

    if (digits.len == 0 || digits.len > EXACT_DIGIT_COUNT)
        return false;
    for (size_t i = 0; i < digits.len; i++) {
        if (byte_is_digit(digits.ptr[i]))
            mantissa = mantissa * 10 + (digits.ptr[i] - '0');
        else if (digits.ptr[i] == '.' && decimal_count == 0 && i > 0 &&
                 i + 1 < digits.len)
            decimal_count = digits.len - i - 1;
        else
            return false;
    }
    *value = (is_negative ? -1.0 : 1.0) * (double)mantissa /
             (double)powers_of_ten[decimal_count];
    return true;
}

bool double_is_short_decimal(struct str text)
{
    const struct str digits = str_after(text, text.len > 0 && *text.ptr == '-');
    double value = 0;

    return parse_short_decimal(text, &value) &&
           (*digits.ptr != '0' || digits.len == 1 ||
            (digits.ptr[1] == '.' && digits.len <= 8)) &&
           (str_end(text)[-1] != '0' || !str_contains(text, '.'));
}

/* Leaves errno as strtod() does. */
static bool parse_any(struct str text, double *value)
{
    struct buf copy = {};
    char *end = nullptr;

    errno = 0;
    if (parse_short_decimal(text, value))
        return true;
    buf_put(&copy, text);
    const char *start = buf_text(&copy);
    errno = 0;
    *value = strtod(start, &end);

    const bool is_whole = end == start + text.len;
    buf_release(&copy);
    return is_whole && !isnan(*value);
}

bool double_parse_leniently(struct str text, double *value)
{
    return parse_any(str_cut(&text, '\0'), value);
}

bool double_parse(struct str text, double *value)
{
    return text.len > 0 && !isspace((unsigned char)*text.ptr) &&
           parse_any(text, value) &&
           !(errno == ERANGE &&
             (isinf(*value) || fpclassify(*value) == FP_ZERO));
}

/* The value is digits * 10^exponent. */
struct decimal {
    uint64_t digits;
    int exponent;
};

static uint64_t multiply_rounded(uint64_t a, uint64_t b)
{
    __extension__ const unsigned __int128 product = (unsigned __int128)a * b;

    return (uint64_t)(product >> 64) + ((uint64_t)product >> 63);
}

/* Of the cached power that scales a value to an exponent from -60 to -32. */
static size_t find_cached_power(int exponent, int *scaled_exponent)
{
    int index = ((int)(-(exponent + 87) * 0.30102999566398114) + 348) / 8;

    for (;; index += *scaled_exponent < -60 ? 1 : -1) {
        /* The fraction is log2(10). */
        *scaled_exponent = exponent + (((index * 8 - 348) * 1741647) >> 19) + 1;
        if (*scaled_exponent >= -60 && *scaled_exponent <= -32)
            return (size_t)index;
    }
}

/* Distances below the upper end of the interval that rounds to the value. */
struct interval {
    uint64_t width;
    uint64_t to_value;
};

static struct decimal approach_value(struct decimal result,
                                     struct interval interval, uint64_t rest,
                                     uint64_t unit)
{
    for (; rest < interval.to_value && interval.width - rest >= unit &&
           (rest + unit < interval.to_value ||
            interval.to_value - rest > rest + unit - interval.to_value);
         rest += unit)
        result.digits--;
    return result;
}

/* `upper` is a fixed-point number with `shift` bits of fraction. */
static struct decimal generate_digits(uint64_t upper, int shift,
                                      struct interval interval, int exponent)
{
    const uint64_t one = UINT64_C(1) << shift;
    const uint32_t whole = (uint32_t)(upper >> shift);
    uint64_t fraction = upper & (one - 1);
    struct decimal result = {whole, exponent};

    for (int power = 9; fraction <= interval.width && power >= 0; power--) {
        const uint32_t unit = (uint32_t)powers_of_ten[power];
        const uint64_t rest = ((uint64_t)(whole % unit) << shift) + fraction;

        if (rest <= interval.width)
            return approach_value(
                (struct decimal){whole / unit, exponent + power}, interval,
                rest, (uint64_t)unit << shift);
    }
    do {
        fraction *= 10;
        interval =
            (struct interval){interval.width * 10, interval.to_value * 10};
        result = (struct decimal){result.digits * 10 + (fraction >> shift),
                                  result.exponent - 1};
        fraction &= one - 1;
    } while (fraction >= interval.width);
    return approach_value(result, interval, fraction, one);
}

/* `value` is finite and positive. */
static struct decimal convert_to_decimal(double value)
{
    constexpr uint64_t HIDDEN_BIT = UINT64_C(1) << 52;
    uint64_t bits = 0;
    int scaled_exponent = 0;

    memcpy(&bits, &value, sizeof bits);
    const bool is_normal = bits >= HIDDEN_BIT;
    const uint64_t mantissa = is_normal ? bits % HIDDEN_BIT + HIDDEN_BIT : bits;
    const int shift = __builtin_clzll(mantissa);
    const size_t index = find_cached_power(
        (is_normal ? (int)(bits >> 52) : 1) - 1075 - shift, &scaled_exponent);

    const uint64_t center = mantissa << shift;
    const uint64_t half_step = UINT64_C(1) << (shift - 1);
    const uint64_t upper =
        multiply_rounded(center + half_step, cached_powers[index]) - 1;
    const uint64_t lower =
        multiply_rounded(center - (half_step >> (mantissa == HIDDEN_BIT)),
                         cached_powers[index]) +
        1;
    return generate_digits(
        upper, -scaled_exponent,
        (struct interval){upper - lower,
                          upper -
                              multiply_rounded(center, cached_powers[index])},
        348 - (int)index * 8);
}

static char *store_decimal(char *out, struct decimal decimal)
{
    char digits[NUMBER_INT_SIZE];
    const int count = (int)number_format_int((int64_t)decimal.digits, digits);
    const int point = count + decimal.exponent;

    if (decimal.exponent >= 0 && decimal.exponent < 8) {
        /* NOLINTNEXTLINE(*suspicious-memset-usage): these are digits */
        memset(mempcpy(out, digits, (size_t)count), '0',
               (size_t)decimal.exponent);
        return out + point;
    }
    if (decimal.exponent >= 0 ||
        (decimal.exponent <= -7 && abs(point - 1) >= 4))
        return out + sprintf(out, "%c%s%.*se%+d", digits[0],
                             count > 1 ? "." : "", count - 1, digits + 1,
                             point - 1);
    if (point <= 0)
        return mempcpy(mempcpy(out, "0.000000", (size_t)(2 - point)), digits,
                       (size_t)count);
    out = mempcpy(out, digits, (size_t)point);
    *out++ = '.';
    return mempcpy(out, digits + point, (size_t)(count - point));
}

size_t double_format(double value, char out[DOUBLE_TEXT_SIZE])
{
    const double magnitude = fabs(value);
    char *end = out + (signbit(value) != 0);

    *out = '-';
    if (isinf(value))
        end = mempcpy(end, "inf", 3);
    else if (magnitude <= 0x1p62 && magnitude == (double)(int64_t)magnitude)
        end += number_format_int((int64_t)magnitude, end);
    else
        end = store_decimal(end, convert_to_decimal(magnitude));
    return (size_t)(end - out);
}
