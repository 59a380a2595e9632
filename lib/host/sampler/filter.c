#include "host/sampler/filter.h"

#include "host/sampler/floats.h"

enum {
    UNORM_ONE = 65535,
    SNORM_ONE = 32767
};

TXS_INLINE uint32_t load_input(txs_storage storage, const txs_sampler_state *state,
                               const unsigned char *texel, uint32_t channel)
{
    if (!texel)
        return state->border[channel];
    return txs_filter_input(storage, channel,
                            (uint32_t)txs_load_code(storage, texel, 0, 0, channel));
}

TXS_INLINE void load_quad(txs_storage storage, const txs_sampler_state *state, const txs_quad *quad,
                          uint32_t channel, uint32_t inputs[4])
{
#pragma GCC unroll 4
    for (int tap = 0; tap < 4; tap++)
        inputs[tap] = load_input(storage, state, quad->texel[tap], channel);
}

TXS_INLINE int64_t weigh(const txs_quad *quad, const int64_t terms[4])
{
    return terms[0] * quad->weight[0] + terms[1] * quad->weight[1] + terms[2] * quad->weight[2] +
           terms[3] * quad->weight[3];
}

/* The float nearest to code / one. With one = 2^n - 1, none is near enough to a tie to err. */
TXS_INLINE uint32_t quotient_bits(int64_t code, int32_t one)
{
    return texsurf_float_to_bits((float)((double)(code < -one ? -one : code) * (1.0 / one)));
}

TXS_INLINE uint32_t widen_float(txs_storage storage, uint32_t bits)
{
    return storage == TXS_STORAGE_FLOAT ? bits : texsurf_float_to_bits(texsurf_half_to_float(bits));
}

TXS_INLINE int64_t number_of(txs_storage storage, uint32_t code)
{
    return txs_storage_is_signed(storage) ? (int64_t)(int32_t)code : code;
}

TXS_INLINE uint32_t blend_integers(txs_storage storage, const txs_sampler_state *state,
                                   const txs_footprint *footprint, uint32_t channel)
{
    int64_t sum = 0;
    for (uint32_t i = 0; i < footprint->count; i++) {
        const txs_patch *patch = &footprint->patches[i];
        for (uint32_t z = 0; z < patch->count; z++) {
            uint32_t codes[4];
            load_quad(storage, state, &patch->quads[z], channel, codes);
            sum += weigh(&patch->quads[z],
                         (int64_t[4]){number_of(storage, codes[0]), number_of(storage, codes[1]),
                                      number_of(storage, codes[2]), number_of(storage, codes[3])});
        }
    }
    int64_t eighths = sum * 8 >> footprint->bits;
    sum >>= footprint->bits;
    /* Integers of 32 bits are rounded down, and narrower ones to the nearest. */
    if (txs_storage_is_integer(storage))
        return (uint32_t)((sum + (txs_storage_bits(storage) < 32 ? TXS_HALF : 0)) >> TXS_STEP_BITS);
    /* 8-bit snorm is widened after the sum, by shifts that come close to 32767 / (127 * 256). */
    if (storage == TXS_STORAGE_SNORM8)
        return quotient_bits((eighths + (sum >> 4) + (sum >> 12) + 4) >> 3, SNORM_ONE);
    return quotient_bits((sum + TXS_HALF) >> TXS_STEP_BITS,
                         storage == TXS_STORAGE_SNORM16 ? SNORM_ONE : UNORM_ONE);
}

/* The result where the sum is 0 or not finite, which every texel with a share has a say in. */
static uint32_t blend_specials(const txs_sampler_state *state, const txs_footprint *footprint,
                               uint32_t channel)
{
    txs_float_type type = txs_float_type_of(state->storage);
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
            uint32_t bits = load_input(state->storage, state, quad->texel[tap % 4], channel);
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

TXS_INLINE int cut_quad(txs_storage storage, const txs_quad *quad, const uint32_t texels[4],
                        int64_t cut[4])
{
    return storage == TXS_STORAGE_SRGB8
               ? txs_cut_light(texels, quad->weight, cut)
               : txs_cut_floats(txs_float_type_of(storage), texels, quad->weight, cut);
}

TXS_INLINE bool any_not_finite(txs_float_type type, const uint32_t texels[4], uint32_t shares)
{
    uint32_t taps = 0;
#pragma GCC unroll 4
    for (int tap = 0; tap < 4; tap++)
        taps |= (uint32_t)((~texels[tap] & txs_infinity(type)) == 0) << tap;
    return (taps & shares) != 0;
}

/* For floats, and for sRGB's light. A level's quads join the total several at a time. */
TXS_INLINE uint32_t blend_floats(txs_storage storage, const txs_sampler_state *state,
                                 const txs_footprint *footprint, uint32_t channel)
{
    txs_float_type type = txs_float_type_of(storage);
    bool floats = txs_storage_is_float(storage);
    txs_sum total = {0}, waiting[4];
    uint32_t count = 0, at_once = state->texel_bytes > 4 ? 2 : 4;
    bool finite = true;
    for (uint32_t i = 0; i < footprint->count; i++) {
        const txs_patch *patch = &footprint->patches[i];
        for (uint32_t z = 0; z < patch->count; z++) {
            const txs_quad *quad = &patch->quads[z];
            uint32_t texels[4];
            int64_t cut[4];
            load_quad(storage, state, quad, channel, texels);
            finite &= !floats || !any_not_finite(type, texels, quad->shares);
            int exponent = cut_quad(storage, quad, texels, cut);
            waiting[count] = txs_sum_of_quad(weigh(quad, cut), exponent);
            waiting[count++].value >>= footprint->bits;
        }
        if (count == at_once || i + 1 == footprint->count || patch[1].level != patch->level) {
            total = txs_add_quads(total, waiting, count);
            count = 0;
        }
    }
    if (finite && total.value != 0)
        return widen_float(storage, txs_round_sum(type, total));
    return floats ? widen_float(storage, blend_specials(state, footprint, channel)) : 0;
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
        return txs_is_light(storage, channel) ? quotient_bits(txs_light_of(input), TXS_LIGHT_ONE)
                                              : quotient_bits(input, UNORM_ONE);
    default:
        return input;
    }
}

