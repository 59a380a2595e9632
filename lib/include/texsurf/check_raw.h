/**
 * @file
 * The same checks for code that calls the driver itself, on the structs that it is about to pass.
 *
 * Each struct comes as a pointer and its `sizeof`, so that this header needs no `cuda.h`. Nothing
 * is called or followed: handles and addresses are only compared with zero and with limits.
 * Results, reports and the profile are as in check.h.
 */
#ifndef TEXSURF_CHECK_RAW_H
#define TEXSURF_CHECK_RAW_H

#include <texsurf/tiling.h>

TEXSURF_BEGIN_DECLS

/** What a handle or an address in a driver's struct stands for. */
typedef uint32_t texsurf_storage_kind;
enum {
    TEXSURF_STORAGE_UNKNOWN = 0,
    TEXSURF_STORAGE_ARRAY = 1,     /**< A plain `CUarray`. */
    TEXSURF_STORAGE_MIPMAPPED = 2, /**< A `CUmipmappedArray`. */
    TEXSURF_STORAGE_LEVEL = 3,     /**< The `CUarray` of one level of a mipmapped array. */
    TEXSURF_STORAGE_DEVICE = 4,    /**< Memory that kernels reach: device, managed or pinned. */
    TEXSURF_STORAGE_PAGEABLE = 5,  /**< Memory that the driver does not know, as from `malloc`. */
    TEXSURF_STORAGE_TILE_POOL = 6, /**< From `cuMemCreate`, for use as a tile pool. Since 0.2. */
};

/** What you know of a handle or an address. With NULL, the rules that need it are passed over. */
typedef struct texsurf_storage {
    uint32_t struct_size;
    texsurf_storage_kind kind;
    /** For arrays, the descriptor that it was created with; for a level, that of its chain. */
    const void *desc;
    uint64_t desc_size;
    uint32_t levels; /**< For a chain or a level, the count that the chain was created with. */
    uint32_t level;  /**< For a level, which one. */
    uint64_t base;   /**< For memory, where the allocation starts. */
    uint64_t size;   /**< Its bytes; 0 if they are unknown. */
    /**
     * For ::TEXSURF_STORAGE_DEVICE, its `CU_POINTER_ATTRIBUTE_MEMORY_TYPE`, which tells pinned
     * memory from the device's own. With 0, a copy's memory type is believed. Since 0.2.
     */
    uint64_t memory_type;
    /**
     * For a sparse or deferred array, or a level of one: a byte for each tile, and 0 for a hole.
     * texsurf_storage_note_mapping() keeps it. With NULL, holes pass unseen. Since 0.2.
     */
    uint8_t *resident;
    uint64_t tile_count; /**< The bytes at `resident`. Since 0.2. */
} texsurf_storage;

#define TEXSURF_STORAGE(...) TEXSURF_STRUCT(texsurf_storage, __VA_ARGS__)

/**
 * Fill in @p desc with an array, a chain or a level, in the library's terms. The driver's classic
 * integer formats come out as `-uint` and `-sint`, since a texture's flags decide the rest.
 *
 * @return ::TEXSURF_OK; `handle-kind` if @p storage is no array; or the rule that its descriptor
 *         breaks
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_storage_get_desc(const texsurf_storage *storage,
                                                    texsurf_array_desc *desc, size_t size,
                                                    texsurf_error *err);

/**
 * Fill in @p tiling with the tiles of an array, or of the chain that a level is part of. A dense
 * array has none.
 *
 * @return as texsurf_storage_get_desc()
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_storage_get_tiling(const texsurf_storage *storage,
                                                      texsurf_tiling *tiling, size_t size,
                                                      texsurf_error *err);

/**
 * Enter in `storage.resident` what the driver has done with a `CUarrayMapInfo`.
 *
 * @return ::TEXSURF_OK; or a failure such as `tile-range` if the entry names no tiles of the array,
 *         and then nothing is entered
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_storage_note_mapping(const texsurf_storage *storage,
                                                        const void *entry, size_t entry_size,
                                                        texsurf_error *err);

/**
 * Check the argument of `cuArray3DCreate` or `cuArrayCreate`.
 *
 * @param desc  a `CUDA_ARRAY3D_DESCRIPTOR` or a `CUDA_ARRAY_DESCRIPTOR`
 * @return ::TEXSURF_OK, or a failure such as `channel-count`, `cube-faces` or `size-limit`
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_check_raw_array(const texsurf_profile *profile, const void *desc,
                                                   size_t desc_size, texsurf_report *report,
                                                   texsurf_error *err);

/**
 * Check the arguments of `cuMipmappedArrayCreate`.
 *
 * @param desc  a `CUDA_ARRAY3D_DESCRIPTOR`
 * @return as texsurf_check_raw_array(), or `level-count` for more @p levels than the size has
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_check_raw_mipmapped(const texsurf_profile *profile,
                                                       const void *desc, size_t desc_size,
                                                       uint32_t levels, texsurf_report *report,
                                                       texsurf_error *err);

/**
 * Check the arguments of `cuTexObjectCreate`.
 *
 * @param resource  a `CUDA_RESOURCE_DESC`
 * @param sampler   a `CUDA_TEXTURE_DESC`
 * @param view      a `CUDA_RESOURCE_VIEW_DESC`, or NULL
 * @param storage   what @p resource names
 * @return ::TEXSURF_OK, or a failure such as `address-normalized`, `lod-clamp-zero` or
 *         `pitch-alignment`
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_check_raw_texture(const texsurf_profile *profile,
                                                     const void *resource, size_t resource_size,
                                                     const void *sampler, size_t sampler_size,
                                                     const void *view, size_t view_size,
                                                     const texsurf_storage *storage,
                                                     texsurf_report *report, texsurf_error *err);

/**
 * Check the argument of `cuSurfObjectCreate`.
 *
 * @param resource  a `CUDA_RESOURCE_DESC`
 * @param storage   what @p resource names
 * @return ::TEXSURF_OK, or a failure such as `surface-resource` or `surface-flag`
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_check_raw_surface(const texsurf_profile *profile,
                                                     const void *resource, size_t resource_size,
                                                     const texsurf_storage *storage,
                                                     texsurf_report *report, texsurf_error *err);

/**
 * Check the argument of `cuMemcpy2D`, `cuMemcpy3D` or one of their variants.
 *
 * @param copy    a `CUDA_MEMCPY2D`, `CUDA_MEMCPY3D` or `CUDA_MEMCPY3D_PEER`
 * @param target  what its `dst` fields name
 * @param source  what its `src` fields name
 * @return ::TEXSURF_OK, or a failure such as `region-bounds`, `copy-texels` or `copy-stride`
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_check_raw_copy(const texsurf_profile *profile, const void *copy,
                                                  size_t copy_size, const texsurf_storage *target,
                                                  const texsurf_storage *source,
                                                  texsurf_report *report, texsurf_error *err);

/**
 * Check one entry of `cuMemMapArrayAsync`.
 *
 * @param entry   a `CUarrayMapInfo`
 * @param count   the entries of its list
 * @param device  the stream's
 * @param array   what its resource names
 * @param pool    what its `memHandle` names
 * @return ::TEXSURF_OK, or a failure such as `tile-region`, `tile-range` or `mapping-entry`
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_check_raw_mapping(const texsurf_profile *profile,
                                                     const void *entry, size_t entry_size,
                                                     uint32_t count, uint32_t device,
                                                     const texsurf_storage *array,
                                                     const texsurf_storage *pool,
                                                     texsurf_report *report, texsurf_error *err);

TEXSURF_END_DECLS

#endif
