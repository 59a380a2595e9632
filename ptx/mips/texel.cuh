/* The texel that the kernels are compiled for, and how a footprint of them becomes one. */
#ifndef TXS_PTX_MIPS_TEXEL_CUH
#define TXS_PTX_MIPS_TEXEL_CUH

#include "jobs.h"
#include "mips/srgb.cuh"

#include <texsurf/device.cuh>

/* Unorm and snorm go as their integers. */
enum class kind {
    uint,
    sint,
    real,
    srgb,
    packed
};

template <class Term, class Whole>
__device__ Whole multiply_add(int weight, Term term, Whole so_far)
{
    return so_far + Whole(weight) * term;
}

/* NVRTC 12.0 would multiply all 64 bits. */
__device__ inline long long multiply_add(int weight, int term, long long so_far)
{
    asm("mad.wide.s32 %0, %1, %2, %0;" : "+l"(so_far) : "r"(weight), "r"(term));
    return so_far;
}

/* A weighted sum of one channel. Only the members that the kind uses survive compilation. */
template <class Whole> struct sum {
    double real = TEXSURF_MIP_FLOAT_ZERO;
    Whole low = 0;
    Whole high = 0;

    /* A tap without weight may lie beyond the edge, or hold an infinity. */
    template <class Term> __device__ void add(unsigned weight, const sum<Term> &term)
    {
        real = weight ? texsurf_mip_add(real, weight, term.real) : real;
        low = multiply_add(int(weight), term.low, low);
        high = multiply_add(int(weight), term.high, high);
    }

    /* The same bits as add() with weights of 1. */
    __device__ sum operator+(const sum &term) const
    {
        return {real + term.real, low + term.low, high + term.high};
    }
};

template <bool Wide> struct whole_for {
    using type = int;
};
template <> struct whole_for<true> {
    using type = long long;
};

/* Two 16-bit weights times the low or the high two bytes, in one instruction with no unpacking. */
__device__ inline unsigned dot(unsigned weights, unsigned bytes, bool high, unsigned so_far)
{
#if __CUDA_ARCH__ >= 610
    return high ? __dp2a_hi(weights, bytes, so_far) : __dp2a_lo(weights, bytes, so_far);
#else
    bytes >>= high ? 16 : 0;
    return so_far + (weights & 0xFFFF) * (bytes & 0xFF) + (weights >> 16) * (bytes >> 8 & 0xFF);
#endif
}

/* Rounded down, and below 2^24. Total is a type that can hold twice the divisor. */
template <class Total>
__device__ unsigned quotient(unsigned long long dividend, const txs_mips_divisor &divisor)
{
    unsigned estimate = __umulhi(unsigned(dividend >> divisor.shift), divisor.reciprocal);
    return estimate + (Total(dividend) - estimate * Total(divisor.total) >= Total(divisor.total));
}

template <kind Kind, unsigned Bits, unsigned Channels>
struct alignas(Bits *Channels < 32 ? 4 : Bits * Channels / 8) mip_texel {
    static constexpr unsigned channels = Channels;
    static constexpr unsigned bytes = Bits * Channels / 8;
    static constexpr unsigned words = (bytes + 3) / 4;
    /* Rows are no longer than TXS_MIPS_MAX_SIDE, so an int holds their sums of 16-bit terms. */
    using row_sum = sum<typename whole_for<Kind == kind::srgb>::type>;

    unsigned word[words];

    /* For the whole block to call before it reduces anything. */
    static __device__ void prepare()
    {
        if (Kind == kind::srgb)
            srgb::load_tables();
    }

    static __device__ mip_texel from(uint4 bits)
    {
        const unsigned all[] = {bits.x, bits.y, bits.z, bits.w};
        mip_texel texel;
#pragma unroll
        for (unsigned i = 0; i < words; i++)
            texel.word[i] = all[i];
        return texel;
    }

    __device__ uint4 bits() const
    {
        return {word[0], word[1 % words], word[2 % words], word[3 % words]};
    }

    __device__ unsigned code(unsigned channel) const
    {
        if (Kind == kind::packed)
            return texsurf_rgb10a2_code(word[0], channel);
        if (Bits == 8)
            return __byte_perm(word[0], 0, 0x4440 + channel);
        return word[channel * Bits / 32] >> channel * Bits % 32 & ~0U >> (32 - Bits);
    }

    /* Into a texel whose bits are still zero there. */
    __device__ void set_code(unsigned channel, unsigned code)
    {
        if (Kind == kind::packed)
            word[0] |= code << 10 * channel;
        else
            word[channel * Bits / 32] |= (code & ~0U >> (32 - Bits)) << channel * Bits % 32;
    }

    static __device__ bool is_light(unsigned channel)
    {
        return Kind == kind::srgb && channel < 3;
    }

