/**
 * @file
 * Sparse and deferred arrays, whose memory is mapped from pools of tiles. All of it is since 0.2.
 *
 * A place for one tile in a pool is a *slot*. A slot may be mapped at several places and in several
 * arrays, which then share its bytes, and it keeps them while it is unmapped. A tile that is not
 * mapped is a *hole*, and reads as zero bits.
 *
 * Mapping and unmapping keep stream order, and wait for no other stream. On an idle stream the
 * driver does the work before the call returns. They cannot be captured in a graph. A call that
 * is refused changes nothing.
 */
#ifndef TEXSURF_SPARSE_H
#define TEXSURF_SPARSE_H

#include <texsurf/tiling.h>

TEXSURF_BEGIN_DECLS

/** Memory for tiles. Once released, it is freed when no array has any of it mapped. */
typedef struct texsurf_tile_pool texsurf_tile_pool;

/** Describes a pool. */
typedef struct texsurf_tile_pool_desc {
    uint32_t struct_size;
    uint32_t tiles;   /**< Required. It is rounded up to a multiple of 32, which is 2 MiB. */
    uint32_t on_host; /**< Nonzero: in host memory, which textures then read across the bus. */
} texsurf_tile_pool_desc;

#define TEXSURF_TILE_POOL_DESC(...) TEXSURF_STRUCT(texsurf_tile_pool_desc, __VA_ARGS__)

/**
 * Allocate a pool. Its content is undefined.
 *
 * @param out  receives the pool; drop it with texsurf_tile_pool_release()
 * @return ::TEXSURF_OK; ::TEXSURF_E_DEVICE_NOMEM or ::TEXSURF_E_NOMEM if it does not fit; or
 *         `backing-device` if the device or the driver has no such pools
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_tile_pool_create(texsurf_context *context,
                                                    const texsurf_tile_pool_desc *desc,
                                                    texsurf_tile_pool **out, texsurf_error *err);

/** Add a reference. Returns @p pool. @since 0.2 */
TEXSURF_API texsurf_tile_pool *texsurf_tile_pool_retain(texsurf_tile_pool *pool);

/** Drop a reference. Tiles that are mapped stay so. @since 0.2 */
TEXSURF_API void texsurf_tile_pool_release(texsurf_tile_pool *pool);

/**
 * Drop a reference, which only the work now queued on @p stream still uses: see context.h.
 *
 * @return ::TEXSURF_OK; or `stream-context` or `capture-order`, after a plain release
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_tile_pool_release_after(texsurf_tile_pool *pool,
                                                           struct CUstream_st *stream,
                                                           texsurf_error *err);

/** Returns the context that the pool belongs to. @since 0.2 */
TEXSURF_API texsurf_context *texsurf_tile_pool_get_context(const texsurf_tile_pool *pool);

/** Fill in @p desc, with the count of tiles rounded up. @since 0.2 */
TEXSURF_API void texsurf_tile_pool_get_desc(const texsurf_tile_pool *pool,
                                            texsurf_tile_pool_desc *desc, size_t size);

/**
 * Returns the `CUmemGenericAllocationHandle`, which the pool owns. Map it only into arrays that you
 * created with the driver: the library's arrays do not learn of such a mapping, so they would
 * neither count it as resident nor undo it.
 *
 * @since 0.2
 */
TEXSURF_API uint64_t texsurf_tile_pool_get_handle(const texsurf_tile_pool *pool);

/**
 * Create an array with any backing. A sparse or deferred one has no memory yet.
 *
 * A sparse array is used like any other, except that the library's calls refuse to write to a
 * hole, as `tile-hole`. A kernel's stores to one are dropped. A deferred array must be mapped
 * before any other use, and then stays mapped.
 *
 * A sparse array has surfaces, and so can build mips, only if each level before the tail is a whole
 * number of tiles wide, and it has one tail at most. Otherwise its plain texels reach device memory
 * and other arrays by way of the host, which waits for the stream.
 *
 * @param out  receives the array; drop it with texsurf_array_release()
 * @return as texsurf_array_create(), or a failure of texsurf_check_backing()
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_array_create_backed(texsurf_context *context,
                                                       const texsurf_array_desc *desc,
                                                       texsurf_backing backing, texsurf_array **out,
                                                       texsurf_error *err);

/** Returns the array's backing. A borrowed array counts as dense. @since 0.2 */
TEXSURF_API texsurf_backing texsurf_array_get_backing(const texsurf_array *array);

