/**
 * @file
 * Separable filters with full-precision weights, over texels from anywhere: a texture, a surface,
 * shared memory, or a function that applies address modes of its own.
 *
 * Positions are in texels, and the centre of texel i is at i + 0.5.
 *
 * @since 0.1
 */
#ifndef TEXSURF_DEVICE_FILTER_CUH
#define TEXSURF_DEVICE_FILTER_CUH

#include <texsurf/device/value.cuh>
#include <texsurf/texel.h>

namespace texsurf
{

/** One axis of a filter: the weights of the texels from `first` on. */
template <int Count> struct taps {
    int first;
    float weights[Count];
};

/** A position as the last texel whose centre is not past it, and the way from there to the next. */
struct split_position {
    int texel;
    float fraction;
};

/** Returns @p position as a texel and a fraction. */
TEXSURF_DEVICE split_position split(float position)
{
    /* Far enough for any array, and leaves room to count on from. */
    const float bound = 1 << 30;
    float shifted = position > bound ? bound : position < -bound ? -bound : position - 0.5F;
    int texel;
    asm("cvt.rmi.s32.f32 %0, %1;" : "=r"(texel) : "f"(shifted));
    return {texel, shifted - float(texel)};
}

/** @name Filters
 * Returns the taps of one axis: `weights()`, or `slopes()`, their derivatives by the position.
 * @{ */
struct linear_filter {
    static TEXSURF_DEVICE taps<2> weights(split_position at)
    {
        return {at.texel, {1 - at.fraction, at.fraction}};
    }

    static TEXSURF_DEVICE taps<2> slopes(split_position at)
    {
        return {at.texel, {-1, 1}};
    }
};

/** The cubic B-spline. It smooths plain texels, and interpolates prefiltered ones. */
struct cubic_filter {
    static TEXSURF_DEVICE taps<4> weights(split_position at)
    {
        taps<4> axis = {at.texel - 1, {}};
        texsurf_spline_weights(at.fraction, axis.weights);
        return axis;
    }

    static TEXSURF_DEVICE taps<4> slopes(split_position at)
    {
        taps<4> axis = {at.texel - 1, {}};
        texsurf_spline_slopes(at.fraction, axis.weights);
        return axis;
    }
};
/** @} */

/**
 * Returns the weighted sum of `fetch(x, y, z)`, which gives a `float`, `float2` or `float4`. The
 * sum runs along x, then y, then z. An axis that is left out is read at 0.
 */
template <class Fetch, int Columns, int Rows = 1, int Slices = 1>
TEXSURF_DEVICE auto convolve(Fetch fetch, taps<Columns> x, taps<Rows> y = {0, {1}},
                             taps<Slices> z = {0, {1}})
{
    decltype(fetch(0, 0, 0)) sum = {};
#pragma unroll
    for (int k = 0; k < Slices; k++) {
        decltype(sum) plane = {};
#pragma unroll
        for (int j = 0; j < Rows; j++) {
            decltype(sum) row = {};
#pragma unroll
            for (int i = 0; i < Columns; i++)
                row = add_scaled(row, x.weights[i], fetch(x.first + i, y.first + j, z.first + k));
            plane = add_scaled(plane, y.weights[j], row);
        }
        sum = add_scaled(sum, z.weights[k], plane);
    }
    return sum;
}

/** Returns the filtered value at one, two or three coordinates. */
template <class Filter, class Fetch, class... Real>
TEXSURF_DEVICE auto interpolate(Fetch fetch, Real... at)
{
    return convolve(fetch, Filter::weights(split(at))...);
}

/** Derivatives by each axis, for a step of one texel. Those of absent axes are 0. */
template <class Value> struct gradient {
    Value x, y, z;
};

/** @name Gradients
 * Returns the derivatives of interpolate() at one, two or three coordinates.
 * @{ */
template <class Filter, class Fetch> TEXSURF_DEVICE auto differentiate(Fetch fetch, float x)
{
    return gradient<decltype(fetch(0, 0, 0))>{convolve(fetch, Filter::slopes(split(x))), {}, {}};
}

template <class Filter, class Fetch>
TEXSURF_DEVICE auto differentiate(Fetch fetch, float x, float y)
{
    split_position a = split(x), b = split(y);
    return gradient<decltype(fetch(0, 0, 0))>{
        convolve(fetch, Filter::slopes(a), Filter::weights(b)),
        convolve(fetch, Filter::weights(a), Filter::slopes(b)),
        {}};
}

template <class Filter, class Fetch>
TEXSURF_DEVICE auto differentiate(Fetch fetch, float x, float y, float z)
{
    split_position a = split(x), b = split(y), c = split(z);
    return gradient<decltype(fetch(0, 0, 0))>{
        convolve(fetch, Filter::slopes(a), Filter::weights(b), Filter::weights(c)),
        convolve(fetch, Filter::weights(a), Filter::slopes(b), Filter::weights(c)),
        convolve(fetch, Filter::weights(a), Filter::weights(b), Filter::slopes(c))};
}
/** @} */

/** The B-spline's four taps as two linear samples, which its weights allow: none is negative. */
struct paired_taps {
    float positions[2];
    taps<2> axis;
};

/** Returns the places and weights of the two samples for @p position. */
TEXSURF_DEVICE paired_taps pair_cubic_taps(float position)
{
    taps<4> four = cubic_filter::weights(split(position));
    float low = four.weights[0] + four.weights[1];
    float high = four.weights[2] + four.weights[3];
    return {{float(four.first) + (0.5F + four.weights[1] / low),
             float(four.first) + (2.5F + four.weights[3] / high)},
            {0, {low, high}}};
}

} // namespace texsurf

#endif
