/*
 * Means of floats and halves. texel.h defines them in doubles, which most GPUs work at 1/64 of the
 * rate of floats. So these bound that result in floats, and use doubles only where the bounds round
 * differently. Intrinsics keep the compiler from fusing or reordering anything.
 */
#ifndef TXS_PTX_MIPS_FLOATS_CUH
#define TXS_PTX_MIPS_FLOATS_CUH

#include "mips/integers.cuh"

namespace mips
{

template <unsigned Bits> struct float_lanes : lanes_of<Bits> {
    static constexpr bool is_float = true;

    struct estimate {
        unsigned word;
        bool is_sure;
    };

    static __device__ float value(unsigned word, unsigned lane)
    {
        return Bits == 16 ? texsurf_half_to_float(word >> 16 * lane) : __uint_as_float(word);
    }

    static __device__ unsigned code_of_sum(double sum, u64 total)
    {
        unsigned mean = texsurf_mip_mean_float(sum, total);
        return Bits == 16 ? texsurf_float_to_half(__uint_as_float(mean)) : mean;
    }

    template <unsigned Axes>
    static __device__ unsigned exact_box(const unsigned *words, unsigned lane)
    {
        /* Or the compiler may work the doubles out in any case, and select. */
        asm volatile("");
        return code_of_sum(
            sum_of<1 << Axes>(words, [&](unsigned word) { return double(value(word, lane)); }),
            1 << Axes);
    }
};

/* Rounding is monotonic, so sums that are rounded down and up enclose the sum in doubles. */
struct mean_of_halves : float_lanes<16> {
    /* A tap without weight can add a NaN or flip a zero's sign, and both make an estimate unsure.
     */
    static constexpr bool minds_unused_taps = false;

    struct bounds {
        float low, high;

        __device__ bounds operator+(bounds other) const
        {
            return {__fadd_rd(low, other.low), __fadd_ru(high, other.high)};
        }
    };

    static __device__ bounds term(unsigned word, unsigned lane)
    {
        return {value(word, lane), value(word, lane)};
    }

    static __device__ unsigned word_of(float first, float second)
    {
        unsigned word;
        asm("{ .reg .f16 a, b; cvt.rn.f16.f32 a, %1; cvt.rn.f16.f32 b, %2; mov.b32 %0, {a, b}; }"
            : "=r"(word)
            : "f"(first), "f"(second));
        return word;
    }

    /* Where both bounds are zeros, the upper has the sign that rounding to the nearest gives. */
    template <unsigned Axes> static __device__ unsigned box(const unsigned *words)
    {
        auto sum = [&](unsigned lane) {
            return sum_of<1 << Axes>(words, [&](unsigned word) { return term(word, lane); });
        };
        const bounds a = sum(0), b = sum(1);
        if (__builtin_expect(a.low == a.high & b.low == b.high, true))
            return word_of(a.high * (1.0F / (1 << Axes)), b.high * (1.0F / (1 << Axes)));
        return join([&](unsigned lane) { return exact_box<Axes>(words, lane); });
    }

    template <bool>
    static __device__ bounds combine(bounds a, bounds b, bounds c, const texsurf_mip_taps &taps)
    {
        const float w[] = {float(taps.weight[0]), float(taps.weight[1]), float(taps.weight[2])};
        return {__fmaf_rd(w[2], c.low, __fmaf_rd(w[1], b.low, __fmul_rd(w[0], a.low))),
                __fmaf_ru(w[2], c.high, __fmaf_ru(w[1], b.high, __fmul_ru(w[0], a.high)))};
    }

    static __device__ bounds row(uint3 words, unsigned lane, const texsurf_mip_taps &taps)
    {
        return combine<false>(term(words.x, lane), term(words.y, lane), term(words.z, lane), taps);
    }

    /* The lower bound's sign stands for both, since different signs make it unsure anyway. */
    static __device__ estimate finish(const bounds (&sums)[2], const txs_mips_divisor &divisor)
    {
        float less = divisor.reciprocal;
        float more = __uint_as_float(__float_as_uint(less) + 1);
        auto mean = [&](bounds sum) {
            return bounds{__fmul_rd(sum.low, sum.low < 0 ? more : less),
                          __fmul_ru(sum.high, sum.low < 0 ? less : more)};
        };
        const bounds a = mean(sums[0]), b = mean(sums[1]);
        unsigned word = word_of(a.high, b.high);
        return {word, bool(word == word_of(a.low, b.low) & a.low <= a.high & b.low <= b.high)};
    }
};

/*
 * A sum is a pair of floats. Its terms are added to an anchor of -4 times their magnitudes, so that
 * no partial sum is twice another: then their differences are exact, and show each rounding's
 * error.
 */
struct mean_of_floats : float_lanes<32> {
    /* A weight of 0 can change the sign of a zero. */
    static constexpr bool minds_unused_taps = true;

