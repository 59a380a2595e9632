/**
 * @file
 * How texels become samples, for textures and host images alike.
 *
 * The centre of texel i lies at i + 0.5, or at (i + 0.5) / size in normalized coordinates.
 */
#ifndef TEXSURF_SAMPLER_H
#define TEXSURF_SAMPLER_H

#include <texsurf/layout.h>

TEXSURF_BEGIN_DECLS

/** Filtering within a level. */
typedef uint32_t texsurf_filter;
enum {
    TEXSURF_FILTER_NEAREST = 0,
    TEXSURF_FILTER_LINEAR = 1, /**< The texture unit's, whose weights have 8 fraction bits. */
    /* The rest are for the calls of resample.h, not for textures. */
    /** Linear, with weights of full precision. */
    TEXSURF_FILTER_EXACT = 2,
    /** The cubic B-spline. It interpolates what texsurf_array_prefilter() gave. */
    TEXSURF_FILTER_CUBIC = 3,
    /** The mean over the footprint of a target's texel. Since 0.2. */
    TEXSURF_FILTER_AREA = 4,
    /** Lanczos with three lobes, each as wide as that footprint or a texel. Since 0.2. */
    TEXSURF_FILTER_LANCZOS = 5,
};

/** Returns a static name such as "linear", or NULL for an unknown filter. @since 0.2 */
TEXSURF_API const char *texsurf_filter_get_name(texsurf_filter filter);

/**
 * Look up a filter, in upper or lower case: by the library's name, by another such as "bilinear" or
 * "VK_FILTER_LINEAR", or by SciPy's order.
 *
 * @return ::TEXSURF_OK or `unknown-value`
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_filter_from_name(const char *name, texsurf_filter *out,
                                                    texsurf_error *err);

/** Filtering between levels. */
typedef uint32_t texsurf_mip_filter;
enum {
    TEXSURF_MIP_FILTER_NONE = 0, /**< Show one level. */
    TEXSURF_MIP_FILTER_NEAREST = 1,
    TEXSURF_MIP_FILTER_LINEAR = 2,
};

/** What lies beyond the edge. Wrap and mirror need normalized coordinates. */
typedef uint32_t texsurf_address;
enum {
    TEXSURF_ADDRESS_DEFAULT = 0,
    TEXSURF_ADDRESS_CLAMP = 1,
    TEXSURF_ADDRESS_WRAP = 2,
    TEXSURF_ADDRESS_MIRROR = 3,
    TEXSURF_ADDRESS_BORDER = 4,
    /*
     * With these an axis ends at the centres of its outer texels. They are for the calls of
     * resample.h, not for textures, and their splines are mirrored about those centres. Since 0.2.
     */
    TEXSURF_ADDRESS_WRAP_CENTRES = 5,   /**< The period is one texel less: SciPy's `wrap`. */
    TEXSURF_ADDRESS_MIRROR_CENTRES = 6, /**< Outer texels are not doubled: SciPy's `mirror`. */
    TEXSURF_ADDRESS_BORDER_CENTRES = 7, /**< The border is never blended in: SciPy's `constant`. */
    /**
     * The axis counts layers, such as a picture's colours: nothing is blended or prefiltered along
     * it, and its ends are clamped. It goes where the three above go, but not with `coords`. Each
     * position must be a layer's centre, and some axis must have another mode. Since 0.2.
     */
    TEXSURF_ADDRESS_LAYERS = 8,
};

/** Returns a static name such as "wrap", or NULL for the default or an unknown mode. @since 0.2 */
TEXSURF_API const char *texsurf_address_get_name(texsurf_address address);

