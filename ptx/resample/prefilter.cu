/*
 * The B-spline's prefilter along one axis, reading and writing each texel once. The sum that runs
 * backwards forgets so fast that it can start a few texels ahead, in a window held in registers.
 */
#include "resample/texel.cuh"

namespace
{

constexpr int texel_bytes = sizeof(value);
constexpr int step = 16;
constexpr int ahead = 12; /* The pole to this power is 1.4e-7. */

/*
 * A line of a surface. Along x, texels are moved in groups of 16 bytes where the row has them. No
 * access goes past its ends: on a 1D surface, that also spoils the accesses next to it.
 */
template <class Narrow, class Wide, bool AlongX> struct line {
    static constexpr int group = AlongX ? 16 / texel_bytes : 1;
    const txs_prefilter_job &job;
    int3 start;
    int size;

    __device__ int3 locate(int k) const
    {
        if (AlongX)
            return {k * texel_bytes, start.y, start.z};
        return {start.x * texel_bytes, job.axis == 1 ? k : start.y, job.axis == 2 ? k : start.z};
    }

    __device__ value load(int k) const
    {
        int3 at = locate(min(max(k, 0), size - 1));
        return value_of(Narrow::load(job.source, at.x, at.y, at.z));
    }

    /* Texels k to k + Count - 1. Those past the end are given as rest. */
    template <int Count> __device__ void load(int k, value *texels, value rest) const
    {
        if (group > 1 && k + Count <= size) {
#pragma unroll
            for (int i = 0; i < Count; i += group) {
                int3 at = locate(k + i);
                uint4 bits = Wide::load(job.source, at.x, at.y, at.z);
                memcpy(texels + i, &bits, group * texel_bytes);
            }
            return;
        }
#pragma unroll
        for (int i = 0; i < Count; i++)
            texels[i] = load(k + i);
#pragma unroll
        for (int i = 0; i < Count; i++)
            texels[i] = k + i < size ? texels[i] : rest;
    }

    __device__ void store(int k, const value *texels) const
    {
        if (group > 1 && k + step <= size) {
#pragma unroll
            for (int i = 0; i < step; i += group) {
                int3 at = locate(k + i);
                uint4 bits;
                memcpy(&bits, texels + i, group * texel_bytes);
                Wide::store(job.target, at.x, at.y, at.z, bits);
            }
            return;
        }
#pragma unroll
        for (int i = 0; i < step; i++) {
            int3 at = locate(k + i);
            if (k + i < size)
                Narrow::store(job.target, at.x, at.y, at.z, bits_of(texels[i]));
        }
    }

    __device__ value sum_end(int end) const
    {
        value sum = {};
#pragma unroll
        for (int i = TXS_SPLINE_HORIZON - 1; i >= 0; i--) {
            int texel = job.ends.texel[end][i];
            value loaded = load(texel);
            sum = add_scaled(texel == TXS_BEYOND ? value_of(job.border) : loaded, TXS_SPLINE_POLE,
                             sum);
        }
        return sum;
    }
};

__device__ value scaled(float factor, value texel)
{
    return add_scaled(value{}, factor, texel);
}

template <class Line> __device__ void filter(const Line &line)
{
    const float z = TXS_SPLINE_POLE;
    value forward = line.sum_end(0);
    /* A constant with the same backward sum as all that lies past the end. */
    value rest = scaled(1 - z, line.sum_end(1));

    value window[step + ahead];
    line.template load<ahead>(0, window, rest);
    for (int k = 0; k < line.size; k += step) {
        line.template load<step>(k + ahead, window + ahead, rest);
        value backward = scaled(1 / (1 - z), window[step + ahead - 1]);
        value results[step];
#pragma unroll
        for (int i = step + ahead - 2; i >= 0; i--) {
            if (i < step)
                results[i] = scaled(z * TXS_SPLINE_GAIN, backward);
            backward = add_scaled(window[i], z, backward);
        }
#pragma unroll
        for (int i = 0; i < step; i++) {
            forward = add_scaled(window[i], z, forward);
            results[i] = add_scaled(results[i], TXS_SPLINE_GAIN, forward);
        }
        line.store(k, results);
#pragma unroll
        for (int i = 0; i < ahead; i++)
            window[i] = window[step + i];
    }
}

/* Threads count the lines along the lower of the other two axes first. */
template <raw::geometry Geometry, bool AlongX>
__device__ void prefilter(const txs_prefilter_job &job)
{
    unsigned long long index = (unsigned long long)blockIdx.x * blockDim.x + threadIdx.x;
    int lower = AlongX ? job.count[1] : job.count[0];
    int first = int(index % lower), second = int(index / lower);
    if (second >= (job.axis == 2 ? job.count[1] : job.count[2]))
        return;
    using narrow = raw::surface<Geometry, texel_bytes>;
    using wide = raw::surface<Geometry, 16>;
    int size = AlongX ? job.count[0] : job.axis == 1 ? job.count[1] : job.count[2];
    int3 start = {first, AlongX ? first : second, second};
    filter(line<narrow, wide, AlongX>{job, start, size});
}

} // namespace

extern "C" __global__ void prefilter_rows(const txs_prefilter_job job)
{
    switch (job.access) {
    case TXS_ACCESS_LINE:
        return prefilter<raw::geometry::line, true>(job);
    case TXS_ACCESS_PLANE:
        return prefilter<raw::geometry::plane, true>(job);
    case TXS_ACCESS_VOLUME:
        return prefilter<raw::geometry::volume, true>(job);
    case TXS_ACCESS_LINE_LAYERS:
        return prefilter<raw::geometry::line_layers, true>(job);
    default:
        return prefilter<raw::geometry::plane_layers, true>(job);
    }
}

extern "C" __global__ void prefilter_columns(const txs_prefilter_job job)
{
    switch (job.access) {
    case TXS_ACCESS_PLANE:
        return prefilter<raw::geometry::plane, false>(job);
    case TXS_ACCESS_VOLUME:
        return prefilter<raw::geometry::volume, false>(job);
    default:
        return prefilter<raw::geometry::plane_layers, false>(job);
    }
}
