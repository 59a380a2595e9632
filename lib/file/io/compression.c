#include "file/io/compression.h"

#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
    BUFFER_BYTES = 128 << 10,
    ZLIB_MAX_RATIO = 1032,    /* 258 bytes from two bits. */
    ZSTD_MAX_RATIO = 1 << 15, /* A run of 128 KiB from four bytes. */
    ZSTD_DEFAULT_WINDOW_LOG = 27,
};

/* One direction of either library, behind zstd's buffers. */
typedef struct codec {
    bool packs;
    ZSTD_CCtx *zstd_packer;
    ZSTD_DCtx *zstd_unpacker;
    z_stream zlib;
    ZSTD_inBuffer in;
    ZSTD_outBuffer out;
    bool ended;          /* The last step finished a stream. */
    const char *failure; /* Why the last step failed, or NULL. */
    bool short_of_memory;
    unsigned char buffer[BUFFER_BYTES]; /* Of compressed bytes. */
    unsigned char passed[BUFFER_BYTES]; /* Takes what comes before the wanted part. */
} codec;

uint32_t txs_compression_max_effort(texsurf_compression compression)
{
    if (compression == TEXSURF_COMPRESSION_ZSTD)
        return (uint32_t)ZSTD_maxCLevel();
    return compression == TEXSURF_COMPRESSION_ZLIB ? Z_BEST_COMPRESSION : 0;
}

bool txs_compression_can_reach(texsurf_compression compression, uint64_t packed_size, uint64_t size)
{
    bool zstd = compression == TEXSURF_COMPRESSION_ZSTD;
    return size / (zstd ? ZSTD_MAX_RATIO : ZLIB_MAX_RATIO) < packed_size;
}

static void step_zstd(codec *codec, bool last)
{
    size_t left = codec->packs
                      ? ZSTD_compressStream2(codec->zstd_packer, &codec->out, &codec->in,
                                             last ? ZSTD_e_end : ZSTD_e_continue)
                      : ZSTD_decompressStream(codec->zstd_unpacker, &codec->out, &codec->in);
    codec->ended = left == 0 && (last || !codec->packs);
    codec->failure = ZSTD_isError(left) ? ZSTD_getErrorName(left) : NULL;
    codec->short_of_memory = ZSTD_getErrorCode(left) == ZSTD_error_memory_allocation;
}

static void step_zlib(codec *codec, bool last)
{
    z_stream *zlib = &codec->zlib;
    zlib->next_in = (const Bytef *)codec->in.src + codec->in.pos;
    zlib->avail_in = (uInt)(codec->in.size - codec->in.pos);
    zlib->next_out = (Bytef *)codec->out.dst + codec->out.pos;
    zlib->avail_out = (uInt)(codec->out.size - codec->out.pos);
    int result =
        codec->packs ? deflate(zlib, last ? Z_FINISH : Z_NO_FLUSH) : inflate(zlib, Z_NO_FLUSH);
    codec->in.pos = codec->in.size - zlib->avail_in;
    codec->out.pos = codec->out.size - zlib->avail_out;
    codec->ended = result == Z_STREAM_END;
    codec->short_of_memory = result == Z_MEM_ERROR;
    if (result != Z_OK && result != Z_STREAM_END && result != Z_BUF_ERROR)
        codec->failure = zlib->msg ? zlib->msg : zError(result);
}

/* Move what the buffers allow. `last` says that the input ends with what is in them. */
static void step(codec *codec, bool last)
{
    if (codec->zstd_packer || codec->zstd_unpacker)
        step_zstd(codec, last);
    else
        step_zlib(codec, last);
}

static void destroy(codec *codec)
{
    ZSTD_freeCCtx(codec->zstd_packer);
    ZSTD_freeDCtx(codec->zstd_unpacker);
    if (codec->zlib.state)
        (codec->packs ? deflateEnd : inflateEnd)(&codec->zlib);
    free(codec);
}

static texsurf_status fail_for_memory(texsurf_error *err)
{
    return txs_fail(err, TEXSURF_E_NOMEM, "out of host memory for compression");
}

static uint64_t whole_size(const txs_packed *packed)
{
    return packed->before + packed->size + packed->after;
}

static bool start_unpacking(codec *codec, const txs_packed *packed)
{
    if (packed->compression == TEXSURF_COMPRESSION_ZLIB)
        return inflateInit(&codec->zlib) == Z_OK;
    codec->zstd_unpacker = ZSTD_createDCtx();
    if (!codec->zstd_unpacker)
        return false;
    /* A stream may ask for a longer memory than zstd allows by default, if it has so much data. */
    int window_log = ZSTD_DEFAULT_WINDOW_LOG;
    while (window_log < ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound &&
           whole_size(packed) > UINT64_C(1) << window_log)
        window_log++;
    ZSTD_DCtx_setParameter(codec->zstd_unpacker, ZSTD_d_windowLogMax, window_log);
    return true;
}

