/**
 * @file
 * The arithmetic of texels, written once for the CPU and for kernels: packing, sRGB, and the
 * weights of mips and splines. It is both C and CUDA C, and includes nothing. No function can fail,
 * and all are since 0.1 unless they say otherwise.
 */
#ifndef TEXSURF_TEXEL_H
#define TEXSURF_TEXEL_H

#if defined(__CUDACC__) || defined(__CUDA__)
#define TEXSURF_TEXEL_FN static __attribute__((device, always_inline)) inline
#define TEXSURF_TEXEL_TABLE static __attribute__((device)) const
#else
#define TEXSURF_TEXEL_FN static inline
#define TEXSURF_TEXEL_TABLE static const
#endif

typedef union texsurf_word {
    float value;
    unsigned bits;
} texsurf_word;

/** The 32 bits that store @p value. */
TEXSURF_TEXEL_FN unsigned texsurf_float_to_bits(float value)
{
    texsurf_word word;
    word.value = value;
    return word.bits;
}

/** The float that @p bits store. */
TEXSURF_TEXEL_FN float texsurf_bits_to_float(unsigned bits)
{
    texsurf_word word;
    word.bits = bits;
    return word.value;
}

/** @name Half floats
 * @{ */

/** The value of the 16 bits in @p half, which a float holds exactly. */
TEXSURF_TEXEL_FN float texsurf_half_to_float(unsigned half)
{
#ifdef __CUDA_ARCH__
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"((unsigned short)half));
    return value;
#else
    unsigned sign = (half & 0x8000U) << 16;
    unsigned magnitude = half & 0x7FFFU;
    if (magnitude < 0x400U)
        return texsurf_bits_to_float(sign | texsurf_float_to_bits((float)magnitude / 16777216.0F));
    unsigned rebias = magnitude < 0x7C00U ? 0x38000000U : 0x70000000U;
    return texsurf_bits_to_float(sign | ((magnitude << 13) + rebias));
#endif
}

/** To the nearest half, ties to even. Every NaN becomes 0x7FFF. */
TEXSURF_TEXEL_FN unsigned texsurf_float_to_half(float value)
{
#ifdef __CUDA_ARCH__
    unsigned short half;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(value));
    return half;
