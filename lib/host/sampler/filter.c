#include "host/sampler/filter.h"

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

TXS_INLINE uint32_t blend_integers(txs_storage storage, const txs_sampler_state *state,
                                   const txs_footprint *footprint, uint32_t channel)
{
    int64_t sum = 0;
    for (uint32_t i = 0; i < footprint->count; i++) {
        const txs_patch *patch = &footprint->patches[i];
        for (uint32_t z = 0; z < patch->count; z++) {
            uint32_t codes[4];
            load_quad(storage, state, &patch->quads[z], channel, codes);
            sum += txs_weigh_codes(storage, patch->quads[z].weight, codes);
        }
    }
    return txs_round_integers(storage, sum, footprint->bits);
}

/* The result where the sum is 0 or not finite, which every texel with a share has a say in. */
static uint32_t blend_specials(const txs_sampler_state *state, const txs_footprint *footprint,
                               uint32_t channel)
{
    txs_float_type type = txs_float_type_of(state->storage);
    txs_specials found = {0};
    for (uint32_t i = 0; i < footprint->count; i++) {
        const txs_patch *patch = &footprint->patches[i];
        for (uint32_t tap = 0; tap < 4 * patch->count; tap++) {
            const txs_quad *quad = &patch->quads[tap / 4];
            if (quad->shares >> tap % 4 & 1)
                txs_note_special(
                    type, load_input(state->storage, state, quad->texel[tap % 4], channel), &found);
        }
    }
    return txs_special_result(type, found);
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
            int exponent = txs_cut_quad(storage, quad->weight, texels, cut);
            waiting[count] = txs_sum_of_quad(txs_weigh_quad(quad->weight, cut), exponent);
            waiting[count++].value >>= footprint->bits;
        }
        if (count == at_once || i + 1 == footprint->count || patch[1].level != patch->level) {
            total = txs_add_quads(total, waiting, count);
            count = 0;
        }
    }
    if (finite && total.value != 0)
        return txs_widen_float(storage, txs_round_sum(type, total));
    return floats ? txs_widen_float(storage, blend_specials(state, footprint, channel)) : 0;
}

/* A channel that passes the filter by. Floats keep their subnormals and the payloads of NaNs. */
TXS_INLINE uint32_t pass_texel(txs_storage storage, uint32_t channel, uint32_t input)
{
    switch (storage) {
    case TXS_STORAGE_HALF:
        return txs_widen_float(storage, input);
    case TXS_STORAGE_SNORM8:
        return txs_quotient_bits((int32_t)input, INT8_MAX);
    case TXS_STORAGE_SNORM16:
        return txs_quotient_bits((int32_t)input, TXS_SNORM_ONE);
    case TXS_STORAGE_RGB10A2:
        return channel < 3 ? txs_quotient_bits(input >> 6, 1023)
                           : txs_quotient_bits(input, TXS_UNORM_ONE);
    case TXS_STORAGE_UNORM8:
    case TXS_STORAGE_UNORM16:
    case TXS_STORAGE_SRGB8:
        return txs_is_light(storage, channel)
                   ? txs_quotient_bits(txs_light_of(input), TXS_LIGHT_ONE)
                   : txs_quotient_bits(input, TXS_UNORM_ONE);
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
                     : storage == TXS_STORAGE_SNORM16 ? TXS_SNORM_ONE
                                                      : TXS_UNORM_ONE;
        for (int tap = 0; tap < 4; tap++)
            terms[tap] = (double)txs_number_of_code(storage, texels[tap]) / one;
        return;
    }

    txs_float_type type = txs_float_type_of(storage);
    int64_t cut[4];
    double step =
        power_of_two(txs_cut_power(type, txs_cut_quad(storage, quad->weight, texels, cut)));
    for (int tap = 0; tap < 4; tap++) {
        bool is_cut = quad->weight[tap] && !any_not_finite(type, texels, 1U << tap);
        terms[tap] = is_cut ? (double)cut[tap] * step
                            : texsurf_bits_to_float(pass_texel(storage, channel, texels[tap]));
    }
}
