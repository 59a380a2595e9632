/* The skeletons for mip levels whose texels have a meaning: one level a launch. */
#include "blend/kernel.cuh"
#include "blend/reduce.h"

namespace
{

__device__ txs_level_rule chosen_rule(const txs_level_job &job)
{
    txs_level_rule rule = job.rule;
    rule.meaning = chosen<TXS_BLEND_READS>() | has(TXS_BLEND_WEIGHTED) * TXS_MEANS_WEIGHTED;
    rule.channels = chosen<TXS_RESAMPLE_CHANNELS>();
    rule.normals = has(TXS_BLEND_NORMALS);
    return rule;
}

__device__ float &alpha_of(float4 &values)
{
    unsigned channels = chosen<TXS_RESAMPLE_CHANNELS>();
    return channels == 1 ? values.x : channels == 2 ? values.y : values.w;
}

/* The grid's y counts layers, and its x shares out the rows of one. */
template <class Visit> __device__ void for_each_texel(const txs_level_job &job, Visit visit)
{
    const int *size = job.step.below;
    const unsigned rows = size[1] * job.layer_slices;
#pragma unroll 1
    for (unsigned row = blockIdx.x; row < rows; row += gridDim.x) {
        const int slice = row / size[1], y = row % size[1];
        const int z = job.first_slice + blockIdx.y * job.layer_slices + slice;
#pragma unroll 1
        for (int x = threadIdx.x; x < size[0]; x += TXS_BLEND_THREADS) {
            float4 values = decode<SOURCE_FORMAT>(
                read_source<TXS_RESAMPLE_SOURCE_BYTES>(job.source, {x, y, z}));
            visit(int3{x, y, z}, values, txs_rank_texel(alpha_of(values), x, y, slice));
        }
    }
}

struct search {
    txs_tally tally;
    u64 wanted;
    unsigned found;
};

/* Each block goes over what earlier launches counted, which spares the host a wait. */
__device__ void resume_search(const txs_level_job &job, search &shared)
{
    const txs_tally &tally = reinterpret_cast<const txs_tally *>(job.tallies)[blockIdx.y];
#pragma unroll 1
    for (int i = threadIdx.x; i < TXS_KEY_DIGITS * TXS_DIGIT_VALUES; i += TXS_BLEND_THREADS) {
        int digit = i / TXS_DIGIT_VALUES, value = i % TXS_DIGIT_VALUES;
        shared.tally.counts[digit][value] = digit < job.digit ? tally.counts[digit][value] : 0;
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        const txs_tally *first = reinterpret_cast<const txs_tally *>(job.first_tallies);
        shared.tally.passing = tally.passing;
        shared.wanted = txs_wanted_passing(first[blockIdx.y].passing, job.share);
        shared.found = txs_find_cut(&shared.tally, shared.wanted, job.digit);
    }
    __syncthreads();
}

} // namespace

struct txs_blend_source {
    const txs_resample_operand &texels;
};

TEXSURF_TEXEL_FN void txs_read_values(const txs_blend_source *source, const int at[3],
                                      float values[4])
{
    read_blendable(source->texels, at, values);
}

extern "C" __global__ void __launch_bounds__(TXS_BLEND_THREADS)
    reduce_level(const txs_level_job job)
{
    const int at[] = {int(blockIdx.x * TXS_BLEND_TILE_WIDTH + threadIdx.x % TXS_BLEND_TILE_WIDTH),
                      int(blockIdx.y * TXS_BLEND_TILE_HEIGHT + threadIdx.x / TXS_BLEND_TILE_WIDTH),
                      int(job.first_slice + blockIdx.z)};
    if (at[0] >= job.step.below[0] || at[1] >= job.step.below[1])
        return;
    const txs_level_rule rule = chosen_rule(job);
    const txs_blend_source source = {job.source};
    float means[4];
    txs_reduce_texel(&rule, &job.step, &source, at, means);
    write_target<TXS_RESAMPLE_TARGET_BYTES>(
        job.target, {at[0], at[1], at[2]},
        encode<TARGET_FORMAT>({means[0], means[1], means[2], means[3]}));
}

/* Counts the values of one digit, and with the first, the texels that pass. */
extern "C" __global__ void __launch_bounds__(TXS_BLEND_THREADS)
    count_coverage(const txs_level_job job)
{
    __shared__ search shared;
    __shared__ unsigned counts[TXS_DIGIT_VALUES];
    for (int i = threadIdx.x; i < TXS_DIGIT_VALUES; i += TXS_BLEND_THREADS)
        counts[i] = 0;
    resume_search(job, shared);

    unsigned passing = 0;
    for_each_texel(job, [&](int3, float4 values, unsigned key) {
        passing += alpha_of(values) >= job.rule.threshold;
        int value = txs_digit_of(key, shared.found, job.digit);
        if (value >= 0)
            atomicAdd(&counts[value], 1);
    });
    __syncthreads();

    txs_tally &tally = reinterpret_cast<txs_tally *>(job.tallies)[blockIdx.y];
    if (job.digit == 0 && passing)
        atomicAdd(&tally.passing, u64(passing));
    for (int i = threadIdx.x; i < TXS_DIGIT_VALUES; i += TXS_BLEND_THREADS) {
        if (counts[i])
            atomicAdd(&tally.counts[job.digit][i], u64(counts[i]));
    }
}

extern "C" __global__ void __launch_bounds__(TXS_BLEND_THREADS)
    keep_coverage(const txs_level_job job)
{
    __shared__ search shared;
    resume_search(job, shared);
    if (shared.tally.passing == shared.wanted)
        return;
    for_each_texel(job, [&](int3 at, float4 values, unsigned key) {
        alpha_of(values) = txs_covering_alpha(&job.rule, alpha_of(values), shared.found,
                                              shared.wanted > 0 && key >= shared.found);
        write_target<TXS_RESAMPLE_TARGET_BYTES>(job.target, at, encode<TARGET_FORMAT>(values));
    });
}
