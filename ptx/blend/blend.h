/*
 * One texel of a resampling, as the weighted mean of all the texels in its window. It is both C
 * and CUDA C. Whoever includes it defines what source.h declares, and txs_read_given().
 */
#ifndef TXS_PTX_BLEND_BLEND_H
#define TXS_PTX_BLEND_BLEND_H

#include "blend/source.h"
#include "blend/sphere.h"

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
    int slice; /* The first of its layer. */
    int face;
    txs_window window;      /* For area and Lanczos. */
    txs_cubic_taps taps[3]; /* For the other filters, which use up to four. */
} txs_spot;

TEXSURF_TEXEL_FN bool txs_has_window(const txs_blend_mode *mode)
{
    return mode->filter >= TXS_AREA;
}

TEXSURF_TEXEL_FN int txs_count_coordinates(const txs_blend_mode *mode)
{
    return mode->from == TXS_CUBE ? 3 : mode->axes;
}

/* NaN lies in the border if there is one, and else at 0. */
TEXSURF_TEXEL_FN void txs_read_point(const txs_blender *blender, const int at[3], float point[3])
{
    TXS_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        float value = axis < txs_count_coordinates(&blender->mode)
                          ? txs_read_given(blender->source, at, axis)
                          : 0;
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
TEXSURF_TEXEL_FN bool txs_is_listed(const txs_blender *blender)
{
    return blender->mode.given && blender->map->count[1] == 1;
}

/* A texel's position or direction, and the steps to its neighbours' as the window's sides. */
TEXSURF_TEXEL_FN void txs_find_point(const txs_blender *blender, const int at[3], float point[3],
                                     txs_window *window)
{
    const txs_blend_mode *mode = &blender->mode;
    const float x = (float)at[0] + 0.5F, y = (float)at[1] + 0.5F;
    if (mode->given)
        txs_read_point(blender, at, point);
    else
        txs_look_from(mode->to, blender->map, x, y, at[2] % TXS_FACES, point);
    TXS_UNROLL
    for (int along = 0; along < 3; along++) {
        TXS_UNROLL
        for (int axis = 0; axis < 3; axis++)
            window->sides[axis][along] = 0;
        if (!txs_has_window(mode) || along >= mode->axes || txs_is_listed(blender))
            continue;
        if (mode->given) {
            txs_find_step(blender, at, along, point, window);
        } else if (along < 2) {
            float step[3];
            txs_look_along(mode->to, blender->map, x, y, at[2] % TXS_FACES, along, step);
            TXS_UNROLL
            for (int axis = 0; axis < 3; axis++)
                window->sides[axis][along] = step[axis];
        }
    }
}

/* Turn a direction and its steps into a position and its steps. Returns the face. */
TEXSURF_TEXEL_FN int txs_project(const txs_blender *blender, float point[3], txs_window *window)
{
    const txs_blend_map *map = blender->map;
    txs_sight sight;
    if (blender->mode.from == TXS_CUBE)
        txs_sight_cube(map->size[0], point, &sight);
    else
        txs_sight_panorama(map->size, point, &sight);
    TXS_UNROLL
    for (int along = 0; along < 2; along++) {
        const float step[] = {window->sides[0][along], window->sides[1][along],
                              window->sides[2][along]};
        point[along] = sight.position[along];
        window->sides[2][along] = 0;
        TXS_UNROLL
        for (int axis = 0; axis < 2; axis++)
            window->sides[axis][along] =
                txs_held(txs_dot(sight.slopes[axis], step), -map->widest, map->widest);
    }
    return sight.face;
}

TEXSURF_TEXEL_FN void txs_find_own_spot(const txs_blender *blender, const int at[3], txs_spot *spot)
{
    const txs_blend_mode *mode = &blender->mode;
    float point[3];
    txs_find_point(blender, at, point, &spot->window);
    if (mode->from != TXS_FLAT)
        spot->face = txs_project(blender, point, &spot->window);
    TXS_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        spot->position[axis] = txs_split_float(point[axis]);
        spot->position[axis].texel -= blender->map->origin[axis];
        if (txs_is_listed(blender))
            spot->window.sides[axis][axis] = 1;
    }
    if (txs_has_window(mode))
        txs_shape_window(mode->filter, mode->axes, blender->map->widest, &spot->window);
}

TEXSURF_TEXEL_FN int txs_find_layer(const txs_blender *blender, const int at[3])
{
    const txs_blend_map *map = blender->map;
    if (!blender->mode.layered)
        return 0;
    if (!blender->mode.given)
        return (int)map->first_layer + (blender->mode.to == TXS_CUBE ? at[2] / TXS_FACES : at[2]);
    float given = txs_read_given(blender->source, at, txs_count_coordinates(&blender->mode));
    return (int)map->first_layer + (int)txs_held(given - (float)map->origin[2], 0,
                                                 (float)(map->last_layer - map->first_layer));
}

TEXSURF_TEXEL_FN txs_cubic_taps txs_find_taps(const txs_blender *blender, int axis, txs_split at)
{
    const txs_blend_mode *mode = &blender->mode;
    txs_cubic_taps taps = {at.texel + (at.fraction >= 0.5F), {1, 0, 0, 0}, 0};
    if (mode->filter == TXS_CUBIC)
        return txs_cubic_taps_at(at, blender->map->size[axis], mode->address[axis], 0);
    if (mode->filter == TXS_EXACT) {
        taps.first = at.texel;
        taps.weights[0] = 1 - at.fraction;
        taps.weights[1] = at.fraction;
    }
    return taps;
}

