/**
 * @file
 * The shape and size of an array or image, its levels, and regions of them. Nothing here needs a
 * driver.
 */
#ifndef TEXSURF_LAYOUT_H
#define TEXSURF_LAYOUT_H

#include <texsurf/format.h>

TEXSURF_BEGIN_DECLS

/** Always named, never inferred from sizes. Cube faces are in the order +X -X +Y -Y +Z -Z. */
typedef uint32_t texsurf_shape;
enum {
    TEXSURF_SHAPE_NONE = 0,
    TEXSURF_SHAPE_1D = 1,
    TEXSURF_SHAPE_2D = 2,
    TEXSURF_SHAPE_3D = 3,
    TEXSURF_SHAPE_1D_LAYERED = 4,
    TEXSURF_SHAPE_2D_LAYERED = 5,
    TEXSURF_SHAPE_CUBE = 6,
    TEXSURF_SHAPE_CUBE_LAYERED = 7,
};

/** Returns a static name such as "2d-layered", or NULL for an unknown shape. @since 0.1 */
TEXSURF_API const char *texsurf_shape_get_name(texsurf_shape shape);

/**
 * Look up a shape by its name, in lower case.
 *
 * @return ::TEXSURF_OK, or `shape` with a list of the names
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_shape_from_name(const char *name, texsurf_shape *out,
                                                   texsurf_error *err);

/** As a level count: the whole chain, down to one texel. */
#define TEXSURF_LEVELS_ALL 0xFFFFFFFFU

/** Bits of texsurf_array_desc::flags. Images carry them along and otherwise ignore them. */
enum {
    /**
     * Kernels may write the array through surfaces. It is set for you wherever format and size
     * allow; set it yourself to be refused where they do not.
     */
    TEXSURF_ARRAY_SURFACE = 1 << 0,
    /** Textures may gather. For 2D arrays. */
    TEXSURF_ARRAY_GATHER = 1 << 1,
    /** A `CUmipmappedArray` even with one level. It is set for you with more. */
    TEXSURF_ARRAY_MIPMAPPED = 1 << 2,
};

/** Describes a CUDA array or a host image. Sizes count texels, in block formats too. */
typedef struct texsurf_array_desc {
    uint32_t struct_size;
    texsurf_shape shape;   /**< Required. */
    texsurf_format format; /**< Required. */
    uint32_t width;        /**< Required. */
    uint32_t height;       /**< 0 or 1 for 1D shapes. For cubes, 0 is the width. */
    uint32_t depth;        /**< 0 or 1 for all shapes but 3D. */
    uint32_t layers;       /**< 0 is 1. Counts whole cubes. */
    uint32_t levels;       /**< 0 is 1. May be ::TEXSURF_LEVELS_ALL. */
    uint32_t flags;        /**< `TEXSURF_ARRAY_` bits. */
} texsurf_array_desc;

#define TEXSURF_ARRAY_DESC(...) TEXSURF_STRUCT(texsurf_array_desc, __VA_ARGS__)

/**
 * Check @p desc by the rules that hold on any device, and spell out its defaults.
 *
 * @param out  is filled in, with 1 for an unused size and a count in `levels`. It may be @p desc
 * @return ::TEXSURF_OK, or a failure such as `shape`, `format`, `size-zero`, `unused-axis`,
 *         `cube-square` or `level-count`
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_array_desc_resolve(const texsurf_array_desc *desc,
                                                      texsurf_array_desc *out, size_t size,
                                                      texsurf_error *err);

/**
 * Say what @p desc describes, such as "2d-layered 640x480 rgba8, 3 layers, 10 levels".
 *
 * @param text  receives at most @p size bytes with their NUL; 128 always suffice
 * @return @p text, which is empty if @p desc is invalid
 * @since 0.2
 */
TEXSURF_API char *texsurf_array_desc_to_text(const texsurf_array_desc *desc, char *text,
                                             size_t size);

/**
 * One level, packed tightly as an image holds it. From slowest to fastest, the order is level,
 * layer, face, z, y, x, channel.
 */