static texsurf_status refuse_data(const txs_packed *packed, uint64_t used, const char *cause,
                                  texsurf_error *err)
{
    return txs_fail_rule(err, TEXSURF_RULE_FILE_DATA,
                         "the %s data of %s, %" PRIu64
                         " bytes once unpacked, is damaged near byte %" PRIu64 ": %s",
                         texsurf_compression_get_name(packed->compression), packed->what,
                         whole_size(packed), packed->offset + used, cause);
}

static texsurf_status unpack(codec *codec, const txs_packed *packed, txs_input *input, txs_job *job,
                             texsurf_error *err)
{
    uint64_t used = 0;
    uint64_t made = 0;
    uint64_t end = packed->before + packed->size;
    job->total += packed->before;
    while (made < end || (!codec->ended && !packed->after)) {
        if (codec->in.pos == codec->in.size) {
            size_t count = TXS_MIN(BUFFER_BYTES, packed->packed_size - used);
            TXS_TRY(txs_input_read(input, packed->offset + used, codec->buffer, count, packed->what,
                                   err));
            codec->in = (ZSTD_inBuffer){codec->buffer, count, 0};
        }
        /* Once the memory is full, a spare byte shows whether the stream has more. */
        char spare;
        bool full = made == end, early = made < packed->before;
        if (full)
            codec->out = (ZSTD_outBuffer){&spare, 1, 0};
        else if (early)
            codec->out =
                (ZSTD_outBuffer){codec->passed, TXS_MIN(BUFFER_BYTES, packed->before - made), 0};
        else
            codec->out = (ZSTD_outBuffer){(char *)packed->data + (made - packed->before),
                                          TXS_MIN(TXS_CHUNK_BYTES, end - made), 0};
        size_t before = codec->in.pos;
        step(codec, false);
        used += codec->in.pos - before;
        made += codec->out.pos;
        codec->out.dst = NULL;

        if (codec->short_of_memory)
            return fail_for_memory(err);
        if (codec->failure || made > end)
            return refuse_data(packed, used, codec->failure ? codec->failure : "it holds more",
                               err);
        if (!(codec->ended && full) && codec->in.pos == before && codec->out.pos == 0)
            return refuse_data(packed, used, "it ends early", err);
        TXS_TRY(txs_job_advance(job, codec->out.pos, err));
    }
    return TEXSURF_OK;
}

texsurf_status txs_decompress(const txs_packed *packed, txs_input *input, txs_job *job,
                              texsurf_error *err)
{
    codec *codec = calloc(1, sizeof *codec);
    if (!codec)
        return txs_fail_nomem(err, sizeof *codec);
    texsurf_status status = start_unpacking(codec, packed) ? unpack(codec, packed, input, job, err)
                                                           : fail_for_memory(err);
    destroy(codec);
    return status;
}

static bool start_packing(codec *codec, const texsurf_save_options *options, uint64_t size)
{
    int effort = (int)options->effort;
    codec->packs = true;
    if (options->compression == TEXSURF_COMPRESSION_ZLIB)
        return deflateInit(&codec->zlib, effort ? effort : Z_DEFAULT_COMPRESSION) == Z_OK;
    codec->zstd_packer = ZSTD_createCCtx();
    if (!codec->zstd_packer)
        return false;
    ZSTD_CCtx_setParameter(codec->zstd_packer, ZSTD_c_compressionLevel, effort);
    ZSTD_CCtx_setParameter(codec->zstd_packer, ZSTD_c_checksumFlag, 1);
    ZSTD_CCtx_setPledgedSrcSize(codec->zstd_packer, size);
    return true;
}

static texsurf_status pack(codec *codec, const char *data, uint64_t size, txs_output *output,
                           txs_job *job, texsurf_error *err)
{
    for (uint64_t used = 0; !codec->ended; used += codec->in.pos) {
        codec->in = (ZSTD_inBuffer){data + used, TXS_MIN(TXS_STEP_BYTES, size - used), 0};
        codec->out = (ZSTD_outBuffer){codec->buffer, BUFFER_BYTES, 0};
        step(codec, codec->in.size == size - used);
        if (codec->short_of_memory)
            return fail_for_memory(err);
        if (codec->failure)
            return txs_fail(err, TEXSURF_E_IO, "cannot compress: %s", codec->failure);
        TXS_TRY(txs_output_write(output, codec->buffer, codec->out.pos, err));
        TXS_TRY(txs_job_advance(job, codec->in.pos, err));
    }
    return TEXSURF_OK;
}

texsurf_status txs_compress(const texsurf_save_options *options, const void *data, uint64_t size,
                            txs_output *output, txs_job *job, texsurf_error *err)
{
    codec *codec = calloc(1, sizeof *codec);
    if (!codec)
        return txs_fail_nomem(err, sizeof *codec);
    texsurf_status status = start_packing(codec, options, size)
                                ? pack(codec, data, size, output, job, err)
                                : fail_for_memory(err);
    destroy(codec);
    return status;
}
