/**
 * @file
 * The tiles that a fetch from a sparse texture needs. The hardware tells only that one is missing,
 * not which. This is both C and CUDA C. All of it is since 0.2.
 */
#ifndef TEXSURF_TILE_FINDER_H
#define TEXSURF_TILE_FINDER_H

#include <texsurf/texel.h>

/** @cond */
typedef struct texsurf_finder_level {
    unsigned first;        /* The first tile of the first layer that is seen. */
    unsigned char bits[4]; /* The fraction bits that a normalized coordinate keeps, by axis. */
} texsurf_finder_level;
/** @endcond */

/** From texsurf_texture_get_tile_finder(). Its size is fixed, and its fields are private. */
typedef struct texsurf_tile_finder {
    /** @cond */
    unsigned size[3], tile_shift[3], layers;
    unsigned wraps, mirrors, borders; /* A bit for each axis. */
    unsigned normalized, linear, nearest_level;
    int lod_bias, min_lod, max_lod; /* In 256ths. */
    unsigned tail_level, tail_first, tail_tiles, tail_step;
    texsurf_finder_level levels[16];
    float gradient_scale[3];     /* To texels of the chain's level 0; 0 for an absent axis. */
    int skipped_lod, most_ratio; /* In 256ths: the view's first level, and the anisotropy's log. */
    unsigned reserved[3];        /* Zero. */
    /** @endcond */
} texsurf_tile_finder;

/** Numbers of tiles, each once. Read them with texsurf_needed_tile(). */
typedef struct texsurf_needed_tiles {
    unsigned count; /**< How many there are. */
    /** @cond */
    unsigned listed, tail_first;
    unsigned tiles[63]; /* An anisotropic fetch may list three by three of seven levels. */
    /** @endcond */
} texsurf_needed_tiles;

/** Returns one of the tiles, for an @p index below their count. */
TEXSURF_TEXEL_FN unsigned texsurf_needed_tile(const texsurf_needed_tiles *needed, unsigned index)
{
    return index < needed->listed ? needed->tiles[index]
                                  : needed->tail_first + index - needed->listed;
}

/** @cond */
TEXSURF_TEXEL_FN long long texsurf_finder_clamp(long long value, long long low, long long high)
{
    return value < low ? low : value > high ? high : value;
}

/* Rounded down to so many fraction bits. As in the texture unit, NaN and subnormals are 0. */
TEXSURF_TEXEL_FN long long texsurf_finder_fixed(float value, unsigned bits)
{
    const float least = 1.17549435e-38F;
    const float most = 8589934592.0F;
    if (!(value >= least || value <= -least))
        return 0;
    float scaled = (value > most ? most : value < -most ? -most : value) * (float)(1U << bits);
    long long whole = (long long)scaled;
    return whole - ((float)whole > scaled ? 1 : 0);
}

TEXSURF_TEXEL_FN unsigned texsurf_finder_size(const texsurf_tile_finder *finder, unsigned level,
                                              unsigned axis)
{
    return finder->size[axis] >> level ? finder->size[axis] >> level : 1;
}

/* The tile of a texel. In a tail, the tail's first. */
TEXSURF_TEXEL_FN unsigned texsurf_finder_tile(const texsurf_tile_finder *finder, unsigned level,
                                              const unsigned texel[3], unsigned layer)
{
    if (level >= finder->tail_level)
        return finder->tail_first + layer * finder->tail_step;
    unsigned tile = layer;
    for (unsigned axis = 3; axis-- > 0;) {
        unsigned shift = finder->tile_shift[axis];
        tile *= ((texsurf_finder_size(finder, level, axis) - 1) >> shift) + 1;
        tile += texel[axis] >> shift;
    }
    return finder->levels[level].first + tile;
}

/* Stores a texel of each tile that has a share along one axis, or would have `reach` texels to
 * either side, and returns their count. */
