/* The skeleton that blends each texel's window by itself, under any map. */
#include "blend/blend.h"
#include "blend/kernel.cuh"

struct txs_blend_source {
    const txs_blend_job &job;
};

TEXSURF_TEXEL_FN void txs_read_values(const txs_blend_source *source, const int at[3],
                                      float values[4])
{
    float4 read = decode<SOURCE_FORMAT>(
        read_source<TXS_RESAMPLE_SOURCE_BYTES>(source->job.source, {at[0], at[1], at[2]}));
    values[0] = read.x;
    values[1] = read.y;
    values[2] = read.z;
    values[3] = read.w;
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
    const int width = has(TXS_BLEND_BY_WARPS) ? TXS_BLEND_THREADS / 32 : TXS_BLEND_TILE_WIDTH;
    const int height = TXS_BLEND_THREADS / lanes / width, texel = threadIdx.x / lanes;
    const int at[] = {int(blockIdx.x) * width + texel % width,
                      job.first[1] + int(blockIdx.y) * height + texel / width,
                      job.first[2] + int(blockIdx.z)};
    if (at[0] >= job.map.count[0] || at[1] >= job.map.count[1])
        return;

    const txs_blend_source source = {job};
    const txs_blender blender = {chosen_mode(), &job.map, &source};
    txs_spot spot;
    float sums[TXS_SUMS];
    txs_find_spot(&blender, at, &spot);
    txs_sum_window(&blender, &spot, threadIdx.x % lanes, lanes, sums);
#pragma unroll 1
    for (int apart = lanes / 2; apart > 0; apart /= 2) {
        for (float &sum : sums)
            sum += __shfl_xor_sync(~0U, sum, apart);
    }
    if (threadIdx.x % lanes == 0)
        write_mean(job, {at[0], at[1], at[2]}, {sums[0], sums[1], sums[2], sums[3]},
                   sums[TXS_WEIGHT_SUM]);
}
