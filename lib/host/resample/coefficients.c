/* What the cubic filter reads, made from an image in one call. */
#include "core/base/abi.h"
#include "host/image/image.h"
#include "host/resample/resample.h"

texsurf_status txs_describe_coefficients(const texsurf_image *image,
                                         const texsurf_prefiltering *prefiltering,
                                         texsurf_prefiltering *request, texsurf_array_desc *desc,
                                         texsurf_error *err)
{
    TXS_REQUIRE(image, err);
    TXS_TRY(TXS_STRUCT_READ(request, prefiltering, err));
    TXS_TRY(txs_check_level(&(txs_checker){.err = err}, &image->desc, "prefiltering.source_level",
                            request->source_level));
    *desc = txs_desc_of_level(&image->desc, request->source_level);
    desc->format = txs_float_format_for(desc->format);
    desc->flags = 0;
    return TEXSURF_OK;
}

texsurf_status texsurf_image_create_coefficients(const texsurf_image *image,
                                                 const texsurf_sampler *sampler,
                                                 const texsurf_prefiltering *prefiltering,
                                                 texsurf_image **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    texsurf_prefiltering request;
    texsurf_array_desc desc;
    texsurf_image *coefficients;
    TXS_TRY(txs_describe_coefficients(image, prefiltering, &request, &desc, err));
    TXS_TRY(texsurf_image_create(&desc, &coefficients, err));
    texsurf_status status = texsurf_image_prefilter(coefficients, image, sampler, &request, err);
    if (status == TEXSURF_OK)
        *out = coefficients;
    else
        texsurf_image_release(coefficients);
    return status;
}
