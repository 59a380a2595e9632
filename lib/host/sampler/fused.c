#include "host/sampler/fused.h"

#include "host/sampler/axis.h"
#include "sample/floats.h"

/* The texels around a position: two slices, whose quads lie at the same offsets. */
typedef struct cell {
    const unsigned char *slices[2];
    int64_t offsets[4];
    int32_t weights[2][4];
} cell;

/* False if it reaches into the border. */
TXS_INLINE bool find_cell(const txs_sampler_state *state, uint32_t axes, const uint32_t *row,
                          cell *cell)
{
    const txs_sampled_level *level = &state->levels[0];
    int64_t offsets[3][2] = {{0}};
    int32_t fractions[3] = {0};
    int64_t stride = state->texel_bytes;
#pragma GCC unroll 3
    for (uint32_t axis = 0; axis < axes; axis++) {
        int64_t position = txs_position_on_axis(state, level, axis, row[axis], 0);
        int64_t size = level->size[axis];
        int64_t first = txs_apply_address(state->address[axis], position >> TXS_STEP_BITS, size);
        int64_t next =
            txs_apply_address(state->address[axis], (position >> TXS_STEP_BITS) + 1, size);
        if (first == TXS_NO_TEXEL || next == TXS_NO_TEXEL)
            return false;
        offsets[axis][0] = first * stride;
        offsets[axis][1] = next * stride;
        fractions[axis] = (int32_t)(position & (TXS_ONE - 1));
        stride *= size;
    }

#pragma GCC unroll 4
    for (int tap = 0; tap < 4; tap++)
        cell->offsets[tap] = offsets[0][tap & 1] + offsets[1][tap >> 1];
    int slices = axes == 3 ? 2 : 1;
#pragma GCC unroll 2
    for (int z = 0; z < slices; z++) {
        int32_t weight = z ? fractions[2] : TXS_ONE - fractions[2];
        txs_share_weight(weight, fractions[0], fractions[1], cell->weights[z]);
        cell->slices[z] = level->data + offsets[2][z];
        __builtin_prefetch(cell->slices[z] + cell->offsets[0]);
        __builtin_prefetch(cell->slices[z] + cell->offsets[2]);
    }
    return true;
}

/*
 * Cuts as txs_cut_floats() does, but by a product with a power of two, which is exact. False if a
 * texel is not finite, or if that power is beyond a float.
 */
TXS_INLINE bool sum_quad(const cell *cell, int z, uint32_t channel, txs_sum *sum)
{
    const txs_float_type type = txs_float_type_of(TXS_STORAGE_FLOAT);
    uint32_t texels[4];
    uint32_t largest = 0;
#pragma GCC unroll 4
    for (int tap = 0; tap < 4; tap++) {
        uint32_t bits = txs_load_word(cell->slices[z] + cell->offsets[tap], channel);
        if (txs_float_magnitude(bits) >= TXS_FLOAT_INFINITY)
            return false;
        texels[tap] = cell->weights[z][tap] ? bits : 0;
        uint32_t size = txs_float_magnitude(texels[tap]);
        largest = TXS_MAX(size, largest);
    }
    int exponent = (int)(largest >> TXS_FLOAT_FRACTION_BITS);
    if (exponent <= type.cut_bits) {
        *sum = (txs_sum){0};
        return exponent == 0;
    }

    uint32_t scale_exponent = (uint32_t)(TXS_FLOAT_BIAS - txs_cut_power(type, exponent));
    float scale = texsurf_bits_to_float(scale_exponent << TXS_FLOAT_FRACTION_BITS);
    int64_t value = 0;
#pragma GCC unroll 4
    for (int tap = 0; tap < 4; tap++)
        value += (int64_t)(texsurf_bits_to_float(texels[tap]) * scale) * cell->weights[z][tap];
    *sum = txs_sum_of_quad(value, exponent);
    return true;
}

TXS_INLINE bool blend_cell(const cell *cell, uint32_t axes, uint32_t channel, uint32_t *result)
{
    txs_sum near;
    txs_sum far = {0};
    if (!sum_quad(cell, 0, channel, &near) || (axes == 3 && !sum_quad(cell, 1, channel, &far)))
        return false;
    txs_sum total = txs_add_sums((txs_sum){0}, near, far);
    if (total.value != 0) {
        *result = txs_round_sum(txs_float_type_of(TXS_STORAGE_FLOAT), total);
        return true;
    }
    /* The first texel always has a share, and one without a sign rules out -0. */
    *result = 0;
    return txs_load_word(cell->slices[0] + cell->offsets[0], channel) >> 31 == 0;
}

TXS_INLINE uint32_t sample_rows(const txs_sampler_state *state, uint32_t axes,
                                uint32_t (*rows)[TXS_MAX_COLUMNS], size_t count,
                                uint32_t (*results)[4])
{
    cell cells[TXS_FETCH_RUN];
    uint32_t left = 0;
    for (size_t i = 0; i < count; i++) {
        if (!find_cell(state, axes, rows[i], &cells[i]))
            left |= 1U << i;
    }
    for (uint32_t channel = 0; channel < state->format->channels; channel++) {
        for (size_t i = 0; i < count; i++) {
            if (!(left >> i & 1) && !blend_cell(&cells[i], axes, channel, &results[i][channel]))
                left |= 1U << i;
        }
    }
    return left;
}

#define DEFINE_PATH(axes)                                                                          \
    static uint32_t sample_##axes##d(const txs_sampler_state *state,                               \
                                     uint32_t(*rows)[TXS_MAX_COLUMNS], size_t count,               \
                                     uint32_t(*results)[4])                                        \
    {                                                                                              \
        return sample_rows(state, axes, rows, count, results);                                     \
    }
DEFINE_PATH(1)
DEFINE_PATH(2)
DEFINE_PATH(3)

txs_fused_path *txs_fused_path_of(const txs_sampler_state *state)
{
    static txs_fused_path *const paths[] = {sample_1d, sample_2d, sample_3d};
    bool one_level = state->mip_filter == TEXSURF_MIP_FILTER_NONE;
    bool suits = state->storage == TXS_STORAGE_FLOAT && state->linear && !state->gathers &&
                 one_level && state->gradients.most_ratio == 0 && !state->shape.layered &&
                 state->shape.faces == 1;
    return suits ? paths[state->shape.axes - 1] : NULL;
}
