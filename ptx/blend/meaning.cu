/* The pieces that give texels their meaning. */
#include "blend/job.h"
#include "resample/texel.cuh"

template <unsigned Meaning> __device__ float4 to_blendable(float4 values)
{
    float all[] = {values.x, values.y, values.z, values.w};
    txs_to_blendable(Meaning, chosen<TXS_RESAMPLE_CHANNELS>(), all);
    return {all[0], all[1], all[2], all[3]};
}

template <unsigned Meaning> __device__ float4 from_blendable(float4 values)
{
    float all[] = {values.x, values.y, values.z, values.w};
    txs_from_blendable(Meaning, chosen<TXS_RESAMPLE_CHANNELS>(), all);
    return {all[0], all[1], all[2], all[3]};
}

template <unsigned Meaning> __device__ float4 blendable_terms(uint4 bits)
{
    if constexpr (Meaning == 0)
        return terms<choice(TXS_RESAMPLE_SOURCE_TYPE), 4>(bits);
    float4 values = decode<choice(TXS_RESAMPLE_SOURCE_TYPE), 4>(bits);
    float all[] = {values.x, values.y, values.z, values.w};
    txs_to_blendable(Meaning, chosen<TXS_RESAMPLE_CHANNELS>(), all);
    return {all[0], all[1], all[2], all[3]};
}

TXS_PIECES
{
    for_each<0, TXS_MEANS_WEIGHTED>([](auto weighted) {
        for_each<0, TXS_MEANS_SRGB, TXS_MEANS_SRGB_BYTES>([=](auto curve) {
            constexpr unsigned meaning = TXS_VALUE(weighted) | TXS_VALUE(curve);
            offer(to_blendable<meaning>);
            offer(blendable_terms<meaning>);
            if constexpr (!(meaning & TXS_MEANS_SRGB_BYTES))
                offer(from_blendable<meaning>);
        });
    });
}