typedef struct texsurf_level_info {
    uint32_t struct_size;
    uint32_t width; /**< `max(1, width >> level)`, and so for height and depth. */
    uint32_t height;
    uint32_t depth;
    uint32_t layers;
    uint32_t faces;       /**< 6 for cubes, else 1. */
    uint64_t row_bytes;   /**< A row of texels, or of blocks. */
    uint64_t slice_bytes; /**< The rows of one z of one face of one layer. */
    uint64_t bytes;       /**< The whole level. */
    uint64_t offset;      /**< The bytes of all larger levels. */
} texsurf_level_info;

/**
 * Fill in @p info with the size of one level of @p desc, and its place in an image.
 *
 * @return ::TEXSURF_OK, a failure of texsurf_array_desc_resolve(), or `level-range` past the last
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_array_desc_get_level(const texsurf_array_desc *desc,
                                                        uint32_t level, texsurf_level_info *info,
                                                        size_t size, texsurf_error *err);

/** Bits of texsurf_region::flags. */
enum {
    /**
     * Each count of an axis that the shape has is as given, so that a computed 0 is an empty range.
     * A call on an empty region succeeds, and does not look at its other operand. Since 0.2.
     */
    TEXSURF_REGION_EXACT = 1 << 0,
};

/**
 * A box of texels in one level. A count of 0 runs to the end of its axis, so NULL or all zeros is
 * the whole of level 0, and one slice is `.z = 5, .depth = 1`. In block formats the box must cover
 * whole blocks, but for those that the level's edge cuts.
 */
typedef struct texsurf_region {
    uint32_t struct_size;
    uint32_t level;
    uint32_t x, y, z;
    uint32_t width, height, depth;
    uint32_t layer, layers;
    uint32_t face, faces;
    uint32_t flags; /**< `TEXSURF_REGION_` bits. Since 0.2. */
} texsurf_region;

#define TEXSURF_REGION(...) TEXSURF_STRUCT(texsurf_region, __VA_ARGS__)

/** What a texel of a smaller level keeps of its footprint. */
typedef uint32_t texsurf_reduction;
enum {
    TEXSURF_REDUCTION_MEAN = 0, /**< Weighted by area, and in linear light for sRGB. */
    /** Of every texel that the footprint touches, so a true bound. NaN loses to any number. */
    TEXSURF_REDUCTION_MINIMUM = 1,
    TEXSURF_REDUCTION_MAXIMUM = 2, /**< The upper bound, in the same way. */
    /**
     * The mean of normals, at length 1. Unorm holds -1 to 1 as 0 to 1, two channels imply a
     * positive z, and a fourth takes the mean. Since 0.2.
     */
    TEXSURF_REDUCTION_NORMAL = 3,
};

/** What alpha, the last of two or four channels, does to a blend. Since 0.2. */
typedef uint32_t texsurf_alpha;
enum {
    TEXSURF_ALPHA_SEPARATE = 0, /**< Nothing. This suits data, and premultiplied colours. */
    TEXSURF_ALPHA_WEIGHTED = 1, /**< Each colour counts by its alpha, so clear texels lend none. */
};

/** The curve that colours are stored by. They are blended as light, and stored so again. */
typedef uint32_t texsurf_transfer;
enum {
    TEXSURF_TRANSFER_FORMAT = 0, /**< sRGB for the sRGB formats, and else none. */
    /** sRGB for any unorm or float format, in all channels but alpha. Since 0.2. */
    TEXSURF_TRANSFER_SRGB = 1,
};

/** Which levels to rebuild, each from the one above. NULL is all of them, from level 0. */
typedef struct texsurf_mips {
    uint32_t struct_size;
    uint32_t from_level; /**< The level that is read and left as it is. */
    uint32_t levels;     /**< How many below it to write; 0 is all. */
    uint32_t layer;
    uint32_t layers; /**< 0 runs to the last. */
    texsurf_reduction reduction;
    uint32_t threads; /**< For images: how many may work, the caller included; 0 is 1. Since 0.2. */
    texsurf_alpha alpha; /**< Since 0.2, like the next two. */
    texsurf_transfer transfer;
    /**
     * The threshold of an alpha test, between 0 and 1; 0 is none. The last channel of each level
     * is then bent until the same share of each layer passes as in `from_level`.
     */
    float alpha_coverage;
} texsurf_mips;

#define TEXSURF_MIPS(...) TEXSURF_STRUCT(texsurf_mips, __VA_ARGS__)

TEXSURF_END_DECLS

#endif
