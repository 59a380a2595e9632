#include "host/filter.h"

#include "host/floats.h"

enum {
    UNORM_ONE = 65535,
    SNORM_ONE = 32767,
    LIGHT_BITS = 16
};

TXS_INLINE uint32_t load_input(txs_storage storage, const txs_unit *unit,
                               const unsigned char *texel, uint32_t channel)
{
    if (!texel)
        return unit->border[channel];
    return txs_filter_input(storage, channel,
                            (uint32_t)txs_load_code(storage, texel, 0, 0, channel));
}

TXS_INLINE void load_quad(txs_storage storage, const txs_unit *unit, const txs_quad *quad,
                          uint32_t channel, uint32_t inputs[4])
{
#pragma GCC unroll 4
    for (int tap = 0; tap < 4; tap++)
        inputs[tap] = load_input(storage, unit, quad->texel[tap], channel);
}

TXS_INLINE int64_t weigh(const txs_quad *quad, const int64_t terms[4])
{
    return terms[0] * quad->weight[0] + terms[1] * quad->weight[1] + terms[2] * quad->weight[2] +
           terms[3] * quad->weight[3];
}

/* The float nearest to code / one. With one = 2^n - 1, no quotient is near enough a tie to err. */
TXS_INLINE uint32_t quotient_bits(int64_t code, int32_t one)
{
    return texsurf_float_to_bits((float)((double)(code < -one ? -one : code) * (1.0 / one)));
}

TXS_INLINE uint32_t widen_float(txs_storage storage, uint32_t bits)
{
    return storage == TXS_STORAGE_FLOAT ? bits : texsurf_float_to_bits(texsurf_half_to_float(bits));
}

/* The hardware's sRGB table is the curve in 8 bits, with one exponent for every 8 codes. */
static int light_shift(uint32_t code)
{
    return 2 + (code >= 32) + (code >= 48) + (code >= 64) + (code >= 96) + (code >= 136) +
           (code >= 184) + (code >= 248);
}

/* In units of 2^-LIGHT_BITS. */
static int64_t light_of(uint32_t code)
{
    int shift = light_shift(code);
    int64_t halves =
        ((int64_t)texsurf_srgb_light[code] << (LIGHT_BITS + 1 - shift)) / TEXSURF_SRGB_ONE;
    return (halves + 1) >> 1 << shift;
}

/* Light is cut to the exponent of the quad's brightest texel, with no guard bits. */
TXS_INLINE void integer_terms(txs_storage storage, const txs_unit *unit, const txs_quad *quad,
                              uint32_t channel, int64_t terms[4])
{
    uint32_t inputs[4];
    load_quad(storage, unit, quad, channel, inputs);
    uint32_t brightest = 0;
#pragma GCC unroll 4
    for (int tap = 0; tap < 4; tap++) {
        terms[tap] = (int32_t)inputs[tap];
        brightest = quad->weight[tap] && inputs[tap] > brightest ? inputs[tap] : brightest;
    }
    if (!txs_is_light(storage, channel))
        return;
    int shift = light_shift(brightest);
    for (int tap = 0; tap < 4; tap++)
        terms[tap] = light_of(inputs[tap]) >> shift << shift;
}

/* A sum of weights times light becomes a half float. */
static uint32_t round_light(int64_t sum)
{
    txs_float_type half = txs_float_type_of(TXS_STORAGE_HALF);
    int exponent = -LIGHT_BITS - txs_cut_power(half, 0);
    return sum ? widen_float(TXS_STORAGE_HALF, txs_round_sum(half, sum, exponent)) : 0;
}

TXS_INLINE uint32_t blend_integers(txs_storage storage, const txs_unit *unit,
                                   const txs_footprint *footprint, uint32_t channel)
{
    int64_t sum = 0;
    for (uint32_t i = 0; i < footprint->count; i++) {
        const txs_patch *patch = &footprint->patches[i];
        for (uint32_t z = 0; z < patch->count; z++) {
            int64_t terms[4];
            integer_terms(storage, unit, &patch->quads[z], channel, terms);
            sum += weigh(&patch->quads[z], terms);
        }
    }
    if (txs_is_light(storage, channel))
        return round_light(sum);
    /* 8-bit snorm is widened after the sum, by shifts that come close to 32767 / (127 * 256). */
    if (storage == TXS_STORAGE_SNORM8)
        return quotient_bits(sum + (((sum >> 4) + (sum >> 12) + 4) >> 3), SNORM_ONE);
    return quotient_bits((sum + TXS_HALF) >> TXS_STEP_BITS,
                         storage == TXS_STORAGE_SNORM16 ? SNORM_ONE : UNORM_ONE);
}

