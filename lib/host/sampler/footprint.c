#include "host/sampler/footprint.h"

#include "host/sampler/axis.h"
#include "host/sampler/cube.h"

static uint32_t level_of_detail(const txs_sampler_state *state, int64_t steps)
{
    int64_t biased = steps + state->lod_bias;
    uint32_t lod = (uint32_t)txs_clamp(biased, state->min_lod, state->max_lod);
    if (state->mip_filter == TEXSURF_MIP_FILTER_NEAREST)
        return (lod + TXS_HALF) / TXS_ONE * TXS_ONE;
    return lod;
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
    if (state->by_gradient)
        place.ellipse = txs_find_ellipse(state, row);
    if (state->mip_filter != TEXSURF_MIP_FILTER_NONE)
        place.lod =
            level_of_detail(state, state->by_gradient ? place.ellipse.lod
                                                      : txs_float_truncate(*rest, TXS_STEP_BITS));
    return place;
}

/* An anisotropic tap can go a whole face past one edge, but only a texel past two. */
static void hold_near_face(int64_t size, int64_t position[2])
{
    int64_t last = (size - 1) * TXS_ONE;
    bool at_corner =
        (uint64_t)position[0] >= (uint64_t)last && (uint64_t)position[1] >= (uint64_t)last;
    for (int axis = 0; axis < 2; axis++)
        position[axis] = at_corner
                             ? txs_clamp(position[axis], -TXS_ONE, last + TXS_ONE - 1)
                             : txs_clamp(position[axis], -size * TXS_ONE, last + size * TXS_ONE);
}

void txs_find_patch_position(const txs_sampler_state *state, const txs_place *place,
                             const txs_patch *patch, int64_t position[3])
{
    const txs_sampled_level *sizes = &state->levels[patch->level];
#pragma GCC unroll 3
    for (uint32_t axis = 0; axis < 3; axis++)
        position[axis] = axis < state->shape.axes
                             ? txs_position_on_axis(state, sizes, axis, place->coordinates[axis],
                                                    axis < 2 ? patch->offset[axis] : 0)
                             : 0;
    if (state->seamless)
        hold_near_face(sizes->size[0], position);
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

/* Moves a texel past one edge as deep into the next face, which it returns. */
static uint32_t fold_over_edge(uint32_t face, uint32_t size, int64_t texel[2])
{
    int64_t *out = &texel[(uint64_t)texel[1] >= size];
    int64_t just_past = txs_clamp(*out, -1, size);
    int64_t depth = *out < 0 ? just_past - *out : *out - just_past;
    *out = just_past;
    uint32_t next = txs_cube_cross_edge(face, size, texel);
    int64_t *in = &texel[txs_cube_faces[next].axis[1] == face / 2];
    *in = txs_clamp(*in == 0 ? depth : *in - depth, 0, size - 1);
    return next;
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
            uint32_t face = fold_over_edge(place->face, size[0], texel);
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

static void add_patch(const txs_sampler_state *state, const txs_place *place, uint32_t level,
                      const int32_t offset[2], int32_t weight, txs_footprint *footprint)
{
    txs_patch *patch = &footprint->patches[footprint->count++];
    int64_t position[3];
    patch->level = level;
    patch->offset[0] = offset[0];
    patch->offset[1] = offset[1];
    txs_find_patch_position(state, place, patch, position);
    txs_find_patch(state, place, position, weight, patch);
}

/* A tap's weight is shared among its texels in its own precision, and only then made finer. */
__attribute__((noinline)) static void add_taps(const txs_sampler_state *state,
                                               const txs_place *place, uint32_t level,
                                               const txs_taps *taps, txs_footprint *footprint)
{
    for (int tap = 0; tap < taps->count; tap++) {
        int32_t nth = 2 * tap + 1 - taps->count;
        add_patch(state, place, level, (int32_t[]){nth * taps->stride[0], nth * taps->stride[1]},
                  taps->weights[tap], footprint);
        txs_patch *patch = &footprint->patches[footprint->count - 1];
        for (uint32_t i = 0; i < 4 * patch->count; i++)
            patch->quads[i / 4].weight[i % 4] <<= footprint->bits - taps->bits;
    }
}

/*
 * The finer level's taps are as far apart as the level of detail says, and the coarser one's a
 * texel. Bias and clamps leave their number as it is.
 */
static void add_anisotropic(const txs_sampler_state *state, const txs_place *place,
                            txs_footprint *footprint)
{
    const txs_ellipse *ellipse = &place->ellipse;
    int32_t coarser = (int32_t)(place->lod % TXS_ONE);
    int32_t ratio = ellipse->major - TXS_MAX(ellipse->lod, -state->gradients.skipped_lod);
    txs_taps taps = txs_spread_taps(ellipse->direction, ratio, coarser, TXS_ONE - coarser);
    footprint->bits = taps.bits;
    add_taps(state, place, place->lod / TXS_ONE, &taps, footprint);
    if (coarser == 0)
        return;
    taps = txs_spread_taps(ellipse->direction, ratio + coarser - TXS_ONE, 0, coarser);
    add_taps(state, place, place->lod / TXS_ONE + 1, &taps, footprint);
}

__attribute__((flatten)) txs_footprint txs_find_footprint(const txs_sampler_state *state,
                                                          const uint32_t *row, txs_patch *patches)
{
    txs_place place = txs_find_place(state, row);
    txs_footprint footprint = {.patches = patches};
    int32_t coarser = (int32_t)(place.lod % TXS_ONE);
    if (state->gradients.most_ratio > 0) {
        add_anisotropic(state, &place, &footprint);
        return footprint;
    }
    for (uint32_t i = 0; i < (coarser ? 2U : 1U); i++)
        add_patch(state, &place, place.lod / TXS_ONE + i, (int32_t[2]){0},
                  i == 0 ? TXS_ONE - coarser : coarser, &footprint);
    return footprint;
}