TEXSURF_TEXEL_FN void txs_find_spot(const txs_blender *blender, const int at[3], txs_spot *spot)
{
    const txs_blend_mode *mode = &blender->mode;
    spot->slice = txs_find_layer(blender, at) * (mode->from == TXS_CUBE ? TXS_FACES : 1);
    spot->face = 0;
    spot->window = blender->map->window;
    TXS_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const long long *row = blender->map->matrix[axis];
        spot->position[axis] =
            txs_split_fixed(row[0] * at[0] + row[1] * at[1] + row[2] * at[2] + row[3]);
    }
    if (mode->given || mode->from != TXS_FLAT)
        txs_find_own_spot(blender, at, spot);
    TXS_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const txs_cubic_taps single = {0, {1, 0, 0, 0}, 0};
        bool has_taps = axis < mode->axes && !txs_has_window(mode);
        spot->taps[axis] = has_taps ? txs_find_taps(blender, axis, spot->position[axis]) : single;
    }
}

/* Turn a tap into the texel that it stands for. False for one in the border. */
TEXSURF_TEXEL_FN bool txs_find_texel(const txs_blender *blender, const txs_spot *spot, int tap[3])
{
    bool inside = true;
    if (blender->mode.from == TXS_CUBE) {
        tap[2] = spot->face;
        txs_cross_seam(blender->map->size[0], tap);
    } else if (blender->mode.from == TXS_PANORAMA) {
        txs_cross_pole(blender->map->size, tap);
    }
    TXS_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        if (axis < blender->mode.axes && blender->mode.from == TXS_FLAT)
            tap[axis] =
                txs_address(tap[axis], blender->map->size[axis], blender->mode.address[axis]);
        inside = inside && tap[axis] != TXS_BEYOND;
    }
    tap[2] += spot->slice;
    return inside;
}

/* For the nearest filter, where there is no border. */
TEXSURF_TEXEL_FN void txs_find_nearest(const txs_blender *blender, const txs_spot *spot,
                                       int texel[3])
{
    TXS_UNROLL
    for (int axis = 0; axis < 3; axis++)
        texel[axis] = spot->taps[axis].first;
    txs_find_texel(blender, spot, texel);
}

TEXSURF_TEXEL_FN float txs_tap_weight(const txs_blend_mode *mode, const txs_spot *spot,
                                      const int tap[3])
{
    float offset[3], weight = 1;
    TXS_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const float *of = spot->taps[axis].weights;
        int i = tap[axis] - spot->taps[axis].first;
        weight *= i == 0 ? of[0] : i == 1 ? of[1] : i == 2 ? of[2] : of[3];
        offset[axis] = axis < mode->axes ? txs_offset_to(spot->position[axis], tap[axis]) : 0;
    }
    return txs_has_window(mode) ? txs_window_weight(mode->filter, mode->axes, &spot->window, offset)
                                : weight;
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
    float weight = txs_tap_weight(&blender->mode, spot, tap);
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

/* A turned window fills only part of each row of its box. */
TEXSURF_TEXEL_FN void txs_narrow_row(const txs_blend_mode *mode, const txs_spot *spot, int y, int z,
                                     int *first, int *last)
{
    const txs_split *at = spot->position;
    float ends[2];
    txs_cross_window(mode->filter, mode->axes, &spot->window, txs_offset_to(at[1], y),
                     mode->axes == 3 ? txs_offset_to(at[2], z) : 0, ends);
    *first = txs_first_within(at[0], -ends[0]);
    *last = txs_last_within(at[0], ends[1]);
}

/* Several threads may share a window: each takes every `lanes`th texel of a row, from `lane` on. */
TEXSURF_TEXEL_FN void txs_sum_window(const txs_blender *blender, const txs_spot *spot, int lane,
                                     int lanes, float sums[TXS_SUMS])
{
    const txs_blend_mode *mode = &blender->mode;
    int first[3], last[3];
    float border = 0; /* The share that a spline's taps have left to it. */
    TXS_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = last[axis] = spot->taps[axis].first;
        border = txs_join_shares(border, spot->taps[axis].border);
        if (axis < mode->axes && txs_has_window(mode)) {
            first[axis] = txs_first_within(spot->position[axis], spot->window.reach[axis]);
            last[axis] = txs_last_within(spot->position[axis], spot->window.reach[axis]);
        } else if (axis < mode->axes) {
            last[axis] += mode->filter == TXS_CUBIC ? 3 : mode->filter == TXS_EXACT;
        }
    }
    TXS_UNROLL
    for (int channel = 0; channel < 4; channel++)
        sums[channel] = border == 0 ? 0 : border * blender->map->border[channel];
    sums[TXS_WEIGHT_SUM] = border;
    TXS_KEEP_LOOP
    for (int z = first[2]; z <= last[2]; z++) {
        TXS_KEEP_LOOP
        for (int y = first[1]; y <= last[1]; y++) {
            if (txs_has_window(mode) && mode->axes > 1)
                txs_narrow_row(mode, spot, y, z, &first[0], &last[0]);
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
