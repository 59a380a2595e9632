/* Writing scattered tiles. One launch takes many, where the driver needs a copy for each. */
#include "copy/job.h"
#include "cuda/copy/transfer.h"
#include "cuda/resource/tiled.h"

enum {
    /* Fewer are not worth the first load of the kernel. */
    LEAST_LAUNCH_TILES = 8,
    BLOCK_BYTES = TXS_COPY_THREADS * TXS_COPY_WIDE_ROWS * TXS_COPY_WIDE_BYTES,
};

typedef struct tile_write {
    texsurf_array *array;
    CUstream stream;
    const uint32_t *tiles;
    uint32_t count;
    uint32_t shape[3]; /* Of a whole tile, in the units of a txs_box. */
    txs_operand source;
} tile_write;

/* The tile has been checked, so its region resolves. */
static txs_box box_of(const texsurf_array *array, uint32_t tile)
{
    txs_tile_run run = txs_tile_run_from(&array->tiles->tiling, tile, 1);
    txs_box box = {0};
    txs_region_resolve(&array->desc, &run.region, &box, NULL);
    return box;
}

static texsurf_status check_tile(const tile_write *work, uint32_t tile, texsurf_error *err)
{
    const texsurf_tiling *tiling = &work->array->tiles->tiling;
    TXS_TRY(txs_check_tile(tiling, tile, err));
    txs_box box = box_of(work->array, tile);
    if (box.level >= tiling->tail_level)
        return txs_fail_rule(err, TEXSURF_RULE_TILE_REGION,
                             "tile %u is part of a tail, which holds the levels from %u on: write "
                             "those with texsurf_array_write",
                             tile, tiling->tail_level);
    return txs_array_check_write(work->array, &box, work->stream, err);
}

static bool suits_kernel(const tile_write *work, const txs_texels *stack)
{
    const txs_operand *source = &work->source;
    const txs_span *span = &source->span;
    const texsurf_context *context = work->array->base.context;
    uint64_t alignment = span->address | (uint64_t)span->stride[1] | (uint64_t)span->stride[2];
    return work->count >= LEAST_LAUNCH_TILES && work->array->desc.flags & TEXSURF_ARRAY_SURFACE &&
           txs_operand_suits_kernels(context, source) && txs_span_has_packed_rows(span, stack) &&
           alignment % TXS_COPY_WIDE_BYTES == 0;
}

static bool is_whole(const tile_write *work, const txs_box *box)
{
    return box->count[0] == work->shape[0] && box->count[1] == work->shape[1] &&
           box->count[2] == work->shape[2];
}

/* Launch the kernel on whole tiles of one level from `*next` on, as many as a job holds. */
static texsurf_status launch(const tile_write *work, uint32_t level, uint32_t *next,
                             texsurf_error *err)
{
    const txs_span *span = &work->source.span;
    uint32_t texel_bytes = txs_format_of(work->array->desc.format)->block_bytes;
    txs_tiles_job job = {
        .from = {.base = span->address + work->source.kernel_offset,
                 .stride = {span->stride[0], span->stride[1], span->stride[2]}},
        .row_shift = (unsigned)__builtin_ctz(work->shape[0] * texel_bytes),
        .slice_shift = (unsigned)__builtin_ctz(work->shape[1]),
    };
    unsigned count = 0;
    for (; *next < work->count && count < TXS_COUNT(job.tiles); ++*next) {
        txs_box box = box_of(work->array, work->tiles[*next]);
        if (box.level == level && is_whole(work, &box))
            job.tiles[count++] = (txs_tile_place){box.origin[0] * texel_bytes, box.origin[1],
                                                  box.origin[2], *next * work->shape[2]};
    }
    if (count == 0)
        return TEXSURF_OK;

    txs_builtin_launch shape = {
        .kernel = "copy_tiles",
        .choices[TXS_COPY_TO_ACCESS] = txs_surface_access(work->array->desc.shape),
        .grid = {TEXSURF_TILE_BYTES / BLOCK_BYTES, count, 1},
        .block = {TXS_COPY_THREADS, 1, 1},
    };
    TXS_TRY(txs_array_get_surface(work->array, level, &job.surface, err));
    return txs_builtin_run(work->array->base.context, &shape, &job, work->stream, err);
}

static texsurf_status launch_all(const tile_write *work, texsurf_error *err)
{
    for (uint32_t level = 0; level < work->array->tiles->tiling.tail_level; level++) {
        for (uint32_t next = 0; next < work->count;)
            TXS_TRY(launch(work, level, &next, err));
    }
    return TEXSURF_OK;
}

static texsurf_status write_all(const tile_write *work, const txs_texels *stack, texsurf_error *err)
{
    texsurf_context *context = work->array->base.context;
    bool launched = suits_kernel(work, stack);
    texsurf_error failure;
    texsurf_status status = launched ? launch_all(work, &failure) : TEXSURF_OK;
    if (status != TEXSURF_OK) {
        /* Copies do the work of a kernel that cannot or may not load. */
        if (failure.rule != TEXSURF_RULE_WOULD_STALL && !txs_builtins_refused(&context->builtins)) {
            if (err)
                *err = failure;
            return status;
        }
        launched = false;
    }

    for (uint32_t i = 0; i < work->count; i++) {
        txs_box box = box_of(work->array, work->tiles[i]);
        txs_operand tile = txs_operand_advance(&work->source, 0, 0, (uint64_t)i * work->shape[2]);
        if (!launched || !is_whole(work, &box))
            TXS_TRY(
                txs_array_exchange(work->array, &box, &tile, TXS_INTO_ARRAY, work->stream, err));
    }
    return TEXSURF_OK;
}

texsurf_status texsurf_array_write_tiles(texsurf_array *array, const uint32_t *tiles, size_t count,
                                         const texsurf_source *source, struct CUstream_st *stream,
                                         texsurf_error *err)
{
    TXS_REQUIRE(array, err);
    if (texsurf_array_get_backing(array) != TEXSURF_BACKING_SPARSE)
        return txs_fail_rule(err, TEXSURF_RULE_BACKING_KIND,
                             "array is %s; only a sparse one is written by tiles: use "
                             "texsurf_array_write",
                             texsurf_backing_get_name(texsurf_array_get_backing(array)));
    if (count == 0)
        return TEXSURF_OK;
    TXS_REQUIRE(tiles, err);
    const texsurf_tiling *tiling = &array->tiles->tiling;
    if (count > UINT32_MAX / tiling->tile_depth)
        return txs_fail_rule(err, TEXSURF_RULE_TILE_RANGE,
                             "count is %zu; no memory holds that many tiles: name fewer", count);

    uint32_t edge = txs_format_of(tiling->format)->block_edge;
    tile_write work = {
        array, stream, tiles, (uint32_t)count,
        .shape = {tiling->tile_width / edge, tiling->tile_height / edge, tiling->tile_depth}};
    for (size_t i = 0; i < count; i++)
        TXS_TRY(check_tile(&work, tiles[i], err));
    txs_texels stack = txs_texels_of_format(
        tiling->format, (uint32_t[]){work.shape[0], work.shape[1], work.shape[2] * work.count});

    texsurf_context *context = array->base.context;
    txs_scope scope;
    TXS_TRY(txs_enter_stream(context, stream, &scope, err));
    texsurf_status status =
        txs_operand_locate(context, stream, source, "source", &stack, &work.source, err);
    if (status == TEXSURF_OK) {
        status = write_all(&work, &stack, err);
        status = txs_operand_guard(&work.source, context, stream, status, err);
    }
    txs_leave(&scope);
    return status;
}
