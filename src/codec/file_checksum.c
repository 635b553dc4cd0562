#include "config.h"

#include "codec/file_checksum.h"

#include "base/alloc.h"
#include "codec/checksum.h"
#include "codec/cursor.h"

#include <stdlib.h>

/* A shorter range is summed before a thread has paid for itself. */
constexpr uint64_t MIN_RANGE_SIZE = 4 << 20;
constexpr size_t READ_SIZE = 128 << 10;

struct range_task {
    struct task task;
    const struct source *source;
    uint64_t start;
    uint64_t end;
    uint64_t sum;
    bool has_failed;
};

static void sum_range(struct task *task)
{
    struct range_task *range = (struct range_task *)task;
    char *bytes = alloc_resize(nullptr, READ_SIZE, 1);
    uint64_t sum = 0;

    for (uint64_t offset = range->start;
         offset < range->end && !range->has_failed; offset += READ_SIZE) {
        const size_t size =
            range->end - offset < READ_SIZE ? range->end - offset : READ_SIZE;

        if (source_peek_at(range->source, offset, bytes, size) > 0)
            sum = checksum_extend(sum, (struct str){bytes, size});
        else
            range->has_failed = true;
    }
    range->sum = sum;
    free(bytes);
}

/* Leaves the source after the bytes that `*sum` covers, which may be none. */
static int sum_in_parallel(struct source *source, struct thread_pool *pool,
                           uint64_t *sum, struct error *err)
{
    const uint64_t size =
        source_is_plain_file(source) ? source_file_size(source) : 0;
    const size_t count = size / MIN_RANGE_SIZE < thread_pool_get_size(pool)
                             ? size / MIN_RANGE_SIZE
                             : thread_pool_get_size(pool);
    bool has_failed = false;

    if (count < 2)
        return 0;

    struct range_task *ranges = alloc_zeroed(count, sizeof *ranges);
    const uint64_t range_size = (size - CHECKSUM_SIZE) / count;
    for (size_t i = 0; i < count; i++) {
        ranges[i] = (struct range_task){{.run = sum_range},
                                        source,
                                        i * range_size,
                                        .end = (i + 1) * range_size};
        thread_pool_submit(pool, &ranges[i].task);
    }
    for (size_t i = 0; i < count; i++) {
        thread_pool_join(pool, &ranges[i].task);
        has_failed |= ranges[i].has_failed;
        *sum = checksum_join(*sum, ranges[i].sum, range_size);
    }
    free(ranges);
    *sum = has_failed ? 0 : *sum;
    return has_failed ? 0 : source_seek(source, count * range_size, err);
}

int file_checksum_verify(struct source *source, struct thread_pool *pool,
                         struct error *err)
{
    uint64_t sum = 0;
    int rc = sum_in_parallel(source, pool, &sum, err) < 0 ? -1 : 1;

    while (rc > 0 && (rc = source_need(source, CHECKSUM_SIZE + 1, err)) > 0) {
        sum = checksum_extend(
            sum, str_between(source->pos, source->end - CHECKSUM_SIZE));
        source->pos = source->end - CHECKSUM_SIZE;
    }
    return rc < 0 ? -1
                  : sum != 0 && sum == little_endian(source_window(source));
}
