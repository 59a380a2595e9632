/* The pieces that convert texels. They give the bits of texsurf/texel.h in fewer instructions. */
#include "resample/texel.cuh"

namespace
{

/* A float from 2^23 to 2^24 counts whole numbers in its low bits. */
constexpr float counter = 0x1p23F;
constexpr unsigned counter_bits = 0x4B000000;

template <unsigned Type> __device__ constexpr unsigned bits_of(unsigned channel)
{
    if (Type == TXS_TYPE_RGB10A2)
        return channel < 3 ? 10 : 2;
    if (Type >= TXS_TYPE_UINT64)
        return 64;
    bool narrow = Type == TXS_TYPE_UNORM8 || Type == TXS_TYPE_SNORM8 || Type == TXS_TYPE_SRGB ||
                  Type == TXS_TYPE_BITS8 || Type == TXS_TYPE_UINT8 || Type == TXS_TYPE_SINT8;
    return Type == TXS_TYPE_WORD || Type >= TXS_TYPE_UINT32 ? 32 : narrow ? 8 : 16;
}

template <unsigned Type>
constexpr bool is_snorm = Type == TXS_TYPE_SNORM8 || Type == TXS_TYPE_SNORM16;

template <unsigned Type>
constexpr bool is_integer = Type >= TXS_TYPE_UINT8 &&Type <= TXS_TYPE_SINT64;
template <unsigned Type> constexpr bool is_sint = is_integer<Type> && (Type - TXS_TYPE_UINT8) % 2;

template <unsigned Type, unsigned Channels>
__device__ unsigned code_of(uint4 texel, unsigned channel)
{
    constexpr unsigned bits = bits_of<Type>(0);
    const unsigned words[] = {texel.x, texel.y, texel.z, texel.w};
    unsigned word = words[channel * bits / 32], shift = channel * bits % 32;
    if (bits == 32 || Channels == 1)
        return word;
    if (bits == 8)
        return __byte_perm(word, 0, 0x4440 + shift / 8);
    return word >> shift & ~0U >> (32 - bits);
}

/* The correctly rounded quotient, for a code of up to 16 bits. */
__device__ float divide(float code, float top)
{
    float guess = code * (1 / top);
    return fmaf(fmaf(-guess, top, code), 1 / top, guess);
}

template <unsigned Type> __device__ float value_of(unsigned code, unsigned channel)
{
    const unsigned bits = bits_of<Type>(channel);
    if constexpr (Type == TXS_TYPE_WORD) {
        return __uint_as_float(code);
    } else if constexpr (Type == TXS_TYPE_HALF) {
        return texsurf_half_to_float(code);
    } else if constexpr (is_integer<Type> && bits_of<Type>(0) == 32) {
        return is_sint<Type> ? float(int(code)) : float(code);
    } else if constexpr (is_integer<Type>) {
        const unsigned sign = is_sint<Type> << (bits - 1);
        return __uint_as_float(code ^ (counter_bits | sign)) - (counter + sign);
    } else if constexpr (is_snorm<Type>) {
        const unsigned sign = 1U << (bits - 1);
        float number = __uint_as_float(code ^ (counter_bits | sign)) - (counter + sign);
        return fmaxf(divide(number, sign - 1), -1);
    } else {
        if (Type == TXS_TYPE_SRGB && channel < 3)
            return texsurf_srgb_to_float(code);
        return divide(__uint_as_float(code | counter_bits) - counter, (1U << bits) - 1);
    }
}

/* The code lies in the low bits. Rounding down twice leaves the floor of the exact sum. */
__device__ unsigned round_to_code(float value, unsigned bits)
{
    float sum = __fmaf_rd(__saturatef(value), (1U << bits) - 1, 0.5F);
    return __float_as_uint(__fadd_rd(sum, counter));
}

/* A rough curve finds the code below the light, and one threshold settles the rounding. */
__device__ unsigned round_to_srgb(float value)
{
    float light = __saturatef(value);
    float curve = light < 0.0031308F ? 12.92F * light : 1.055F * __powf(light, 1 / 2.4F) - 0.055F;
    unsigned below = __float_as_uint(__fadd_rd(fminf(curve * 255, 254), counter)) & 0xFF;
    return below + (light * TEXSURF_SRGB_ONE >= float(texsurf_srgb_threshold[below + 1]));
}

/* Higher bits than the code's may hold anything. */
template <unsigned Type> __device__ unsigned code_for(float value, unsigned channel)
{
    const unsigned word = __float_as_uint(value);
    if constexpr (Type == TXS_TYPE_WORD || Type == TXS_TYPE_BITS8 || Type == TXS_TYPE_BITS16) {
        return word;
    } else if constexpr (is_integer<Type>) {
        /* The conversions clamp to 32 bits, and take NaN to 0. */
        constexpr unsigned top = ~0U >> (32 - bits_of<Type>(0) + is_sint<Type>);
        float away = __fadd_rz(value, copysignf(0.5F, value));
        return is_sint<Type> ? max(min(__float2int_rz(away), int(top)), -int(top) - 1)
                             : min(__float2uint_rz(away), top);
    } else if constexpr (Type == TXS_TYPE_HALF_BITS) {
        return isnan(value) ? (word >> 16 & 0xFC00) | (word >> 13 & 0x3FF)
                            : texsurf_float_to_half(value);
    } else if constexpr (Type == TXS_TYPE_HALF) {
        /* As on the CPU, a finite number stays finite. */
        const float most = 65504;
        return texsurf_float_to_half(isfinite(value) ? fminf(fmaxf(value, -most), most) : value);
    } else if constexpr (is_snorm<Type>) {
        unsigned code = round_to_code(fabsf(value), bits_of<Type>(0) - 1);
        return value < 0 ? -code : code;
    } else {
        if (Type == TXS_TYPE_SRGB && channel < 3)
            return round_to_srgb(value);
        return round_to_code(value, bits_of<Type>(channel));
    }
}

template <unsigned Type> __device__ float wide_value_of(uint4 texel, unsigned channel)
{
    u64 bits = channel == 0 ? u64(texel.y) << 32 | texel.x : u64(texel.w) << 32 | texel.z;
    return Type == TXS_TYPE_DOUBLE ? float(__longlong_as_double(bits))
           : is_sint<Type>         ? float((long long)bits)
                                   : float(bits);
}

/* These conversions clamp too, but would take NaN to 2^63. */
template <unsigned Type> __device__ u64 wide_code_for(float value)
{
    if (Type == TXS_TYPE_DOUBLE)
        return __double_as_longlong(value);
    float away = isnan(value) ? 0 : __fadd_rz(value, copysignf(0.5F, value));
    return is_sint<Type> ? __float2ll_rz(away) : __float2ull_rz(away);
}

template <unsigned Channels, class Make> __device__ float4 each_channel(Make make)
{
    return {make(0), Channels > 1 ? make(1) : 0, Channels > 2 ? make(2) : 0,
            Channels > 2 ? make(3) : 0};
}

template <unsigned Type, unsigned Channels> __device__ float4 terms_of(uint4 texel)
{
    return each_channel<Channels>([&](unsigned channel) {
        if constexpr (bits_of<Type>(0) == 64) {
            return wide_value_of<Type>(texel, channel);
        } else {
            unsigned code = code_of<Type, Channels>(texel, channel);
            if (Type == TXS_TYPE_SRGB && channel < 3)
                code = texsurf_srgb_light[code];
            return txs_has_tiny_terms(Type) ? __uint_as_float(code) : value_of<Type>(code, channel);
        }
    });
}

template <unsigned Type, unsigned Channels> __device__ uint4 pack(float4 value)
{
    constexpr unsigned bits = bits_of<Type>(0);
    unsigned r = code_for<Type>(value.x, 0);
    unsigned g = Channels > 1 ? code_for<Type>(value.y, 1) : 0;
    unsigned b = Channels > 2 ? code_for<Type>(value.z, 2) : 0;
    unsigned a = Channels > 2 ? code_for<Type>(value.w, 3) : 0;
    if constexpr (bits == 32)
        return {r, g, b, a};
    else if constexpr (bits == 16)
        return {__byte_perm(r, g, 0x5410), __byte_perm(b, a, 0x5410), 0, 0};
    else if constexpr (bits == 10)
        return {(r & 0x3FF) | (g & 0x3FF) << 10 | (b & 0x3FF) << 20 | a << 30, 0, 0, 0};
    else if constexpr (Channels == 1)
        return {r & 0xFF, 0, 0, 0};
    else
        return {__byte_perm(__byte_perm(r, g, 0x40), __byte_perm(b, a, 0x40), 0x5410), 0, 0, 0};
}

} // namespace

