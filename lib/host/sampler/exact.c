#include "host/sampler/exact.h"

#include "host/image/channel.h"
#include "host/sampler/cube.h"
#include "host/sampler/fetch.h"

static double limit(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}

static double round_down(double value)
{
    double whole = (double)(int64_t)value;
    return whole > value ? whole - 1 : whole;
}

/* As in the hardware, NaN is 0, and infinity is only far away. */
static double number_of(uint32_t bits, double most)
{
    return txs_float_is_nan(bits) ? 0 : limit(texsurf_bits_to_float(bits), -most, most);
}

double txs_exact_texel(const txs_sampler_state *state, const unsigned char *texel, uint32_t channel)
{
    if (!texel)
        return state->texture.sampler.border[channel];
    txs_channel stored = txs_channel_of(state->texture.seen.format, channel, TXS_BY_VALUE);
    double value;
    txs_channel_read(&stored, texel, 1, &value);
    return value;
}

static double coordinate_on_face(const uint32_t direction[3], uint32_t axis)
{
    uint32_t place[2];
    const txs_cube_face *face = &txs_cube_faces[txs_cube_project(direction, place)];
    double along = face->sign[axis] * number_of(direction[face->axis[axis]], FLT_MAX);
    double normal = face->sign[2] * number_of(direction[face->axis[2]], FLT_MAX);
    return normal > 0 ? limit(along / normal, -1, 1) / 2 + 0.5 : 0.5;
}

double txs_exact_distance(const txs_sampler_state *state, const uint32_t *row, uint32_t level,
                          uint32_t axis)
{
    double size = state->levels[level].size[axis];
    double distance = state->shape.faces > 1 ? coordinate_on_face(row, axis) * size
                      : state->normalized    ? number_of(row[axis], 0x1p24) * size
                                             : number_of(row[axis], 0x1p33);
    if (!txs_axis_repeats(state, axis))
        return distance;
    double period = state->address[axis] == TEXSURF_ADDRESS_WRAP ? size : 2 * size;
    return distance - round_down(distance / period) * period;
}

/* In texels from the first one's centre, and within the range that txs_find_patch() takes. */
static double exact_position(const txs_sampler_state *state, const uint32_t *row, uint32_t level,
                             uint32_t axis)
{
    double size = state->levels[level].size[axis];
    double distance = txs_exact_distance(state, row, level, axis);
    texsurf_address mode = state->address[axis];
    double position = state->linear ? distance - 0.5 : round_down(distance);
    return mode == TEXSURF_ADDRESS_CLAMP && !state->seamless ? limit(position, 0, size - 1)
                                                             : position;
}

/* What a cube's corner lacks is the mean of the three texels that meet there. */
static double value_of_tap(const txs_sampler_state *state, const txs_quad *quad, uint32_t tap,
                           uint32_t channel)
{
    if (quad->texel[tap] || !state->seamless)
        return txs_exact_texel(state, quad->texel[tap], channel);
    double sum = 0;
    for (uint32_t other = 1; other < 4; other++)
        sum += txs_exact_texel(state, quad->texel[tap ^ other], channel);
    return sum / 3;
}

static void add_level(const txs_sampler_state *state, const uint32_t *row, uint32_t level,
                      double weight, double values[4])
{
    /* The GPU finds the texels around a point that is midway between them. */
    int64_t midway[3] = {0};
    double fractions[3] = {0};
    for (uint32_t axis = 0; axis < state->shape.axes; axis++) {
        double position = exact_position(state, row, level, axis);
        midway[axis] = (int64_t)round_down(position) * TXS_ONE + TXS_HALF;
        fractions[axis] = position - round_down(position);
    }
    txs_place place = txs_find_place(state, row);
    txs_patch *patch = &(txs_patch){.level = level};
    txs_footprint footprint = {.count = 1, .patches = patch};
    txs_block_cache cache;
    txs_block_cache_clear(&cache);
    txs_find_patch(state, &place, midway, TXS_ONE, patch);
    txs_fetch_texels(state, &cache, &footprint, 1);

    for (uint32_t tap = 0; tap < 4 * patch->count; tap++) {
        double share = weight;
        for (uint32_t axis = 0; axis < 3; axis++)
            share *= tap >> axis & 1 ? fractions[axis] : 1 - fractions[axis];
        for (uint32_t channel = 0; share > 0 && channel < state->format->channels; channel++)
            values[channel] +=
                share * value_of_tap(state, &patch->quads[tap / 4], tap % 4, channel);
    }
}

void txs_exact_sample(const txs_sampler_state *state, const uint32_t *row, double values[4])
{
    const texsurf_sampler *sampler = &state->texture.sampler;
    double lod = 0;
    if (state->mip_filter != TEXSURF_MIP_FILTER_NONE)
        lod = limit(number_of(row[state->plan.columns - 1], FLT_MAX) + sampler->lod_bias,
                    sampler->min_lod, sampler->max_lod);
    if (state->by_gradient)
        lod = (double)txs_find_place(state, row).lod / TXS_ONE;
    if (state->mip_filter == TEXSURF_MIP_FILTER_NEAREST)
        lod = round_down(lod + 0.5);

    uint32_t level = (uint32_t)lod;
    memset(values, 0, 4 * sizeof *values);
    add_level(state, row, level, 1 - (lod - level), values);
    if (lod > level)
        add_level(state, row, level + 1, lod - level, values);
}
