#include "host/sampler/footprint.h"

#include "host/sampler/axis.h"
#include "host/sampler/cube.h"

static uint32_t level_of_detail(const txs_sampler_state *state, uint32_t bits)
{
    int64_t biased = txs_float_truncate(bits, TXS_STEP_BITS) + state->lod_bias;
    uint32_t lod = (uint32_t)txs_clamp(biased, state->min_lod, state->max_lod);
    return state->mip_filter == TEXSURF_MIP_FILTER_NEAREST ? (lod + TXS_HALF) / TXS_ONE * TXS_ONE
                                                           : lod;
}

txs_place txs_find_place(const txs_sampler_state *state, const uint32_t *row)
{
    txs_place place = {0};
    if (state->shape.faces > 1) {
        place.face = txs_cube_project(row, place.coordinates);
    } else {
        for (uint32_t axis = 0; axis < 3; axis++)
            place.coordinates[axis] = axis < state->shape.axes ? row[axis] : 0;
    }
    const uint32_t *rest = row + state->coordinates;
    if (state->shape.layered)
        place.layer = (uint32_t)txs_clamp(txs_float_to_fixed(*rest++, 0), 0, state->layers - 1);
    if (state->mip_filter != TEXSURF_MIP_FILTER_NONE)
        place.lod = level_of_detail(state, *rest);
    return place;
}

void txs_find_position(const txs_sampler_state *state, const txs_place *place, uint32_t level,
                       int64_t position[3])
{
    const txs_sampled_level *sizes = &state->levels[level];
    const uint32_t *coordinates = place->coordinates;
    position[0] = txs_position_on_axis(state, sizes, 0, coordinates[0]);
    position[1] = state->shape.axes > 1 ? txs_position_on_axis(state, sizes, 1, coordinates[1]) : 0;
    position[2] = state->shape.axes > 2 ? txs_position_on_axis(state, sizes, 2, coordinates[2]) : 0;
}

TXS_INLINE int64_t texel_index(const uint32_t size[3], int64_t x, int64_t y, int64_t slice)
{
    return (x | y | slice) < 0 ? TXS_NO_TEXEL : (slice * size[1] + y) * size[0] + x;
}

/*
 * Three texels meet at a corner. Each gets a third of the fourth's weight, the face's own last, and
 * has a share even where that is nothing.
 */
static void share_corner(txs_quad *quad, uint32_t corner)
{
    int32_t third = (quad->weight[corner] + 1) / 3;
    quad->weight[corner ^ 1] += third;
    quad->weight[corner ^ 2] += third;
    quad->weight[corner ^ 3] += quad->weight[corner] - 2 * third;
    quad->weight[corner] = 0;
    quad->index[corner] = TXS_NO_TEXEL;
    quad->shares = 0xFU & ~(1U << corner);
}

static void cross_seams(const txs_place *place, const uint32_t size[3], const int64_t position[3],
                        txs_quad *quad)
{
    for (uint32_t tap = 0; tap < 4; tap++) {
        int64_t texel[2] = {(position[0] >> TXS_STEP_BITS) + (tap & 1),
                            (position[1] >> TXS_STEP_BITS) + (tap >> 1)};
        int outside = ((uint64_t)texel[0] >= size[0]) + ((uint64_t)texel[1] >= size[1]);
        if (outside == 2) {
            share_corner(quad, tap);
        } else if (outside == 1) {
            uint32_t face = txs_cube_cross_edge(place->face, size[0], texel);
            quad->index[tap] = texel_index(size, texel[0], texel[1], place->layer * 6 + face);
        }
    }
}

void txs_find_patch(const txs_sampler_state *state, const txs_place *place,
                    const int64_t position[3], int32_t weight, txs_patch *patch)
{
    const uint32_t *size = state->levels[patch->level].size;
    int64_t texels[3][2];
    int32_t fractions[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        int64_t first = position[axis] >> TXS_STEP_BITS;
        texels[axis][0] = txs_apply_address(state->address[axis], first, size[axis]);
        texels[axis][1] = txs_apply_address(state->address[axis], first + 1, size[axis]);
        fractions[axis] = (int32_t)(position[axis] & (TXS_ONE - 1));
    }

    int32_t near = txs_part_of(weight, TXS_ONE - fractions[2]);
    const int32_t weights[2] = {near, weight - near};
    int64_t first_slice = (int64_t)place->layer * state->shape.faces + place->face;
    txs_quad *quad = patch->quads;
    for (int z = 0; z < 2; z++) {
        if (weights[z] == 0)
            continue;
#pragma GCC unroll 4
        for (int tap = 0; tap < 4; tap++)
            quad->index[tap] = texel_index(size, texels[0][tap & 1], texels[1][tap >> 1],
                                           first_slice + texels[2][z]);
        txs_share_weight(weights[z], fractions[0], fractions[1], quad->weight);
        quad->shares = (fractions[0] ? 0xFU : 0x5U) & (fractions[1] ? 0xFU : 0x3U);
        quad++;
    }
    patch->count = (uint32_t)(quad - patch->quads);
    if (state->seamless)
        cross_seams(place, size, position, patch->quads);
}

__attribute__((flatten)) void txs_find_footprint(const txs_sampler_state *state,
                                                 const uint32_t *row, txs_footprint *out)
{
    txs_place place = txs_find_place(state, row);
    int32_t coarser = (int32_t)(place.lod % TXS_ONE);
    out->count = coarser ? 2 : 1;
    for (uint32_t i = 0; i < out->count; i++) {
        txs_patch *patch = &out->patches[i];
        int64_t position[3];
        patch->level = place.lod / TXS_ONE + i;
        txs_find_position(state, &place, patch->level, position);
        txs_find_patch(state, &place, position, i == 0 ? TXS_ONE - coarser : coarser, patch);
    }
}
