/* The keys and values of metadata that say how to view an image's texels. */
#ifndef TXS_HOST_IMAGE_KEYS_H
#define TXS_HOST_IMAGE_KEYS_H

#include <texsurf/image.h>

#include <stdbool.h>
#include <string.h>

#define TXS_KEY_ORIENTATION "KTXorientation"

#define TXS_KEY_SWIZZLE "KTXswizzle"
#define TXS_SWIZZLE_GREY "rrr1"
#define TXS_SWIZZLE_GREY_ALPHA "rrrg"
#define TXS_SWIZZLE_RED_GREEN "rg01"

#define TXS_KEY_ALPHA "texsurf.alpha"
#define TXS_ALPHA_PREMULTIPLIED "premultiplied"
#define TXS_ALPHA_OPAQUE "opaque"

/* The colours are encoded by this curve, which the image's format does not say. */
#define TXS_KEY_TRANSFER "texsurf.transfer"
#define TXS_TRANSFER_SRGB "srgb"

/* What only NIfTI has a place for: its units and its intent, and its header's line of text. */
#define TXS_KEY_NIFTI_CODES "nifti.codes"
#define TXS_KEY_NIFTI_DESCRIPTION "nifti.description"

static inline bool txs_metadata_is(const texsurf_image *image, const char *key, const char *text)
{
    const char *value = texsurf_image_get_metadata(image, key, NULL);
    return value && strcmp(value, text) == 0;
}

/* The channels that a grey picture uses: 1, or 2 with alpha. 0 if the image is not called grey. */
static inline uint32_t txs_grey_channels(const texsurf_image *image)
{
    if (txs_metadata_is(image, TXS_KEY_SWIZZLE, TXS_SWIZZLE_GREY_ALPHA))
        return 2;
    return txs_metadata_is(image, TXS_KEY_SWIZZLE, TXS_SWIZZLE_GREY);
}

#endif