template <unsigned Type, unsigned Channels> __device__ float4 decode(uint4 bits)
{
    return each_channel<Channels>([&](unsigned channel) {
        return value_of<Type>(code_of<Type, Channels>(bits, channel), channel);
    });
}

template <unsigned Type, unsigned Channels> __device__ float4 terms(uint4 bits)
{
    return terms_of<Type, Channels>(bits);
}

template <unsigned Type, unsigned Channels> __device__ uint4 encode(float4 value)
{
    if constexpr (bits_of<Type>(0) == 64) {
        u64 r = wide_code_for<Type>(value.x), g = Channels > 1 ? wide_code_for<Type>(value.y) : 0;
        return {unsigned(r), unsigned(r >> 32), unsigned(g), unsigned(g >> 32)};
    } else {
        return pack<Type, Channels>(value);
    }
}

template <unsigned Type, unsigned Channels, unsigned Taps>
__device__ float4 blend_row(unsigned address, float4 weights)
{
    constexpr unsigned bytes = Type == TXS_TYPE_RGB10A2 ? 4 : bits_of<Type>(0) / 8 * Channels;
    float4 sum = weigh<Taps>(weights, [&](int tap) {
        return terms_of<Type, Channels>(get_shared<bytes>(address + tap * bytes));
    });
    return each_channel<Channels>([&](unsigned channel) { return (&sum.x)[channel]; });
}

