/* A target texel's window along one axis of the source, for a matrix that only scales and shifts.
 */
#ifndef TXS_PTX_BLEND_AXIS_CUH
#define TXS_PTX_BLEND_AXIS_CUH

#include "blend/kernel.cuh"

namespace
{

/* The sum of a window's weights, and the border's part of it. */
template <class Sum> struct totals {
    Sum all, outside;
};

/* Of a window that spans the axes of both. */
__device__ totals<float> operator*(totals<float> a, totals<float> b)
{
    return {a.all * b.all, a.outside * b.all + (a.all - a.outside) * b.outside};
}

/* An axis that the source lacks has one texel, of weight 1. */
template <unsigned Filter, int Axis> struct axis_window {
    const txs_blend_map &map;
    const unsigned mode = chosen<TXS_RESAMPLE_ADDRESS + Axis>();
    const bool exists = Axis == 0 || mode != TXS_ABSENT;
    const txs_split at;

    __device__ axis_window(const txs_blend_map &map, int texel)
        : map(map), at(exists ? txs_scaled_position(&map, Axis, texel) : txs_split{0, 0})
    {
    }

    /* The first and the last texel. */
    __device__ int2 span() const
    {
        float reach = map.window.reach[Axis];
        return exists ? int2{txs_first_within(at, reach), txs_last_within(at, reach)} : int2{0, 0};
    }

    template <class Use> __device__ void each_texel(Use use) const
    {
        int2 left = span();
#pragma unroll 1
        do
            use(left.x);
        while (exists && ++left.x <= left.y);
    }

    /* The weight of the texel that lies so many after at.texel. */
    __device__ float weight_after(float texels) const
    {
        return txs_axis_weight(Filter, &map.window, Axis, texels - at.fraction);
    }

    __device__ float weight(int texel) const
    {
        return exists ? weight_after(texel - at.texel) : 1;
    }

    __device__ int address(int texel) const
    {
        return exists ? txs_address(texel, map.size[Axis], mode) : 0;
    }

    __device__ bool is_border(int texel) const
    {
        return mode == TXS_BORDER && unsigned(texel) >= unsigned(map.size[Axis]);
    }

    /* With nothing fused, the sum is the same in every kernel. */
    __device__ void add_to(totals<float> &sums, int texel, float weight) const
    {
        sums.all = __fadd_rn(sums.all, weight);
        sums.outside += is_border(texel) ? weight : 0;
    }
};

__device__ int2 hull(int2 a, int2 b)
{
    return {min(a.x, b.x), max(a.y, b.y)};
}

} // namespace

#endif