TEXSURF_TEXEL_FN unsigned texsurf_finder_axis(const texsurf_tile_finder *finder, unsigned level,
                                              unsigned axis, float at, int gathers, int reach,
                                              unsigned texels[3])
{
    long long size = texsurf_finder_size(finder, level, axis);
    unsigned wraps = finder->wraps >> axis & 1;
    unsigned mirrors = finder->mirrors >> axis & 1;
    unsigned bits = finder->normalized ? finder->levels[level].bits[axis] : 9;
    long long fixed = texsurf_finder_fixed(at, bits);
    if (finder->normalized) {
        long long one = 1LL << bits;
        fixed = wraps || mirrors ? fixed & ((one << mirrors) - 1)
                                 : texsurf_finder_clamp(fixed, -2 * one, 2 * one);
        fixed = fixed * size >> (bits - 9);
    }
    long long position = finder->linear || gathers ? ((fixed + 1) >> 1) - 128 : (fixed >> 9) * 256;

    unsigned count = 0;
    unsigned shift = finder->tile_shift[axis];
    for (int tap = -reach; tap <= reach + (gathers || position & 255 ? 1 : 0); tap++) {
        long long texel = (position >> 8) + tap;
        if (texel < 0 || texel >= size) {
            if (finder->borders >> axis & 1)
                continue;
            int period = (int)size << mirrors;
            texel = wraps || mirrors ? ((int)texel % period + period) % period
                                     : texsurf_finder_clamp(texel, 0, size - 1);
            texel = texel < size ? texel : period - 1 - texel;
        }
        unsigned known = 0;
        while (known < count && (unsigned)texel >> shift != texels[known] >> shift)
            known++;
        if (known == count)
            texels[count++] = (unsigned)texel;
    }
    return count;
}

TEXSURF_TEXEL_FN void texsurf_finder_add(const texsurf_tile_finder *finder, unsigned level,
                                         const float at[3], unsigned layer, int gathers, int reach,
                                         texsurf_needed_tiles *needed)
{
    unsigned texels[3][3];
    unsigned counts[3];
    for (unsigned axis = 0; axis < 3; axis++)
        counts[axis] =
            texsurf_finder_axis(finder, level, axis, at[axis], gathers, reach, texels[axis]);
    layer = layer < finder->layers ? layer : finder->layers - 1;
    for (unsigned corner = 0; corner < counts[0] * counts[1] * counts[2]; corner++) {
        unsigned row = corner / counts[0];
        const unsigned texel[3] = {texels[0][corner % counts[0]], texels[1][row % counts[1]],
                                   texels[2][row / counts[1]]};
        unsigned tile = texsurf_finder_tile(finder, level, texel, layer);
        if (level < finder->tail_level) {
            needed->tiles[needed->listed++] = tile;
            needed->count++;
        } else {
            needed->tail_first = tile;
            needed->count = needed->listed + finder->tail_tiles;
        }
    }
}

/* For every level of detail from `least` to `most`, in 256ths, before bias and clamps. */
TEXSURF_TEXEL_FN void texsurf_finder_levels(const texsurf_tile_finder *finder, const float at[3],
                                            unsigned layer, long long least, long long most,
                                            int reach, texsurf_needed_tiles *needed)
{
    least = texsurf_finder_clamp(least + finder->lod_bias, finder->min_lod, finder->max_lod);
    most = texsurf_finder_clamp(most + finder->lod_bias, finder->min_lod, finder->max_lod);
    long long last = (most + (finder->nearest_level ? 128 : 255)) >> 8;
    needed->count = needed->listed = needed->tail_first = 0;
    for (long long level = (least + (finder->nearest_level ? 128 : 0)) >> 8; level <= last; level++)
        texsurf_finder_add(finder, (unsigned)level, at, layer, 0, reach, needed);
}

TEXSURF_TEXEL_FN float texsurf_finder_abs(float value)
{
    return value < 0 ? -value : value;
}

/* NaN becomes 0, and the rest stays within `most` of it. */
TEXSURF_TEXEL_FN float texsurf_finder_hold(float value, float most)
{
    return value > most ? most : value >= -most ? value : value < 0 ? -most : 0;
}

/* The logarithm in 256ths, to within 3. What is 0 or less gives a very low one. */
TEXSURF_TEXEL_FN int texsurf_finder_log(float value)
{
    int steps = (int)(texsurf_float_to_bits(value > 0 ? value : 0) >> 15);
    return steps - 127 * 256 + (steps & 255) * (256 - (steps & 255)) / 740;
}

/* In texels. In a volume, the hardware adds a gradient to the coordinate and subtracts that again,
 * which rounds it. */
