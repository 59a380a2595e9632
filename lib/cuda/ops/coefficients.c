/* What the cubic filter reads, made on the GPU from an image in one call. */
#include "host/image/image.h"
#include "host/resample/resample.h"

texsurf_status texsurf_array_create_coefficients(texsurf_context *context,
                                                 const texsurf_image *image,
                                                 const texsurf_sampler *sampler,
                                                 const texsurf_prefiltering *prefiltering,
                                                 struct CUstream_st *stream, texsurf_array **out,
                                                 texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    texsurf_prefiltering request;
    texsurf_array_desc desc;
    texsurf_array *coefficients;
    TXS_TRY(txs_describe_coefficients(image, prefiltering, &request, &desc, err));
    TXS_TRY(texsurf_array_create(context, &desc, &coefficients, err));

    /* Floats are filtered in place, so that a large volume is on the device only once. */
    texsurf_array *texels = NULL;
    texsurf_status status = TEXSURF_OK;
    if (desc.format == image->desc.format) {
        texels = texsurf_array_retain(coefficients);
    } else {
        desc.format = image->desc.format;
        status = texsurf_array_create(context, &desc, &texels, err);
    }
    const void *level = texsurf_image_get_data(image, request.source_level);
    request.source_level = 0;
    if (status == TEXSURF_OK)
        status = texsurf_array_write(texels, NULL,
                                     TEXSURF_SOURCE(.host = level, .size = txs_desc_bytes(&desc)),
                                     stream, err);
    if (status == TEXSURF_OK)
        status = texsurf_array_prefilter(coefficients, texels, sampler, &request, stream, err);
    texsurf_array_release_after(texels, stream, NULL);
    if (status == TEXSURF_OK)
        *out = coefficients;
    else
        texsurf_array_release(coefficients);
    return status;
}
