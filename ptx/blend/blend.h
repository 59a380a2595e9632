/*
 * One texel of a resampling, as the weighted mean of all the texels in its window. It is both C
 * and CUDA C. Whoever includes it defines txs_blend_source, and the two functions that read it.
 */
#ifndef TXS_PTX_BLEND_BLEND_H
#define TXS_PTX_BLEND_BLEND_H

#include "blend/map.h"

typedef struct txs_blend_source txs_blend_source;

/* The values of a texel of the source, whose z counts layers too. */
TEXSURF_TEXEL_FN void txs_read_values(const txs_blend_source *source, const int at[3],
                                      float values[4]);

/* A coordinate that was given for a texel of the target. */
TEXSURF_TEXEL_FN float txs_read_given(const txs_blend_source *source, const int at[3], int column);

typedef struct txs_blender {
    txs_blend_mode mode;
    const txs_blend_map *map;
    const txs_blend_source *source;
} txs_blender;

/* Where a texel of the target lies. */
typedef struct txs_spot {
    txs_split position[3];
    int slice;
    txs_window window;
} txs_spot;

/* NaN lies in the border if there is one, and else at 0. */
TEXSURF_TEXEL_FN void txs_read_point(const txs_blender *blender, const int at[3], float point[3])
{
    TXS_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        float value = axis < blender->mode.axes ? txs_read_given(blender->source, at, axis) : 0;
        if ((texsurf_float_to_bits(value) & 0x7FFFFFFFU) > 0x7F800000U)
            value = blender->mode.address[axis] == TXS_BORDER ? -TXS_BLEND_FAR : 0;
        point[axis] = txs_held(value * blender->map->scale[axis], -TXS_BLEND_FAR, TXS_BLEND_FAR);
    }
}

/*
 * The step from a given point to its neighbour along an axis of the target. Of the two neighbours
 * it takes the nearer, so that a tear in the map blurs nothing.
 */
TEXSURF_TEXEL_FN void txs_find_step(const txs_blender *blender, const int at[3], int along,
                                    const float point[3], txs_window *window)
{
    float shortest = -1;
    TXS_KEEP_LOOP
    for (int way = -1; way <= 1; way += 2) {
        int next[3] = {at[0], at[1], at[2]};
        next[along] += way;
        if ((unsigned)next[along] >= (unsigned)blender->map->count[along])
            continue;
        float other[3];
        txs_read_point(blender, next, other);
        const float step[] = {other[0] - point[0], other[1] - point[1], other[2] - point[2]};
        float length = txs_dot(step, step);
        if (shortest >= 0 && shortest <= length)
            continue;
        shortest = length;
        TXS_UNROLL
        for (int axis = 0; axis < 3; axis++)
            window->sides[axis][along] = step[axis];
    }
}

/* Points in a list have nothing to do with their neighbours, and get the window of a texel. */
TEXSURF_TEXEL_FN void txs_find_given_spot(const txs_blender *blender, const int at[3],
                                          txs_spot *spot)
{
    const txs_blend_map *map = blender->map;
    bool listed = map->count[1] == 1;
    float point[3];
    txs_read_point(blender, at, point);
    TXS_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        spot->position[axis] = txs_split_float(point[axis]);
        TXS_UNROLL
        for (int i = 0; i < 3; i++)
            spot->window.sides[i][axis] = listed && i == axis;
        if (!listed && axis < blender->mode.axes)
            txs_find_step(blender, at, axis, point, &spot->window);
    }
    txs_shape_window(blender->mode.filter, blender->mode.axes, map->widest, &spot->window);
}

TEXSURF_TEXEL_FN int txs_find_layer(const txs_blender *blender, const int at[3])
{
    const txs_blend_map *map = blender->map;
    if (!blender->mode.layered)
        return 0;
    if (!blender->mode.given)
        return (int)map->first_layer + at[2];
    float given = txs_read_given(blender->source, at, blender->mode.axes);
    return (int)map->first_layer +
           (int)txs_held(given, 0, (float)(map->last_layer - map->first_layer));
}

TEXSURF_TEXEL_FN void txs_find_spot(const txs_blender *blender, const int at[3], txs_spot *spot)
{
    spot->slice = txs_find_layer(blender, at);
    if (blender->mode.given) {
        txs_find_given_spot(blender, at, spot);
        return;
    }
    spot->window = blender->map->window;
    TXS_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const long long *row = blender->map->matrix[axis];
        spot->position[axis] =
            txs_split_fixed(row[0] * at[0] + row[1] * at[1] + row[2] * at[2] + row[3]);
    }
}

/* Turn a tap into the texel that it stands for. False for one in the border. */
TEXSURF_TEXEL_FN bool txs_find_texel(const txs_blender *blender, const txs_spot *spot, int tap[3])
{
    bool inside = true;
    TXS_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        if (axis < blender->mode.axes)
            tap[axis] =
                txs_address(tap[axis], blender->map->size[axis], blender->mode.address[axis]);
        inside = inside && tap[axis] != TXS_BEYOND;
    }
    tap[2] += spot->slice;
    return inside;
}

/* Weighted sums of the channels, and last the sum of the weights. */
enum {
    TXS_WEIGHT_SUM = 4,
    TXS_SUMS
};

/* A texel without weight takes no part, even if it is not finite. */
TEXSURF_TEXEL_FN void txs_add_tap(const txs_blender *blender, const txs_spot *spot, int tap[3],
                                  float sums[TXS_SUMS])
{
    const txs_blend_mode *mode = &blender->mode;
    float offset[3];
    TXS_UNROLL
    for (int axis = 0; axis < 3; axis++)
        offset[axis] = axis < mode->axes ? txs_offset_to(spot->position[axis], tap[axis]) : 0;
    float weight = txs_window_weight(mode->filter, mode->axes, &spot->window, offset);
    if (weight == 0)
        return;

    const float *border = blender->map->border;
    float values[4] = {border[0], border[1], border[2], border[3]};
    if (txs_find_texel(blender, spot, tap))
        txs_read_values(blender->source, tap, values);
    TXS_UNROLL
    for (int channel = 0; channel < 4; channel++)
        sums[channel] += weight * values[channel];
    sums[TXS_WEIGHT_SUM] += weight;
}

/* Several threads may share a window: each takes every `lanes`th texel of a row, from `lane` on. */
TEXSURF_TEXEL_FN void txs_sum_window(const txs_blender *blender, const txs_spot *spot, int lane,
                                     int lanes, float sums[TXS_SUMS])
{
    int first[3], last[3];
    TXS_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        bool present = axis < blender->mode.axes;
        float reach = spot->window.reach[axis];
        first[axis] = present ? txs_first_within(spot->position[axis], reach) : 0;
        last[axis] = present ? txs_last_within(spot->position[axis], reach) : 0;
    }
    TXS_UNROLL
    for (int i = 0; i < TXS_SUMS; i++)
        sums[i] = 0;
    TXS_KEEP_LOOP
    for (int z = first[2]; z <= last[2]; z++) {
        TXS_KEEP_LOOP
        for (int y = first[1]; y <= last[1]; y++) {
            /* Each row is summed by itself, so that a large window loses fewer bits. */
            float row[TXS_SUMS] = {0};
            TXS_KEEP_LOOP
            for (int x = first[0] + lane; x <= last[0]; x += lanes) {
                int tap[] = {x, y, z};
                txs_add_tap(blender, spot, tap, row);
            }
            TXS_UNROLL
            for (int i = 0; i < TXS_SUMS; i++)
                sums[i] += row[i];
        }
    }
}

#endif