    struct pair {
        float high, low, anchor;
    };

    /* sum - anchor, but -0 if both are, as they are when every term is. */
    static __device__ float without(float sum, float anchor)
    {
        return -__fsub_rn(anchor, sum);
    }

    /*
     * If no term but 0 is below 2^-18 of the magnitudes, the pair is the exact sum, and so is the
     * sum in doubles. Terms of at least 2^-100 also make the division exact.
     */
    template <unsigned Axes> static __device__ unsigned box(const unsigned *words)
    {
        float magnitudes =
            sum_of<1 << Axes>(words, [](unsigned word) { return fabsf(value(word, 0)); });
        float anchor = __fmul_rn(-4, magnitudes), sum = anchor, low = -0.0F;
        unsigned least = ~0U;
#pragma unroll
        for (unsigned i = 0; i < 1 << Axes; i++) {
            float term = value(words[i], 0), before = sum;
            sum = __fadd_rn(sum, term);
            low = __fadd_rn(low, __fsub_rn(term, __fsub_rn(sum, before)));
            least = min(least, 2 * words[i] - 1);
        }
        float mean = __fmul_rn(__fadd_rn(without(sum, anchor), low), 1.0F / (1 << Axes));
        float smallest_safe = fmaxf(__fmul_rn(magnitudes, 0x1p-18F), 0x1p-100F);
        if (__builtin_expect(least >= 2 * __float_as_uint(smallest_safe) && mean == mean, true))
            return __float_as_uint(mean);
        return exact_box<Axes>(words, 0);
    }

    static __device__ pair add(float anchor, float low, const float (&terms)[3],
                               const texsurf_mip_taps &taps)
    {
        float sum = anchor;
#pragma unroll
        for (unsigned i = 0; i < 3; i++) {
            float weight = float(taps.weight[i]), before = sum;
            sum = __fmaf_rn(weight, terms[i], sum);
            low = __fadd_rn(low, __fmaf_rn(weight, terms[i], __fsub_rn(before, sum)));
        }
        return {without(sum, anchor), low, anchor};
    }

    static __device__ float roughly(float a, float b, float c, const texsurf_mip_taps &taps)
    {
        return fmaf(float(taps.weight[2]), c,
                    fmaf(float(taps.weight[1]), b, __fmul_rn(float(taps.weight[0]), a)));
    }

    static __device__ pair row(uint3 words, unsigned, const texsurf_mip_taps &taps)
    {
        float a = value(words.x, 0), b = value(words.y, 0), c = value(words.z, 0);
        return add(__fmul_rn(-4, roughly(fabsf(a), fabsf(b), fabsf(c), taps)), -0.0F, {a, b, c},
                   taps);
    }

    template <bool>
    static __device__ pair combine(pair a, pair b, pair c, const texsurf_mip_taps &taps)
    {
        return add(roughly(a.anchor, b.anchor, c.anchor, taps), roughly(a.low, b.low, c.low, taps),
                   {a.high, b.high, c.high}, taps);
    }

    /*
     * The roundings of the low parts on three axes and here, and those of the doubles, come to less
     * than 2^-40 of the anchor. The constant covers those of subnormals.
     */
    static __device__ estimate finish(const pair (&sums)[1], const txs_mips_divisor &divisor)
    {
        const pair sum = sums[0];
        float reciprocal = divisor.reciprocal;
        float mean = __fmul_rn(sum.high, reciprocal);
        float rest = __fadd_rn(__fmaf_rn(-mean, divisor.real.high, sum.high), sum.low);
        rest = __fmaf_rn(-mean, divisor.real.low, rest);
        float doubt = __fmaf_rn(sum.anchor, reciprocal * -0x1p-39F, 0x1p-140F);
        float low = __fadd_rn(mean, __fmaf_rn(rest, reciprocal, -doubt));
        float high = __fadd_rn(mean, __fmaf_rn(rest, reciprocal, doubt));
        bool zero = sum.anchor == 0;
        return {__float_as_uint(zero ? sum.high : high), bool(low == high | zero)};
    }
};

} // namespace mips

#endif
