/**
 * @file
 * The formats that a surface can have, and converting to and from their bits.
 *
 * @since 0.1
 */
#ifndef TEXSURF_DEVICE_FORMAT_CUH
#define TEXSURF_DEVICE_FORMAT_CUH

#include <texsurf/device/value.cuh>
#include <texsurf/texel.h>

namespace texsurf
{

/** The first five are those of `texsurf_number`. */
enum class number : unsigned {
    unorm = 1,
    snorm,
    uint,
    sint,
    real,
    srgb,
    rgb10a2
};

/** How a texel is stored. pack() and unpack() take one that is known only at run time, too. */
struct encoding {
    number kind;
    unsigned bits; /**< Of a channel; 8 for `rgb10a2`, whose four fill as much. */
    unsigned channels;
};

namespace detail
{

TEXSURF_DEVICE unsigned bits_of(encoding how, unsigned channel)
{
    return how.kind == number::rgb10a2 ? texsurf_rgb10a2_bits(channel) : how.bits;
}

TEXSURF_DEVICE unsigned mask_of(unsigned bits)
{
    return ~0U >> (32 - bits);
}

TEXSURF_DEVICE int extend_sign(unsigned code, unsigned bits)
{
    return int(code << (32 - bits)) >> (32 - bits);
}

TEXSURF_DEVICE unsigned encode(encoding how, unsigned channel, float value)
{
    if (how.kind == number::real)
        return how.bits == 16 ? texsurf_float_to_half(value) : texsurf_float_to_bits(value);
    if (how.kind == number::snorm)
        return unsigned(texsurf_float_to_snorm(value, how.bits));
    if (how.kind == number::srgb && channel < 3)
        return texsurf_float_to_srgb(value);
    return texsurf_float_to_unorm(value, bits_of(how, channel));
}

TEXSURF_DEVICE unsigned encode(encoding how, unsigned, unsigned value)
{
    return value < mask_of(how.bits) ? value : mask_of(how.bits);
}

TEXSURF_DEVICE unsigned encode(encoding how, unsigned, int value)
{
    int top = int(mask_of(how.bits - 1));
    return unsigned(value > top ? top : value < -top - 1 ? -top - 1 : value);
}

TEXSURF_DEVICE void decode(encoding how, unsigned channel, unsigned code, float &value)
{
    if (how.kind == number::real)
        value = how.bits == 16 ? texsurf_half_to_float(code) : texsurf_bits_to_float(code);
    else if (how.kind == number::snorm)
        value = texsurf_snorm_to_float(extend_sign(code, how.bits), how.bits);
    else if (how.kind == number::srgb && channel < 3)
        value = texsurf_srgb_to_float(code);
    else
        value = texsurf_unorm_to_float(code, bits_of(how, channel));
}

TEXSURF_DEVICE void decode(encoding, unsigned, unsigned code, unsigned &value)
{
    value = code;
}

TEXSURF_DEVICE void decode(encoding how, unsigned, unsigned code, int &value)
{
    value = extend_sign(code, how.bits);
}

/* Channels of fewer than 32 bits lie within a texel's first 64. */
TEXSURF_DEVICE unsigned long long place(encoding how, unsigned channel, unsigned code)
{
    unsigned long long kept = channel < how.channels ? code & mask_of(bits_of(how, channel)) : 0;
    return kept << channel * bits_of(how, 0);
}

TEXSURF_DEVICE unsigned extract(encoding how, unsigned channel, uint4 bits)
{
    unsigned long long low = (unsigned long long)bits.y << 32 | bits.x;
    return unsigned(low >> channel * bits_of(how, 0)) & mask_of(bits_of(how, channel));
}

} // namespace detail

/**
 * Returns a texel's bits, from `x` on. `Wide` is `float4`, or `uint4` or `int4` for those kinds.
 * Normalized and integer channels saturate, and NaN is 0 there.
 */
template <class Wide> TEXSURF_DEVICE uint4 pack(encoding how, Wide value)
{
    uint4 codes = {detail::encode(how, 0, value.x), detail::encode(how, 1, value.y),
                   detail::encode(how, 2, value.z), detail::encode(how, 3, value.w)};
    if (how.bits == 32)
        return codes;
    unsigned long long low = detail::place(how, 0, codes.x) | detail::place(how, 1, codes.y) |
                             detail::place(how, 2, codes.z) | detail::place(how, 3, codes.w);
    return {unsigned(low), unsigned(low >> 32), 0, 0};
}

/** Returns the value of a texel's bits, as the reverse of pack(). */
template <class Wide> TEXSURF_DEVICE Wide unpack(encoding how, uint4 bits)
{
    uint4 codes = how.bits == 32
                      ? bits
                      : uint4{detail::extract(how, 0, bits), detail::extract(how, 1, bits),
                              detail::extract(how, 2, bits), detail::extract(how, 3, bits)};
    Wide value;
    detail::decode(how, 0, codes.x, value.x);
    detail::decode(how, 1, codes.y, value.y);
    detail::decode(how, 2, codes.z, value.z);
    detail::decode(how, 3, codes.w, value.w);
    return value;
}

/** A format as a type. */
template <number Kind, unsigned Bits, class Value> struct format {
    using value = Value;
    static constexpr int bytes = Bits * channels<Value>::count / 8;

    /** Returns the bits that store @p texel. */
    static TEXSURF_DEVICE uint4 pack(value texel)
    {
        return texsurf::pack({Kind, Bits, channels<Value>::count}, channels<Value>::widen(texel));
    }

    /** Returns the value that @p bits store. */
    static TEXSURF_DEVICE value unpack(uint4 bits)
    {
        using wide = typename channels<Value>::wide;
        return channels<Value>::narrow(
            texsurf::unpack<wide>({Kind, Bits, channels<Value>::count}, bits));
    }
};

/* The library's names, with "_" for "-": r8, rg16_snorm, rgba32f and so on. */
#define TEXSURF_FORMATS(bits, suffix, kind, One, Two, Four)                                        \
    using r##bits##suffix = format<number::kind, bits, One>;                                       \
    using rg##bits##suffix = format<number::kind, bits, Two>;                                      \
    using rgba##bits##suffix = format<number::kind, bits, Four>

TEXSURF_FORMATS(8, , unorm, float, float2, float4);
TEXSURF_FORMATS(8, _snorm, snorm, float, float2, float4);
TEXSURF_FORMATS(8, _uint, uint, unsigned, uint2, uint4);
TEXSURF_FORMATS(8, _sint, sint, int, int2, int4);
TEXSURF_FORMATS(16, , unorm, float, float2, float4);
TEXSURF_FORMATS(16, _snorm, snorm, float, float2, float4);
TEXSURF_FORMATS(16, _uint, uint, unsigned, uint2, uint4);
TEXSURF_FORMATS(16, _sint, sint, int, int2, int4);
TEXSURF_FORMATS(16, f, real, float, float2, float4);
TEXSURF_FORMATS(32, _uint, uint, unsigned, uint2, uint4);
TEXSURF_FORMATS(32, _sint, sint, int, int2, int4);
TEXSURF_FORMATS(32, f, real, float, float2, float4);
using rgba8_srgb = format<number::srgb, 8, float4>;
using rgb10a2 = format<number::rgb10a2, 8, float4>;

#undef TEXSURF_FORMATS

} // namespace texsurf

#endif