TXS_INLINE uint32_t sample_channel(txs_storage storage, const txs_sampler_state *state,
                                   const txs_footprint *footprint, uint32_t channel)
{
    if (!state->filters) {
        const unsigned char *texel = footprint->patches[0].quads[0].texel[0];
        return pass_texel(storage, channel, load_input(storage, state, texel, channel));
    }
    return txs_storage_is_float(storage) || txs_is_light(storage, channel)
               ? blend_floats(storage, state, footprint, channel)
               : blend_integers(storage, state, footprint, channel);
}

/* A gather sends each texel through the filter alone. */
TXS_INLINE void gather(txs_storage storage, const txs_sampler_state *state, const txs_quad *quad,
                       uint32_t results[4])
{
    txs_patch patch = {.count = 1, .quads = {{.weight = {TXS_ONE}, .shares = 1}}};
    txs_footprint alone = {.count = 1, .patches = &patch};
    for (uint32_t i = 0; i < 4; i++) {
        alone.patches[0].quads[0].texel[0] = quad->texel[txs_gathered_tap(i)];
        results[i] = sample_channel(storage, state, &alone, state->plan.batch.gather_channel);
    }
}

TXS_INLINE void filter_as(txs_storage storage, const txs_sampler_state *state,
                          const txs_footprint *footprints, size_t count, uint32_t (*results)[4])
{
    if (state->gathers) {
        for (size_t i = 0; i < count; i++)
            gather(storage, state, &footprints[i].patches[0].quads[0], results[i]);
        return;
    }
    for (uint32_t channel = 0; channel < state->format->channels; channel++) {
        for (size_t i = 0; i < count; i++)
            results[i][channel] = sample_channel(storage, state, &footprints[i], channel);
    }
}

#define DEFINE_FILTER(name)                                                                        \
    static void filter_##name(const txs_sampler_state *state, const txs_footprint *footprints,     \
                              size_t count, uint32_t(*results)[4])                                 \
    {                                                                                              \
        filter_as(TXS_STORAGE_##name, state, footprints, count, results);                          \
    }
TXS_EACH_STORAGE(DEFINE_FILTER)

txs_filter *txs_filter_of(const txs_sampler_state *state)
{
#define NAME_FILTER(name) [TXS_STORAGE_##name] = filter_##name,
    static txs_filter *const filters[] = {TXS_EACH_STORAGE(NAME_FILTER)};
    return filters[state->storage];
}

static double power_of_two(int exponent)
{
    uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

void txs_filter_terms(const txs_sampler_state *state, const txs_quad *quad, uint32_t channel,
                      double terms[4])
{
    txs_storage storage = state->storage;
    uint32_t texels[4];
    load_quad(storage, state, quad, channel, texels);
    if (!txs_storage_is_float(storage) && !txs_is_light(storage, channel)) {
        double one = txs_storage_is_integer(storage)  ? 1
                     : storage == TXS_STORAGE_SNORM8  ? INT8_MAX
                     : storage == TXS_STORAGE_SNORM16 ? SNORM_ONE
                                                      : UNORM_ONE;
        for (int tap = 0; tap < 4; tap++)
            terms[tap] = (double)number_of(storage, texels[tap]) / one;
        return;
    }

    txs_float_type type = txs_float_type_of(storage);
    int64_t cut[4];
    double step = power_of_two(txs_cut_power(type, cut_quad(storage, quad, texels, cut)));
    for (int tap = 0; tap < 4; tap++) {
        bool is_cut = quad->weight[tap] && !any_not_finite(type, texels, 1U << tap);
        terms[tap] = is_cut ? (double)cut[tap] * step
                            : texsurf_bits_to_float(pass_texel(storage, channel, texels[tap]));
    }
}