    __device__ sum<int> term(unsigned channel, bool snorm) const
    {
        unsigned stored = code(channel);
        if (Kind == kind::real)
            return {Bits == 16 ? texsurf_half_to_float(stored) : texsurf_bits_to_float(stored)};
        if (is_light(channel))
            return {0, int(srgb::light[stored])};

        int value = Kind == kind::sint ? int(stored << (32 - Bits)) >> (32 - Bits) : int(stored);
        if constexpr (Bits == 32)
            return {0, value & 0xFFFF, Kind == kind::sint ? value >> 16 : int(stored >> 16)};
        else
            return {0, Kind == kind::sint && snorm ? texsurf_snorm_clamp(value, Bits) : value};
    }

    /* One channel of three neighbours in a row. */
    static __device__ row_sum weigh(const mip_texel *three, unsigned channel,
                                    const texsurf_mip_taps &taps, bool snorm)
    {
        row_sum out;
        if constexpr (Kind == kind::uint && Bits == 8) {
            unsigned pairs =
                __byte_perm(three[0].word[0], three[1].word[0], channel < 2 ? 0x5140 : 0x7362);
            unsigned third =
                dot(taps.weight[2] << channel % 2 * 16, three[2].word[0], channel / 2, 0);
            out.low = dot(taps.weight[0] | taps.weight[1] << 16, pairs, channel % 2, third);
        } else {
#pragma unroll
            for (unsigned i = 0; i < 3; i++)
                out.add(taps.weight[i], three[i].term(channel, snorm));
        }
        return out;
    }

    /* As the texel header has it. `divide` takes a magnitude to its quotient by the total. */
    template <class Whole, class Divide>
    __device__ void set_mean(unsigned channel, const sum<Whole> &all, unsigned long long total,
                             Divide divide)
    {
        if (Kind == kind::real) {
            unsigned mean = texsurf_mip_mean_float(all.real, total);
            set_code(channel,
                     Bits == 16 ? texsurf_float_to_half(texsurf_bits_to_float(mean)) : mean);
        } else if (is_light(channel)) {
            unsigned code = srgb::code_of(divide(all.low));
            set_code(channel, code - (texsurf_mip_srgb_tie_falls(code) &&
                                      all.low == srgb::threshold[code] * total));
        } else if (Bits == 32) {
            set_code(channel, unsigned(texsurf_mip_mean_wide(all.high, all.low, total)));
        } else {
            bool negative = Kind == kind::sint && all.low < 0;
            Whole raised = (negative ? -all.low : all.low) + Whole(total / 2);
            unsigned magnitude = divide(raised);
            magnitude &= total % 2 == 0 && magnitude * Whole(total) == raised ? ~1U : ~0U;
            set_code(channel, negative ? -magnitude : magnitude);
        }
    }

    template <class Total>
    static __device__ mip_texel mean(const sum<long long> (&sums)[Channels],
                                     const txs_mips_divisor &divisor)
    {
        mip_texel out = {};
#pragma unroll
        for (unsigned i = 0; i < Channels; i++)
            out.set_mean(i, sums[i], divisor.total,
                         [&](long long all) { return quotient<Total>(all, divisor); });
        return out;
    }

    /* Of 2x2 or 2x2x2 texels, x first. */
    template <unsigned Count>
    static __device__ mip_texel mean(const mip_texel (&box)[Count], bool snorm)
    {
        mip_texel out = {};
        if constexpr (Kind == kind::uint && Bits == 8 && Count == 4) {
            out.word[0] = texsurf_mip_mean_bytes(box[0].word[0], box[1].word[0], box[2].word[0],
                                                 box[3].word[0]);
        } else {
#pragma unroll
            for (unsigned i = 0; i < Channels; i++) {
                auto plane = [&](const mip_texel *at) {
                    return (at[0].term(i, snorm) + at[1].term(i, snorm)) +
                           (at[2].term(i, snorm) + at[3].term(i, snorm));
                };
                out.set_mean(i, Count == 4 ? plane(box) : plane(box) + plane(box + Count - 4),
                             Count, [](unsigned all) { return all / Count; });
            }
        }
        return out;
    }

    /* Channel by channel, the least or the greatest of this and another. */
    __device__ mip_texel extreme(mip_texel other, bool least) const
    {
        mip_texel out = {};
#pragma unroll
        for (unsigned i = 0; i < Channels; i++) {
            if (Kind == kind::real)
                out.set_code(i, texsurf_mip_extreme_float(code(i), other.code(i), Bits, least));
            else
                out.set_code(i,
                             texsurf_mip_extreme(code(i), other.code(i),
                                                 Kind == kind::sint ? 1U << (Bits - 1) : 0, least));
        }
        return out;
    }

    template <unsigned Count>
    static __device__ mip_texel extreme(const mip_texel (&box)[Count], bool least)
    {
        mip_texel out = box[0];
#pragma unroll
        for (unsigned i = 1; i < Count; i++)
            out = out.extreme(box[i], least);
        return out;
    }
};

using texel = mip_texel<kind::MIP_TEXEL>;

#endif
