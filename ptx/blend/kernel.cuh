/* What the skeletons that blend over windows share. */
#ifndef TXS_PTX_BLEND_KERNEL_CUH
#define TXS_PTX_BLEND_KERNEL_CUH

#include "blend/job.h"
#include "resample/texel.cuh"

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
            has(TXS_BLEND_GIVEN),
            has(TXS_BLEND_LAYERED)};
}

__device__ void write_mean(const txs_blend_job &job, int3 at, float4 sum, float weight)
{
    float4 mean = scaled(job.tie_lift / weight, sum);
    write_target<TXS_RESAMPLE_TARGET_BYTES>(job.target, at, encode<TARGET_FORMAT>(mean));
}

} // namespace

#endif
