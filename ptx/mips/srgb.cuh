/* Means of sRGB, by texel.h's tables. Shared memory serves scattered reads of them far faster. */
#ifndef TXS_PTX_MIPS_SRGB_CUH
#define TXS_PTX_MIPS_SRGB_CUH

#include "mips/integers.cuh"

namespace mips
{

__shared__ unsigned srgb_light[256];

/*
 * The way back counts light in eighths of a step, which leaves room to say which way a tie goes.
 * Its buckets grow as floats do, so that none holds two thresholds. A bucket has the next code,
 * shifted up, less that code's threshold: adding the light then carries, or does not.
 */
__shared__ unsigned srgb_buckets[5 * 128];

struct mean_of_srgb : mean_of_codes<8> {
    static constexpr unsigned alpha = 3;
    static constexpr unsigned code_shift = 22;

    static __device__ unsigned bucket_of(unsigned eighths)
    {
        return (__float_as_uint(__uint2float_rz(eighths + (1 << 22))) >> 16) - ((127 + 22) << 7);
    }

    static __device__ unsigned threshold_of(unsigned code)
    {
        return 8 * texsurf_srgb_threshold[code] + texsurf_mip_srgb_tie_falls(code);
    }

    static __device__ void prepare()
    {
#pragma unroll 1
        for (unsigned code = threadIdx.x; code < 256; code += blockDim.x) {
            unsigned light = texsurf_srgb_light[code], threshold = threshold_of(code);
            unsigned first = code > 1 ? bucket_of(threshold_of(code - 1)) + 1 : 0;
            unsigned last = bucket_of(code < 255 ? threshold : 8 * TEXSURF_SRGB_ONE);
            srgb_light[code] = light;
#pragma unroll 1
            for (unsigned bucket = first; bucket <= last && code > 0; bucket++)
                srgb_buckets[bucket] = (code << code_shift) - threshold;
        }
        __syncthreads();
    }

    static __device__ unsigned term(unsigned word, unsigned lane)
    {
        if (lane == alpha)
            return code(word, lane);
        unsigned table = unsigned(__cvta_generic_to_shared(srgb_light));
        return kept_word(dot(4 << lane % 2 * 16, word, lane / 2, table));
    }

    static __device__ unsigned code_of(unsigned eighths)
    {
        return (srgb_buckets[bucket_of(eighths)] + eighths) >> code_shift;
    }

    template <unsigned Axes> static __device__ unsigned box(const unsigned *words)
    {
        return join([&](unsigned lane) {
            unsigned sum =
                sum_of<1 << Axes>(words, [&](unsigned word) { return term(word, lane); });
            return lane == alpha ? raise_to_round<Axes>(sum) >> Axes : code_of(sum << (3 - Axes));
        });
    }

    static __device__ u64 row(uint3 words, unsigned lane, const texsurf_mip_taps &taps)
    {
        if (lane == alpha)
            return mean_of_codes<8>::row(words, lane, taps);
        return weighted_sum<false>(term(words.x, lane), term(words.y, lane), term(words.z, lane),
                                   taps);
    }

    static __device__ unsigned finish(u64 sum, unsigned lane, const txs_mips_divisor &divisor)
    {
        if (lane == alpha)
            return rounded_mean(sum, divisor);
        division light(sum, divisor);
        bool carry = light.rest >= divisor.total;
        /* Beyond a level's edge the weights mean nothing, and the light may be any number. */
        return code_of(8 * min(light.quotient + carry, TEXSURF_SRGB_ONE) +
                       (light.rest != (carry ? divisor.total : 0)));
    }
};

} // namespace mips

#endif
