#include "config.h"

#include "codec/hyperloglog.h"

#include <math.h>

#include "codec/cursor.h"
#include "codec/emit.h"

constexpr size_t HEADER_SIZE = 16;
constexpr size_t SPARSE_FLAG_OFFSET = 4;
constexpr size_t CACHE_OFFSET = 8;
constexpr size_t DENSE_SIZE = HEADER_SIZE + HLL_REGISTER_COUNT * 6 / 8;
constexpr size_t MAX_SPARSE_SIZE = 3000;
constexpr unsigned MAX_SPARSE_VALUE = 32;
constexpr unsigned INDEX_BITS = 14;

bool hll_is_dense(struct str hll)
{
    return hll.ptr[SPARSE_FLAG_OFFSET] == 0;
}

bool hll_has_valid_header(struct str hll)
{
    return hll.len >= HEADER_SIZE && str_starts_with(hll, STR("HYLL")) &&
           (hll_is_dense(hll) ? hll.len == DENSE_SIZE
                              : hll.ptr[SPARSE_FLAG_OFFSET] == 1);
}

struct run {
    unsigned value;
    size_t length;
    size_t size; /* of its bytes */
};

/* `bytes` are padded. */
static struct run read_run(const char *bytes)
{
    const unsigned first = (unsigned char)*bytes;

    if (first & 0x80)
        return (struct run){(first >> 2 & 0x1F) + 1, (first & 3) + 1, 1};
    if (first & 0x40)
        return (struct run){
            0, ((first & 0x3F) << 8 | (unsigned char)bytes[1]) + 1, 2};
    return (struct run){0, first + 1, 1};
}

static char *store_run(char *out, unsigned value, size_t length)
{
    if (value == 0 && length > 64)
        *out++ = (char)(0x40 | (length - 1) >> 8);
    if (length > 0)
        *out++ = (char)(value > 0 ? 0x80 | (value - 1) << 2 | (length - 1)
                                  : length - 1);
    return out;
}

void hll_create(struct buf *hll)
{
    buf_put(hll, STR("HYLL\1\0\0\0\0\0\0\0\0\0\0\0"));
    buf_commit(hll, store_run(buf_reserve(hll, 2), 0, HLL_REGISTER_COUNT));
}

static uint8_t get_dense_register(const char *hll, size_t index)
{
    return little_endian((struct str){hll + HEADER_SIZE + index * 6 / 8, 2}) >>
               index * 6 % 8 &
           63;
}

static void set_dense_register(char *hll, size_t index, uint8_t value)
{
    char *bytes = hll + HEADER_SIZE + index * 6 / 8;

    store_little_endian(bytes,
                        little_endian((struct str){bytes, 2}) ^
                            (uint64_t)(value ^ get_dense_register(hll, index))
                                << index * 6 % 8,
                        2);
}

bool hll_merge_into(struct str hll, uint8_t registers[HLL_REGISTER_COUNT])
{
    size_t index = 0;

    for (; hll_is_dense(hll) && index < HLL_REGISTER_COUNT; index++)
        if (get_dense_register(hll.ptr, index) > registers[index])
            registers[index] = get_dense_register(hll.ptr, index);
    for (size_t offset = HEADER_SIZE; !hll_is_dense(hll) && offset < hll.len;) {
        const struct run run = read_run(hll.ptr + offset);

        if (index + run.length > HLL_REGISTER_COUNT)
            return false;
        for (size_t i = index; run.value > 0 && i < index + run.length; i++)
            registers[i] =
                registers[i] > run.value ? registers[i] : (uint8_t)run.value;
        index += run.length;
        offset += run.size;
    }
    return index == HLL_REGISTER_COUNT;
}

bool hll_make_dense(struct buf *hll)
{
    uint8_t registers[HLL_REGISTER_COUNT] = {};

    if (!hll_merge_into(buf_str(hll), registers))
        return false;
    hll->len = HEADER_SIZE;
    hll->data[SPARSE_FLAG_OFFSET] = 0;
    buf_put_repeated(hll, '\0', DENSE_SIZE - HEADER_SIZE);
    for (size_t i = 0; i < HLL_REGISTER_COUNT; i++)
        set_dense_register(hll->data, i, registers[i]);
    return true;
}

static void replace_bytes(struct buf *hll, size_t offset, size_t removed,
                          struct str added)
{
    buf_reserve(hll, added.len);
    memmove(hll->data + offset + added.len, hll->data + offset + removed,
            hll->len - offset - removed);
    memcpy(hll->data + offset, added.ptr, added.len);
    hll->len = hll->len + added.len - removed;
}

/* A server joins equal neighbors for five steps from the run before a change.
 */
static void join_runs(struct buf *hll, size_t offset)
{
    for (unsigned step = 0; step < 5 && offset + 1 < hll->len; step++) {
        const struct run run = read_run(hll->data + offset);
        const struct run next = read_run(hll->data + offset + run.size);
        char joined[2];

        if (run.value > 0 && run.value == next.value &&
            run.length + next.length <= 4)
            replace_bytes(
                hll, offset, 2,
                str_between(joined, store_run(joined, run.value,
                                              run.length + next.length)));
        else
            offset += run.size;
    }
}

