/* Borrowed textures, whose plan is pieced together from the driver's three descriptors. */
#include "cuda/resource/resources.h"
#include "cuda/resource/sampler.h"
#include "cuda/resource/wrapped.h"

static texsurf_status read_memory(const CUDA_RESOURCE_DESC *resource, txs_format_hint hint,
                                  txs_texture_plan *plan, texsurf_error *err)
{
    texsurf_array_desc *seen = &plan->seen;
    *seen = *TEXSURF_ARRAY_DESC(.height = 1, .depth = 1, .layers = 1, .levels = 1);
    if (resource->resType == CU_RESOURCE_TYPE_PITCH2D) {
        plan->resource = TEXSURF_RESOURCE_PITCHED;
        seen->shape = TEXSURF_SHAPE_2D;
        seen->width = (uint32_t)resource->res.pitch2D.width;
        seen->height = (uint32_t)resource->res.pitch2D.height;
        return txs_wrapped_format(resource->res.pitch2D.format, resource->res.pitch2D.numChannels,
                                  hint, &seen->format, err);
    }
    plan->resource = TEXSURF_RESOURCE_LINEAR;
    seen->shape = TEXSURF_SHAPE_1D;
    TXS_TRY(txs_wrapped_format(resource->res.linear.format, resource->res.linear.numChannels, hint,
                               &seen->format, err));
    seen->width =
        (uint32_t)(resource->res.linear.sizeInBytes / txs_format_of(seen->format)->block_bytes);
    return TEXSURF_OK;
}

static texsurf_status apply_view(const CUDA_RESOURCE_VIEW_DESC *view, txs_format_hint hint,
                                 txs_texture_plan *plan, texsurf_error *err)
{
    texsurf_array_desc *seen = &plan->seen;
    const txs_format *row = txs_format_of(TEXSURF_FORMAT_NONE);
    for (texsurf_format format = 1; texsurf_format_get_name(format); format++) {
        const txs_format *candidate = txs_format_of(format);
        if (candidate->driver_view_format == view->format &&
            (!row->name || candidate->srgb == hint.srgb))
            row = candidate;
    }
    TXS_TRY(txs_wrapped_format(row->driver_format, row->channels, hint, &seen->format, err));

    uint32_t first = view->firstMipmapLevel < seen->levels ? view->firstMipmapLevel : 0;
    uint32_t last = view->lastMipmapLevel < seen->levels ? view->lastMipmapLevel : seen->levels - 1;
    plan->view.level = first;
    plan->view.layer = view->firstLayer / txs_shape_of(seen->shape)->faces;
    seen->width = txs_level_size((uint32_t)view->width, first);
    seen->height = txs_level_size((uint32_t)view->height, first);
    seen->depth = txs_level_size(seen->depth, first);
    seen->levels = last >= first ? last - first + 1 : 1;
    if (view->lastLayer - view->firstLayer < seen->layers)
        seen->layers = view->lastLayer - view->firstLayer + 1;
    return TEXSURF_OK;
}

static texsurf_status read_array(texsurf_texture *texture, const CUDA_RESOURCE_DESC *resource,
                                 txs_format_hint hint, texsurf_error *err)
{
    txs_texture_plan *plan = &texture->plan;
    plan->resource = TEXSURF_RESOURCE_ARRAY;
    if (resource->resType == CU_RESOURCE_TYPE_ARRAY) {
        texture->wrapped_levels[0] = resource->res.array.hArray;
        TXS_TRY(txs_wrapped_array(resource->res.array.hArray, hint, &plan->seen, err));
    } else {
        TXS_TRY(txs_wrapped_mipmapped(resource->res.mipmap.hMipmappedArray, hint, &plan->seen,
                                      texture->wrapped_levels, err));
    }

    /* For a texture that has no view, the driver writes nothing, or calls the question invalid. */
    CUDA_RESOURCE_VIEW_DESC view = {.format = CU_RES_VIEW_FORMAT_NONE};
    CUresult result = txs_cu.tex_get_view(&view, texture->handle);
    if (result != CUDA_ERROR_INVALID_VALUE)
        TXS_TRY(txs_driver_status(result, "read a descriptor", err));
    if (view.format != CU_RES_VIEW_FORMAT_NONE)
        TXS_TRY(apply_view(&view, hint, plan, err));
    texture->levels = &texture->wrapped_levels[plan->view.level];
    return TEXSURF_OK;
}

texsurf_status txs_texture_read(texsurf_texture *texture, uint64_t handle, texsurf_error *err)
{
    texture->handle = handle;
    CUDA_RESOURCE_DESC resource;
    CUDA_TEXTURE_DESC sampler;
    TXS_TRY(
        txs_handle_status(txs_cu.tex_get_resource(&resource, texture->handle), "CUtexObject", err));
    TXS_TRY(
        txs_handle_status(txs_cu.tex_get_sampler(&sampler, texture->handle), "CUtexObject", err));

    txs_texture_plan *plan = &texture->plan;
    txs_format_hint hint = {.integer = sampler.flags & CU_TRSF_READ_AS_INTEGER,
                            .srgb = sampler.flags & CU_TRSF_SRGB};
    bool on_memory =
        resource.resType == CU_RESOURCE_TYPE_PITCH2D || resource.resType == CU_RESOURCE_TYPE_LINEAR;
    TXS_TRY(on_memory ? read_memory(&resource, hint, plan, err)
                      : read_array(texture, &resource, hint, err));

    plan->view.format = plan->seen.format;
    plan->view.levels = plan->seen.levels;
    plan->view.layers = plan->seen.layers;
    plan->sampler = txs_sampler_from_driver(&sampler, &plan->seen);
    return TEXSURF_OK;
}

static texsurf_status build(txs_object *object, const void *input, texsurf_error *err)
{
    return txs_texture_read((texsurf_texture *)object, *(const uint64_t *)input, err);
}

texsurf_status texsurf_texture_wrap(texsurf_context *context, uint64_t handle,
                                    const texsurf_loan *loan, texsurf_texture **out,
                                    texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(context, err);
    TXS_REQUIRE(handle, err);

    texsurf_status status;
    txs_recipe recipe = {&txs_texture_class, build, &handle, .borrowed = true, .loan = loan};
    *out = txs_object_create(context, &recipe, &status, err);
    return status;
}
