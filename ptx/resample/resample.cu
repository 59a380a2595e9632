/* Resampling by the nearest texel, by the texture unit's linear filter, and by an exact one. */
#include "resample/texel.cuh"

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

#if RESAMPLE_CHANNELS == 1
namespace
{

__device__ void store_four(const txs_resample_job &job, int3 at, const float (&texels)[4])
{
    const txs_resample_operand &to = job.target;
    if (!job.wide || at.x + 4 > job.count[0]) {
        for (int i = 0; i < 4; i++) {
            if (at.x + i < job.count[0])
                store_bytes<4>(to, {at.x + i, at.y, at.z}, bits_of(texels[i]));
        }
    } else if (to.access == TXS_ACCESS_VOLUME) {
        uint4 bits =
            pack({number::real, 32, 4}, float4{texels[0], texels[1], texels[2], texels[3]});
        raw::surface<raw::geometry::volume, 16>::store(
            to.base, 4 * (to.origin[0] + at.x), to.origin[1] + at.y, to.origin[2] + at.z, bits);
    } else {
        asm volatile("st.cs.v4.f32 [%0], {%1, %2, %3, %4};" ::"l"(address_in(to, at)),
                     "f"(texels[0]), "f"(texels[1]), "f"(texels[2]), "f"(texels[3]));
    }
}

} // namespace

/*
 * A volume of one channel under a matrix, into floats. The latency of device memory bounds this,
 * and it does best with many fetches under way and wide stores. A thread makes 4x1x4 texels and a
 * block 32x16x8; the four threads that the texture unit serves at once are neighbours in y.
 */
extern "C" __global__ void __launch_bounds__(TXS_RESAMPLE_THREADS)
    linear_tiles(const txs_resample_job job)
{
    constexpr int tile = TXS_LINEAR_TILE;
    int block = blockIdx.x % TXS_LINEAR_BLOCKS, thread = threadIdx.x;
    int3 at = tile_corner(job, blockIdx.x / TXS_LINEAR_BLOCKS, tile, tile, tile);
    at.x += (block & 1) * 32 + (thread & 28);
    at.y += (block >> 1 & 3) * 16 + (thread & 3) + (thread >> 3 & 12);
    at.z += (block >> 3) * 8 + (thread >> 5 & 4);
    if (!is_inside(job, at))
        return;

    float texels[4][4];
#pragma unroll
    for (int k = 0; k < 4; k++) {
#pragma unroll
        for (int i = 0; i < 4; i++) {
            auto along = [&](int axis) {
                return txs_float_map(job.float_matrix[axis], at.x + i, at.y, at.z + k);
            };
            texels[k][i] =
                raw::texture<shape::volume>::sample(job.texture, {along(0), along(1), along(2)}).x;
        }
    }
#pragma unroll
    for (int k = 0; k < 4; k++) {
        if (at.z + k < job.count[2])
            store_four(job, {at.x, at.y, at.z + k}, texels[k]);
    }
}
#endif
