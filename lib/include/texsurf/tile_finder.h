/**
 * @file
 * The tiles that a fetch from a sparse texture needs. The hardware tells only that one is missing,
 * not which. This is both C and CUDA C, and includes nothing. All of it is since 0.2.
 */
#ifndef TEXSURF_TILE_FINDER_H
#define TEXSURF_TILE_FINDER_H

/** @cond */
#if defined(__CUDACC__) || defined(__CUDA__)
#define TEXSURF_FINDER_FN static __attribute__((device, always_inline)) inline
#else
#define TEXSURF_FINDER_FN static inline
#endif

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
    unsigned reserved[8]; /* Zero. */
    /** @endcond */
} texsurf_tile_finder;

/** Numbers of tiles, each once. Read them with texsurf_needed_tile(). */
typedef struct texsurf_needed_tiles {
    unsigned count; /**< How many there are. */
    /** @cond */
    unsigned listed, tail_first;
    unsigned tiles[16];
    /** @endcond */
} texsurf_needed_tiles;

/** Returns one of the tiles, for an @p index below their count. */
TEXSURF_FINDER_FN unsigned texsurf_needed_tile(const texsurf_needed_tiles *needed, unsigned index)
{
    return index < needed->listed ? needed->tiles[index]
                                  : needed->tail_first + index - needed->listed;
}

/** @cond */
TEXSURF_FINDER_FN long long texsurf_finder_clamp(long long value, long long low, long long high)
{
    return value < low ? low : value > high ? high : value;
}

/* Rounded down to so many fraction bits. As in the texture unit, NaN and subnormals are 0. */
TEXSURF_FINDER_FN long long texsurf_finder_fixed(float value, unsigned bits)
{
    const float least = 1.17549435e-38F;
    const float most = 8589934592.0F;
    if (!(value >= least || value <= -least))
        return 0;
    float scaled = (value > most ? most : value < -most ? -most : value) * (float)(1U << bits);
    long long whole = (long long)scaled;
    return whole - ((float)whole > scaled ? 1 : 0);
}

TEXSURF_FINDER_FN unsigned texsurf_finder_size(const texsurf_tile_finder *finder, unsigned level,
                                               unsigned axis)
{
    return finder->size[axis] >> level ? finder->size[axis] >> level : 1;
}

/* The tile of a texel. In a tail, the tail's first. */
TEXSURF_FINDER_FN unsigned texsurf_finder_tile(const texsurf_tile_finder *finder, unsigned level,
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

/* Stores a texel of each tile that has a share along one axis, and returns their count. */
TEXSURF_FINDER_FN unsigned texsurf_finder_axis(const texsurf_tile_finder *finder, unsigned level,
                                               unsigned axis, float at, int gathers,
                                               unsigned texels[2])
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
    for (int tap = 0; tap < (gathers || position & 255 ? 2 : 1); tap++) {
        long long texel = (position >> 8) + tap;
        if (texel < 0 || texel >= size) {
            if (finder->borders >> axis & 1)
                continue;
            texel = wraps                  ? (texel < 0 ? size - 1 : 0)
                    : mirrors && texel > 0 ? 2 * size - 1 - texel
                                           : texel;
            texel = texsurf_finder_clamp(texel, 0, size - 1);
        }
        if (count == 0 || (unsigned)texel >> shift != texels[0] >> shift)
            texels[count++] = (unsigned)texel;
    }
    return count;
}

TEXSURF_FINDER_FN void texsurf_finder_add(const texsurf_tile_finder *finder, unsigned level,
                                          const float at[3], unsigned layer, int gathers,
                                          texsurf_needed_tiles *needed)
{
    unsigned texels[3][2];
    unsigned counts[3];
    for (unsigned axis = 0; axis < 3; axis++)
        counts[axis] = texsurf_finder_axis(finder, level, axis, at[axis], gathers, texels[axis]);
    layer = layer < finder->layers ? layer : finder->layers - 1;
    for (unsigned corner = 0; corner < 8; corner++) {
        unsigned x = corner & 1, y = corner >> 1 & 1, z = corner >> 2;
        if (x >= counts[0] || y >= counts[1] || z >= counts[2])
            continue;
        const unsigned texel[3] = {texels[0][x], texels[1][y], texels[2][z]};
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
/** @endcond */

/**
 * Find the tiles of a fetch by level of detail, which is 0 for a plain one. If all of them are
 * resident, so is the fetch. Coordinates are the texture's own, and those that it lacks are 0.
 */
TEXSURF_FINDER_FN void texsurf_find_sample_tiles(const texsurf_tile_finder *finder, float x,
                                                 float y, float z, unsigned layer, float lod,
                                                 texsurf_needed_tiles *needed)
{
    const float at[3] = {x, y, z};
    long long steps = lod < 0 ? -texsurf_finder_fixed(-lod, 8) : texsurf_finder_fixed(lod, 8);
    steps = texsurf_finder_clamp(steps + finder->lod_bias, finder->min_lod, finder->max_lod);
    if (finder->nearest_level)
        steps = (steps + 128) & ~255LL;
    needed->count = needed->listed = needed->tail_first = 0;
    for (long long level = steps >> 8; level <= (steps + 255) >> 8; level++)
        texsurf_finder_add(finder, (unsigned)level, at, layer, 0, needed);
}

/** Find the tiles of a gather. */
TEXSURF_FINDER_FN void texsurf_find_gather_tiles(const texsurf_tile_finder *finder, float x,
                                                 float y, texsurf_needed_tiles *needed)
{
    const float at[3] = {x, y, 0};
    needed->count = needed->listed = needed->tail_first = 0;
    texsurf_finder_add(finder, 0, at, 0, 1, needed);
}

#undef TEXSURF_FINDER_FN

#endif
