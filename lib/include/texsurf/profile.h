/**
 * @file
 * A device's limits as plain data, so that input can be checked with no GPU at hand.
 */
#ifndef TEXSURF_PROFILE_H
#define TEXSURF_PROFILE_H

#include <texsurf/error.h>

TEXSURF_BEGIN_DECLS

/** One figure of a profile. Sizes count texels unless marked. The values have no gaps. */
typedef uint32_t texsurf_limit;
enum {
    TEXSURF_LIMIT_NONE = 0,
    TEXSURF_LIMIT_TEXTURE_1D_WIDTH = 1,
    TEXSURF_LIMIT_TEXTURE_2D_WIDTH = 2,
    TEXSURF_LIMIT_TEXTURE_2D_HEIGHT = 3,
    TEXSURF_LIMIT_TEXTURE_3D_WIDTH = 4,
    TEXSURF_LIMIT_TEXTURE_3D_HEIGHT = 5,
    TEXSURF_LIMIT_TEXTURE_3D_DEPTH = 6,
    TEXSURF_LIMIT_TEXTURE_3D_ALTERNATE_WIDTH = 7, /**< A second box that a 3D array may fit. */
    TEXSURF_LIMIT_TEXTURE_3D_ALTERNATE_HEIGHT = 8,
    TEXSURF_LIMIT_TEXTURE_3D_ALTERNATE_DEPTH = 9,
    TEXSURF_LIMIT_TEXTURE_1D_LAYERED_WIDTH = 10,
    TEXSURF_LIMIT_TEXTURE_1D_LAYERED_LAYERS = 11,
    TEXSURF_LIMIT_TEXTURE_2D_LAYERED_WIDTH = 12,
    TEXSURF_LIMIT_TEXTURE_2D_LAYERED_HEIGHT = 13,
    TEXSURF_LIMIT_TEXTURE_2D_LAYERED_LAYERS = 14,
    TEXSURF_LIMIT_TEXTURE_CUBE_WIDTH = 15,
    TEXSURF_LIMIT_TEXTURE_CUBE_LAYERED_WIDTH = 16,
    TEXSURF_LIMIT_TEXTURE_CUBE_LAYERED_FACES = 17, /**< Six for each layer. */
    TEXSURF_LIMIT_TEXTURE_1D_MIPMAPPED_WIDTH = 18,
    TEXSURF_LIMIT_TEXTURE_2D_MIPMAPPED_WIDTH = 19,
    TEXSURF_LIMIT_TEXTURE_2D_MIPMAPPED_HEIGHT = 20,
    TEXSURF_LIMIT_TEXTURE_2D_GATHER_WIDTH = 21,
    TEXSURF_LIMIT_TEXTURE_2D_GATHER_HEIGHT = 22,
    TEXSURF_LIMIT_SURFACE_1D_WIDTH = 23,
    TEXSURF_LIMIT_SURFACE_2D_WIDTH = 24,
    TEXSURF_LIMIT_SURFACE_2D_HEIGHT = 25,
    TEXSURF_LIMIT_SURFACE_3D_WIDTH = 26,
    TEXSURF_LIMIT_SURFACE_3D_HEIGHT = 27,
    TEXSURF_LIMIT_SURFACE_3D_DEPTH = 28,
    TEXSURF_LIMIT_SURFACE_1D_LAYERED_WIDTH = 29,
    TEXSURF_LIMIT_SURFACE_1D_LAYERED_LAYERS = 30,
    TEXSURF_LIMIT_SURFACE_2D_LAYERED_WIDTH = 31,
    TEXSURF_LIMIT_SURFACE_2D_LAYERED_HEIGHT = 32,
    TEXSURF_LIMIT_SURFACE_2D_LAYERED_LAYERS = 33,
    TEXSURF_LIMIT_SURFACE_CUBE_WIDTH = 34,
    TEXSURF_LIMIT_SURFACE_CUBE_LAYERED_WIDTH = 35,
    TEXSURF_LIMIT_SURFACE_CUBE_LAYERED_FACES = 36,
    TEXSURF_LIMIT_PITCHED_WIDTH = 37,
    TEXSURF_LIMIT_PITCHED_HEIGHT = 38,
    TEXSURF_LIMIT_PITCHED_PITCH = 39,       /**< Bytes. */
    TEXSURF_LIMIT_PITCH_ALIGNMENT = 40,     /**< Bytes. */
    TEXSURF_LIMIT_BASE_ALIGNMENT = 41,      /**< Bytes. */
    TEXSURF_LIMIT_COPY_PITCH = 42,          /**< Bytes, in the driver's copies. */
    TEXSURF_LIMIT_LINEAR_WIDTH_1_BYTE = 43, /**< Linear memory, by texel size. */
    TEXSURF_LIMIT_LINEAR_WIDTH_2_BYTES = 44,
    TEXSURF_LIMIT_LINEAR_WIDTH_4_BYTES = 45,
    TEXSURF_LIMIT_LINEAR_WIDTH_8_BYTES = 46,
    TEXSURF_LIMIT_LINEAR_WIDTH_16_BYTES = 47,
    TEXSURF_LIMIT_BLOCK_THREADS = 48,
    TEXSURF_LIMIT_BLOCK_X = 49,
    TEXSURF_LIMIT_BLOCK_Y = 50,
    TEXSURF_LIMIT_BLOCK_Z = 51,
    TEXSURF_LIMIT_GRID_X = 52,
    TEXSURF_LIMIT_GRID_Y = 53,
    TEXSURF_LIMIT_GRID_Z = 54,
    TEXSURF_LIMIT_SHARED_BYTES = 55, /**< For one block. */
    TEXSURF_LIMIT_COMPUTE_MAJOR = 56,
    TEXSURF_LIMIT_COMPUTE_MINOR = 57,
    TEXSURF_LIMIT_DRIVER_VERSION = 58, /**< 12040 is CUDA 12.4. */
    TEXSURF_LIMIT_HAS_RGB10A2 = 59,    /**< 1 or 0. */
    TEXSURF_LIMIT_HAS_SPARSE = 60,     /**< 1 or 0. @since 0.2 */
    TEXSURF_LIMIT_HAS_DEFERRED = 61,   /**< 1 or 0. @since 0.2 */
};

