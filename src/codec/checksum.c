#include "config.h"

#include "codec/checksum.h"

#include <isa-l/crc64.h>

uint64_t checksum_extend(uint64_t sum, struct str bytes)
{
    /* ISA-L inverts the seed and the result; Redis inverts neither. */
    return ~crc64_jones_refl(~sum, (const unsigned char *)bytes.ptr, bytes.len);
}

/* Polynomials are reflected here, as in the sum itself: the top bit is x^0. */
#define POLYNOMIAL UINT64_C(0x95AC9329AC4BC9B5)
#define X_TO_THE(power) (UINT64_C(1) << (63 - (power)))

static uint64_t multiply(uint64_t a, uint64_t b)
{
    uint64_t product = 0;

    for (; a != 0; a <<= 1) {
        product ^= a & X_TO_THE(0) ? b : 0;
        b = b >> 1 ^ (b & 1 ? POLYNOMIAL : 0);
    }
    return product;
}

/* Each byte that follows multiplies a sum by x^8. */
uint64_t checksum_join(uint64_t first, uint64_t second, uint64_t second_size)
{
    /* Item i is the factor for 2^i bytes, or 0 until it is needed. */
    static thread_local uint64_t factors[64] = {X_TO_THE(8)};

    for (size_t i = 0; second_size > 0; i++, second_size >>= 1) {
        if (factors[i] == 0)
            factors[i] = multiply(factors[i - 1], factors[i - 1]);
        if (second_size & 1)
            first = multiply(first, factors[i]);
    }
    return first ^ second;
}