/**
 * Look up an address mode, in upper or lower case: by the library's name, or by another such as
 * "repeat" or "reflect".
 *
 * @return ::TEXSURF_OK or `unknown-value`
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_address_from_name(const char *name, texsurf_address *out,
                                                     texsurf_error *err);

/** NULL or all zeros takes the nearest texel of one level, by texel coordinates, clamped. */
typedef struct texsurf_sampler {
    uint32_t struct_size;
    texsurf_filter filter;
    texsurf_mip_filter mip_filter; /**< Needs `normalized`, but for cubes. */
    uint32_t normalized;           /**< Nonzero: coordinates run from 0 to 1. */
    texsurf_address address;       /**< For every axis; the default is clamp. */
    texsurf_address address_x;     /**< For one axis; the default is `address`. */
    texsurf_address address_y;
    texsurf_address address_z;
    uint32_t seamless;           /**< Nonzero: filter across the edges of a cube's faces. */
    uint32_t max_anisotropy;     /**< Up to 16; 0 and 1 are none. Acts on fetches by gradient. */
    uint32_t trilinear_shortcut; /**< Nonzero: the hardware may skip a level of small weight. */
    float lod_bias;              /**< Added to the level of detail. */
    float min_lod;               /**< The least level of detail, from the view's first level. */
    float max_lod;               /**< The greatest; 0 is the view's last level. */
    double border[4];            /**< The border colour, as a sample would return it. */
} texsurf_sampler;

#define TEXSURF_SAMPLER(...) TEXSURF_STRUCT(texsurf_sampler, __VA_ARGS__)

/** The part of an array or image that is seen. NULL is all that the sampler can show. */
typedef struct texsurf_view {
    uint32_t struct_size;
    /**
     * Read the bits as another format of the same size; 0 is the array's own. A block format over
     * a plain one takes each texel as a block, and so is four times as wide and high.
     */
    texsurf_format format;
    uint32_t level;  /**< The first level, and the only one without a mip filter. */
    uint32_t levels; /**< 0 runs to the last. */
    uint32_t layer;
    uint32_t layers; /**< 0 runs to the last. */
} texsurf_view;

#define TEXSURF_VIEW(...) TEXSURF_STRUCT(texsurf_view, __VA_ARGS__)

/** What a batch does with each row. */
typedef uint32_t texsurf_fetch;
enum {
    /** Filter as the sampler says. With a mip filter, the row ends with the level of detail. */
    TEXSURF_FETCH_SAMPLE = 0,
    /** Return one channel of each of the four texels that a linear filter would blend. For 2D. */
    TEXSURF_FETCH_GATHER = 1,
    /** Filter, with the row ending in the coordinates' change along x, then along y. */
    TEXSURF_FETCH_GRADIENT = 2,
};

/**
 * Many samples at once.
 *
 * Each has a row of floats: the coordinates (a direction for cubes), the layer if the shape is
 * layered, then what ::texsurf_fetch adds. On linear memory the row is one `int32_t` index. Each
 * gives a row of results, one for each channel of the format, or four for a gather: floats, or
 * 32-bit integers for integer formats. In the memory that holds the rows, `stride_x` leads from
 * row to row and `stride_channel` from value to value.
 */
typedef struct texsurf_batch {
    uint32_t struct_size;
    texsurf_fetch fetch;
    uint64_t count;          /**< Samples; 0 does nothing. */
    uint32_t gather_channel; /**< 0 is red. */
    uint32_t threads;        /**< For images: how many may work, the caller included; 0 is 1. */
    /**
     * Nonzero: each row of results ends in a `uint32_t` that is 0 if the sample took a texel from a
     * hole, and else 1. For the shapes that a sparse array can have. Since 0.2, like the next two.
     */
    uint32_t report_residency;
    uint32_t tile_count; /**< The bytes at `resident`. */
    /**
     * For images, which then stand for a sparse array: a byte for each tile, and 0 for a hole, as
     * texsurf_array_get_residency() gives them. NULL is no holes.
     */
    const uint8_t *resident;
} texsurf_batch;

#define TEXSURF_BATCH(...) TEXSURF_STRUCT(texsurf_batch, __VA_ARGS__)

/**
 * Count the floats in a row of coordinates.
 *
 * @param shape       that of the texture
 * @param mip_filter  that of its sampler
 * @param fetch       that of the ::texsurf_batch
 * @return the count, or 0 for an unknown shape
 * @since 0.1
 */
TEXSURF_API uint32_t texsurf_batch_get_columns(texsurf_shape shape, texsurf_mip_filter mip_filter,
                                               texsurf_fetch fetch);

TEXSURF_END_DECLS

#endif