TEXSURF_TEXEL_FN float texsurf_finder_gradient(const texsurf_tile_finder *finder, unsigned axis,
                                               float at, float gradient)
{
    const float far = 1.58456325e29F; /* 2^97, which counts as far from any other place. */
    if (finder->gradient_scale[2] > 0) {
        float start = texsurf_finder_hold(at, far), end = texsurf_finder_hold(at + gradient, far);
        gradient =
            texsurf_finder_abs(start) < far && texsurf_finder_abs(end) < far ? end - start : far;
    }
    return texsurf_finder_hold(gradient, 1e13F) * finder->gradient_scale[axis];
}

/* The length of a * x + b * y, as the hardware estimates it without a square root. */
TEXSURF_TEXEL_FN float texsurf_finder_length(float a, const float x[3], float b, const float y[3])
{
    float sum = 0, least = 3e38F, most = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        float size = texsurf_finder_abs(a * x[axis] + b * y[axis]);
        sum += size;
        least = size < least ? size : least;
        most = size > most ? size : most;
    }
    return (21 * most + 11 * sum - 3 * least) / 32;
}
/** @endcond */

/**
 * Find the tiles of a fetch by level of detail, which is 0 for a plain one. If all of them are
 * resident, so is the fetch. Coordinates are the texture's own, and those that it lacks are 0.
 */
TEXSURF_TEXEL_FN void texsurf_find_sample_tiles(const texsurf_tile_finder *finder, float x, float y,
                                                float z, unsigned layer, float lod,
                                                texsurf_needed_tiles *needed)
{
    const float at[3] = {x, y, z};
    long long steps = lod < 0 ? -texsurf_finder_fixed(-lod, 8) : texsurf_finder_fixed(lod, 8);
    texsurf_finder_levels(finder, at, layer, steps, steps, 0, needed);
}

/**
 * The same for a fetch by gradient. The hardware finds its footprint in coarse arithmetic, so this
 * leaves a margin, and lists some tiles that the fetch just misses. Each gradient has three numbers
 * in the texture's own coordinates, with 0 for an axis that it lacks.
 */
TEXSURF_TEXEL_FN void texsurf_find_gradient_tiles(const texsurf_tile_finder *finder, float x,
                                                  float y, float z, unsigned layer,
                                                  const float along_x[3], const float along_y[3],
                                                  texsurf_needed_tiles *needed)
{
    const int margin = 10;
    const float at[3] = {x, y, z};
    float a[3], b[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        a[axis] = texsurf_finder_gradient(finder, axis, at[axis], along_x[axis]);
        b[axis] = texsurf_finder_gradient(finder, axis, at[axis], along_y[axis]);
    }
    /* The two gradients and the two diagonals stand for all the footprint's radii. */
    const float sides[4][2] = {{1, 0}, {0, 1}, {0.6875F, 0.6875F}, {0.6875F, -0.6875F}};
    float longest = 0;
    for (unsigned i = 0; i < 4; i++) {
        float length = texsurf_finder_length(sides[i][0], a, sides[i][1], b);
        longest = length > longest ? length : longest;
    }

    /* With anisotropy, the level follows the footprint's width, which is its area over its length.
     * In the hardware, an area of 2^32 or more overflows. */
    float area = texsurf_finder_abs(a[0] * b[1] - a[1] * b[0]);
    float doubt = (texsurf_finder_abs(a[0] * b[1]) + texsurf_finder_abs(a[1] * b[0])) / 40;
    int major = texsurf_finder_log(longest), lowest = major - finder->most_ratio;
    int narrow = texsurf_finder_log(area + doubt < 4294967296.0F ? area - doubt : 0) - major;
    int wide = texsurf_finder_log(area + doubt) - major;
    long long least = texsurf_finder_clamp(narrow, lowest, major) - margin;
    long long most = texsurf_finder_clamp(wide, lowest, major) + margin;

    /* The taps of an anisotropic fetch lie in a row, less than two texels apart. */
    long long ratio = texsurf_finder_clamp(major + margin - least, 0, finder->most_ratio);
    texsurf_finder_levels(finder, at, layer, least - finder->skipped_lod,
                          most - finder->skipped_lod, ratio > 0 ? 1 << ((ratio + 255) >> 8) : 0,
                          needed);
}

/** Find the tiles of a gather. */
TEXSURF_TEXEL_FN void texsurf_find_gather_tiles(const texsurf_tile_finder *finder, float x, float y,
                                                texsurf_needed_tiles *needed)
{
    const float at[3] = {x, y, 0};
    needed->count = needed->listed = needed->tail_first = 0;
    texsurf_finder_add(finder, 0, at, 0, 1, 0, needed);
}

#endif
