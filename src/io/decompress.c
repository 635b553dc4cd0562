#include "config.h"

#include "io/decompress.h"

#include "base/alloc.h"

#include <isa-l/igzip_lib.h>
#include <zstd.h>
#include <zstd_errors.h>

/* ISA-L counts bytes in 32 bits. */
#define LARGEST_STEP ((size_t)1 << 30)

/* The largest zstd window, 128 MiB: what the zstd program itself accepts. */
#define WINDOW_LOG_LIMIT 27

struct decompressor {
    ZSTD_DStream *zstd;
    struct inflate_state *gzip;
    struct isal_gzip_header header;
    enum {
        BETWEEN_MEMBERS,
        IN_HEADER,
        IN_BODY
    } stage;
};

struct decompressor *decompressor_new(enum compression compression)
{
    struct decompressor *decompressor = alloc_zeroed(1, sizeof *decompressor);

    if (compression == COMPRESSION_GZIP) {
        decompressor->gzip = alloc_zeroed(1, sizeof *decompressor->gzip);
    } else {
        decompressor->zstd = alloc_check(ZSTD_createDStream());
        ZSTD_DCtx_setParameter(decompressor->zstd, ZSTD_d_windowLogMax,
                               WINDOW_LOG_LIMIT);
    }
    return decompressor;
}

void decompressor_free(struct decompressor *decompressor)
{
    if (!decompressor)
        return;
    ZSTD_freeDStream(decompressor->zstd);
    free(decompressor->gzip);
    free(decompressor);
}

static int run_zstd(struct decompressor *decompressor, struct str *packed,
                    void *out, size_t *size, struct error *err)
{
    ZSTD_inBuffer input = {packed->ptr, packed->len, 0};
    ZSTD_outBuffer output = {out, *size, 0};
    const size_t result =
        ZSTD_decompressStream(decompressor->zstd, &output, &input);

    *packed = str_after(*packed, input.pos);
    *size = output.pos;
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        out_of_memory();
    if (ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge)
        return error_malformed(err,
                               "the zstd window exceeds the limit of 128 "
                               "MiB; decompress it with zstd -dc --long=31");
    if (ZSTD_isError(result))
        return error_malformed(err, "damaged zstd data (%s)",
                               ZSTD_getErrorName(result));
    decompressor->stage = result == 0 ? BETWEEN_MEMBERS : IN_BODY;
    return 0;
}

/*
 * The header is read apart because isal_inflate() in ISA-L 2.30 forgets its
 * flags when it arrives in pieces.
 */
static int inflate_member(struct decompressor *decompressor)
{
    struct inflate_state *state = decompressor->gzip;

    if (decompressor->stage == IN_HEADER) {
        const int result = isal_read_gzip_header(state, &decompressor->header);

        if (result != ISAL_DECOMP_OK)
            return result;
        state->crc_flag = ISAL_GZIP_NO_HDR_VER;
        decompressor->stage = IN_BODY;
    }

    const int result = isal_inflate(state);

    if (state->block_state == ISAL_BLOCK_FINISH)
        decompressor->stage = BETWEEN_MEMBERS;
    return result;
}

static int run_gzip(struct decompressor *decompressor, struct str *packed,
                    void *out, size_t *size, struct error *err)
{
    struct inflate_state *state = decompressor->gzip;
    const size_t offered = str_head(*packed, LARGEST_STEP).len;
    const size_t room = *size < LARGEST_STEP ? *size : LARGEST_STEP;
    /* ISA-L only reads its input, but does not declare it const. */
    const union {
        const char *given;
        uint8_t *passed;
    } input = {packed->ptr};

    if (decompressor->stage == BETWEEN_MEMBERS) {
        isal_inflate_init(state);
        decompressor->header = (struct isal_gzip_header){0};
        decompressor->stage = IN_HEADER;
    }
    state->next_in = input.passed;
    state->avail_in = (uint32_t)offered;
    state->next_out = out;
    state->avail_out = (uint32_t)room;

    const int result = inflate_member(decompressor);

    *packed = str_after(*packed, offered - state->avail_in);
    *size = room - state->avail_out;
    if (result != ISAL_DECOMP_OK && result != ISAL_END_INPUT)
        return error_malformed(err, "damaged gzip data%s",
                               result == ISAL_INCORRECT_CHECKSUM
                                   ? " (the checksum does not match)"
                                   : "");
    return 0;
}

int decompressor_run(struct decompressor *decompressor, struct str *packed,
                     char *out, size_t *size, struct error *err)
{
    /* Tapes and block devices pad a file with zeros. */
    while (packed->len > 0 && *packed->ptr == '\0' &&
           decompressor_at_boundary(decompressor))
        *packed = str_after(*packed, 1);
    if (packed->len == 0 && decompressor_at_boundary(decompressor)) {
        *size = 0;
        return 0;
    }
    return (decompressor->zstd ? run_zstd : run_gzip)(decompressor, packed, out,
                                                      size, err);
}

bool decompressor_at_boundary(const struct decompressor *decompressor)
{
    return decompressor->stage == BETWEEN_MEMBERS;
}