/** Fill in @p tiling with the array's tiles. A dense array has none. @since 0.2 */
TEXSURF_API void texsurf_array_get_tiling(const texsurf_array *array, texsurf_tiling *tiling,
                                          size_t size);

/**
 * Map the tiles of a region to slots that follow one another, in place of any that they had.
 *
 * @param region      whole tiles, cut to the level's edge. The whole of a tail's first level stands
 *                    for the tail. NULL is the whole array, with all its levels.
 * @param pool        may be released at any time afterwards
 * @param first_slot  for the region's first tile
 * @return ::TEXSURF_OK; a failure of texsurf_check_mapping(); `object-context` for another
 *         context's pool; or `capture-mapping`
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_array_map(texsurf_array *array, const texsurf_region *region,
                                             texsurf_tile_pool *pool, uint32_t first_slot,
                                             struct CUstream_st *stream, texsurf_error *err);

/**
 * Turn a region of a sparse array into holes. It may have some already.
 *
 * @param region  as for texsurf_array_map()
 * @return as that call, or `backing-kind` unless the array is sparse
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_array_unmap(texsurf_array *array, const texsurf_region *region,
                                               struct CUstream_st *stream, texsurf_error *err);

/**
 * Map each of some tiles of a sparse array to a slot of @p pool. Neighbours in a row whose slots
 * follow one another are mapped together, which takes about as long as one tile.
 *
 * @param tiles  @p count numbers, in any order. Of a tile that is named twice, the last counts.
 * @param slots  one for each tile
 * @return ::TEXSURF_OK; `tile-range` for a tile or a slot that does not exist; `backing-kind`
 *         unless the array is sparse; or `capture-mapping`
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_array_map_tiles(texsurf_array *array, const uint32_t *tiles,
                                                   size_t count, texsurf_tile_pool *pool,
                                                   const uint32_t *slots,
                                                   struct CUstream_st *stream, texsurf_error *err);

/**
 * Turn some tiles of a sparse array into holes.
 *
 * @return as texsurf_array_map_tiles(), whose parameters it shares
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_array_unmap_tiles(texsurf_array *array, const uint32_t *tiles,
                                                     size_t count, struct CUstream_st *stream,
                                                     texsurf_error *err);

/**
 * Write whole tiles of a sparse array, in stream order. It is fastest from pinned or device memory.
 *
 * @param tiles   @p count resident tiles, none of them in a tail
 * @param source  the tiles one after another along z, each as large as a whole tile. Texels beyond
 *                the level's edge are skipped.
 * @return as texsurf_array_write(), or the rules `tile-range`, `tile-region` and `tile-hole`
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_array_write_tiles(texsurf_array *array, const uint32_t *tiles,
                                                     size_t count, const texsurf_source *source,
                                                     struct CUstream_st *stream,
                                                     texsurf_error *err);

/**
 * Count the holes among the tiles that a region touches. It does not wait: the answer holds once
 * the mappings that have been queued are done.
 *
 * @param region  any texels; NULL is the whole array, with all its levels
 * @param holes   receives 0 if the region is resident, as a dense array always is
 * @return ::TEXSURF_OK, or a region's failure, as in texsurf_array_write()
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_array_count_holes(texsurf_array *array,
                                                     const texsurf_region *region, uint32_t *holes,
                                                     texsurf_error *err);

/**
 * Find out which tiles are resident. It does not wait: the answer holds once the mappings that have
 * been queued are done.
 *
 * @param resident  receives a byte for each of @p count tiles from @p first on: 1, or 0 for a hole
 * @return ::TEXSURF_OK, or `tile-range` if the array has fewer tiles
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_array_get_residency(texsurf_array *array, uint32_t first,
                                                       uint32_t count, uint8_t *resident,
                                                       texsurf_error *err);

/**
 * Describe a texture's tiles to a kernel, as texsurf_tile_finder_init() does.
 *
 * @return ::TEXSURF_OK; `backing-kind` unless the texture was created on a sparse array; or
 *         `not-modelled` for more than 16 levels
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_texture_get_tile_finder(const texsurf_texture *texture,
                                                           struct texsurf_tile_finder *out,
                                                           texsurf_error *err);

TEXSURF_END_DECLS

#endif
