/* The arithmetic of unsigned lanes: exact means, as texel.h rounds them, and maxima. */
#ifndef TXS_PTX_MIPS_INTEGERS_CUH
#define TXS_PTX_MIPS_INTEGERS_CUH

#include "mips/tile.cuh"

#include <texsurf/texel.h>

namespace mips
{

/* Lanes of that many bits, from the lowest. The last of four of 10 bits has the 2 that are left. */
template <unsigned Bits> struct lanes_of {
    static constexpr unsigned bits = Bits;
    static constexpr bool is_float = false;
    static constexpr unsigned lanes = (32 + Bits - 1) / Bits;

    static __device__ unsigned code(unsigned word, unsigned lane)
    {
        if (Bits == 8)
            return __byte_perm(word, 0, 0x4440 + lane);
        return word >> lane * Bits & ~0U >> (32 - Bits);
    }

    /* The word of a code for each lane. */
    template <class Code> static __device__ unsigned join(Code code)
    {
        unsigned word = 0;
#pragma unroll
        for (unsigned lane = 0; lane < lanes; lane++)
            word += code(lane) << lane * Bits;
        return word;
    }

    static __device__ void prepare()
    {
    }
};

template <class Sum, class Term> __device__ Sum multiply_add(unsigned weight, Term term, Sum sum)
{
    /* NVRTC 12.0 would multiply all 64 bits. */
    if constexpr (sizeof(Sum) > sizeof(Term))
        asm("mad.wide.u32 %0, %1, %2, %0;" : "+l"(sum) : "r"(weight), "r"(term));
    else
        sum += weight * term;
    return sum;
}

template <bool Narrow, class Term>
__device__ auto weighted_sum(Term a, Term b, Term c, const texsurf_mip_taps &taps)
{
    auto onto = [&](auto zero) {
        return multiply_add(taps.weight[2], c,
                            multiply_add(taps.weight[1], b, multiply_add(taps.weight[0], a, zero)));
    };
    if constexpr (Narrow)
        return onto(0U);
    else
        return onto(0ULL);
}

/* A quotient that is right or one too small, and a rest that is below 1.5 times the divisor. */
template <class Sum> struct division {
    unsigned quotient;
    Sum rest;
    Sum total;

    __device__ division(Sum sum, const txs_mips_divisor &divisor) : total(Sum(divisor.total))
    {
        quotient = __umulhi(unsigned(sum >> divisor.whole.shift), divisor.whole.reciprocal);
        rest = sum - quotient * total;
    }

    __device__ unsigned rounded() const
    {
        Sum slack = total / 2 - rest - (quotient & ~unsigned(total) & 1);
        return quotient + unsigned(slack >> (8 * sizeof(Sum) - 1));
    }
};

/* Of a sum of 2^Shift codes, or of two such sums in the halves of a word. */
template <unsigned Shift, class Sum> __device__ Sum raise_to_round(Sum sum, unsigned ones = 1)
{
    return sum + ((1U << Shift) / 2 - 1) * ones + (unsigned(sum) >> Shift & ones);
}

template <unsigned Count, class Term> __device__ auto sum_of(const unsigned *words, Term term)
{
    if constexpr (Count == 1)
        return term(*words);
    else
        return sum_of<Count / 2>(words, term) + sum_of<Count / 2>(words + Count / 2, term);
}

/* Two 16-bit weights times the low or the high two bytes, in one instruction with no unpacking. */
__device__ __forceinline__ unsigned dot(unsigned weights, unsigned bytes, bool high, unsigned sum)
{
#if __CUDA_ARCH__ >= 610
    return high ? __dp2a_hi(weights, bytes, sum) : __dp2a_lo(weights, bytes, sum);
#else
    return sum + (weights & 0xFFFF) * __byte_perm(bytes, 0, high ? 0x4442 : 0x4440) +
           (weights >> 16) * __byte_perm(bytes, 0, high ? 0x4443 : 0x4441);
#endif
}

template <unsigned Bits> struct mean_of_codes : lanes_of<Bits> {
    using lanes_of<Bits>::code;
    using lanes_of<Bits>::join;
    static constexpr bool minds_unused_taps = false;

    template <unsigned Axes> static __device__ unsigned box(const unsigned *words)
    {
        constexpr unsigned count = 1 << Axes;
        if constexpr (Bits == 8) {
            unsigned even = sum_of<count>(words, [](unsigned word) { return word & 0x00FF00FF; });
            unsigned odd =
                sum_of<count>(words, [](unsigned word) { return __byte_perm(word, 0, 0x4341); });
            return __byte_perm(raise_to_round<Axes>(even, 0x00010001) >> Axes,
                               raise_to_round<Axes>(odd, 0x00010001) >> Axes, 0x6240);
        } else {
            return join([&](unsigned lane) {
                unsigned sum =
                    sum_of<count>(words, [&](unsigned word) { return code(word, lane); });
                return raise_to_round<Axes>(sum) >> Axes;
            });
        }
    }

    /* No row is longer than TXS_MIPS_MAX_SIDE, so its sum is narrow. */
    static __device__ unsigned row(uint3 words, unsigned lane, const texsurf_mip_taps &taps)
    {
        if (Bits != 8)
            return weighted_sum<true>(code(words.x, lane), code(words.y, lane), code(words.z, lane),
                                      taps);
        unsigned pairs = __byte_perm(words.x, words.y, lane < 2 ? 0x5140 : 0x7362);
        unsigned third = dot(taps.weight[2] << lane % 2 * 16, words.z, lane / 2, 0);
        return dot(taps.weight[0] + (taps.weight[1] << 16), pairs, lane % 2, third);
    }

    template <bool Narrow, class Sum>
    static __device__ auto combine(Sum a, Sum b, Sum c, const texsurf_mip_taps &taps)
    {
        return weighted_sum<Narrow>(a, b, c, taps);
    }

    template <class Sum, class Exact>
    static __device__ unsigned finish(Sum sum, unsigned, const txs_mips_divisor &divisor, Exact)
    {
        return division<Sum>(sum, divisor).rounded();
    }
};

/* The sums of 32-bit codes can pass 64 bits, so their halves are summed apart. */
struct mean_of_words : lanes_of<32> {
    static constexpr bool minds_unused_taps = false;

