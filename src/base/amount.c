#include "config.h"

#include "base/amount.h"

#include <inttypes.h>
#include <stdio.h>

struct amount amount_count(uint64_t count)
{
    char digits[sizeof(struct amount)];
    const int len = snprintf(digits, sizeof digits, "%" PRIu64, count);
    struct amount amount = {""};
    char *out = amount.text;

    for (int i = 0; i < len; i++) {
        if (i > 0 && (len - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits[i];
    }
    return amount;
}

struct amount amount_bytes(uint64_t bytes)
{
    static const char *const units[] = {"B",  "kB", "MB", "GB",
                                        "TB", "PB", "EB"};
    double scaled = (double)bytes;
    struct amount amount;
    size_t unit = 0;

    for (; scaled >= 999.5; unit++)
        scaled /= 1000;
    snprintf(amount.text, sizeof amount.text, "%.*f %s",
             unit > 0 && scaled < 99.95, scaled, units[unit]);
    return amount;
}