TXS_PIECES
{
    auto offer_format = [](auto type, auto channels) {
        constexpr unsigned t = TXS_VALUE(type), c = TXS_VALUE(channels);
        offer(encode<t, c>);
        if constexpr (t < TXS_TYPE_BITS8 || t >= TXS_TYPE_UINT8) {
            if constexpr (bits_of<t>(0) < 64)
                offer(decode<t, c>);
            offer(terms<t, c>);
            offer(blend_row<t, c, 2>);
            offer(blend_row<t, c, 4>);
        }
    };
    for_each<TXS_TYPE_WORD, TXS_TYPE_HALF, TXS_TYPE_UNORM8, TXS_TYPE_UNORM16, TXS_TYPE_SNORM8,
             TXS_TYPE_SNORM16, TXS_TYPE_BITS8, TXS_TYPE_BITS16, TXS_TYPE_HALF_BITS, TXS_TYPE_UINT8,
             TXS_TYPE_SINT8, TXS_TYPE_UINT16, TXS_TYPE_SINT16, TXS_TYPE_UINT32, TXS_TYPE_SINT32>(
        [=](auto type) {
            for_each<1, 2, 4>([=](auto channels) { offer_format(type, channels); });
        });
    for_each<TXS_TYPE_UINT64, TXS_TYPE_SINT64, TXS_TYPE_DOUBLE>(
        [=](auto type) { for_each<1, 2>([=](auto channels) { offer_format(type, channels); }); });
    for_each<TXS_TYPE_SRGB, TXS_TYPE_RGB10A2>(
        [=](auto type) { offer_format(type, constant<4>()); });
}