/* The result where the sum is 0 or not finite, which every texel with a share has a say in. */
static uint32_t blend_specials(const txs_unit *unit, const txs_footprint *footprint,
                               uint32_t channel)
{
    txs_float_type type = txs_float_type_of(unit->storage);
    uint32_t sign = txs_sign_bit(type);
    uint32_t infinity = 0;
    bool nan = false;
    uint32_t zero = sign;
    for (uint32_t i = 0; i < footprint->count; i++) {
        const txs_patch *patch = &footprint->patches[i];
        for (uint32_t tap = 0; tap < 4 * patch->count; tap++) {
            const txs_quad *quad = &patch->quads[tap / 4];
            if (!(quad->shares >> tap % 4 & 1))
                continue;
            uint32_t bits = load_input(unit->storage, unit, quad->texel[tap % 4], channel);
            uint32_t size = bits & (sign - 1);
            bool is_zero = type.subnormals ? size == 0 : size >> type.fraction_bits == 0;
            zero &= is_zero ? bits : 0;
            if (size >= txs_infinity(type)) {
                nan |= size > txs_infinity(type) || (infinity && infinity != bits);
                infinity = bits;
            }
        }
    }
    return nan ? sign - 1 : infinity ? infinity : zero;
}

/* A sum on the scale of cut texels at a biased exponent. */
typedef struct scaled_sum {
    int64_t value;
    int exponent;
} scaled_sum;

/* Sums meet at exponents that are multiples of 4. Bits that fall off are dropped. */
TXS_INLINE scaled_sum sum_quad(txs_float_type type, const txs_quad *quad, const uint32_t texels[4])
{
    int64_t cut[4];
    int exponent = txs_cut_quad(type, texels, quad->weight, cut);
    return (scaled_sum){weigh(quad, cut) * (1 << (exponent & 3)), exponent & ~3};
}

TXS_INLINE scaled_sum add_sums(scaled_sum a, scaled_sum b, scaled_sum c)
{
    int exponent = a.exponent > b.exponent ? a.exponent : b.exponent;
    exponent = c.exponent > exponent ? c.exponent : exponent;
    return (scaled_sum){txs_shift_down(a.value, exponent - a.exponent) +
                            txs_shift_down(b.value, exponent - b.exponent) +
                            txs_shift_down(c.value, exponent - c.exponent),
                        exponent};
}

TXS_INLINE bool any_not_finite(txs_float_type type, const uint32_t texels[4], uint32_t shares)
{
    uint32_t taps = 0;
#pragma GCC unroll 4
    for (int tap = 0; tap < 4; tap++)
        taps |= (uint32_t)((~texels[tap] & txs_infinity(type)) == 0) << tap;
    return (taps & shares) != 0;
}

TXS_INLINE uint32_t blend_floats(txs_storage storage, const txs_unit *unit,
                                 const txs_footprint *footprint, uint32_t channel)
{
    txs_float_type type = txs_float_type_of(storage);
    scaled_sum total = {0};
    bool special = false;
    for (uint32_t i = 0; i < footprint->count; i++) {
        const txs_patch *patch = &footprint->patches[i];
        scaled_sum slices[2] = {{0}};
        for (uint32_t z = 0; z < patch->count; z++) {
            uint32_t texels[4];
            load_quad(storage, unit, &patch->quads[z], channel, texels);
            special |= any_not_finite(type, texels, patch->quads[z].shares);
            slices[z] = sum_quad(type, &patch->quads[z], texels);
        }
        total = add_sums(total, slices[0], slices[1]);
    }
    return widen_float(storage, special || total.value == 0
                                    ? blend_specials(unit, footprint, channel)
                                    : txs_round_sum(type, total.value, total.exponent));
}

/* A channel that passes the filter by. Floats keep their subnormals and the payloads of NaNs. */
TXS_INLINE uint32_t pass_texel(txs_storage storage, uint32_t channel, uint32_t input)
{
    switch (storage) {
    case TXS_STORAGE_HALF:
        return widen_float(storage, input);
    case TXS_STORAGE_SNORM8:
        return quotient_bits((int32_t)input, INT8_MAX);
    case TXS_STORAGE_SNORM16:
        return quotient_bits((int32_t)input, SNORM_ONE);
    case TXS_STORAGE_RGB10A2:
        return channel < 3 ? quotient_bits(input >> 6, 1023) : quotient_bits(input, UNORM_ONE);
    case TXS_STORAGE_UNORM8:
    case TXS_STORAGE_UNORM16:
    case TXS_STORAGE_SRGB8:
        return txs_is_light(storage, channel) ? round_light(light_of(input) * TXS_ONE)
                                              : quotient_bits(input, UNORM_ONE);
    default:
        return input;
    }
}

