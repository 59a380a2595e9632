/* One texel of a resampling: where it lies, what it fetches, and how it is stored. */
#ifndef TXS_PTX_RESAMPLE_TEXEL_CUH
#define TXS_PTX_RESAMPLE_TEXEL_CUH

#include "resample/job.h"

#include <texsurf/device.cuh>

namespace
{

using namespace texsurf;
using raw::shape;

/* A module is built for one count of channels, RESAMPLE_CHANNELS, and maybe for RESAMPLE_SRGB. */
template <int Channels> struct floats;
template <> struct floats<1> {
    using type = float;
};
template <> struct floats<2> {
    using type = float2;
};
template <> struct floats<4> {
    using type = float4;
};
using value = floats<RESAMPLE_CHANNELS>::type;
using lanes = channels<value>;

__device__ value value_of(const float (&numbers)[4])
{
    return lanes::narrow({numbers[0], numbers[1], numbers[2], numbers[3]});
}

__device__ value value_of(uint4 bits)
{
    return lanes::narrow(unpack<float4>({number::real, 32, 4}, bits));
}

__device__ uint4 bits_of(value texel)
{
    return pack({number::real, 32, 4}, lanes::widen(texel));
}

/* The texture shows the codes of sRGB, since the unit's own table is coarse. */
__device__ float4 decode(float4 texel)
{
#ifdef RESAMPLE_SRGB
    auto light = [](float code) { return texsurf_srgb_to_float(unsigned(code * 255 + 0.5F)); };
    return {light(texel.x), light(texel.y), light(texel.z), texel.w};
#else
    return texel;
#endif
}

/* The first texel of a tile, where tiles have that size. */
__device__ int3 tile_corner(const txs_resample_job &job, unsigned tile, int x, int y, int z)
{
    unsigned row = tile / job.tiles[0];
    return {int(tile % job.tiles[0]) * x, int(row % job.tiles[1]) * y, int(row / job.tiles[1]) * z};
}

__device__ bool is_inside(const txs_resample_job &job, int3 at)
{
    return at.x < job.count[0] && at.y < job.count[1] && at.z < job.count[2];
}

__device__ char *address_in(const txs_resample_operand &operand, int3 at)
{
    return reinterpret_cast<char *>(operand.base) + at.x * operand.stride[0] +
           at.y * operand.stride[1] + at.z * operand.stride[2];
}

/* The source, as one texel of the target sees it. */
template <shape Shape, int Axes, bool Layered = false> struct place {
    static constexpr int axes = Axes;
    const txs_resample_job &job;
    int3 at;
    unsigned layer;

    __device__ place(const txs_resample_job &job, int3 at) : job(job), at(at), layer(0)
    {
        /* The conversion truncates, and takes negative numbers and NaN to 0. */
        if (Layered)
            layer = job.first_layer + min(job.coords.base ? __float2uint_rz(given(Axes)) : at.z,
                                          job.last_layer - job.first_layer);
    }

    __device__ float given(int column) const
    {
        return *reinterpret_cast<const float *>(address_in(job.coords, at) +
                                                column * job.coords.stride_channel);
    }

    __device__ double position(int axis) const
    {
        return job.coords.base ? txs_product(given(axis), job.scale[axis])
                               : txs_map(job.matrix[axis], at.x, at.y, at.z);
    }

    __device__ float float_position(int axis) const
    {
        if (axis >= Axes)
            return 0;
        return job.coords.base ? given(axis) * job.float_scale[axis]
                               : txs_float_map(job.float_matrix[axis], at.x, at.y, at.z);
    }

    /* The texel that an index stands for, as the coordinate of its centre; negative if none. */
    __device__ float centre(int axis, int index) const
    {
        float texel = float(txs_address(index, job.size[axis], job.address[axis])) + 0.5F;
        return Layered ? texel * job.texel_size[axis] : texel;
    }

    template <class Result = float4> __device__ Result fetch(float x, float y, float z) const
    {
        return raw::texture<Shape, Result>::sample(job.texture, {x, y, z}, layer);
    }

    /* The weighted sum of a block of texels, with the border for those that are beyond the edge. */
    template <int Count> __device__ value blend(const taps<Count> (&along)[3]) const
    {
        float centres[3][Count] = {};
        taps<Count> weights[3];
        for (int axis = 0; axis < Axes; axis++) {
            for (int i = 0; i < Count; i++)
                centres[axis][i] = centre(axis, along[axis].first + i);
            weights[axis] = along[axis];
            weights[axis].first = 0;
        }
        auto texel = [&](int i, int j, int k) {
            float x = centres[0][i], y = centres[1][j], z = centres[2][k];
            value fetched = lanes::narrow(decode(fetch(x, y, z)));
            return x < 0 || y < 0 || z < 0 ? value_of(job.border) : fetched;
        };
        if constexpr (Count == 1)
            return texel(0, 0, 0);
        else if constexpr (Axes == 1)
            return convolve(texel, weights[0]);
        else if constexpr (Axes == 2)
            return convolve(texel, weights[0], weights[1]);
        else
            return convolve(texel, weights[0], weights[1], weights[2]);
    }
};

template <class Use> __device__ auto with_place(const txs_resample_job &job, int3 at, Use use)
{
    switch (shape(job.shape)) {
    case shape::line:
        return use(place<shape::line, 1>(job, at));
    case shape::plane:
        return use(place<shape::plane, 2>(job, at));
    case shape::volume:
        return use(place<shape::volume, 3>(job, at));
    case shape::line_layers:
        return use(place<shape::line_layers, 1, true>(job, at));
    default:
        return use(place<shape::plane_layers, 2, true>(job, at));
    }
}

/* As on the CPU, a finite number stays finite. */
__device__ float within_half(float number)
{
    const float most = 65504;
    return fabsf(number) > most && isfinite(number) ? copysignf(most, number) : number;
}

__device__ uint4 encode(const txs_resample_job &job, value texel)
{
    float4 wide = lanes::widen(texel);
    if (job.bits == 32)
        return bits_of(texel);
    if (number(job.kind) == number::real)
        return pack({number::real, 16, RESAMPLE_CHANNELS},
                    float4{within_half(wide.x), within_half(wide.y), within_half(wide.z),
                           within_half(wide.w)});
    return pack({number(job.kind), job.bits, RESAMPLE_CHANNELS}, wide);
}

template <int Bytes>
__device__ void store_bytes(const txs_resample_operand &to, int3 at, uint4 bits)
{
    if (to.access != TXS_ACCESS_MEMORY)
        return raw::with_surface<Bytes>(raw::geometry(to.access), [&](auto surface) {
            surface.store(to.base, (to.origin[0] + at.x) * Bytes, to.origin[1] + at.y,
                          to.origin[2] + at.z, bits);
        });

    char *address = address_in(to, at);
    if constexpr (Bytes == 1)
        *address = char(bits.x);
    else if constexpr (Bytes == 2)
        *reinterpret_cast<unsigned short *>(address) = static_cast<unsigned short>(bits.x);
    else if constexpr (Bytes == 4)
        *reinterpret_cast<unsigned *>(address) = bits.x;
    else if constexpr (Bytes == 8)
        *reinterpret_cast<uint2 *>(address) = {bits.x, bits.y};
    else
        *reinterpret_cast<uint4 *>(address) = bits;
}

__device__ void store(const txs_resample_job &job, int3 at, uint4 bits)
{
    if (job.bits == 32)
        store_bytes<4 * RESAMPLE_CHANNELS>(job.target, at, bits);
    else if (job.bits == 16)
        store_bytes<2 * RESAMPLE_CHANNELS>(job.target, at, bits);
    else
        store_bytes<RESAMPLE_CHANNELS>(job.target, at, bits);
}

/* A thread for each texel, whose bits sample(place) gives. */
template <class Sample> __device__ void resample(const txs_resample_job &job, Sample sample)
{
    int3 corner = tile_corner(job, blockIdx.x, blockDim.x, blockDim.y, blockDim.z);
    int3 at = {corner.x + int(threadIdx.x), corner.y + int(threadIdx.y),
               corner.z + int(threadIdx.z)};
    if (is_inside(job, at))
        store(job, at, with_place(job, at, sample));
}

} // namespace

#endif
