/**
 * @file
 * Texel formats. The format alone decides what a sample returns.
 */
#ifndef TEXSURF_FORMAT_H
#define TEXSURF_FORMAT_H

#include <texsurf/error.h>

TEXSURF_BEGIN_DECLS

/**
 * Channels, then bits a channel. Without a suffix a channel is unorm and samples as a float in
 * [0, 1]; `SNORM` samples in [-1, 1]; `UINT` and `SINT` sample as 32-bit integers, under a linear
 * filter too; `SRGB` samples in linear light. The values have no gaps.
 */
typedef uint32_t texsurf_format;
enum {
    TEXSURF_FORMAT_NONE = 0,
    TEXSURF_FORMAT_R8 = 1,
    TEXSURF_FORMAT_RG8 = 2,
    TEXSURF_FORMAT_RGBA8 = 3,
    TEXSURF_FORMAT_R8_SNORM = 4,
    TEXSURF_FORMAT_RG8_SNORM = 5,
    TEXSURF_FORMAT_RGBA8_SNORM = 6,
    TEXSURF_FORMAT_R8_UINT = 7,
    TEXSURF_FORMAT_RG8_UINT = 8,
    TEXSURF_FORMAT_RGBA8_UINT = 9,
    TEXSURF_FORMAT_R8_SINT = 10,
    TEXSURF_FORMAT_RG8_SINT = 11,
    TEXSURF_FORMAT_RGBA8_SINT = 12,
    TEXSURF_FORMAT_R16 = 13,
    TEXSURF_FORMAT_RG16 = 14,
    TEXSURF_FORMAT_RGBA16 = 15,
    TEXSURF_FORMAT_R16_SNORM = 16,
    TEXSURF_FORMAT_RG16_SNORM = 17,
    TEXSURF_FORMAT_RGBA16_SNORM = 18,
    TEXSURF_FORMAT_R16_UINT = 19,
    TEXSURF_FORMAT_RG16_UINT = 20,
    TEXSURF_FORMAT_RGBA16_UINT = 21,
    TEXSURF_FORMAT_R16_SINT = 22,
    TEXSURF_FORMAT_RG16_SINT = 23,
    TEXSURF_FORMAT_RGBA16_SINT = 24,
    TEXSURF_FORMAT_R32_UINT = 25,
    TEXSURF_FORMAT_RG32_UINT = 26,
    TEXSURF_FORMAT_RGBA32_UINT = 27,
    TEXSURF_FORMAT_R32_SINT = 28,
    TEXSURF_FORMAT_RG32_SINT = 29,
    TEXSURF_FORMAT_RGBA32_SINT = 30,
    TEXSURF_FORMAT_R16F = 31,
    TEXSURF_FORMAT_RG16F = 32,
    TEXSURF_FORMAT_RGBA16F = 33,
    TEXSURF_FORMAT_R32F = 34,
    TEXSURF_FORMAT_RG32F = 35,
    TEXSURF_FORMAT_RGBA32F = 36,
    TEXSURF_FORMAT_RGBA8_SRGB = 37,
    TEXSURF_FORMAT_RGB10A2 = 38,
    TEXSURF_FORMAT_BC1 = 39,
    TEXSURF_FORMAT_BC1_SRGB = 40,
    TEXSURF_FORMAT_BC2 = 41,
    TEXSURF_FORMAT_BC2_SRGB = 42,
    TEXSURF_FORMAT_BC3 = 43,
    TEXSURF_FORMAT_BC3_SRGB = 44,
    TEXSURF_FORMAT_BC4 = 45,
    TEXSURF_FORMAT_BC4_SNORM = 46,
    TEXSURF_FORMAT_BC5 = 47,
    TEXSURF_FORMAT_BC5_SNORM = 48,
    TEXSURF_FORMAT_BC6H = 49,
    TEXSURF_FORMAT_BC6H_SIGNED = 50,
    TEXSURF_FORMAT_BC7 = 51,
    TEXSURF_FORMAT_BC7_SRGB = 52,
};

/** What the bits of a channel mean. */
typedef uint32_t texsurf_number;
enum {
    TEXSURF_NUMBER_UNORM = 1,
    TEXSURF_NUMBER_SNORM = 2,
    TEXSURF_NUMBER_UINT = 3,
    TEXSURF_NUMBER_SINT = 4,
    TEXSURF_NUMBER_FLOAT = 5,
};

/** A row of the table of formats. A plain format is one whose block is a single texel. */
typedef struct texsurf_format_info {
    uint32_t struct_size;
    uint32_t channels;     /**< Values that a sample returns. */
    uint32_t channel_bits; /**< 8, 16 or 32; 0 for `rgb10a2` and block formats. */
    uint32_t block_bytes;  /**< Bytes of a texel, or of a block. */
    uint32_t block_edge;   /**< Texels along each side of a block: 1 or 4. */
    texsurf_number number;
    uint32_t srgb; /**< 1 if red, green and blue are stored as sRGB. */
} texsurf_format_info;

/** Returns a static name such as "rgba8-srgb", or NULL for an unknown format. @since 0.1 */
TEXSURF_API const char *texsurf_format_get_name(texsurf_format format);

/** Fill in @p info with a row of the table, or with zeros for an unknown format. @since 0.1 */
TEXSURF_API void texsurf_format_get_info(texsurf_format format, texsurf_format_info *info,
                                         size_t size);

/**
 * Look up a format by name, in upper or lower case. Beside the library's own names, 0.2 and later
 * take Vulkan's, DXGI's and NumPy's, such as "R8G8B8A8_UNORM" or "float32".
 *
 * @return ::TEXSURF_OK, or ::TEXSURF_E_INVALID. For a near miss, such as "rgb8", the message says
 *         what to use
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_format_from_name(const char *name, texsurf_format *out,
                                                    texsurf_error *err);

/**
 * Look up a format by name, where a type of NumPy's means what it does in an NPY file: "uint16" is
 * unorm, and "int16" is snorm.
 *
 * @param channels  how many such a type gets in place of one; 3 becomes 4
 * @return as texsurf_format_from_name()
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_format_from_name_and_channels(const char *name,
                                                                 uint32_t channels,
                                                                 texsurf_format *out,
                                                                 texsurf_error *err);

/**
 * Find the plain, non-sRGB format that has @p channels channels of @p channel_bits bits.
 *
 * @param number  what those bits mean, such as ::TEXSURF_NUMBER_UNORM
 * @param out     receives the format
 * @return ::TEXSURF_OK; or `channel-count`, `normalized-32` or `format` if there is none
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_format_find(uint32_t channels, uint32_t channel_bits,
                                               texsurf_number number, texsurf_format *out,
                                               texsurf_error *err);

TEXSURF_END_DECLS

#endif