/* Like hll_raise_register(), but returns 2 if it needs dense registers. */
static int raise_sparse_register(struct buf *hll, size_t index, uint8_t value)
{
    size_t previous = HEADER_SIZE;
    size_t offset = HEADER_SIZE;
    struct run run = {};
    char runs[6];

    for (; offset < hll->len;
         index -= run.length, previous = offset, offset += run.size) {
        run = read_run(hll->data + offset);
        if (index < run.length)
            break;
    }
    if (offset >= hll->len || offset + run.size > hll->len)
        return -1;
    if (run.value >= value)
        return 0;

    const struct str added = str_between(
        runs, store_run(store_run(store_run(runs, run.value, index), value, 1),
                        run.value, run.length - index - 1));
    if (added.len > run.size &&
        hll->len + added.len - run.size > MAX_SPARSE_SIZE)
        return 2;
    replace_bytes(hll, offset, run.size, added);
    join_runs(hll, previous);
    return 1;
}

int hll_raise_register(struct buf *hll, size_t index, uint8_t value)
{
    if (!hll_is_dense(buf_str(hll))) {
        const int rc = value > MAX_SPARSE_VALUE
                           ? 2
                           : raise_sparse_register(hll, index, value);

        if (rc < 2)
            return rc;
        if (!hll_make_dense(hll))
            return -1;
    }
    if (get_dense_register(hll->data, index) >= value)
        return 0;
    set_dense_register(hll->data, index, value);
    return 1;
}

/* Appleby's MurmurHash64A, with the seed that the format prescribes. */
static uint64_t compute_murmur_hash(struct str text)
{
    constexpr uint64_t MULTIPLIER = 0xC6A4A7935BD1E995;
    uint64_t hash = 0xADC83B19 ^ text.len * MULTIPLIER;

    for (; text.len >= 8; text = str_after(text, 8)) {
        const uint64_t word = little_endian(str_head(text, 8)) * MULTIPLIER;

        hash = (hash ^ (word ^ word >> 47) * MULTIPLIER) * MULTIPLIER;
    }
    if (text.len > 0)
        hash = (hash ^ little_endian(text)) * MULTIPLIER;
    hash = (hash ^ hash >> 47) * MULTIPLIER;
    return hash ^ hash >> 47;
}

uint8_t hll_hash_element(struct str element, size_t *index)
{
    const uint64_t hash = compute_murmur_hash(element);

    *index = hash % HLL_REGISTER_COUNT;
    return (uint8_t)(__builtin_ctzll(hash >> INDEX_BITS |
                                     UINT64_C(1) << (64 - INDEX_BITS)) +
                     1);
}

/* The two series of Ertl's estimator (arXiv:1702.01284), for `x` below 1. */
static double sum_sigma(double x)
{
    double sum = x;

    for (double weight = 1, previous = -1; sum != previous; weight += weight) {
        x *= x;
        previous = sum;
        sum += x * weight;
    }
    return sum;
}

static double sum_tau(double x)
{
    double sum = 1 - x;

    for (double weight = 1, previous = -1; x > 0 && sum != previous;) {
        x = sqrt(x);
        previous = sum;
        weight /= 2;
        sum -= (1 - x) * (1 - x) * weight;
    }
    return x > 0 ? sum / 3 : 0;
}

uint64_t hll_estimate(const uint8_t registers[HLL_REGISTER_COUNT])
{
    constexpr double COUNT = HLL_REGISTER_COUNT;
    constexpr double HALF_LOG2_E = 0.721347520444481703680;
    unsigned histogram[64] = {};

    for (size_t i = 0; i < HLL_REGISTER_COUNT; i++)
        histogram[registers[i]]++;
    if (histogram[0] == HLL_REGISTER_COUNT)
        return 0;

    double sum =
        COUNT * sum_tau((COUNT - histogram[64 - INDEX_BITS + 1]) / COUNT);
    for (unsigned value = 64 - INDEX_BITS; value > 0; value--)
        sum = (sum + histogram[value]) / 2;

    const double estimate =
        HALF_LOG2_E * COUNT * COUNT /
            (sum + COUNT * sum_sigma(histogram[0] / COUNT)) +
        0.5;
    return estimate < 0x1p63 ? (uint64_t)estimate : INT64_MAX;
}

bool hll_get_cached_count(struct str hll, uint64_t *count)
{
    *count = little_endian((struct str){hll.ptr + CACHE_OFFSET, 8});
    return *count <= INT64_MAX;
}

void hll_set_cached_count(char *hll, uint64_t count)
{
    store_little_endian(hll + CACHE_OFFSET, count, 8);
}

void hll_invalidate_cache(char *hll)
{
    hll[HEADER_SIZE - 1] |= (char)0x80;
}
