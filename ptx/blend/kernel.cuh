/* What the skeletons that blend over windows share. */
#ifndef TXS_PTX_BLEND_KERNEL_CUH
#define TXS_PTX_BLEND_KERNEL_CUH

#include "blend/job.h"
#include "resample/texel.cuh"

/* For four values, which may be several texels. */
template <unsigned Meaning> __device__ float4 to_blendable(float4 values);
template <unsigned Meaning> __device__ float4 from_blendable(float4 values);

/* The same from their bits. Without a meaning, these are terms. */
template <unsigned Meaning> __device__ float4 blendable_terms(uint4 bits);

namespace
{

__device__ bool has(unsigned trait)
{
    return chosen<TXS_BLEND_TRAITS>() & trait;
}

__device__ txs_blend_mode chosen_mode()
{
    unsigned y = chosen<TXS_RESAMPLE_ADDRESS + 1>(), z = chosen<TXS_RESAMPLE_ADDRESS + 2>();
    return {chosen<TXS_BLEND_FILTER>(),
            1 + (y != TXS_ABSENT) + (z != TXS_ABSENT),
            {chosen<TXS_RESAMPLE_ADDRESS>(), y, z},
            chosen<TXS_BLEND_TRAITS>() >> TXS_BLEND_FROM_BIT & 3,
            chosen<TXS_BLEND_TRAITS>() >> TXS_BLEND_TO_BIT & 3,
            has(TXS_BLEND_GIVEN),
            has(TXS_BLEND_LAYERED)};
}

__device__ void read_blendable(const txs_resample_operand &source, const int at[3], float values[4])
{
    float4 read = to_blendable<choice(TXS_BLEND_READS)>(decode<SOURCE_FORMAT>(
        read_source<TXS_RESAMPLE_SOURCE_BYTES>(source, {at[0], at[1], at[2]})));
    values[0] = read.x;
    values[1] = read.y;
    values[2] = read.z;
    values[3] = read.w;
}

__device__ void write_blendable(const txs_blend_job &job, int3 at, float4 mean)
{
    write_target<TXS_RESAMPLE_TARGET_BYTES>(
        job.target, at, encode<TARGET_FORMAT>(from_blendable<choice(TXS_BLEND_WRITES)>(mean)));
}

} // namespace

#endif
