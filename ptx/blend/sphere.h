/*
 * Cubes and panoramas, which give each direction a place. A panorama has +Z in its middle, +X to
 * the right of that and +Y at its top. It is both C and CUDA C.
 */
#ifndef TXS_PTX_BLEND_SPHERE_H
#define TXS_PTX_BLEND_SPHERE_H

#include "blend/map.h"

/* Across and down the face run from -1 to 1. */
TEXSURF_TEXEL_FN void txs_direction_on_face(int face, float across, float down, float direction[3])
{
    float sign = face & 1 ? -1 : 1;
    direction[0] = face < 2 ? sign : face < 4 ? across : sign * across;
    direction[1] = face == 2 || face == 3 ? sign : -down;
    direction[2] = face < 2 ? -sign * across : face < 4 ? sign * down : sign;
}

/* The direction's change along one of the face's two axes. */
TEXSURF_TEXEL_FN void txs_step_on_face(int face, int axis, float step[3])
{
    txs_direction_on_face(face, (float)(1 - axis), (float)axis, step);
    TXS_UNROLL
    for (int i = 0; i < 3; i++)
        step[i] = i == face / 2 ? 0 : step[i];
}

/* A vector in a face's own terms: across, down and outward. */
TEXSURF_TEXEL_FN void txs_turn_to_face(int face, const float vector[3], float turned[3])
{
    float sign = face & 1 ? -1 : 1;
    turned[0] = face < 2 ? -sign * vector[2] : face < 4 ? vector[0] : sign * vector[0];
    turned[1] = face == 2 || face == 3 ? sign * vector[2] : -vector[1];
    turned[2] = sign * (face < 2 ? vector[0] : face < 4 ? vector[1] : vector[2]);
}

/* Of equal components, z goes before y, and y before x, as in the texture unit. */
TEXSURF_TEXEL_FN int txs_face_of(const float direction[3])
{
    float x = txs_magnitude(direction[0]), y = txs_magnitude(direction[1]);
    if (txs_magnitude(direction[2]) >= txs_greater(x, y))
        return 4 + (direction[2] < 0);
    return y >= x ? 2 + (direction[1] < 0) : direction[0] < 0;
}

TEXSURF_TEXEL_FN void txs_turn_direction(const txs_blend_map *map, const float own[3],
                                         float direction[3])
{
    TXS_UNROLL
    for (int axis = 0; axis < 3; axis++)
        direction[axis] = txs_dot(map->turn[axis], own);
}

/* The sines and cosines of longitude and latitude, at a position in a panorama. */
typedef struct txs_bearing {
    float east, ahead, up, radius;
} txs_bearing;

TEXSURF_TEXEL_FN txs_bearing txs_bearing_of(const int size[3], float x, float y)
{
    float longitude = x / (float)size[0] - 0.5F, latitude = 0.25F - y / (float)size[1] / 2;
    const txs_bearing bearing = {txs_sine(longitude), txs_sine(0.25F - txs_magnitude(longitude)),
                                 txs_sine(latitude), txs_sine(0.25F - txs_magnitude(latitude))};
    return bearing;
}

/* The source's direction for a position in the target, in texels. */
TEXSURF_TEXEL_FN void txs_look_from(unsigned surface, const txs_blend_map *map, float x, float y,
                                    int face, float direction[3])
{
    float own[3], half = (float)map->count[0] / 2;
    if (surface == TXS_CUBE) {
        txs_direction_on_face(face, (x - half) / half, (y - half) / half, own);
    } else {
        txs_bearing bearing = txs_bearing_of(map->count, x, y);
        own[0] = bearing.radius * bearing.east;
        own[1] = bearing.up;
        own[2] = bearing.radius * bearing.ahead;
    }
    txs_turn_direction(map, own, direction);
}