/** A name and a value for each limit. Do not change a profile while another thread reads it. */
typedef struct texsurf_profile texsurf_profile;

/**
 * Returns the limit's static key in JSON, such as "pitch_alignment", or NULL for an unknown limit.
 *
 * @since 0.1
 */
TEXSURF_API const char *texsurf_limit_get_name(texsurf_limit limit);

/** Returns the built-in profile, which is static and that of an H100. @since 0.1 */
TEXSURF_API const texsurf_profile *texsurf_profile_get_builtin(void);

/**
 * Create a profile that you can change.
 *
 * @param base  is copied; NULL is the built-in one
 * @param out   receives the profile; free it with texsurf_profile_release()
 * @return ::TEXSURF_OK or ::TEXSURF_E_NOMEM
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_profile_create(const texsurf_profile *base,
                                                  texsurf_profile **out, texsurf_error *err);

/** Free a profile that you created. @since 0.1 */
TEXSURF_API void texsurf_profile_release(texsurf_profile *profile);

/** Returns the device's name, such as "NVIDIA H100 80GB HBM3". @since 0.1 */
TEXSURF_API const char *texsurf_profile_get_name(const texsurf_profile *profile);

/** Set the name to a copy of the first 255 bytes of @p name. @since 0.1 */
TEXSURF_API void texsurf_profile_set_name(texsurf_profile *profile, const char *name);

/** Returns the value of @p limit, or 0 for an unknown limit. @since 0.1 */
TEXSURF_API uint64_t texsurf_profile_get_limit(const texsurf_profile *profile, texsurf_limit limit);

/**
 * Set the value of @p limit.
 *
 * @return ::TEXSURF_OK; `unknown-value` for an unknown limit; or `profile-value` for an alignment
 *         that is no power of two
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_profile_set_limit(texsurf_profile *profile, texsurf_limit limit,
                                                     uint64_t value, texsurf_error *err);

TEXSURF_END_DECLS

#endif
