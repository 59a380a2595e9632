/**
 * @file
 * Images in other formats, and as pictures to look at. Nothing here needs a driver.
 */
#ifndef TEXSURF_CONVERT_H
#define TEXSURF_CONVERT_H

#include <texsurf/image.h>

TEXSURF_BEGIN_DECLS

/** How BC1 to BC5 blend their endpoints, which the formats leave each GPU some freedom in. */
typedef uint32_t texsurf_decoding;
enum {
    /** By the specification's exact fractions, as image tools do. */
    TEXSURF_DECODING_STANDARD = 0,
    /** As the texture unit and texsurf_image_sample() do: up to 7 codes of 8 bits away. */
    TEXSURF_DECODING_HARDWARE = 1,
};

typedef struct texsurf_conversion {
    uint32_t struct_size;
    texsurf_format format; /**< Required: a plain format, or the image's own. */
    texsurf_decoding decoding;
    uint32_t threads; /**< How many may work, the caller included; 0 is 1. Since 0.2. */
    /**
     * Nonzero, for normal maps: 0 to 1 in a unorm format stands for -1 to 1 in a snorm or float
     * one, in all channels but a fourth. Just one of the two formats must be unorm. Since 0.2.
     */
    uint32_t remap_signed;
} texsurf_conversion;

#define TEXSURF_CONVERSION(...) TEXSURF_STRUCT(texsurf_conversion, __VA_ARGS__)

/**
 * Copy every level and layer of @p image, with its metadata, into a new image of another format.
 *
 * - Unorm, snorm, sRGB and float formats convert **by value**: 255 in `r8` is 1.0 in `r32f` and
 *   65535 in `r16`. The value of an sRGB code is its linear light, by the standard's curve.
 * - To or from an integer format, the **stored number** is kept: 200 in `r8-uint` is 200 in `r8`,
 *   in `r16` and in `r32-sint`, and 200.0 in `r32f`. Block formats but BC6H count as 8 bits.
 * - Results are rounded to nearest: floats with ties to even, all else with halves away from zero.
 *   What the format cannot hold is clamped, so that a finite value stays finite. NaN becomes 0
 *   in a format that has none.
 * - Channels that the format lacks are dropped. Missing green and blue are 0, and missing alpha is
 *   opaque, as in texsurf_image_write().
 *
 * @param report  may be NULL; gets notes on the values that were clamped, and on NaNs
 * @param out     receives the image; drop it with texsurf_image_release()
 * @return ::TEXSURF_OK; `convert-blocks` for a block format that is not the image's own; or
 *         `texel-meaning` if `remap_signed` does not suit the formats
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_image_convert(const texsurf_image *image,
                                                 const texsurf_conversion *conversion,
                                                 texsurf_report *report, texsurf_image **out,
                                                 texsurf_error *err);

/** NULL or all zeros chooses the layout and the range from the image. */
typedef struct texsurf_sheet {
    uint32_t struct_size;
    uint32_t columns; /**< Layers, faces or slices side by side; 0 makes the sheet about square. */
    /**
     * The stored numbers that show as black and as white, such as 0 and 4095 for 12 bits in `r16`.
     * With both at 0, codes of up to 10 bits show over their whole range, and other data from its
     * least to its greatest finite number. Light, which is BC6H or float colours that pass 1, is
     * shown through a display curve.
     */
    double black, white;
    uint32_t threads; /**< As in ::texsurf_conversion. Since 0.2. */
    uint32_t reserved;
} texsurf_sheet;

#define TEXSURF_SHEET(...) TEXSURF_STRUCT(texsurf_sheet, __VA_ARGS__)

/**
 * Draw any image as one 2D image of one level that a PNG can hold: `r8`, `rg8`, `rgba8`,
 * `rgba8-srgb`, `r16`, `rg16` or `rgba16`.
 *
 * The layers, faces or slices of a level form a grid, and the levels follow one another, with
 * transparent gaps between. The rows of 1D shapes are drawn as bands. One channel is grey; two are
 * red and green; "KTXswizzle" in the metadata overrides that. The range does not apply to alpha. A
 * 2D image of one level and 8- or 16-bit unsigned channels keeps its bits, unless a range is given.
 *
 * @param sheet   NULL chooses the layout and the range from the image
 * @param report  may be NULL; gets notes on the layout and the range
 * @param out     receives the image; drop it with texsurf_image_release()
 * @return ::TEXSURF_OK; `sheet-range` for a range that is empty or not finite; or `sheet-size` if
 *         the sheet would be too large
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_image_create_sheet(const texsurf_image *image,
                                                      const texsurf_sheet *sheet,
                                                      texsurf_report *report, texsurf_image **out,
                                                      texsurf_error *err);

TEXSURF_END_DECLS

#endif
