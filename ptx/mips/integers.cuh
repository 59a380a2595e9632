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
struct division {
    unsigned quotient;
    u64 rest;

    __device__ division(u64 sum, const txs_mips_divisor &divisor)
    {
        quotient = __umulhi(unsigned(sum >> divisor.whole.shift), divisor.whole.reciprocal);
        rest = sum - quotient * divisor.total;
    }
};

/* The nearest whole number to the mean. Ties, which take an even total, go to even. */
__device__ __forceinline__ unsigned rounded_mean(u64 sum, const txs_mips_divisor &divisor)
{
    const division mean(sum, divisor);
    u64 slack = divisor.total / 2 - mean.rest - (mean.quotient & ~unsigned(divisor.total) & 1);
    return mean.quotient + unsigned(slack >> 63);
}

/* Settle a guess that is right or one too small. Only the low 32 bits of the sum count. */
__device__ __forceinline__ unsigned settle(unsigned guess, unsigned sum, u64 total)
{
    unsigned midway = guess * unsigned(total) + unsigned(total / 2);
    return guess + ((midway - sum - (guess & ~unsigned(total) & 1)) >> 31);
}

/* The product lies within 1/2 of the mean, so its floor is the rounded mean or one less. */
__device__ __forceinline__ unsigned rounded_mean(unsigned sum, const txs_mips_divisor &divisor)
{
    return settle(__umulhi(sum, divisor.whole.narrow_reciprocal), sum, divisor.total);
}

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

__device__ __forceinline__ unsigned dot(unsigned weights, unsigned bytes, bool high, unsigned sum)
{
    constexpr unsigned at_once = choice(TXS_MIPS_HAS_DOTS);
    return high ? add_dot<at_once, 1>(weights, bytes, sum)
                : add_dot<at_once, 0>(weights, bytes, sum);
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

    template <class Sum>
    static __device__ unsigned finish(Sum sum, unsigned, const txs_mips_divisor &divisor)
    {
        return rounded_mean(sum, divisor);
    }
};

/*
 * The last axis of bytes, from three sums over the others. Floats multiply twice as fast as
 * integers, and are exact enough except near a tie. An integer below 2^24, read as a float's bits,
 * is that integer times 2^-149. So one factor needs no conversion (the sums if they are that small,
 * else the weights), and the result's bits are the mean with 16 fraction bits.
 */
template <bool SmallSums>
__device__ unsigned mean_of_bytes(const unsigned (&a)[4], const unsigned (&b)[4],
                                  const unsigned (&c)[4], const texsurf_mip_taps &taps,
                                  const txs_mips_divisor &divisor)
{
    /* In steps of 2^-16, the roundings below come to less than this. */
    constexpr unsigned doubt = 8;
    auto product = [&](unsigned tap, unsigned term, float sum) {
        unsigned weight = taps.weight[tap];
        return SmallSums ? __fmaf_rn(float(weight), __uint_as_float(term), sum)
                         : __fmaf_rn(__uint_as_float(weight), float(term), sum);
    };
    unsigned raised[4] = {};
    auto near_tie = [&](unsigned lane) { return (raised[lane] & 0x10000 - 2 * doubt) == 0; };
#pragma unroll
    for (unsigned lane = 0; lane < 4; lane++) {
        float sum = product(2, c[lane], product(1, b[lane], product(0, a[lane], 0)));
        raised[lane] = __float_as_uint(
            __fmaf_rn(sum, divisor.reciprocal * 0x1p16F, __uint_as_float(0x8000 + doubt)));
    }
    unsigned word = __byte_perm(__byte_perm(raised[0], raised[1], 0x62),
                                __byte_perm(raised[2], raised[3], 0x62), 0x5410);
    if (__builtin_expect(near_tie(0) | near_tie(1) | near_tie(2) | near_tie(3), false)) {
        /* Or the compiler may work these out in any case, and select. */
        asm volatile("");
        word = lanes_of<8>::join([&](unsigned lane) {
            unsigned code = raised[lane] >> 16;
            unsigned sum = weighted_sum<true>(a[lane], b[lane], c[lane], taps);
            return near_tie(lane) ? settle(code - 1, sum, divisor.total) : code;
        });
    }
    return word;
}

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

    template <class Sums>
    static __device__ unsigned finish(Sums sum, unsigned, const txs_mips_divisor &divisor)
    {
        division high(sum.high, divisor);
        return (high.quotient << 16) + rounded_mean((high.rest << 16) + sum.low, divisor);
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

    static __device__ unsigned finish(unsigned most, unsigned lane, const txs_mips_divisor &)
    {
        return lowered(most, lane);
    }
};

} // namespace mips

#endif