    template <class Sum> struct halves {
        Sum high, low;
    };

    template <unsigned Axes> static __device__ unsigned box(const unsigned *words)
    {
        u64 sum = sum_of<1 << Axes>(words, [](unsigned word) { return u64(word); });
        return unsigned(raise_to_round<Axes>(sum) >> Axes);
    }

    static __device__ halves<unsigned> row(uint3 words, unsigned, const texsurf_mip_taps &taps)
    {
        return {mean_of_codes<16>::row(words, 1, taps), mean_of_codes<16>::row(words, 0, taps)};
    }

    template <bool, class Sums>
    static __device__ halves<u64> combine(Sums a, Sums b, Sums c, const texsurf_mip_taps &taps)
    {
        return {weighted_sum<false>(a.high, b.high, c.high, taps),
                weighted_sum<false>(a.low, b.low, c.low, taps)};
    }

    template <class Sums, class Exact>
    static __device__ unsigned finish(Sums sum, unsigned, const txs_mips_divisor &divisor, Exact)
    {
        division<u64> high(sum.high, divisor);
        return (high.quotient << 16) +
               division<u64>((high.rest << 16) + sum.low, divisor).rounded();
    }
};

template <unsigned Bits> struct maximum : lanes_of<Bits> {
    using lanes_of<Bits>::join;
    static constexpr bool minds_unused_taps = true;

    /* At the top of a word, a lane decides a comparison whatever lies below it. */
    static __device__ unsigned raised(unsigned word, unsigned lane)
    {
        return (lane + 1) * Bits < 32 ? word << (32 - (lane + 1) * Bits) : word;
    }

    static __device__ unsigned lowered(unsigned word, unsigned lane)
    {
        return word >> ((lane + 1) * Bits < 32 ? 32 - Bits : lane * Bits);
    }

    template <unsigned Axes> static __device__ unsigned box(const unsigned *words)
    {
        return join([&](unsigned lane) {
            unsigned most = raised(words[0], lane);
#pragma unroll
            for (unsigned i = 1; i < 1 << Axes; i++)
                most = max(most, raised(words[i], lane));
            return lowered(most, lane);
        });
    }

    static __device__ unsigned row(uint3 words, unsigned lane, const texsurf_mip_taps &)
    {
        return max(max(raised(words.x, lane), raised(words.y, lane)), raised(words.z, lane));
    }

    template <bool>
    static __device__ unsigned combine(unsigned a, unsigned b, unsigned c, const texsurf_mip_taps &)
    {
        return max(max(a, b), c);
    }

    template <class Exact>
    static __device__ unsigned finish(unsigned most, unsigned lane, const txs_mips_divisor &, Exact)
    {
        return lowered(most, lane);
    }
};

} // namespace mips

#endif
