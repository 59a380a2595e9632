/* The skeleton that blends each texel's window by itself, under any map. */
#include "blend/blend.h"
#include "blend/kernel.cuh"

struct txs_blend_source {
    const txs_blend_job &job;
};

TEXSURF_TEXEL_FN void txs_read_values(const txs_blend_source *source, const int at[3],
                                      float values[4])
{
    read_blendable(source->job.source, at, values);
}

TEXSURF_TEXEL_FN float txs_read_given(const txs_blend_source *source, const int at[3], int column)
{
    const txs_resample_operand &coords = source->job.coords;
    return __ldg(reinterpret_cast<const float *>(locate(coords, {at[0], at[1], at[2]}) +
                                                 column * coords.stride_channel));
}

extern "C" __global__ void __launch_bounds__(TXS_BLEND_THREADS)
    blend_windows(const txs_blend_job job)
{
    const int lanes = has(TXS_BLEND_BY_WARPS) ? 32 : 1;
    const bool by_warps = has(TXS_BLEND_BY_WARPS);
    const int lane = threadIdx.x & (lanes - 1);
    const unsigned x = by_warps
                           ? blockIdx.x * (TXS_BLEND_THREADS / 32) + threadIdx.x / 32
                           : blockIdx.x * TXS_BLEND_TILE_WIDTH + threadIdx.x % TXS_BLEND_TILE_WIDTH;
    const unsigned y =
        by_warps ? blockIdx.y
                 : blockIdx.y * TXS_BLEND_TILE_HEIGHT + threadIdx.x / TXS_BLEND_TILE_WIDTH;
    const int at[] = {int(x), job.first[1] + int(y), job.first[2] + int(blockIdx.z)};
    if (at[0] >= job.map.count[0] || at[1] >= job.map.count[1])
        return;

    const txs_blend_source source = {job};
    const txs_blender blender = {chosen_mode(), &job.map, &source};
    txs_spot spot;
    float sums[TXS_SUMS];
    txs_find_spot(&blender, at, &spot);
    if (has(TXS_BLEND_MOVES_BITS)) {
        int texel[3];
        txs_find_nearest(&blender, &spot, texel);
        return write_target<TXS_RESAMPLE_TARGET_BYTES>(
            job.target, {at[0], at[1], at[2]},
            read_source<TXS_RESAMPLE_SOURCE_BYTES>(job.source, {texel[0], texel[1], texel[2]}));
    }
    txs_sum_window(&blender, &spot, lane, lanes, sums);
#pragma unroll 1
    for (int apart = lanes >> 1; apart > 0; apart >>= 1) {
        for (float &sum : sums)
            sum += __shfl_xor_sync(~0U, sum, apart);
    }
    if (lane == 0)
        write_blendable(
            job, {at[0], at[1], at[2]},
            scaled(job.tie_lift / sums[TXS_WEIGHT_SUM], {sums[0], sums[1], sums[2], sums[3]}));
}
