/**
 * @file
 * Values: one, two or four channels of `float`, `int` or `unsigned`.
 *
 * @since 0.1
 */
#ifndef TEXSURF_DEVICE_VALUE_CUH
#define TEXSURF_DEVICE_VALUE_CUH

#include <texsurf/device/raw_types.cuh>

namespace texsurf
{

/** `narrow()` keeps a `Value`'s channels of the four in a `wide`; `widen()` adds zeros. */
template <class Value> struct channels;

// clang-format off
#define TEXSURF_CHANNELS(Value, Wide, number, narrowed, ...)                                       \
    template <> struct channels<Value> {                                                           \
        using wide = Wide;                                                                         \
        static constexpr unsigned count = number;                                                  \
        static TEXSURF_DEVICE Value narrow(wide v) { return narrowed; }                            \
        static TEXSURF_DEVICE wide widen(Value v) { return {__VA_ARGS__}; }                        \
    };

#define TEXSURF_SCALAR(One, Two, Four)                                                             \
    TEXSURF_CHANNELS(One, Four, 1, v.x, v, 0, 0, 0)                                                \
    TEXSURF_CHANNELS(Two, Four, 2, (Two{v.x, v.y}), v.x, v.y, 0, 0)                                \
    TEXSURF_CHANNELS(Four, Four, 4, v, v.x, v.y, v.z, v.w)

TEXSURF_SCALAR(float, float2, float4)
TEXSURF_SCALAR(int, int2, int4)
TEXSURF_SCALAR(unsigned, uint2, uint4)

#undef TEXSURF_SCALAR
#undef TEXSURF_CHANNELS
// clang-format on

/** @name Sums
 * Returns `sum + weight * value`. Operators would clash with those that most kernels bring.
 * @{ */
TEXSURF_DEVICE float add_scaled(float sum, float weight, float value)
{
    return sum + weight * value;
}

TEXSURF_DEVICE float2 add_scaled(float2 sum, float weight, float2 value)
{
    return {sum.x + weight * value.x, sum.y + weight * value.y};
}

TEXSURF_DEVICE float4 add_scaled(float4 sum, float weight, float4 value)
{
    return {sum.x + weight * value.x, sum.y + weight * value.y, sum.z + weight * value.z,
            sum.w + weight * value.w};
}
/** @} */

} // namespace texsurf

#endif
