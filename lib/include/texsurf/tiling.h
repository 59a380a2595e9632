/**
 * @file
 * How an array gets its memory, and where its tiles lie. Nothing here needs a driver; sparse.h has
 * the calls that do. All of it is since 0.2.
 */
#ifndef TEXSURF_TILING_H
#define TEXSURF_TILING_H

#include <texsurf/check.h>

TEXSURF_BEGIN_DECLS

/** Where an array's memory comes from. It is no part of the descriptor, which images share. */
typedef uint32_t texsurf_backing;
enum {
    TEXSURF_BACKING_DENSE = 0,    /**< The array allocates all of it. */
    TEXSURF_BACKING_SPARSE = 1,   /**< From pools, tile by tile. For 2D, layered 2D and 3D. */
    TEXSURF_BACKING_DEFERRED = 2, /**< From a pool, in one piece. For every shape. */
};

/** The bytes of a tile. */
#define TEXSURF_TILE_BYTES 65536U

/**
 * The tiles of a sparse or deferred array. The library fills it in.
 *
 * Tiles are numbered from 0. From slowest to fastest, the order is level, layer, z, y, x. Levels
 * that are smaller than a tile on any axis share the tiles of a *tail*, and the tails come last.
 * A deferred array is one tail.
 */
typedef struct texsurf_tiling {
    uint32_t struct_size;
    texsurf_backing backing;
    texsurf_shape shape; /**< This and the next six are the array's, resolved. */
    texsurf_format format;
    uint32_t width, height, depth;
    uint32_t layers, levels;
    uint32_t tile_width, tile_height, tile_depth; /**< In texels; 0 in a deferred array. */
    uint32_t tail_level; /**< The first level in a tail, or `levels` if there is no tail. */
    uint32_t tail_tiles; /**< The tiles of one tail. */
    uint32_t tails;      /**< One for each layer; but a tail from level 0 on holds all layers. */
    uint32_t tiles;      /**< All tiles, with the tails'. */
} texsurf_tiling;

/** Returns a static name such as "sparse", or NULL for an unknown backing. @since 0.2 */
TEXSURF_API const char *texsurf_backing_get_name(texsurf_backing backing);

/**
 * Check a descriptor as texsurf_array_create_backed() does, in the manner of check.h.
 *
 * @return ::TEXSURF_OK; a failure of texsurf_check_array(); `backing-device`; `sparse-shape`; or
 *         `backing-layout` for an array whose tiles the driver would misplace
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_check_backing(const texsurf_profile *profile,
                                                 const texsurf_array_desc *desc,
                                                 texsurf_backing backing, texsurf_report *report,
                                                 texsurf_error *err);

/**
 * Fill in @p out with what texsurf_array_create_backed() would ask of the driver.
 *
 * @return ::TEXSURF_OK, or a failure of texsurf_check_backing()
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_backing_to_driver(const texsurf_profile *profile,
                                                     const texsurf_array_desc *desc,
                                                     texsurf_backing backing,
                                                     texsurf_driver_array *out, size_t size,
                                                     texsurf_error *err);

/**
 * Fill in @p out with the tiles of an array, without creating it.
 *
 * @param profile  NULL is the built-in one
 * @return ::TEXSURF_OK; a failure of texsurf_check_backing(); or `backing-kind` for a dense array
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_tiling_from_desc(const texsurf_profile *profile,
                                                    const texsurf_array_desc *desc,
                                                    texsurf_backing backing, texsurf_tiling *out,
                                                    size_t size, texsurf_error *err);

/**
 * Fill in @p region with the texels of a tile, cut to the level's edge. For a tile of a tail, that
 * is the whole of the tail's first level.
 *
 * @return ::TEXSURF_OK, or `tile-range` if there is no such tile
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_tiling_get_region(const texsurf_tiling *tiling, uint32_t tile,
                                                     texsurf_region *region, size_t size,
                                                     texsurf_error *err);

/**
 * List the tiles that a region touches, in rising order. One in a tail touches all of that tail.
 *
 * @param region  NULL is the whole array, with all its levels
 * @param tiles   receives the first @p capacity of them; may be NULL if that is 0
 * @param count   receives how many there are
 * @return ::TEXSURF_OK, or a region's failure, as in texsurf_array_write()
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_tiling_find_tiles(const texsurf_tiling *tiling,
                                                     const texsurf_region *region, uint32_t *tiles,
                                                     size_t capacity, uint32_t *count,
                                                     texsurf_error *err);

/**
 * Check as texsurf_array_map() does, for a pool of @p pool_tiles tiles, in the manner of check.h.
 *
 * @return ::TEXSURF_OK; a region's failure, as in texsurf_array_write(); `tile-region` for part of
 *         a tile; or `tile-range` if the pool has too few slots
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_check_mapping(const texsurf_tiling *tiling,
                                                 const texsurf_region *region, uint32_t pool_tiles,
                                                 uint32_t first_slot, texsurf_report *report,
                                                 texsurf_error *err);

struct texsurf_tile_finder;

/**
 * Work out what the functions of tile_finder.h need to know of a texture on a sparse array. The
 * result is plain data, which a kernel takes by value.
 *
 * @param sampler  as for texsurf_texture_create(), and so is @p view
 * @return ::TEXSURF_OK; a failure of texsurf_check_texture(); `backing-kind` for a deferred array;
 *         or `not-modelled` for more than 16 levels
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_tile_finder_init(const texsurf_tiling *tiling,
                                                    const texsurf_sampler *sampler,
                                                    const texsurf_view *view,
                                                    struct texsurf_tile_finder *out,
                                                    texsurf_error *err);

TEXSURF_END_DECLS

#endif
