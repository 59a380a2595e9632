/* One texel of a resampling: the pieces that read and convert it, and the choices that pick them.
 */
#ifndef TXS_PTX_RESAMPLE_TEXEL_CUH
#define TXS_PTX_RESAMPLE_TEXEL_CUH

#include "pieces.cuh"
#include "resample/job.h"

/* So many bytes of the source, where x counts those. In memory, base is the whole address. */
template <unsigned Source, unsigned Bytes>
__device__ uint4 read(u64 base, int x, int y, int z, float2 texel_size);

/* What a texture of that geometry gives. A layer comes as the bits of z. */
template <unsigned Source> __device__ float4 fetch(u64 texture, float x, float y, float z);

/* Between a texel's bits and its values, rounded as on the CPU. */
template <unsigned Type, unsigned Channels> __device__ float4 decode(uint4 bits);
template <unsigned Type, unsigned Channels> __device__ uint4 encode(float4 value);

/* The cheapest floats that are in proportion to its values: see TXS_TERM_GAIN. */
template <unsigned Type, unsigned Channels> __device__ float4 terms(uint4 bits);

/* The weighted sum of the terms of neighbouring texels in shared memory. */
template <unsigned Type, unsigned Channels, unsigned Taps>
__device__ float4 blend_row(unsigned address, float4 weights);

template <unsigned Bytes> __device__ uint4 load_shared(unsigned address);
template <unsigned Bytes> __device__ void store_shared(unsigned address, uint4 bits);

/* Texels, with TXS_FIXED_BITS fraction bits. Most GPUs are slow at doubles. */
using fixed = long long;
constexpr float fixed_one = 1LL << TXS_FIXED_BITS;

/* With several taps, positions count from centres, and round as txs_split_position() does. */
template <int Taps> constexpr fixed tap_offset = Taps == 1 ? 0 : (1 << 8) - fixed(fixed_one / 2);

/* Taps beyond a clamped or bordered edge move inside with their weights, unless it is flat. */
struct axis_taps {
    int first;
    float weights[4];
    float inside; /* The share of the sample that is not the border's. */
};

template <unsigned Mode, unsigned Taps>
__device__ axis_taps find_taps(fixed position, int size, unsigned inverse_period, bool flat_edges);

/*
 * A position, worked out again in doubles if samples jump near it. `at` ends with the source's
 * origin. `rule` is the job's doubt, and the address mode with bit 8 set for SciPy's matrix.
 */
template <unsigned Taps>
__device__ fixed settle_doubt(fixed position, double2 row_start, double2 row_end, int4 at,
                              uint2 rule);

/* The texel that is read for a tap. */
template <unsigned Mode> __device__ int texel_of(int index, int size, unsigned inverse_period);

/* As in linear.h: two texels and a fraction. `whole` is the start of a txs_whole_axis. */
template <unsigned Mode> __device__ int3 find_linear_taps(float coordinate, int4 whole, int size);

/*
 * From the word of each tap that holds the channel. `channel` is its number, a bit for each tap in
 * the border, and the border as the filter takes it.
 */
template <unsigned Storage>
__device__ float blend_linear_taps(uint4 near, uint4 far, int3 fractions, uint3 channel);

#define SOURCE_FORMAT choice(TXS_RESAMPLE_SOURCE_TYPE), choice(TXS_RESAMPLE_CHANNELS)
#define TARGET_FORMAT choice(TXS_RESAMPLE_TARGET_TYPE), choice(TXS_RESAMPLE_CHANNELS)

