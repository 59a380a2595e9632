/**
 * @file
 * The checks that every call makes, on their own. They are pure: no driver, any profile.
 *
 * Each returns the status of the first broken rule, describes that one in `err`, and appends all
 * of them to `report`. A NULL profile is the built-in one.
 */
#ifndef TEXSURF_CHECK_H
#define TEXSURF_CHECK_H

#include <texsurf/texture.h>

TEXSURF_BEGIN_DECLS

/**
 * Check a descriptor as texsurf_array_create() does.
 *
 * @return ::TEXSURF_OK, a failure of texsurf_array_desc_resolve(), or one for what the device
 *         lacks, such as `size-limit`, `layer-limit` or `format-device`
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_check_array(const texsurf_profile *profile,
                                               const texsurf_array_desc *desc,
                                               texsurf_report *report, texsurf_error *err);

/**
 * Check an array, and a texture on it as texsurf_texture_create() does.
 *
 * @param sampler  may be NULL, and so may @p view
 * @return ::TEXSURF_OK; a failure of texsurf_check_array(); a sampler's, such as
 *         `address-normalized` or `mip-normalized`; or a view's, such as `level-range` or
 *         `view-size`
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_check_texture(const texsurf_profile *profile,
                                                 const texsurf_array_desc *desc,
                                                 const texsurf_sampler *sampler,
                                                 const texsurf_view *view, texsurf_report *report,
                                                 texsurf_error *err);

/**
 * Check an array, and a surface on one level as texsurf_surface_create() does.
 *
 * @return ::TEXSURF_OK, a failure of texsurf_check_array(), `level-range`, `surface-format` or
 *         `surface-flag`
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_check_surface(const texsurf_profile *profile,
                                                 const texsurf_array_desc *desc, uint32_t level,
                                                 texsurf_report *report, texsurf_error *err);

/**
 * Check as texsurf_texture_create_pitched() does, but without asking the driver about `device`.
 *
 * @return ::TEXSURF_OK; a sampler's failure, as in texsurf_check_texture(); or one of the memory,
 *         such as `base-alignment`, `pitch-alignment` or `size-limit`
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_check_pitched(const texsurf_profile *profile,
                                                 const texsurf_pitched_desc *desc,
                                                 const texsurf_sampler *sampler,
                                                 texsurf_report *report, texsurf_error *err);

/**
 * Check as texsurf_texture_create_linear() does, but without asking the driver about `device`.
 *
 * @return ::TEXSURF_OK, or a failure such as `base-alignment`, `memory-format` or `size-limit`
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_check_linear(const texsurf_profile *profile,
                                                const texsurf_linear_desc *desc,
                                                texsurf_report *report, texsurf_error *err);

/**
 * Check whether pitched or linear memory can stand in for an array. The memory's own limits are for
 * texsurf_check_pitched() and texsurf_check_linear().
 *
 * @return ::TEXSURF_OK, or `conflicting-fields` for each thing that @p desc or @p sampler asks for
 *         and only an array has
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_check_resource(texsurf_resource resource,
                                                  const texsurf_array_desc *desc,
                                                  const texsurf_sampler *sampler,
                                                  texsurf_report *report, texsurf_error *err);

/** An array as the driver is asked for it: the fields of `CUDA_ARRAY3D_DESCRIPTOR`. */
typedef struct texsurf_driver_array {
    uint32_t struct_size;
    uint32_t width;
    uint32_t height;   /**< 0 for 1D shapes. */
    uint32_t depth;    /**< Slices, layers or faces; 0 for shapes that have none. */
    uint32_t format;   /**< A `CUarray_format`. */
    uint32_t channels; /**< `NumChannels`. */
    uint32_t flags;    /**< `CUDA_ARRAY3D_` bits. */
    uint32_t levels;   /**< For `cuMipmappedArrayCreate`; 0 is a plain `cuArray3DCreate`. */
} texsurf_driver_array;

/**
 * Fill in @p out with what texsurf_array_create() would ask of the driver.
 *
 * @return ::TEXSURF_OK, or a failure of texsurf_check_array()
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_array_desc_to_driver(const texsurf_profile *profile,
                                                        const texsurf_array_desc *desc,
                                                        texsurf_driver_array *out, size_t size,
                                                        texsurf_error *err);

/**
 * Returns the static name of a `CUarray_format`, such as "CU_AD_FORMAT_FLOAT", or NULL for an
 * unknown one.
 *
 * @since 0.1
 */
TEXSURF_API const char *texsurf_driver_format_get_name(uint32_t format);

/**
 * Returns the static name of one flag, such as "CUDA_ARRAY3D_LAYERED", or NULL for an unknown one.
 *
 * @since 0.1
 */
TEXSURF_API const char *texsurf_driver_array_flag_get_name(uint32_t flag);

TEXSURF_END_DECLS

#endif
