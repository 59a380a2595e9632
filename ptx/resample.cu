/* Resampling by the nearest texel, by the texture unit's linear filter, and by an exact one. */
#include "resample_texel.cuh"

namespace
{

template <class Place> __device__ int nearest_index(const Place &source, int axis)
{
    return axis < Place::axes ? txs_split_position(source.position(axis), 0).texel : 0;
}

/* A signed texture gives its sign too, of which the packing keeps the format's bits. */
template <class Place> __device__ uint4 nearest_integers(const Place &source)
{
    const txs_resample_job &job = source.job;
    float x = source.centre(0, nearest_index(source, 0));
    float y = source.centre(1, nearest_index(source, 1));
    float z = source.centre(2, nearest_index(source, 2));
    uint4 bits = source.template fetch<uint4>(x, y, z);
    if (x < 0 || y < 0 || z < 0)
        bits = bits_of(value_of(job.border));
    unsigned mask = ~0U >> (32 - job.bits);
    return pack({number::uint, job.bits, RESAMPLE_CHANNELS},
                uint4{bits.x & mask, bits.y & mask, bits.z & mask, bits.w & mask});
}

} // namespace

extern "C" __global__ void resample_integers(const txs_resample_job job)
{
    resample(job, [](auto source) { return nearest_integers(source); });
}

extern "C" __global__ void resample_nearest(const txs_resample_job job)
{
    resample(job, [&](auto source) {
        taps<1> along[3] = {};
        for (int axis = 0; axis < source.axes; axis++)
            along[axis].first = nearest_index(source, axis);
        return encode(job, source.blend(along));
    });
}

extern "C" __global__ void resample_linear(const txs_resample_job job)
{
    resample(job, [&](auto source) {
        float4 sample = source.fetch(source.float_position(0), source.float_position(1),
                                     source.float_position(2));
        return encode(job, lanes::narrow(sample));
    });
}

extern "C" __global__ void resample_exact(const txs_resample_job job)
{
    resample(job, [&](auto source) {
        taps<2> along[3] = {};
        for (int axis = 0; axis < source.axes; axis++) {
            txs_split at = txs_split_position(source.position(axis), 0.5);
            along[axis] = linear_filter::weights({at.texel, at.fraction});
        }
        return encode(job, source.blend(along));
    });
}
