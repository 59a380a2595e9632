/**
 * @file
 * Video colour: between the samples of a frame's planes and RGB.
 *
 * @since 0.2
 */
#ifndef TEXSURF_DEVICE_VIDEO_CUH
#define TEXSURF_DEVICE_VIDEO_CUH

#include <texsurf/device/raw_types.cuh>

namespace texsurf
{

/** The weights of red, green and blue in luma. BT.2020 is the one of non-constant luminance. */
enum class video_matrix {
    bt601,
    bt709,
    bt2020
};

/** In 8 bits, limited luma runs from 16 to 235, and limited chroma from 16 to 240. */
enum class video_range {
    limited,
    full
};

/** Where the samples of chroma lie along one axis. Most 4:2:0 video is `even` by `between`. */
enum class chroma_siting {
    every,  /**< On every pixel. */
    even,   /**< On pixels 0, 2, 4 and so on. */
    between /**< Halfway between the pixels of each pair. */
};

/** Returns the texel coordinate of a pixel's colour, in a linear texture on a chroma plane. */
TEXSURF_DEVICE float chroma_coordinate(int pixel, chroma_siting siting)
{
    if (siting == chroma_siting::every)
        return float(pixel) + 0.5F;
    return 0.5F * float(pixel) + (siting == chroma_siting::even ? 0.5F : 0.25F);
}

/** A pixel, as textures and surfaces on unorm planes give and take it. */
struct ycbcr {
    float luma;
    float2 chroma; /**< Cb and Cr. */
};

/**
 * How a video stores its colours. A constant one costs a few multiplications. The RGB keeps the
 * video's own primaries and transfer curve.
 *
 *     constexpr texsurf::video_coding hd{video_matrix::bt709, video_range::limited, 8};
 *     float4 rgba = hd.to_rgb({luma.texel(x, y), chroma.texel(x / 2, y / 2)});
 */
struct video_coding {
    // NOLINTBEGIN(misc-non-private-member-variables-in-classes): a host can pass three ints.
    video_matrix matrix;
    video_range range;
    int bits; /**< Of a code: 8, or up to 16 in the high bits of 16. */
    // NOLINTEND(misc-non-private-member-variables-in-classes)

    /** Returns RGB and an alpha of 1. It is not clamped, and many codes lie outside 0 to 1. */
    TEXSURF_DEVICE float4 to_rgb(ycbcr pixel) const
    {
        float luma = pixel.luma * (unorm_one() / luma_span()) - black() / luma_span();
        float cb = (pixel.chroma.x * unorm_one() - grey()) * (1 / chroma_span());
        float cr = (pixel.chroma.y * unorm_one() - grey()) * (1 / chroma_span());
        float red = 2 * (1 - red_weight()), blue = 2 * (1 - blue_weight());
        return {luma + red * cr,
                luma - blue * blue_weight() / green_weight() * cb -
                    red * red_weight() / green_weight() * cr,
                luma + blue * cb, 1};
    }

    /** Returns the nearest codes, so a store leaves unused low bits at 0. Alpha is ignored. */
    TEXSURF_DEVICE ycbcr from_rgb(float4 rgb) const
    {
        float luma = red_weight() * rgb.x + green_weight() * rgb.y + blue_weight() * rgb.z;
        float cb = (rgb.z - luma) * (chroma_span() / (2 * (1 - blue_weight())));
        float cr = (rgb.x - luma) * (chroma_span() / (2 * (1 - red_weight())));
        return {nearest(black() + luma * luma_span()),
                {nearest(grey() + cb), nearest(grey() + cr)}};
    }

  private:
    TEXSURF_DEVICE float red_weight() const
    {
        return matrix == video_matrix::bt601   ? 0.299F
               : matrix == video_matrix::bt709 ? 0.2126F
                                               : 0.2627F;
    }

    TEXSURF_DEVICE float blue_weight() const
    {
        return matrix == video_matrix::bt601   ? 0.114F
               : matrix == video_matrix::bt709 ? 0.0722F
                                               : 0.0593F;
    }

    TEXSURF_DEVICE float green_weight() const
    {
        return 1 - red_weight() - blue_weight();
    }

    /* The following count codes. This one is what a sample of 1 stands for. */
    TEXSURF_DEVICE float unorm_one() const
    {
        return bits == 8 ? 255 : 65535 / float(1 << (16 - bits));
    }

    TEXSURF_DEVICE float last_code() const
    {
        return float((1 << bits) - 1);
    }

    TEXSURF_DEVICE float grey() const
    {
        return float(1 << (bits - 1));
    }

    TEXSURF_DEVICE float black() const
    {
        return range == video_range::full ? 0 : float(16 << (bits - 8));
    }

    TEXSURF_DEVICE float luma_span() const
    {
        return range == video_range::full ? last_code() : float(219 << (bits - 8));
    }

    TEXSURF_DEVICE float chroma_span() const
    {
        return range == video_range::full ? last_code() : float(224 << (bits - 8));
    }

    TEXSURF_DEVICE float nearest(float code) const
    {
        float held = code > last_code() ? last_code() : code > 0 ? code : 0;
        return float((int(2 * held) + 1) >> 1) * (1 / unorm_one());
    }
};

} // namespace texsurf

#endif