TXS_INLINE uint32_t sample_channel(txs_storage storage, const txs_unit *unit,
                                   const txs_footprint *footprint, uint32_t channel)
{
    if (txs_storage_is_integer(storage) || !unit->filters) {
        const unsigned char *texel = footprint->patches[0].quads[0].texel[0];
        return pass_texel(storage, channel, load_input(storage, unit, texel, channel));
    }
    return txs_storage_is_float(storage) ? blend_floats(storage, unit, footprint, channel)
                                         : blend_integers(storage, unit, footprint, channel);
}

/* A gather sends each texel through the filter alone, in the order of `tld4`. */
TXS_INLINE void gather(txs_storage storage, const txs_unit *unit, const txs_quad *quad,
                       uint32_t results[4])
{
    static const int order[4] = {2, 3, 1, 0};
    txs_footprint alone = {1, {{.count = 1, .quads = {{.weight = {TXS_ONE}, .shares = 1}}}}};
    for (int i = 0; i < 4; i++) {
        alone.patches[0].quads[0].texel[0] = quad->texel[order[i]];
        results[i] = sample_channel(storage, unit, &alone, unit->plan.batch.gather_channel);
    }
}

TXS_INLINE void filter_as(txs_storage storage, const txs_unit *unit,
                          const txs_footprint *footprints, size_t count, uint32_t (*results)[4])
{
    if (unit->gathers) {
        for (size_t i = 0; i < count; i++)
            gather(storage, unit, &footprints[i].patches[0].quads[0], results[i]);
        return;
    }
    for (uint32_t channel = 0; channel < unit->format->channels; channel++) {
        for (size_t i = 0; i < count; i++)
            results[i][channel] = sample_channel(storage, unit, &footprints[i], channel);
    }
}

#define DEFINE_FILTER(name)                                                                        \
    static void filter_##name(const txs_unit *unit, const txs_footprint *footprints, size_t count, \
                              uint32_t(*results)[4])                                               \
    {                                                                                              \
        filter_as(TXS_STORAGE_##name, unit, footprints, count, results);                           \
    }
TXS_EACH_STORAGE(DEFINE_FILTER)

txs_filter *txs_filter_of(const txs_unit *unit)
{
#define NAME_FILTER(name) [TXS_STORAGE_##name] = filter_##name,
    static txs_filter *const filters[] = {TXS_EACH_STORAGE(NAME_FILTER)};
    return filters[unit->storage];
}

static double power_of_two(int exponent)
{
    uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void float_terms(const txs_unit *unit, const txs_quad *quad, uint32_t channel,
                        double terms[4])
{
    txs_float_type type = txs_float_type_of(unit->storage);
    uint32_t texels[4];
    int64_t cut[4];
    load_quad(unit->storage, unit, quad, channel, texels);
    int exponent = txs_cut_quad(type, texels, quad->weight, cut);
    for (int tap = 0; tap < 4; tap++) {
        terms[tap] = (double)cut[tap] * power_of_two(txs_cut_power(type, exponent));
        if (quad->weight[tap] == 0 || any_not_finite(type, texels, 1U << tap))
            terms[tap] = texsurf_bits_to_float(widen_float(unit->storage, texels[tap]));
    }
}

void txs_filter_terms(const txs_unit *unit, const txs_quad *quad, uint32_t channel, double terms[4])
{
    txs_storage storage = unit->storage;
    if (txs_storage_is_float(storage)) {
        float_terms(unit, quad, channel, terms);
        return;
    }
    double one = txs_is_light(storage, channel)   ? 1 << LIGHT_BITS
                 : storage == TXS_STORAGE_SNORM8  ? INT8_MAX
                 : storage == TXS_STORAGE_SNORM16 ? SNORM_ONE
                                                  : UNORM_ONE;
    int64_t integers[4];
    integer_terms(storage, unit, quad, channel, integers);
    for (int tap = 0; tap < 4; tap++)
        terms[tap] = (double)integers[tap] / one;
}