#else
    unsigned sign = texsurf_float_to_bits(value) >> 16 & 0x8000U;
    unsigned magnitude = texsurf_float_to_bits(value) & 0x7FFFFFFFU;
    if (magnitude > 0x7F800000U)
        return 0x7FFFU;
    if (magnitude >= 0x47800000U)
        return sign | 0x7C00U;
    if (magnitude < 0x33000000U)
        return sign;

    /* A subnormal half keeps fewer bits. A carry out of the rounding lands in the exponent. */
    unsigned exponent = magnitude >> 23;
    unsigned dropped = exponent > 112 ? 13 : 126 - exponent;
    unsigned bits = exponent > 112 ? magnitude - 0x38000000U : (magnitude & 0x7FFFFFU) | 0x800000U;
    return sign | (bits + (1U << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
#endif
}

/** @}
 * @name Normalized integers of up to 16 bits
 * Packing clamps, rounds halves away from zero, and takes NaN as 0.
 * @{ */

/** From an unsigned @p code of so many @p bits to a value from 0 to 1. */
TEXSURF_TEXEL_FN float texsurf_unorm_to_float(unsigned code, unsigned bits)
{
    return (float)code / (float)((1U << bits) - 1);
}

/** The unsigned code of so many @p bits that is nearest to @p value. */
TEXSURF_TEXEL_FN unsigned texsurf_float_to_unorm(float value, unsigned bits)
{
    unsigned top = (1U << bits) - 1;
    unsigned magnitude = texsurf_float_to_bits(value);
    if (magnitude < 0x30000000U || magnitude > 0x7F800000U)
        return 0;
    if (magnitude >= 0x3F800000U)
        return top;

    /* In integers the product is exact, whatever the compiler's flags or the rounding mode. */
    unsigned shift = 150 - (magnitude >> 23);
    unsigned long long scaled = (unsigned long long)((magnitude & 0x7FFFFFU) | 0x800000U) * top;
    return (unsigned)((scaled + (1ULL << (shift - 1))) >> shift);
}

/** The lowest code means -1, as the one above it does. */
TEXSURF_TEXEL_FN int texsurf_snorm_clamp(int code, unsigned bits)
{
    int top = (1 << (bits - 1)) - 1;
    return code < -top ? -top : code;
}

/** From a signed @p code of so many @p bits to a value from -1 to 1. */
TEXSURF_TEXEL_FN float texsurf_snorm_to_float(int code, unsigned bits)
{
    return (float)texsurf_snorm_clamp(code, bits) / (float)((1 << (bits - 1)) - 1);
}

/** The signed code of so many @p bits that is nearest to @p value. */
TEXSURF_TEXEL_FN int texsurf_float_to_snorm(float value, unsigned bits)
{
    unsigned word = texsurf_float_to_bits(value);
    int code = (int)texsurf_float_to_unorm(texsurf_bits_to_float(word & 0x7FFFFFFFU), bits - 1);
    return word >> 31 ? -code : code;
}

/** The bits of a channel of `rgb10a2`, whose red is lowest. */
TEXSURF_TEXEL_FN unsigned texsurf_rgb10a2_bits(unsigned channel)
{
    return channel < 3 ? 10 : 2;
}

/** The code of one @p channel of such a @p texel. */
TEXSURF_TEXEL_FN unsigned texsurf_rgb10a2_code(unsigned texel, unsigned channel)
{
    return texel >> (10 * channel) & 0x3FFU;
}

/** @}
 * @name sRGB
 * By the standard's curve, not by the texture unit's coarser table. Linear light is counted in
 * steps of 1 / ::TEXSURF_SRGB_ONE, which makes the curve's straight part exact: 4096 steps a code.
 * @{ */

#define TEXSURF_SRGB_ONE 13494682U

/** The light of each code. */
TEXSURF_TEXEL_TABLE unsigned texsurf_srgb_light[256] = {
    0,        4096,     8192,     12288,    16384,    20480,    24576,    28672,    32768,
    36864,    40960,    45160,    49613,    54312,    59261,    64463,    69923,    75643,
    81627,    87879,    94401,    101197,   108270,   115624,   123261,   131185,   139398,
    147903,   156704,   165802,   175202,   184905,   194915,   205234,   215865,   226810,
    238073,   249655,   261559,   273788,   286344,   299230,   312447,   326000,   339889,
    354117,   368687,   383600,   398860,   414468,   430427,   446738,   463405,   480428,
    497811,   515556,   533664,   552138,   570979,   590190,   609773,   629730,   650063,
    670774,   691865,   713338,   735194,   757436,   780066,   803085,   826496,   850300,
    874499,   899096,   924091,   949487,   975286,   1001488,  1028097,  1055114,  1082541,
    1110379,  1138630,  1167296,  1196379,  1225880,  1255801,  1286144,  1316910,  1348102,
    1379720,  1411766,  1444243,  1477151,  1510492,  1544269,  1578482,  1613133,  1648224,
    1683756,  1719731,  1756150,  1793016,  1830329,  1868091,  1906303,  1944968,  1984086,
    2023660,  2063690,  2104178,  2145126,  2186535,  2228406,  2270742,  2313543,  2356811,
    2400548,  2444754,  2489431,  2534582,  2580206,  2626306,  2672882,  2719937,  2767472,
    2815488,  2863986,  2912969,  2962436,  3012390,  3062832,  3113763,  3165185,  3217099,
    3269507,  3322409,  3375806,  3429702,  3484095,  3538989,  3594384,  3650282,  3706683,
    3763589,  3821002,  3878923,  3937352,  3996292,  4055743,  4115707,  4176185,  4237178,
    4298687,  4360715,  4423261,  4486328,  4549916,  4614026,  4678661,  4743821,  4809506,
    4875720,  4942462,  5009734,  5077538,  5145873,  5214742,  5284146,  5354086,  5424562,
    5495577,  5567131,  5639226,  5711862,  5785042,  5858765,  5933034,  6007848,  6083211,
    6159121,  6235582,  6312593,  6390157,  6468273,  6546944,  6626170,  6705953,  6786293,
    6867191,  6948650,  7030669,  7113251,  7196395,  7280104,  7364378,  7449218,  7534626,
    7620602,  7707148,  7794264,  7881952,  7970213,  8059048,  8148458,  8238443,  8329006,
    8420147,  8511867,  8604167,  8697048,  8790512,  8884559,  8979190,  9074406,  9170209,
    9266600,  9363578,  9461147,  9559306,  9658056,  9757399,  9857335,  9957866,  10058992,
    10160715, 10263036, 10365955, 10469474, 10573593, 10678314, 10783637, 10889564, 10996095,
    11103232, 11210975, 11319326, 11428285, 11537853, 11648032, 11758822, 11870224, 11982240,
    12094870, 12208115, 12321976, 12436454, 12551550, 12667265, 12783600, 12900556, 13018134,
    13136334, 13255158, 13374607, 13494682,
};

/** The least light that rounds to each code. */
TEXSURF_TEXEL_TABLE unsigned texsurf_srgb_threshold[256] = {
    0,        2048,     6144,     10240,    14336,    18432,    22528,    26624,    30720,
    34816,    38912,    43026,    47357,    51932,    56756,    61831,    67161,    72751,
    78602,    84720,    91106,    97765,    104699,   111913,   119408,   127187,   135255,
    143614,   152267,   161216,   170465,   180016,   189872,   200036,   210511,   221299,
    232402,   243824,   255567,   267633,   280025,   292746,   305797,   319182,   332902,
    346961,   361359,   376101,   391187,   406621,   422404,   438539,   455028,   471872,
    489075,   506639,   524565,   542855,   561513,   580539,   599936,   619706,   639850,
    660372,   681273,   702554,   724218,   746267,   768703,   791527,   814742,   838349,
    862351,   886748,   911544,   936739,   962336,   988337,   1014743,  1041555,  1068777,
    1096409,  1124453,  1152912,  1181786,  1211078,  1240788,  1270920,  1301475,  1332453,
    1363858,  1395690,  1427951,  1460643,  1493768,  1527327,  1561321,  1595753,  1630624,
    1665935,  1701688,  1737885,  1774528,  1811617,  1849154,  1887141,  1925579,  1964471,
    2003816,  2043618,  2083877,  2124595,  2165773,  2207413,  2249517,  2292085,  2335119,
    2378621,  2422592,  2467034,  2511948,  2557335,  2603197,  2649535,  2696351,  2743645,
    2791420,  2839677,  2888418,  2937642,  2987353,  3037551,  3088237,  3139414,  3191081,
    3243242,  3295896,  3349046,  3402692,  3456837,  3511480,  3566624,  3622270,  3678420,
    3735073,  3792233,  3849899,  3908074,  3966758,  4025954,  4085661,  4145882,  4206617,
    4267868,  4329637,  4391923,  4454730,  4518057,  4581906,  4646279,  4711175,  4776598,
    4842548,  4909025,  4976032,  5043570,  5111639,  5180241,  5249378,  5319049,  5389257,
    5460003,  5531287,  5603111,  5675477,  5748385,  5821836,  5895832,  5970373,  6045461,
    6121098,  6197283,  6274019,  6351307,  6429146,  6507540,  6586488,  6665992,  6746053,
    6826673,  6907851,  6989590,  7071890,  7154753,  7238180,  7322171,  7406728,  7491851,
    7577543,  7663804,  7750635,  7838037,  7926012,  8014559,  8103681,  8193379,  8283653,
    8374505,  8465935,  8557945,  8650535,  8743708,  8837463,  8931802,  9026725,  9122235,
    9218331,  9315016,  9412289,  9510153,  9608607,  9707654,  9807293,  9907527,  10008355,
    10109780, 10211802, 10314421, 10417640, 10521459, 10625879, 10730901, 10836525, 10942754,
    11049588, 11157028, 11265075, 11373729, 11482993, 11592867, 11703351, 11814447, 11926156,
    12038478, 12151416, 12264968, 12379138, 12493925, 12609331, 12725356, 12842001, 12959268,
    13077157, 13195669, 13314805, 13434567,
};

/** The 8-bit code that @p light rounds to. */
TEXSURF_TEXEL_FN unsigned texsurf_light_to_srgb(unsigned light)
{
    unsigned code = 0;
    for (unsigned step = 128; step > 0; step >>= 1)
        code += light >= texsurf_srgb_threshold[code + step] ? step : 0;
    return code;
}

/** The light of an 8-bit @p code, from 0 to 1. */
TEXSURF_TEXEL_FN float texsurf_srgb_to_float(unsigned code)
{
    return (float)texsurf_srgb_light[code] / (float)TEXSURF_SRGB_ONE;
}

/** The 8-bit code for a light from 0 to 1. NaN gives 0. */
TEXSURF_TEXEL_FN unsigned texsurf_float_to_srgb(float value)
{
    if (texsurf_float_to_bits(value) > 0x7F800000U)
        return 0;
    return value >= 1 ? 255 : texsurf_light_to_srgb((unsigned)(value * (float)TEXSURF_SRGB_ONE));
}

/** @}
 * @name Mips
 * A texel is the weighted sum of its footprint over the product of the axes' totals. Integers, and
 * sRGB's light, are summed exactly. Floats are summed in double with texsurf_mip_add(): along x,
 * those sums along y, and those along z, each from its lowest index up.
 * @{ */

/** One axis of a footprint. For texel i it starts at texel 2i of the level above. */
typedef struct texsurf_mip_taps {
    unsigned count;
    unsigned weight[3];
    unsigned total;
} texsurf_mip_taps;

/** The footprint of texel @p i, below an axis of @p size_above texels. */
TEXSURF_TEXEL_FN texsurf_mip_taps texsurf_mip_footprint(unsigned size_above, unsigned i)
{
    unsigned n = size_above / 2;
    texsurf_mip_taps single = {1, {1, 0, 0}, 1};
    texsurf_mip_taps even = {2, {1, 1, 0}, 2};
    texsurf_mip_taps odd = {3, {n - i, n, i + 1}, size_above};
    return n == 0 ? single : size_above % 2 == 0 ? even : odd;
}

/** The mean of integers of up to 24 bits. Ties go to even, so that a chain does not drift. */
TEXSURF_TEXEL_FN int texsurf_mip_mean(long long sum, unsigned long long total)
{
    unsigned long long magnitude = (unsigned long long)(sum < 0 ? -sum : sum);
    unsigned long long below = magnitude / total;
    int mean = (int)(below + (2 * (magnitude % total) + (below & 1) > total));
    return sum < 0 ? -mean : mean;
}

/**
 * The same for 32-bit integers, whose sums can pass 64 bits: @p high sums each `value >> 16`, with
 * its sign, and @p low each `value & 0xFFFF`.
 */
TEXSURF_TEXEL_FN long long texsurf_mip_mean_wide(long long high, long long low, long long total)
{
    long long quotient = high / total - (high % total < 0);
    long long rest = (high - quotient * total) * 65536 + low;
    long long below = quotient * 65536 + rest / total;
    return below + (2 * (rest % total) + (below & 1) > total);
}

/** Whether this code's exact threshold is a tie that goes to the even code below. Since 0.2. */
TEXSURF_TEXEL_FN unsigned texsurf_mip_srgb_tie_falls(unsigned code)
{
    /* Only the curve's straight part has ties. */
    return code < 10 && code % 2 != 0;
}

/** The code for a sum of ::texsurf_srgb_light. */
TEXSURF_TEXEL_FN unsigned texsurf_mip_mean_srgb(unsigned long long light, unsigned long long total)
{
    unsigned code = texsurf_light_to_srgb((unsigned)(light / total));
    return code -
           (texsurf_mip_srgb_tie_falls(code) && light == texsurf_srgb_threshold[code] * total);
}

/** The means of four texels of four 8-bit channels: texsurf_mip_mean(), two channels a time. */
TEXSURF_TEXEL_FN unsigned texsurf_mip_mean_bytes(unsigned a, unsigned b, unsigned c, unsigned d)
{
    const unsigned lanes = 0x00FF00FFU;
    const unsigned ones = 0x00010001U;
    unsigned even = (a & lanes) + (b & lanes) + (c & lanes) + (d & lanes);
    unsigned odd = (a >> 8 & lanes) + (b >> 8 & lanes) + (c >> 8 & lanes) + (d >> 8 & lanes);
    even += ones + (even >> 2 & ones);
    odd += ones + (odd >> 2 & ones);
    return (even >> 2 & lanes) | (odd << 6 & ~lanes);
}

/** What a sum of floats starts from, so that a footprint of -0 gives -0. */
#define TEXSURF_MIP_FLOAT_ZERO (-0.0)

/** @p value, which the compiler must work out here and take as it is, even under `-ffast-math`. */
TEXSURF_TEXEL_FN double texsurf_settled(double value)
{
#if defined(__CUDA_ARCH__)
#elif defined(__GNUC__) && defined(__x86_64__)
    __asm__("" : "+x"(value));
#elif defined(__GNUC__) && defined(__aarch64__)
    __asm__("" : "+w"(value));
#else
    volatile double stored = value;
    value = stored;
#endif
    return value;
}

/** One more term of a sum of floats. The product is rounded by itself, never fused. */
TEXSURF_TEXEL_FN double texsurf_mip_add(double sum, unsigned weight, double value)
{
#ifdef __CUDA_ARCH__
    double product;
    asm("mul.rn.f64 %0, %1, %2;" : "=d"(product) : "d"((double)weight), "d"(value));
    return sum + product;
#else
    return texsurf_settled(texsurf_settled(sum) + texsurf_settled((double)weight * value));
#endif
}

/** The bits of the float mean, which a half is then rounded from. Every NaN becomes one NaN. */
TEXSURF_TEXEL_FN unsigned texsurf_mip_mean_float(double sum, unsigned long long total)
{
    unsigned bits = texsurf_float_to_bits((float)(sum / texsurf_settled((double)total)));
    return (bits & 0x7FFFFFFFU) > 0x7F800000U ? 0x7FFFFFFFU : bits;
}

/** The least or greatest of two integer codes. @p sign is their sign bit, or 0 if unsigned. */
TEXSURF_TEXEL_FN unsigned texsurf_mip_extreme(unsigned a, unsigned b, unsigned sign, int least)
{
    return ((a ^ sign) < (b ^ sign)) == (least != 0) ? a : b;
}

/** The same for floats of 16 or 32 @p bits. -0 is below +0, and a NaN loses to any number. */
TEXSURF_TEXEL_FN unsigned texsurf_mip_extreme_float(unsigned a, unsigned b, unsigned bits,
                                                    int least)
{
    unsigned sign = 1U << (bits - 1);
    unsigned infinity = bits == 16 ? 0x7C00U : 0x7F800000U;
    if ((a & ~sign) > infinity)
        return (b & ~sign) > infinity ? sign - 1 : b;
    if ((b & ~sign) > infinity)
        return a;
    /* As signed integers, two negative floats are in reverse order. */
    return texsurf_mip_extreme(a, b, sign, (least != 0) != ((a & b & sign) != 0));
}

/** @}
 * @name Cubic B-splines
 * For a position @p t, from 0 to 1, past the centre of texel i: four values, for texels i - 1 to
 * i + 2.
 * @{ */

/** The four @p weights, which add up to 1. */
TEXSURF_TEXEL_FN void texsurf_spline_weights(float t, float weights[4])
{
    float s = 1 - t;
    weights[0] = s * s * s * (1.0F / 6);
    weights[1] = 2.0F / 3 - t * t * (1 - 0.5F * t);
    weights[2] = 2.0F / 3 - s * s * (1 - 0.5F * s);
    weights[3] = t * t * t * (1.0F / 6);
}

/** The weights' derivatives by @p t. */
TEXSURF_TEXEL_FN void texsurf_spline_slopes(float t, float slopes[4])
{
    float s = 1 - t;
    slopes[0] = -0.5F * s * s;
    slopes[1] = t * (1.5F * t - 2);
    slopes[2] = s * (2 - 1.5F * s);
    slopes[3] = 0.5F * t * t;
}

/** @} */

#endif
