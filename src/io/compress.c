#include "config.h"

#include "io/compress.h"

#include "base/alloc.h"

#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <zstd.h>

constexpr size_t BLOCK_SIZE = 512 << 10;

struct block_task {
    struct task task;
    struct buf input;
    struct buf output;
    void *workspace; /* a ZSTD_CCtx, or ISA-L's level buffer */
    bool has_failed;
};

struct compress_sink {
    struct sink sink;
    enum compression compression;
    struct thread_pool *pool;
    struct block_task *ring;
    size_t ring_size;
    size_t submitted_count;
    size_t written_count;
};

static void compress_gzip(struct task *task)
{
    struct block_task *block = CONTAINER_OF(task, struct block_task, task);
    const size_t capacity = 2 * block->input.len + 1024;
    struct isal_zstream stream;

    if (!block->workspace)
        block->workspace = alloc_zeroed(1, ISAL_DEF_LVL2_DEFAULT);
    isal_deflate_init(&stream);
    stream.gzip_flag = IGZIP_GZIP;
    stream.level = 2;
    stream.level_buf = block->workspace;
    stream.level_buf_size = ISAL_DEF_LVL2_DEFAULT;
    stream.end_of_stream = 1;
    stream.next_in =
        (uint8_t *)buf_reserve(&block->input, 0) - block->input.len;
    stream.avail_in = (uint32_t)block->input.len;
    stream.next_out = (uint8_t *)buf_reserve(&block->output, capacity);
    stream.avail_out = (uint32_t)capacity;
    block->has_failed = isal_deflate(&stream) != COMP_OK ||
                        stream.internal_state.state != ZSTATE_END;
    block->output.len = stream.total_out;
}

static void compress_zstd(struct task *task)
{
    struct block_task *block = CONTAINER_OF(task, struct block_task, task);
    const size_t capacity = ZSTD_compressBound(block->input.len);

    if (!block->workspace)
        block->workspace = alloc_check(ZSTD_createCCtx());
    ZSTD_CCtx_setParameter(block->workspace, ZSTD_c_checksumFlag, 1);

    const size_t size =
        ZSTD_compress2(block->workspace, buf_reserve(&block->output, capacity),
                       capacity, buf_str(&block->input).ptr, block->input.len);
    block->has_failed = ZSTD_isError(size);
    block->output.len = block->has_failed ? 0 : size;
}

static int write_oldest_block(struct compress_sink *self, struct error *err)
{
    struct block_task *block =
        &self->ring[self->written_count++ % self->ring_size];

    thread_pool_join(self->pool, &block->task);
    if (block->has_failed)
        return error_set(err, ERROR_SYSTEM, "compression failed");
    buf_put(&self->sink.next->buf, buf_str(&block->output));
    block->input.len = block->output.len = 0;
    return sink_pass(self->sink.next, err);
}

static int write_compressed(struct sink *sink, bool last, struct error *err)
{
    struct compress_sink *self = CONTAINER_OF(sink, struct compress_sink, sink);
    struct block_task *block =
        &self->ring[self->submitted_count % self->ring_size];

    for (struct str rest = buf_str(&sink->buf); rest.len > 0;) {
        if (block->input.len == BLOCK_SIZE) {
            thread_pool_submit(self->pool, &block->task);
            block = &self->ring[++self->submitted_count % self->ring_size];
            if (self->submitted_count - self->written_count ==
                    self->ring_size &&
                write_oldest_block(self, err) < 0)
                return -1;
        }

        const struct str piece = str_head(rest, BLOCK_SIZE - block->input.len);
        buf_put(&block->input, piece);
        rest = str_after(rest, piece.len);
    }
    if (last) {
        block->task.run(&block->task);
        self->submitted_count++;
    }
    while (last && self->written_count < self->submitted_count)
        if (write_oldest_block(self, err) < 0)
            return -1;
    return 0;
}

static void release_compressor(struct sink *sink)
{
    const struct compress_sink *self =
        CONTAINER_OF(sink, struct compress_sink, sink);

    for (size_t i = 0; i < self->ring_size; i++) {
        struct block_task *block = &self->ring[i];

        thread_pool_join(self->pool, &block->task);
        buf_release(&block->input);
        buf_release(&block->output);
        if (self->compression == COMPRESSION_ZSTD)
            ZSTD_freeCCtx(block->workspace);
        else
            free(block->workspace);
    }
    free(self->ring);
}

struct sink *compress_sink_new(enum compression compression,
                               struct thread_pool *pool, struct sink *next)
{
    if (compression == COMPRESSION_NONE)
        return next;

    struct compress_sink *self = alloc_zeroed(1, sizeof *self);
    const size_t ring_size = thread_pool_get_size(pool) + 2;
    *self = (struct compress_sink){
        .sink = {.write = write_compressed,
                 .release = release_compressor,
                 .next = next},
        .compression = compression,
        .pool = pool,
        .ring = alloc_zeroed(ring_size, sizeof *self->ring),
        .ring_size = ring_size,
    };
    for (size_t i = 0; i < ring_size; i++)
        self->ring[i].task.run =
            compression == COMPRESSION_GZIP ? compress_gzip : compress_zstd;
    return &self->sink;
}
