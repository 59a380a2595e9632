/*
 * The texel that mips.cu is compiled for, and how a footprint of them becomes one. The build sets
 * MIP_TEXEL to "kind, bits, channels". Unorm and snorm go as their integers.
 */
#ifndef TXS_PTX_MIP_TEXEL_CUH
#define TXS_PTX_MIP_TEXEL_CUH

#include <texsurf/device.cuh>

enum class kind {
    uint,
    sint,
    real,
    srgb,
    packed
};

template <kind Kind, unsigned Bits, unsigned Channels> struct mip_texel {
    static constexpr unsigned channels = Channels;
    static constexpr unsigned bytes = Bits * Channels / 8;
    static constexpr unsigned words = (bytes + 3) / 4;

    unsigned word[words];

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

    /* A weighted sum of one channel. Only the members that the kind uses survive compilation. */
    struct sum {
        double real = TEXSURF_MIP_FLOAT_ZERO;
        long long low = 0;
        long long high = 0;

        __device__ void add(unsigned weight, const sum &term)
        {
            if (Kind == kind::real)
                real = texsurf_mip_add(real, weight, term.real);
            low += weight * term.low;
            high += weight * term.high;
        }

        /* The same bits as add() with weights of 1. */
        __device__ sum operator+(const sum &term) const
        {
            return {real + term.real, low + term.low, high + term.high};
        }
    };

    __device__ sum term(unsigned channel, bool snorm) const
    {
        unsigned stored = code(channel);
        if (Kind == kind::real)
            return {Bits == 16 ? texsurf_half_to_float(stored) : texsurf_bits_to_float(stored)};
        if (is_light(channel))
            return {0, texsurf_srgb_light[stored]};
        if (Kind != kind::sint)
            return Bits == 32 ? sum{0, stored & 0xFFFF, stored >> 16} : sum{0, stored};

        int value = int(stored << (32 - Bits)) >> (32 - Bits);
        if constexpr (Bits == 32)
            return {0, value & 0xFFFF, value >> 16};
        else
            return {0, snorm ? texsurf_snorm_clamp(value, Bits) : value};
    }

    __device__ void set_mean(unsigned channel, const sum &all, unsigned long long total)
    {
        if (Kind == kind::real) {
            unsigned mean = texsurf_mip_mean_float(all.real, total);
            set_code(channel,
                     Bits == 16 ? texsurf_float_to_half(texsurf_bits_to_float(mean)) : mean);
        } else if (is_light(channel)) {
            set_code(channel, texsurf_mip_mean_srgb(all.low, total));
        } else if (Bits == 32) {
            set_code(channel, unsigned(texsurf_mip_mean_wide(all.high, all.low, total)));
        } else {
            set_code(channel, unsigned(texsurf_mip_mean(all.low, total)));
        }
    }

    /* The mean of two texels of one row and the two below them. */
    static __device__ mip_texel mean(mip_texel a, mip_texel b, mip_texel c, mip_texel d, bool snorm)
    {
        mip_texel out = {};
        if constexpr (Kind == kind::uint && Bits == 8) {
            out.word[0] = texsurf_mip_mean_bytes(a.word[0], b.word[0], c.word[0], d.word[0]);
        } else {
#pragma unroll
            for (unsigned i = 0; i < Channels; i++) {
                sum upper = a.term(i, snorm) + b.term(i, snorm);
                out.set_mean(i, upper + (c.term(i, snorm) + d.term(i, snorm)), 4);
            }
        }
        return out;
    }
};

using texel = mip_texel<kind::MIP_TEXEL>;

#endif