/* Its change for each texel along an axis of the target. */
TEXSURF_TEXEL_FN void txs_look_along(unsigned surface, const txs_blend_map *map, float x, float y,
                                     int face, int axis, float step[3])
{
    float own[3], texel = 2 / (float)map->count[axis];
    if (surface == TXS_CUBE) {
        txs_step_on_face(face, axis, own);
    } else {
        txs_bearing bearing = txs_bearing_of(map->count, x, y);
        own[0] = axis ? bearing.up * bearing.east : bearing.radius * bearing.ahead;
        own[1] = axis ? -bearing.radius : 0;
        own[2] = axis ? bearing.up * bearing.ahead : -bearing.radius * bearing.east;
        texel *= axis ? TXS_TURN / 4 : TXS_TURN / 2;
    }
    TXS_UNROLL
    for (int i = 0; i < 3; i++)
        own[i] *= texel;
    txs_turn_direction(map, own, step);
}

/* Where a direction meets the source, and how far a change of it moves that, both in texels. */
typedef struct txs_sight {
    float position[2];
    float slopes[2][3];
    int face;
} txs_sight;

TEXSURF_TEXEL_FN void txs_sight_cube(int size, const float direction[3], txs_sight *sight)
{
    float turned[3], outward[3], half = (float)size / 2;
    sight->face = txs_face_of(direction);
    txs_turn_to_face(sight->face, direction, turned);
    txs_direction_on_face(sight->face, 0, 0, outward);
    float depth = txs_greater(turned[2], 0x1p-100F);
    TXS_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        float place = turned[axis] / depth, along[3];
        txs_step_on_face(sight->face, axis, along);
        sight->position[axis] = half * place + half;
        TXS_UNROLL
        for (int i = 0; i < 3; i++)
            sight->slopes[axis][i] = half / depth * (along[i] - place * outward[i]);
    }
}

TEXSURF_TEXEL_FN void txs_sight_panorama(const int size[3], const float direction[3],
                                         txs_sight *sight)
{
    float x = direction[0], y = direction[1], z = direction[2];
    float flat = txs_greater(x * x + z * z, 0x1p-60F), radius = txs_root(flat);
    float around = (float)size[0] / TXS_TURN / flat;
    float down = 2 * (float)size[1] / TXS_TURN / (flat + y * y);
    const txs_sight found = {{(0.5F + txs_angle(x, z)) * (float)size[0],
                              (0.5F - 2 * txs_angle(y, radius)) * (float)size[1]},
                             {{around * z, 0, -around * x},
                              {down * y * x / radius, -down * radius, down * y * z / radius}},
                             0};
    *sight = found;
}

/* A tap past an edge of its face goes to the texel that lies in its direction. z is the face. */
TEXSURF_TEXEL_FN void txs_cross_seam(int size, int tap[3])
{
    if ((unsigned)tap[0] < (unsigned)size && (unsigned)tap[1] < (unsigned)size)
        return;
    float direction[3], turned[3], half = (float)size / 2;
    txs_direction_on_face(tap[2], ((float)tap[0] + 0.5F) / half - 1,
                          ((float)tap[1] + 0.5F) / half - 1, direction);
    tap[2] = txs_face_of(direction);
    txs_turn_to_face(tap[2], direction, turned);
    TXS_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        /* Many taps fall just between two texels, where a fused product would pick the other. */
        float position = txs_plus_product(half, turned[axis] / turned[2], half);
        tap[axis] = txs_address(txs_floor(position), size, TXS_CLAMP);
    }
}

/* A tap past a pole comes down on the far side. */
TEXSURF_TEXEL_FN void txs_cross_pole(const int size[3], int tap[3])
{
    bool far_side = txs_address(tap[1], 2 * size[1], TXS_WRAP) >= size[1];
    tap[0] = txs_address(tap[0] + (far_side ? size[0] / 2 : 0), size[0], TXS_WRAP);
    tap[1] = txs_address(tap[1], size[1], TXS_MIRROR);
}

#endif