namespace
{

template <unsigned Bytes> __device__ uint4 get_shared(unsigned address)
{
    uint4 bits = {};
    if constexpr (Bytes == 1)
        asm volatile("ld.shared.u8 %0, [%1];" : "=r"(bits.x) : "r"(address));
    else if constexpr (Bytes == 2)
        asm volatile("ld.shared.u16 %0, [%1];" : "=r"(bits.x) : "r"(address));
    else if constexpr (Bytes == 4)
        asm volatile("ld.shared.u32 %0, [%1];" : "=r"(bits.x) : "r"(address));
    else if constexpr (Bytes == 8)
        asm volatile("ld.shared.v2.u32 {%0, %1}, [%2];"
                     : "=r"(bits.x), "=r"(bits.y)
                     : "r"(address));
    else
        asm volatile("ld.shared.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(bits.x), "=r"(bits.y), "=r"(bits.z), "=r"(bits.w)
                     : "r"(address));
    return bits;
}

/* Within one step of the last bit, for a normal float. */
__device__ float reciprocal(float value)
{
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
    return value;
}

__device__ int whole_part(fixed position)
{
    return int(position >> TXS_FIXED_BITS);
}

template <int Taps> __device__ int first_tap(unsigned mode, int texel, int size, bool flat_edges)
{
    const bool is_cubic = Taps == 4 && mode != TXS_LAYERS;
    if (mode == TXS_BORDER_CENTRES)
        texel = max(min(texel, size - 1), 0);
    texel -= is_cubic;
    if (txs_repeats(mode))
        return texel;
    if (is_cubic && flat_edges)
        return max(min(texel, size - 1), -3);
    return max(min(texel, size - (is_cubic ? 4 : 1)), 0);
}

__device__ u64 locate(const txs_resample_operand &operand, int3 at)
{
    return operand.base + unsigned(at.x) * operand.stride[0] + unsigned(at.y) * operand.stride[1] +
           unsigned(at.z) * operand.stride[2];
}

/*
 * The access whose size is that choice, where x counts such accesses. A constant count of
 * accesses `further` along the row costs no arithmetic.
 */
template <unsigned Bytes>
__device__ uint4 read_source(const txs_resample_operand &source, int3 at, int further = 0)
{
    /* The compiler would add x first, and then find a row anew for each of its taps. */
    u64 address =
        source.base + unsigned(at.z) * source.stride[2] + unsigned(at.y) * source.stride[1];
    asm("" : "+l"(address));
    address += unsigned(at.x) * u64(chosen<Bytes>());
    address += further * chosen<Bytes>();
    return read<choice(TXS_RESAMPLE_SOURCE), choice(Bytes)>(
        chosen<TXS_RESAMPLE_SOURCE>() == TXS_ACCESS_MEMORY ? address : source.base, at.x + further,
        at.y, at.z, {source.texel_size[0], source.texel_size[1]});
}

/* Here x counts texels. `address` is where they lie if the target is memory. */
template <unsigned Bytes>
__device__ void write_target(const txs_resample_operand &target, int3 at, u64 address, uint4 bits)
{
    int x = (target.origin[0] + at.x) * chosen<TXS_RESAMPLE_TARGET_BYTES>();
    store<choice(TXS_RESAMPLE_TARGET), choice(Bytes)>(
        chosen<TXS_RESAMPLE_TARGET>() == TXS_ACCESS_MEMORY ? address : target.base, x,
        target.origin[1] + at.y, target.origin[2] + at.z, bits);
}

template <unsigned Bytes>
__device__ void write_target(const txs_resample_operand &target, int3 at, uint4 bits)
{
    write_target<Bytes>(target, at, locate(target, at), bits);
}

__device__ float4 scaled(float factor, float4 value)
{
    return {factor * value.x, factor * value.y, factor * value.z, factor * value.w};
}

/* Of two taps, the second may have no weight. It then takes no part, even if it is not finite. */
template <int Taps> __device__ float4 add_tap(float4 sum, float weight, float4 tap)
{
    if (Taps == 2 && weight == 0)
        return sum;
    return {fmaf(weight, tap.x, sum.x), fmaf(weight, tap.y, sum.y), fmaf(weight, tap.z, sum.z),
            fmaf(weight, tap.w, sum.w)};
}

template <int Taps, class Get> __device__ float4 weigh(float4 weights, Get tap)
{
    float4 sum = add_tap<Taps>(scaled(weights.x, tap(0)), weights.y, tap(1));
    if constexpr (Taps == 4)
        sum = add_tap<Taps>(add_tap<Taps>(sum, weights.z, tap(2)), weights.w, tap(3));
    return sum;
}

} // namespace

#endif
