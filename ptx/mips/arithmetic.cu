/*
 * The pieces that reduce footprints. An arithmetic has a short way for a box of two texels a side.
 * Any other footprint it takes lane by lane: it sums a row, combines three sums, and finishes one.
 */
#include "mips/floats.cuh"
#include "mips/srgb.cuh"

namespace mips
{

/* clang-format off */
template <unsigned Arithmetic> struct arithmetic;
template <> struct arithmetic<TXS_MIPS_MEAN_8> : mean_of_codes<8> {};
template <> struct arithmetic<TXS_MIPS_MEAN_16> : mean_of_codes<16> {};
template <> struct arithmetic<TXS_MIPS_MEAN_32> : mean_of_words {};
template <> struct arithmetic<TXS_MIPS_MEAN_PACKED> : mean_of_codes<10> {};
template <> struct arithmetic<TXS_MIPS_MEAN_SRGB> : mean_of_srgb {};
template <> struct arithmetic<TXS_MIPS_MEAN_HALF> : mean_of_halves {};
template <> struct arithmetic<TXS_MIPS_MEAN_FLOAT> : mean_of_floats {};
template <> struct arithmetic<TXS_MIPS_MAX_8> : maximum<8> {};
template <> struct arithmetic<TXS_MIPS_MAX_16> : maximum<16> {};
template <> struct arithmetic<TXS_MIPS_MAX_32> : maximum<32> {};
template <> struct arithmetic<TXS_MIPS_MAX_PACKED> : maximum<10> {};
/* clang-format on */

template <unsigned Arithmetic> __device__ void prepare()
{
    arithmetic<Arithmetic>::prepare();
}

template <unsigned Arithmetic, unsigned Axes> __device__ unsigned box(uint4 first, uint4 second)
{
    const unsigned words[] = {first.x, second.x, first.y, second.y,
                              first.z, second.z, first.w, second.w};
    return arithmetic<Arithmetic>::template box<Axes>(words);
}

template <class Sum, unsigned Lanes> struct sums {
    Sum lane[Lanes];
};

/* The footprints of a column's words. */
template <class Arithmetic, unsigned Axes, unsigned NarrowAxes> struct footprints {
    static constexpr unsigned lanes = Arithmetic::lanes;

    column &words;
    texsurf_mip_taps across[lanes];

    __device__ footprints(column &words) : words(words)
    {
        unsigned shift = texel_shift();
#pragma unroll
        for (unsigned lane = 0; lane < lanes; lane++)
            across[lane] = taps_of(0, (words.target.x >> shift) + (lane * 4 / lanes >> shift));
    }

    template <class Sum> static __device__ auto each_lane(Sum sum)
    {
        sums<decltype(sum(0)), lanes> all;
#pragma unroll
        for (unsigned lane = 0; lane < lanes; lane++)
            all.lane[lane] = sum(lane);
        return all;
    }

    /* texsurf_mip_footprint() with no branches, so that lanes and loops share all that they can. */
    __device__ texsurf_mip_taps taps_of(unsigned axis, unsigned at) const
    {
        unsigned size = words.size_above[axis];
        unsigned half = size / 2, several = min(half, 1U), odd = size & several;
        unsigned third = odd * (at + 1);
        unsigned second = max(odd * half, several);
        return {1 + several + odd, {odd * half + 1 - third, second, third}};
    }

    __device__ texsurf_mip_taps along(unsigned axis) const
    {
        return axis == 0 ? across[0] : taps_of(axis, axis == 1 ? words.target.y : words.target.z);
    }

    __device__ unsigned pitch(unsigned axis) const
    {
        return axis == 1 ? words.row_pitch : words.slice_pitch;
    }

    __device__ uint3 taps(unsigned from) const
    {
        return taps_at<choice(TXS_MIPS_TEXEL_SHIFT)>(
            from, Arithmetic::minds_unused_taps ? along(0).count : 3);
    }

    /* An axis of one texel repeats it. */
    __device__ unsigned second(unsigned axis, unsigned from) const
    {
        return from + (words.size_above[axis] > 1 ? pitch(axis) : 0);
    }

    template <unsigned Axis, class Sums> __device__ auto combine(Sums a, Sums b, Sums c) const
    {
        return each_lane([&](unsigned lane) {
            return Arithmetic::template combine<(Axis < NarrowAxes)>(a.lane[lane], b.lane[lane],
                                                                     c.lane[lane], along(Axis));
        });
    }

    /* Over a row, or over the rows of one slice. */
    template <unsigned Summed> __device__ auto sum(unsigned from) const
    {
        if constexpr (Summed == 1) {
            uint3 row = taps(from);
            return each_lane(
                [&](unsigned lane) { return Arithmetic::row(row, lane, across[lane]); });
        } else {
            auto a = sum<1>(from), b = sum<1>(second(1, from)), c = b;
            if (along(1).count == 3)
                c = sum<1>(from + 2 * pitch(1));
            return combine<1>(a, b, c);
        }
    }

    /* One lane as texel.h defines it, for floats. It is rare, so it is small rather than fast. */
    template <class Floats> __device__ unsigned exact(unsigned lane, u64 total) const
    {
        auto sum_along = [&](unsigned axis, auto term) {
            if (axis >= Axes)
                return term(0);
            texsurf_mip_taps weights = along(axis);
            double sum = TEXSURF_MIP_FLOAT_ZERO;
#pragma unroll 1
            for (unsigned i = 0; i < weights.count; i++) {
                const unsigned *weight = weights.weight;
                sum = texsurf_mip_add(sum,
                                      i == 0   ? weight[0]
                                      : i == 1 ? weight[1]
                                               : weight[2],
                                      term(i * pitch(axis)));
            }
            return sum;
        };
        auto row = [&](unsigned from) {
            uint3 three = taps(from);
            texsurf_mip_taps x = lane ? across[lanes - 1] : across[0];
            double sum = double(x.weight[0]) * Floats::value(three.x, lane);
            if (x.count > 1)
                sum = texsurf_mip_add(sum, x.weight[1], Floats::value(three.y, lane));
            if (x.count > 2)
                sum = texsurf_mip_add(sum, x.weight[2], Floats::value(three.z, lane));
            return sum;
        };
        double all = sum_along(2, [&](unsigned z) {
            return sum_along(1, [&](unsigned y) { return row(words.from + z + y); });
        });
        return Floats::code_of_sum(all, total);
    }

    template <class Sums> __device__ void finish(Sums all, const txs_mips_divisor &divisor) const
    {
        unsigned word;
        if constexpr (Arithmetic::is_float) {
            const auto estimate = Arithmetic::finish(all.lane, divisor);
            word = estimate.word;
            if (__builtin_expect(!estimate.is_sure, false)) {
                word = 0;
#pragma unroll 1
                for (unsigned lane = 0; lane < lanes; lane++)
                    word |= exact<Arithmetic>(lane, divisor.total) << lane * Arithmetic::bits;
            }
        } else {
            word = Arithmetic::join(
                [&](unsigned lane) { return Arithmetic::finish(all.lane[lane], lane, divisor); });
        }
        put<Axes>(words, word);
    }
};

/* Along the last axis, the sum that ends one footprint begins the next. */
template <unsigned Arithmetic, unsigned Axes, unsigned NarrowAxes>
__device__ void weigh(column words, txs_mips_divisor divisor)
{
    using chosen_arithmetic = arithmetic<Arithmetic>;
    constexpr unsigned last = Axes - 1;
    const footprints<chosen_arithmetic, Axes, NarrowAxes> area(words);
    if constexpr (Axes == 1) {
        area.finish(area.template sum<1>(words.from), divisor);
    } else {
        bool odd = area.along(last).count == 3;
        auto next = area.template sum<last>(words.from);
#pragma unroll 1
        do {
            auto a = next, b = area.template sum<last>(area.second(last, words.from));
            if (odd || words.count > 1)
                next = area.template sum<last>(words.from + 2 * area.pitch(last));
            auto c = odd || !chosen_arithmetic::minds_unused_taps ? next : b;
            if constexpr (Arithmetic == TXS_MIPS_MEAN_8 && NarrowAxes >= last)
                put<Axes>(words, mean_of_bytes<Axes == 2>(a.lane, b.lane, c.lane, area.along(last),
                                                          divisor));
            else
                area.finish(area.template combine<last>(a, b, c), divisor);
        } while (words.count > 0);
    }
}

} // namespace mips

TXS_PIECES
{
    for_each<TXS_MIPS_MEAN_8, TXS_MIPS_MEAN_16, TXS_MIPS_MEAN_32, TXS_MIPS_MEAN_PACKED,
             TXS_MIPS_MEAN_SRGB, TXS_MIPS_MEAN_HALF, TXS_MIPS_MEAN_FLOAT, TXS_MIPS_MAX_8,
             TXS_MIPS_MAX_16, TXS_MIPS_MAX_32, TXS_MIPS_MAX_PACKED>([](auto which) {
        constexpr unsigned arithmetic = TXS_VALUE(which);
        offer(mips::prepare<arithmetic>);
        for_each<1, 2, 3>([](auto axes) {
            offer(mips::box<arithmetic, TXS_VALUE(axes)>);
            offer(mips::weigh<arithmetic, TXS_VALUE(axes), 1>);
        });
    });
    offer(mips::weigh<TXS_MIPS_MEAN_8, 3, 2>);
    offer(mips::weigh<TXS_MIPS_MEAN_16, 2, 2>);
    offer(mips::weigh<TXS_MIPS_MEAN_16, 3, 2>);
    offer(mips::weigh<TXS_MIPS_MEAN_16, 3, 3>);
}
